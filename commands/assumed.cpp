#include "commands/assumed.h"

#include <algorithm>

#include "base/text.h"

namespace holdcheck::commands {
namespace {

Assumed::Standing standingOf(const base::Assumption& assumption, const std::vector<std::string>& accepted) {
    if (assumption.isAcceptedBy(accepted)) return Assumed::Standing::Accepted;
    return assumption.weight == base::Assumption::Weight::Default ? Assumed::Standing::Default
                                                                  : Assumed::Standing::Open;
}

}  // namespace

void Assumed::add(const base::Assumptions& assumptions, const std::vector<std::string>& accepted) {
    for (const base::Assumption& assumption : assumptions) {
        const Standing standing = standingOf(assumption, accepted);
        const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
            return entry.assumption.kind == assumption.kind &&
                   base::sameName(entry.assumption.subject, assumption.subject);
        });
        if (known == entries_.end()) {
            entries_.push_back({assumption, standing});
        } else if (standing == Standing::Open && known->standing != Standing::Open) {
            *known = {assumption, standing};
        }
    }
}

bool Assumed::blocksGate() const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return blocks(entry); });
}

std::vector<base::Diagnostic> Assumed::diagnostics() const {
    std::vector<base::Diagnostic> diagnostics;
    for (const Entry& entry : entries_) {
        base::Diagnostic& diagnostic = diagnostics.emplace_back(entry.assumption.detail);
        diagnostic.as(entry.standing == Standing::Open ? base::Severity::Warning : base::Severity::Note,
                      entry.assumption.kind);
        if (!blocks(entry)) continue;
        diagnostic.severity = base::Severity::Error;
        diagnostic.note("this could change the outcome, so the check does not pass");
        diagnostic.hint("to accept the assumption", "assume", entry.assumption.name());
    }
    return diagnostics;
}

std::string_view nameOf(Assumed::Standing standing) {
    if (standing == Assumed::Standing::Default) return "default";
    return standing == Assumed::Standing::Accepted ? "accepted" : "open";
}

}  // namespace holdcheck::commands
