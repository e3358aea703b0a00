#include <fmt/core.h>

#include "cli/render/ci/formats.h"
#include "cli/render/terminal.h"

namespace holdcheck::cli {
namespace {

std::string workflowEscaped(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char c : text) {
        escaped +=
            special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", static_cast<int>(c));
    }
    return escaped;
}

std::string workflowProperty(std::string_view text) { return workflowEscaped(printable(text), "%:,"); }

std::string annotationPlace(const base::Location& place) {
    const std::size_t lastLine = place.source->lineOf(place.span.end);
    std::string text =
        fmt::format(",file={},line={},endLine={}", workflowProperty(checkoutPathOf(place)), place.line(), lastLine);
    // GitHub refuses columns on an annotation that crosses lines.
    if (lastLine == place.line())
        text += fmt::format(",col={},endColumn={}", place.column(), place.source->columnOf(place.span.end));
    return text;
}

}  // namespace

std::string renderGithub(const Diagnostics& findings) {
    std::string commands;
    for (const base::Diagnostic& finding : findings) {
        commands += fmt::format(
            "::{} title={}{}::{}\n", finding.severity == base::Severity::Note ? "notice" : nameOf(finding.severity),
            workflowProperty(ruleNameOf(finding)), finding.location() ? annotationPlace(finding.location()) : "",
            workflowEscaped(fullMessageOf(finding), "%\n"));
    }
    return commands;
}

}  // namespace holdcheck::cli
