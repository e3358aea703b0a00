#include "readers/macros/continuation.h"

#include <algorithm>

#include "base/limits.h"
#include "readers/macros/holes.h"

namespace holdcheck::readers {
namespace {

bool isLeftOpen(std::string_view value) {
    return value.empty() || std::string_view("&|+-*/<>=?:(,!").find(value.back()) != std::string_view::npos ||
           std::ranges::count(value, '(') > std::ranges::count(value, ')');
}

/// Whether `next` is the rest of `value` rather than a statement.
bool runsOn(std::string_view value, std::string_view next, Language language) {
    // A colon may hide a statement from old releases.
    if (next.starts_with(':') && isPlainStatement(next.substr(1), language)) return false;
    if (next.empty() || next.starts_with('#') || isPlainStatement(next, language)) return false;
    const auto tag = findTemplateTag(next, 0);
    const bool hasOddBytes =
        std::ranges::any_of(next.substr(0, next.find('=')), [](char c) { return (c & 0x80) != 0; });
    if ((tag && tag->span.begin == 0) || hasOddBytes) return false;
    return std::string_view("&|?:)*").find(next.front()) != std::string_view::npos || isLeftOpen(value);
}

bool isTakenAsAssignment(std::string_view line, Language language) {
    const Statement statement = classifyLine(line, language);
    return statement.kind == Statement::Kind::Assignment && isMacroName(partOf(line, statement.name));
}

}  // namespace

void mendLostContinuation(base::MappedText& line, LineReader& lines, Language language, Problems& problems) {
    const std::uint32_t value = classifyLine(line.text(), language).value.begin;
    if (!runsOn(std::string_view(line.text()).substr(value), lines.peek().text(), language)) return;
    const bool isAccepted = isTakenAsAssignment(lines.peek().text(), language);
    if (isAccepted && !problems.tolerant()) return;

    base::Diagnostic diagnostic("the value runs on to the next line, but this line does not end in `\\`");
    diagnostic.as(base::Severity::Error, "lost-continuation");
    do {
        const std::size_t size = line.text().size();
        const base::Location last = line.locateUse(base::Span::of(size - 1, size));
        const base::Location end{last.source, {last.span.end, last.span.end}};
        if (diagnostic.labels.empty()) {
            diagnostic.label(last, "the value ends here")
                .label(lines.peek(), isAccepted ? "read as a setting of its own" : "HTCondor refuses this line");
        }
        diagnostic.fix(end, " \\", base::FixSafety::ChangesBehaviour);
        line.appendGenerated(" ");
        line.append(*lines.next());
        base::kExpressionSize.check(line.text().size(), last);
        base::kTreeDepth.check(diagnostic.fixes.size(), last);
    } while (runsOn(std::string_view(line.text()).substr(value), lines.peek().text(), language));
    problems.reject(diagnostic.help("end each line but the last with `\\`"));
}

}  // namespace holdcheck::readers
