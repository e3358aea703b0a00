#include "cli/render/excerpts.h"

#include <algorithm>

#include "base/text.h"

namespace holdcheck::cli {
namespace {

using base::Span;

void addUnderlines(Excerpt& excerpt, const base::Label& label, bool primary) {
    constexpr std::size_t kLinesAtEachEnd = 3;
    const base::Source& source = *label.location.source;
    const Span span = label.location.span;
    const std::size_t first = source.lineOf(span.begin);
    const std::size_t last = source.lineOf(span.size() > 0 ? span.end - 1 : span.end);
    for (std::size_t line = first; line <= last; ++line) {
        if (line >= first + kLinesAtEachEnd && line + kLinesAtEachEnd <= last) continue;
        Span part = source.lineSpan(line);
        part.end = std::min(part.end, span.end);
        part.begin = std::min(part.end, std::max(part.begin, span.begin));
        while (line > first && part.size() > 0 && base::isSpace(source.text()[part.begin])) ++part.begin;
        excerpt.lines[line].push_back({part, line == last ? label.text : std::string_view(), primary});
    }
}

}  // namespace

bool isWholeFile(const base::Location& location) {
    return location.source->text().empty() && location.source->firstLine() == 1;
}

std::vector<Excerpt> excerptsOf(const base::Diagnostic& diagnostic) {
    std::vector<Excerpt> excerpts;
    for (const base::Label& label : diagnostic.labels) {
        auto excerpt =
            std::ranges::find(excerpts, label.location.source, [](const Excerpt& e) { return e.first.source; });
        if (excerpt == excerpts.end()) excerpt = excerpts.insert(excerpt, {label.location, {}});
        if (!isWholeFile(label.location)) addUnderlines(*excerpt, label, &label == &diagnostic.labels.front());
    }
    return excerpts;
}

}  // namespace holdcheck::cli
