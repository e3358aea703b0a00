#pragma once

#include <array>
#include <memory>

#include "prover/jobs/job_space.h"
#include "prover/jobs/queueing.h"

namespace holdcheck::prover {

/// One policy's view of the job in a JobWorld.
class Side {
public:
    /// `other` is the subject that it is compared with, or the same one.
    Side(Theory& theory, JobSpace& space, Stage stage, std::size_t index, const ProofSubject& subject,
         const ProofSubject& other);
    Side(const Side&) = delete;
    Side& operator=(const Side&) = delete;

    const ProofSubject& subject() const { return subject_; }
    Stage stage() const { return stage_; }
    Theory& theory() { return theory_; }
    Number now() const { return space_.now(); }
    SymbolicAd& job() { return job_; }
    SymbolicAd& machine() { return machine_; }
    const std::vector<FailingTransform>& failingTransforms() const { return failing_; }

    Translator translator(readers::Daemon daemon, SymbolicAd& my, SymbolicAd* target = nullptr);
    /// That part of each of the pool's submit requirements, with its value when the job was submitted.
    std::vector<std::pair<const policy::PolicyExpression*, Symbolic>> submitRequirements(policy::Part part);
    /// Whether the schedd took the job.
    Fact isQueued();

private:
    Surroundings surroundings(readers::Daemon daemon, Number now) const;
    Contents asSubmitted(std::string_view name);
    Contents atStage(std::string_view name);
    Contents ofMachine(std::string_view name);
    bool isRequestInFlux(std::string_view name) const;
    bool mayChangeRequest(std::string_view name) const;

    Theory& theory_;
    JobSpace& space_;
    Stage stage_;
    std::size_t index_;
    const ProofSubject& subject_;
    const ProofSubject& other_;
    SymbolicAd queued_;
    SymbolicAd job_;
    SymbolicAd machine_;
    std::vector<FailingTransform> failing_;
};

/// Any one job at one stage, as the old and the new policy see it.
struct JobWorld {
    JobWorld(const ProofSubject& old, const ProofSubject& changed, Stage stage);

    Theory theory;
    JobSpace space;
    std::array<Side, 2> sides;
};

/// Whether HTCondor, not the user, decides what the attribute is once the job is queued.
bool isKeptByHtcondor(std::string_view name);
/// A submit requirement with `JOB.x` as `TARGET.x`, which is what the schedd takes it for.
grammar::ExpressionPtr withJobAsTarget(const grammar::Expression& expression);

}  // namespace holdcheck::prover
