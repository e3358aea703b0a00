#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/policy_set.h"
#include "policy/transformer.h"

namespace holdcheck::policy {

/// What a site does to a job on its way into the queue: a route if one is named, the schedd's transforms, and then its
/// submit requirements.
class Submission {
public:
    /// Throws InputError if there is no such route.
    Submission(const PolicySet& pool, const readers::Config& config, const std::string& route, evaluator::Ad& prototype,
               const htcondor::Release& release);

    bool changesNothing() const { return changesNothing_; }
    std::optional<Refusal> admit(Arrival& job);

    /// The attributes of a job that decide what is done to it, or that are overwritten.
    const std::vector<std::string>& attributes() const { return attributes_; }
    /// Whether a pattern picks attributes, so that any may count.
    bool takesAnyAttribute() const { return takesAnyAttribute_; }

    /// As for a Transformer.
    std::size_t remembered() const { return router_.remembered() + schedd_.remembered(); }
    void forget();

private:
    struct Requirement {
        std::string knob;
        base::Location statement;
        evaluator::CompiledPtr condition;
        evaluator::CompiledPtr reason;
        bool isWarning = false;
        std::string scheddAttribute;  ///< One that it reads, and that only a running schedd knows.
    };
    /// An attribute that every real job has, and whose value is made up or missing here.
    struct StandIn {
        evaluator::Slot slot;
        std::string knob;
        base::Location statement;
    };

    void addRequirement(const PolicyExpression& knob, const PolicySet& pool, const readers::Config& config,
                        const htcondor::Release& release);
    void addReads(const Transform& transform, evaluator::Ad& prototype);
    void addRead(std::string_view name, const std::string& knob, const base::Location& statement,
                 evaluator::Ad& prototype);
    void sayStandIns(Arrival& job) const;
    std::optional<Refusal> route(Arrival& job);
    std::optional<Refusal> check(const Requirement& requirement, Arrival& job) const;

    std::optional<Transform> route_;
    evaluator::CompiledPtr routeRequirements_;
    Transformer router_;
    Transformer schedd_;
    evaluator::Ad scheddAd_;
    std::vector<Requirement> requirements_;
    std::vector<StandIn> standIns_;
    std::vector<std::string> attributes_;
    bool takesAnyAttribute_ = false;
    bool changesNothing_ = true;
};

/// Whether the schedd lets a job in for which this submit requirement is false.
bool onlyWarns(const PolicyExpression& requirement, const readers::Config& config, const htcondor::Release& release);

}  // namespace holdcheck::policy
