#include "linter/rule.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace holdcheck::linter {

#include "rule_checks.inc"

namespace {

/// For a rule that has no check, because the readers raise it.
RuleCheck raisedByReaders(std::string_view name) {
    constexpr std::array<std::string_view, 5> kNotes{"missing-file", "no-executable", "outside-root", "skipped-input",
                                                     "unused-suppression"};
    return {std::ranges::count(kNotes, name) > 0 ? base::Severity::Note : base::Severity::Error};
}

}  // namespace

std::string LintRule::summary() const {
    const std::size_t begin = page_.find("\n\n") + 2;
    std::string text(page_.substr(begin, page_.find("\n\n", begin) - begin));
    std::ranges::replace(text, '\n', ' ');
    return text;
}

const std::vector<LintRule>& allRules() {
    static const std::vector<LintRule> kRules{
#include "rule_list.inc"
    };
    return kRules;
}

const LintRule* findRule(std::string_view name) {
    const auto found = std::ranges::find(allRules(), name, &LintRule::name);
    return found == allRules().end() ? nullptr : &*found;
}

base::Diagnostic noSuchRule(std::string_view name) {
    std::vector<std::string_view> names;
    for (const LintRule& rule : allRules()) names.push_back(rule.name());
    const auto meant = base::closestName(name, names);
    return base::Diagnostic(fmt::format("there is no rule `{}`", name))
        .help(meant ? fmt::format("did you mean `{}`?", *meant) : "`holdcheck rule` lists them");
}

std::optional<base::Severity> parseSeverity(std::string_view word) {
    for (const auto severity : {base::Severity::Note, base::Severity::Warning, base::Severity::Error}) {
        if (nameOf(severity) == word) return severity;
    }
    return std::nullopt;
}

}  // namespace holdcheck::linter
