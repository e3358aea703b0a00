#pragma once

#include <deque>
#include <span>

#include "evaluator/bounds.h"
#include "linter/analysis/phases.h"
#include "prover/jobs/example.h"
#include "prover/jobs/realism.h"
#include "prover/language/symbolic_ad.h"
#include "prover/language/theory.h"

namespace holdcheck::prover {

/// One phase in the life of one breed of job.
struct LifePhase {
    linter::JobBreed breed;
    linter::Phase phase;
};

/// Every state that a job can be in at one stage, as variables that are made when first asked for. What each attribute
/// can hold comes from the model of phases, which is learnt from the simulator.
class JobSpace {
public:
    /// `releases` are those of the old and the new policy. `universes` are those that the job may be of.
    JobSpace(Theory& theory, Stage stage, const std::array<htcondor::Release, 2>& releases,
             const std::vector<simulator::Universe>& universes);

    Number now() const { return now_; }
    Number submissionDate() const { return submitted_; }
    /// The attribute as the release of `side` has it.
    Contents attribute(Holder holder, std::string_view name, std::size_t side);
    /// The same for an attribute that may be anything of these types, or absent.
    Contents anyOf(Holder holder, std::string_view name, evaluator::TypeSet types);
    /// What a request has become since submission; absent if it has stayed, as it most likely has.
    Contents laterRequest(std::string_view name);
    /// `MemoryUsage` then no longer follows from `ResidentSetSize`.
    void untieMemoryUsage() { tiesMemoryUsage_ = false; }
    /// A job that is being submitted may then be on hold, or ask for none of something.
    void takeAnySubmission() { takesAnySubmission_ = stage_ == Stage::Submission; }

    /// What makes an example realistic, the weightiest first.
    std::vector<Wish> wishes();
    /// The numbers of an example that may be rounded, each with the values to try first.
    const std::vector<Dial>& dials() const { return dials_; }
    std::vector<Symbolic> values() const;
    ProofJob exampleFor(const Assignment& assignment) const;

private:
    struct Input {
        std::string name;
        Holder holder;
        std::array<Symbolic, 2> values;
        bool isPastDate = false;
        std::vector<std::pair<std::string, Symbolic>> fields;
        bool isLaterRequest = false;
    };

    Input* find(Holder holder, std::string_view name);
    Contents contentsOf(Input& input, std::size_t side);
    Input& addJobAttribute(Holder holder, const htcondor::AttributeInfo& info, std::string_view name);
    Input& addSubmittedStatus();
    Input& addMachineAttribute(std::string_view name);
    Input& addUnknown(Holder holder, std::string_view name, evaluator::TypeSet types);
    Symbolic anyValue(std::string_view name, evaluator::TypeSet types);
    Symbolic anyWithin(const evaluator::Bounds& bounds, const htcondor::AttributeInfo& info, bool mayBeTied);
    Symbolic pastDate(const evaluator::Bounds& bounds, std::string_view name);
    Fact isGridJob() const;
    void keepInOrder(const Input& added);
    void tieToPhase(const Input& added);

    Theory& theory_;
    Stage stage_;
    std::array<htcondor::Release, 2> releases_;
    std::vector<LifePhase> phases_;
    Number phase_;  ///< An index into `phases_`.
    Number submitted_;
    Number queueAge_;
    Number now_;
    bool tiesMemoryUsage_ = true;
    bool takesAnySubmission_ = false;
    std::deque<Input> inputs_;
    std::vector<Wish> wishes_;
    std::vector<Dial> dials_;
};

}  // namespace holdcheck::prover
