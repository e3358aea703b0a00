#include "linter/context.h"

#include <algorithm>

#include "base/limits.h"
#include "htcondor/attributes.h"
#include "readers/macros/holes.h"

namespace holdcheck::linter {

Provenance LintContext::provenanceOf(std::string_view attribute) const {
    const auto isThis = [&](const std::string& name) { return base::sameName(name, attribute); };
    if (readers::hasHole(attribute)) return Provenance::Hole;
    if (htcondor::findAttribute(attribute) != nullptr) return Provenance::HTCondor;
    if (subject_.job.find(attribute) != nullptr) return Provenance::Job;
    if (std::ranges::any_of(subject_.siteAttributes, isThis)) return Provenance::Site;
    return htcondor::findAttributePattern(attribute) != nullptr ? Provenance::HTCondor : Provenance::Unknown;
}

RuleReport& LintContext::reportSilently() { return reports_.emplace_back(RuleReport{rule_, rule_->check().layer}); }

RuleReport& LintContext::report(base::Diagnostic diagnostic, std::optional<base::Severity> severity,
                                std::optional<Witness> witness) {
    base::kProblemsPerFile.check(++reportsOfRule_, diagnostic.location());
    diagnostic.as(severity.value_or(rule_->severity()), std::string(rule_->name()));
    RuleReport& report = reportSilently();
    report.finding = {std::move(diagnostic), std::move(witness)};
    return report;
}

void LintContext::run(const LintRule& rule) {
    rule_ = &rule;
    reportsOfRule_ = 0;
    try {
        rule.check().run(*this);
    } catch (const base::InputError& error) {
        base::Diagnostic diagnostic = error.diagnostic();
        if (diagnostic.rule.empty()) diagnostic.rule = "invalid-value";
        if (diagnostic.labels.empty() && !policies().empty()) diagnostic.label(policies().front().statement);
        reportSilently().finding = Finding{diagnostic.note("the policies were not checked in full")};
    }
}

std::vector<Finding> LintContext::runChecks(std::span<const LintRule> rules) {
    for (const bool isLast : {false, true}) {
        for (const LintRule& rule : rules) {
            if (rule.check().run != nullptr && (rule.check().layer == Layer::Unchecked) == isLast) run(rule);
        }
    }
    return withoutEffects(std::move(reports_));
}

}  // namespace holdcheck::linter
