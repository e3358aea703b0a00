#pragma once

#include <map>
#include <memory>
#include <set>
#include <typeindex>
#include <vector>

#include "linter/finding.h"
#include "linter/rule.h"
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

    /// Reports under the running rule's name, with the severity of its page unless another is given.
    void report(base::Diagnostic diagnostic, std::optional<base::Severity> severity = {},
                std::optional<Witness> witness = {});

    /// Marks a node as the cause of something reported, so that later checks can keep quiet about its effects.
    void blame(const PolicyExpression& policy, const grammar::Node& node);
    /// Whether a blamed node lies in `node` or around it.
    bool isBlamed(const PolicyExpression& policy, const grammar::Node& node) const;
    bool isBlamed(const PolicyExpression& policy) const { return isBlamed(policy, policy.root()); }

    /// The same for a whole setting.
    void blame(const readers::Definition& definition) { blamedSettings_.insert(&definition); }
    bool isBlamed(const readers::Definition& definition) const { return blamedSettings_.contains(&definition); }

    /// Analysis that several rules draw on: made from this context on first use, and kept for the subject.
    template <class Analysis>
    Analysis& shared() {
        std::shared_ptr<void>& slot = shared_[typeid(Analysis)];
        if (!slot) slot = std::make_shared<Analysis>(*this);
        return *static_cast<Analysis*>(slot.get());
    }

    /// Runs every rule's check. One that meets a limit gives a `limit-exceeded` finding.
    std::vector<Finding> runChecks();

private:
    const Subject& subject_;
    const LintRule* rule_ = nullptr;
    std::vector<Finding> findings_;
    std::multimap<const grammar::Expression*, base::Span> blamed_;
    std::set<const readers::Definition*> blamedSettings_;
    std::map<std::type_index, std::shared_ptr<void>> shared_;
};

}  // namespace holdcheck::linter
