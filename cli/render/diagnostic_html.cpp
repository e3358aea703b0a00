#include "cli/render/diagnostic_html.h"

#include <algorithm>

#include "cli/render/diagnostic_text.h"
#include "cli/render/excerpts.h"
#include "cli/render/hints.h"
#include "cli/render/terminal.h"

namespace holdcheck::cli {
namespace {

constexpr std::size_t kLongestRemarkOnAPage = 1000;

/// Source text, less the middle of a long stretch.
Html unmarkedSource(std::string text) {
    constexpr std::size_t kKeptAtEachEnd = 120;
    std::ranges::replace(text, '\t', ' ');
    if (text.size() <= 3 * kKeptAtEachEnd) return text;
    std::size_t tail = text.size() - kKeptAtEachEnd;
    while (tail < text.size() && (text[tail] & 0xC0) == 0x80) ++tail;
    return shortened(text, kKeptAtEachEnd) + text.substr(tail);
}

/// The text of `span` with the marks from `next` on that begin in it. Marks are in order, outer before inner.
Html markedSource(const std::string& text, base::Span span, const std::vector<Underline>& marks, std::size_t& next) {
    Html shown;
    while (next < marks.size() && marks[next].span.begin < span.end) {
        const Underline& mark = marks[next++];
        const base::Span part{std::max(mark.span.begin, span.begin), std::min(mark.span.end, span.end)};
        shown += unmarkedSource(text.substr(span.begin, part.begin - span.begin));
        shown += tag(mark.primary ? "span.mark primary" : "span.mark",
                     tag("span", markedSource(text, part, marks, next)) + tag("small", mark.text));
        span.begin = part.end;
    }
    return shown + unmarkedSource(text.substr(span.begin, span.size()));
}

Html excerptHtml(Excerpt& excerpt) {
    const base::Location& first = excerpt.first;
    Html rows;
    for (auto& [line, marks] : excerpt.lines) {
        std::ranges::stable_sort(marks, {}, [](const Underline& m) { return std::pair(m.span.begin, ~m.span.end); });
        std::size_t next = 0;
        rows += tag("span.muted number", std::to_string(line));
        rows += tag("code", markedSource(first.source->text(), first.source->lineSpan(line), marks, next));
    }
    return tag("div.source", tag("span.place muted", placeOf(first)) + rows);
}

}  // namespace

Html diagnosticHtml(const base::Diagnostic& diagnostic) {
    const std::string tone = diagnostic.severity == base::Severity::Error     ? "bad"
                             : diagnostic.severity == base::Severity::Warning ? "doubtful"
                                                                              : "neutral";
    Html body = tag("p", tag("span.badge", diagnostic.rule.empty() ? nameOf(diagnostic.severity) : diagnostic.rule) +
                             " " + tag("strong", prose(shortened(diagnostic.message, kLongestRemarkOnAPage))));
    for (Excerpt& excerpt : excerptsOf(diagnostic)) body += excerptHtml(excerpt);
    const std::vector<std::string> helps = helpsOf(diagnostic);
    for (const auto& [kind, remarks] : {std::pair("note", &diagnostic.notes), std::pair("help", &helps)}) {
        for (const std::string& remark : *remarks)
            body += tag("p.remark", tag("b", kind) + tag("span", prose(shortened(remark, kLongestRemarkOnAPage))));
    }
    return tag("div.finding " + tone, body);
}

}  // namespace holdcheck::cli
