#include "cli/render/assumptions.h"

#include <fmt/core.h>

#include "cli/render/diagnostic_html.h"
#include "cli/render/diagnostic_text.h"
#include "cli/render/hints.h"

namespace holdcheck::cli {

std::string renderAssumptions(const commands::Assumed& assumed, const Style& style) {
    constexpr std::string_view kLead = "assumed: ";
    std::string lines;
    std::string inFull;
    for (const base::Diagnostic& diagnostic : assumed.diagnostics()) {
        if (diagnostic.severity == base::Severity::Note) {
            std::string text = diagnostic.message;
            for (const std::string& help : helpsOf(diagnostic)) text += "; " + help;
            lines += fmt::format("{}{}\n", style(Ink::Blue, kLead), wrapped(printable(text), kLead.size()));
        } else {
            inFull += "\n" + renderDiagnostic(diagnostic, style);
        }
    }
    return (lines.empty() ? "" : "\n" + lines) + inFull;
}

Json toJson(const commands::Assumed& assumed) {
    Json all = Json::array();
    const std::vector<base::Diagnostic> diagnostics = assumed.diagnostics();
    for (std::size_t i = 0; i < diagnostics.size(); ++i) {
        const commands::Assumed::Entry& entry = assumed.entries()[i];
        Json object{{"name", entry.assumption.name()},
                    {"kind", entry.assumption.kind},
                    {"subject", entry.assumption.subject},
                    {"standing", nameOf(entry.standing)},
                    {"blocks", assumed.blocks(entry)}};
        object.update(toJson(diagnostics[i]));
        object.erase("rule");
        all.push_back(std::move(object));
    }
    return all;
}

Html assumptionsHtml(const commands::Assumed& assumed) {
    Html body;
    for (const base::Diagnostic& diagnostic : assumed.diagnostics()) body += diagnosticHtml(diagnostic);
    return body.empty() ? body : tag("section", tag("h2", "What this result assumes") + body);
}

}  // namespace holdcheck::cli
