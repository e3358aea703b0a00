#pragma once

#include <map>
#include <memory>
#include <span>
#include <typeindex>
#include <vector>

#include "linter/report.h"
#include "linter/subject.h"

namespace holdcheck::linter {

/// Where an attribute that a policy names comes from.
enum class Provenance {
    HTCondor,  ///< In the catalogue, by name or by pattern.
    Job,       ///< Not in the catalogue, but the job has it.
    Site,      ///< Declared, or set by a transform: jobs may have it, with any value.
    Hole,      ///< Stands for a value that the files do not decide, and that is there.
    Unknown,   ///< Nothing in sight sets it. Beyond a submit file, other people's jobs may have it.
};

/// What a rule's check is given.
class LintContext {
public:
    explicit LintContext(const Subject& subject) : subject_(subject) {}

    const Subject& subject() const { return subject_; }
    const htcondor::Release& release() const { return subject_.release; }
    const std::vector<PolicyExpression>& policies() const { return subject_.policies; }
    Provenance provenanceOf(std::string_view attribute) const;

    /// Calls `visit(policy, node)` on every node of every policy.
    template <class Visitor>
    void forEachNode(const Visitor& visit) const {
        for (const PolicyExpression& policy : policies())
            grammar::forEachNode(policy.root(), [&](const grammar::Node& node) { visit(policy, node); });
    }

    /// Reports under the running rule's name, with its severity unless another is given.
    RuleReport& report(base::Diagnostic diagnostic, std::optional<base::Severity> severity = {},
                       std::optional<Witness> witness = {});
    /// For the causes of a fault that needs no finding of its own here.
    RuleReport& reportSilently();

    /// For what the lack of a finding rests on.
    void assume(base::Assumption assumption) { assumptions_.add(std::move(assumption)); }
    const base::Assumptions& assumptions() const { return assumptions_; }

    /// Analysis that several rules draw on: made from this context on first use, and kept for the subject.
    template <class Analysis>
    Analysis& shared() {
        std::shared_ptr<void>& slot = shared_[typeid(Analysis)];
        if (!slot) slot = std::make_shared<Analysis>(*this);
        return *static_cast<Analysis*>(slot.get());
    }

    /// Runs the rules' checks, in any order. One that meets a limit gives a `limit-exceeded` finding.
    std::vector<Finding> runChecks(std::span<const LintRule> rules = allRules());

private:
    void run(const LintRule& rule);

    const Subject& subject_;
    const LintRule* rule_ = nullptr;
    std::deque<RuleReport> reports_;
    std::size_t reportsOfRule_ = 0;
    base::Assumptions assumptions_;
    std::map<std::type_index, std::shared_ptr<void>> shared_;
};

}  // namespace holdcheck::linter
