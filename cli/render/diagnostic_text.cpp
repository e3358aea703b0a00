#include "cli/render/diagnostic_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/render/excerpts.h"
#include "cli/render/hints.h"

namespace holdcheck::cli {
namespace {

using base::Location;
using base::Span;

Ink severityInk(base::Severity severity) {
    return severity == base::Severity::Error ? Ink::Red : severity == base::Severity::Warning ? Ink::Yellow : Ink::Blue;
}

/// The part of a long line that lies around its first underline.
Span windowOn(const base::Source& source, Span line, Span focus) {
    constexpr std::uint32_t kWidest = 200;
    constexpr std::uint32_t kLeadIn = 60;
    if (line.size() <= kWidest) return line;
    Span window{std::min(std::max(focus.begin, line.begin + kLeadIn) - kLeadIn, line.end - kWidest), 0};
    window.end = window.begin + kWidest;
    const auto isContinuation = [&](std::uint32_t at) { return (source.text()[at] & 0xC0) == 0x80; };
    while (window.begin < focus.begin && isContinuation(window.begin)) ++window.begin;
    while (window.end > window.begin && window.end < line.end && isContinuation(window.end)) --window.end;
    return window;
}

std::string shownSource(const base::Source& source, std::uint32_t begin, std::uint32_t end) {
    std::string text = source.text().substr(begin, end - begin);
    std::ranges::replace(text, '\t', ' ');
    return printable(text);
}

/// An underline and its text, as drawn.
struct Mark {
    std::size_t column;
    std::string text;
    Ink ink;

    std::size_t end() const { return column + displayWidth(text); }
};

/// Each mark goes on the first row that has room for it, so the first is next to its line.
std::vector<std::vector<Mark>> packedIntoRows(const std::vector<Mark>& marks) {
    std::vector<std::vector<Mark>> rows;
    for (const Mark& mark : marks) {
        const auto isClear = [&](const Mark& other) { return other.end() < mark.column || mark.end() < other.column; };
        auto row = std::ranges::find_if(rows, [&](const auto& others) { return std::ranges::all_of(others, isClear); });
        if (row == rows.end()) row = rows.emplace(row);
        row->insert(std::ranges::upper_bound(*row, mark.column, {}, &Mark::column), mark);
    }
    return rows;
}

std::string renderSourceLine(const base::Source& source, std::size_t line, const std::vector<Underline>& underlines,
                             std::size_t gutter, Ink ink, const Style& style) {
    const Span whole = source.lineSpan(line);
    const Span window = windowOn(source, whole, underlines.front().span);
    const std::string leadIn = window.begin > whole.begin ? "..." : "";
    std::string text = fmt::format("{} {}{}{}\n", style(Ink::Blue, fmt::format("{:>{}} |", line, gutter)), leadIn,
                                   shownSource(source, window.begin, window.end), window.end < whole.end ? "..." : "");

    std::vector<Mark> marks;
    for (const Underline& underline : underlines) {
        if (underline.span.end < window.begin || underline.span.begin > window.end) continue;
        const std::uint32_t begin = std::max(underline.span.begin, window.begin);
        const std::size_t width = displayWidth(shownSource(source, begin, std::min(underline.span.end, window.end)));
        marks.push_back({leadIn.size() + displayWidth(shownSource(source, window.begin, begin)),
                         std::string(std::max<std::size_t>(width, 1), underline.primary ? '^' : '-') +
                             (underline.text.empty() ? "" : " " + printable(underline.text)),
                         underline.primary ? ink : Ink::Blue});
    }
    for (const std::vector<Mark>& row : packedIntoRows(marks)) {
        text += fmt::format("{:{}} {} ", "", gutter, style(Ink::Blue, "|"));
        std::size_t column = 0;
        for (const Mark& mark : row) {
            text += std::string(mark.column - column, ' ') + style(mark.ink, mark.text);
            column = mark.end();
        }
        text += "\n";
    }
    return text;
}

std::size_t gutterFor(const std::vector<Excerpt>& excerpts) {
    std::size_t gutter = 2;
    for (const Excerpt& excerpt : excerpts) {
        if (!excerpt.lines.empty()) gutter = std::max(gutter, std::to_string(excerpt.lines.rbegin()->first).size());
    }
    return gutter;
}

constexpr std::size_t kLongestText = 1000;

std::string remarkText(std::string_view text, std::size_t column) {
    return wrapped(printable(shortened(text, kLongestText)), column);
}

/// A row of a timeline wraps within its last column.
std::string laterRemarkLine(std::string_view line, std::size_t column) {
    constexpr std::size_t kWidestLead = 32;
    const std::size_t gap = line.substr(0, kWidestLead).rfind("  ");
    const std::size_t lead = gap == std::string_view::npos ? 0 : gap + 2;
    return printable(line.substr(0, lead)) + remarkText(line.substr(lead), column + lead);
}

}  // namespace

std::string renderExcerpts(const base::Diagnostic& diagnostic, const Style& style) {
    const std::vector<Excerpt> excerpts = excerptsOf(diagnostic);
    const std::size_t gutter = gutterFor(excerpts);
    std::string text;
    for (const Excerpt& excerpt : excerpts) {
        text += fmt::format("{:{}}{} {}\n", "", gutter, style(Ink::Blue, &excerpt == &excerpts.front() ? "-->" : ":::"),
                            printable(placeOf(excerpt.first)));
        for (const auto& [line, underlines] : excerpt.lines)
            text += renderSourceLine(*excerpt.first.source, line, underlines, gutter, severityInk(diagnostic.severity),
                                     style);
    }
    return text;
}

std::string placeOf(const Location& location) {
    if (isWholeFile(location)) return location.source->name();
    return fmt::format("{}:{}:{}", location.source->name(), location.line(), location.column());
}

std::string renderDiagnostic(const base::Diagnostic& diagnostic, const Style& style, std::string_view command) {
    const Ink ink = severityInk(diagnostic.severity);
    const std::string rule = diagnostic.rule.empty() ? "" : "[" + diagnostic.rule + "]";
    std::string text = fmt::format("{}: {}\n", style(ink, std::string(nameOf(diagnostic.severity)) + rule),
                                   style(Ink::Bold, shortened(diagnostic.message, kLongestText)));

    const std::size_t gutter = gutterFor(excerptsOf(diagnostic));
    text += renderExcerpts(diagnostic, style);
    const auto addRemarks = [&](std::string_view kind, const std::vector<std::string>& remarks) {
        for (const std::string& remark : remarks) {
            text += fmt::format("{:{}} {} {}", "", gutter, style(Ink::Blue, "="), style(Ink::Bold, kind));
            // A remark's own line breaks, as in a witness's timeline, are indented so that none can pose as ours.
            std::string indent = " ";
            for (const std::string_view line : base::splitWords(remark, "\n")) {
                text += indent + (indent.size() > 1 ? laterRemarkLine(line, gutter + 9) : remarkText(line, gutter + 9));
                indent = "\n" + std::string(gutter + 9, ' ');
            }
            text += "\n";
        }
    };
    addRemarks("note:", diagnostic.notes);
    if (!command.empty()) {
        addRemarks("note:", {"to see it:"});
        text += std::string(gutter + 9, ' ') + printable(command) + "\n";
    }
    addRemarks("help:", helpsOf(diagnostic));
    return text;
}

}  // namespace holdcheck::cli
