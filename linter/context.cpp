#include "linter/context.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "htcondor/attributes.h"
#include "readers/macros/holes.h"

namespace holdcheck::linter {
namespace {

struct Pass {
    const LintRule* rule;
    Stage stage;
    void (*run)(LintContext&);
};

const std::vector<Pass>& passesByStage() {
    static const std::vector<Pass> kOrdered = [] {
        std::vector<Pass> passes;
        for (const LintRule& rule : allRules()) {
            const RuleCheck& check = rule.check();
            if (check.run != nullptr) passes.push_back({&rule, check.stage, check.run});
            if (check.runOnLeftovers != nullptr) passes.push_back({&rule, Stage::Leftovers, check.runOnLeftovers});
        }
        std::ranges::stable_sort(passes, {}, &Pass::stage);
        return passes;
    }();
    return kOrdered;
}

}  // namespace

Provenance LintContext::provenanceOf(std::string_view attribute) const {
    const auto isThis = [&](const std::string& name) { return base::sameName(name, attribute); };
    if (readers::hasHole(attribute)) return Provenance::Hole;
    if (htcondor::findAttribute(attribute) != nullptr) return Provenance::HTCondor;
    if (subject_.job.find(attribute) != nullptr) return Provenance::Job;
    if (std::ranges::any_of(subject_.siteAttributes, isThis)) return Provenance::Site;
    return htcondor::findAttributePattern(attribute) != nullptr ? Provenance::HTCondor : Provenance::Unknown;
}

void LintContext::report(base::Diagnostic diagnostic, std::optional<base::Severity> severity,
                     std::optional<Witness> witness) {
    base::kProblemsPerFile.check(findings_.size() + 1, diagnostic.location());
    diagnostic.as(severity.value_or(rule_->severity()), std::string(rule_->name()));
    findings_.push_back({std::move(diagnostic), std::move(witness)});
}

void LintContext::blame(const PolicyExpression& policy, const grammar::Node& node) {
    blamed_.emplace(policy.expression.get(), node.span);
}

bool LintContext::isBlamed(const PolicyExpression& policy, const grammar::Node& node) const {
    const auto [begin, end] = blamed_.equal_range(policy.expression.get());
    return std::any_of(begin, end, [&](const auto& entry) {
        return entry.second.contains(node.span) || node.span.contains(entry.second);
    });
}

std::vector<Finding> LintContext::runChecks() {
    for (const Pass& pass : passesByStage()) {
        rule_ = pass.rule;
        try {
            pass.run(*this);
        } catch (const base::InputError& error) {
            base::Diagnostic diagnostic = error.diagnostic();
            if (diagnostic.rule.empty()) diagnostic.rule = "invalid-value";
            if (diagnostic.labels.empty() && !policies().empty()) diagnostic.label(policies().front().statement);
            findings_.push_back(
                {diagnostic.note(fmt::format("`{}` and the rules after it were not checked in full", rule_->name()))});
            break;
        }
    }
    return std::move(findings_);
}

}  // namespace holdcheck::linter
