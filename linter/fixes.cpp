#include "linter/fixes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

namespace holdcheck::linter {
namespace {

constexpr std::size_t kDiffContext = 3;

std::string withFixes(const std::string& text, base::Span part, std::span<const base::Fix> fixes) {
    const bool hasCarriageReturns = text.find("\r\n") != std::string::npos;
    std::string result;
    std::size_t done = part.begin;
    for (const base::Fix& fix : fixes) {
        result.append(text, done, fix.location.span.begin - done);
        for (const char c : fix.replacement)
            result += c == '\n' && hasCarriageReturns ? std::string("\r\n") : std::string(1, c);
        done = fix.location.span.end;
    }
    return result.append(text, done, part.end - done);
}

/// Lines `first` to `last`, with their line breaks.
base::Span spanOfLines(const base::Source& source, std::size_t first, std::size_t last) {
    const auto start = [&](std::size_t line) {
        return line > source.lastLine() ? source.text().size() : source.lineSpan(line).begin;
    };
    return base::Span::of(start(first), start(last + 1));
}

struct DiffHunk {
    std::string text;
    long long oldLines = 0;
    long long newLines = 0;

    void add(char mark, std::string_view lines) {
        while (!lines.empty()) {
            const std::size_t end = lines.find('\n');
            text += fmt::format("{}{}\n{}", mark, lines.substr(0, end),
                                end == std::string_view::npos ? "\\ No newline at end of file\n" : "");
            oldLines += mark == '+' ? 0 : 1;
            newLines += mark == '-' ? 0 : 1;
            lines.remove_prefix(end == std::string_view::npos ? lines.size() : end + 1);
        }
    }
};

}  // namespace

std::string FileFixes::fixedText() const {
    return withFixes(source->text(), base::Span::of(0, source->text().size()), fixes);
}

std::string FileFixes::diff() const {
    const auto lines = [&](std::size_t first, std::size_t last) {
        return base::Location{source, spanOfLines(*source, first, last)}.text();
    };
    std::string text = fmt::format("--- {0}\n+++ {0}\n", source->name());
    long long growth = 0;
    for (auto next = fixes.begin(); next != fixes.end();) {
        const std::size_t start = std::max(next->location.line(), kDiffContext + 1) - kDiffContext;
        std::size_t done = start - 1;
        DiffHunk hunk;
        do {
            const auto begin = next;
            const std::size_t first = next->location.line();
            std::size_t last = first;
            for (; next != fixes.end() && next->location.line() <= last + 1; ++next)
                last = source->lineOf(next->location.span.end);
            hunk.add(' ', lines(done + 1, first - 1));
            hunk.add('-', lines(first, last));
            hunk.add('+', withFixes(source->text(), spanOfLines(*source, first, last), {begin, next}));
            done = last;
        } while (next != fixes.end() && next->location.line() <= done + 2 * kDiffContext + 1);
        hunk.add(' ', lines(done + 1, done + kDiffContext));
        text += fmt::format("@@ -{},{} +{},{} @@\n{}", start, hunk.oldLines, static_cast<long long>(start) + growth,
                            hunk.newLines, hunk.text);
        growth += hunk.newLines - hunk.oldLines;
    }
    return text;
}

std::vector<FileFixes> collectFixes(const std::vector<Finding>& findings, base::FixSafety allowed) {
    std::map<std::string, std::vector<base::Fix>> byFile;
    for (const Finding& finding : findings) {
        for (const base::Fix& fix : finding.diagnostic.fixes) {
            if (fix.safety <= allowed) byFile[fix.location.source->name()].push_back(fix);
        }
    }
    std::vector<FileFixes> files;
    for (auto& [name, fixes] : byFile) {
        std::ranges::stable_sort(
            fixes, {}, [](const base::Fix& fix) { return std::pair(fix.location.span.begin, fix.location.span.end); });
        FileFixes& file = files.emplace_back(FileFixes{fixes.front().location.source});
        for (const base::Fix& fix : fixes) {
            const base::Fix* last = file.fixes.empty() ? nullptr : &file.fixes.back();
            const bool collides = last != nullptr && (fix.location.span.begin < last->location.span.end ||
                                                      fix.location.span == last->location.span);
            if (!collides && fix.location.span.end <= file.source->text().size()) file.fixes.push_back(fix);
        }
    }
    return files;
}

}  // namespace holdcheck::linter
