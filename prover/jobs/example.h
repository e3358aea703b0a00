#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "evaluator/explanation.h"
#include "policy/decision.h"
#include "prover/subject.h"

namespace holdcheck::prover {

/// When in a job's life a daemon looks at it.
enum class Stage { Submission, Idle, Running, Suspended, Exit, Held, Completed };

/// Those in which the schedd or the shadow tries the job's rules, the most telling first.
inline constexpr std::array kCheckedStages{Stage::Running, Stage::Held,      Stage::Idle,
                                           Stage::Exit,    Stage::Suspended, Stage::Completed};

/// `submission`, `idle`, `running`, `suspended`, `exit`, `held` or `completed`.
std::string_view nameOf(Stage stage);
/// To follow "a job that is", such as "about to exit".
std::string_view phraseFor(Stage stage);
htcondor::JobStatus statusAt(Stage stage);
/// The schedd or the shadow.
readers::Daemon daemonAt(Stage stage);

/// Where an attribute of an example comes from.
enum class Holder {
    Submission,  ///< The job had it when it was submitted; a transform may have changed it since.
    Job,         ///< HTCondor wrote it.
    Machine,
};

struct ExampleAttribute {
    std::string name;
    Holder holder = Holder::Job;
    /// For the old and the new policy; undefined if absent. They differ only where two releases keep it differently.
    std::array<evaluator::Value, 2> values;
    bool isPastDate = false;
};

/// One job in one state. It has the attributes that the question reads, and no others.
struct ProofJob {
    Stage stage = Stage::Running;
    std::int64_t now = evaluator::kDefaultDate;
    std::vector<ExampleAttribute> attributes;
    std::vector<std::string> doubts;  ///< Why no real job may reach this state, as clauses.

    /// Its number for the new policy, if it has one.
    std::optional<double> numberOf(std::string_view name) const;
};

/// An example under one policy, in the real evaluator's hands.
class Replay {
public:
    /// Throws LimitError.
    Replay(const ProofSubject& subject, std::size_t side, const ProofJob& example);

    const ProofSubject& subject() const { return subject_; }
    const policy::Policy& policy() const { return policy_; }
    Stage stage() const { return stage_; }
    const evaluator::Ad& job() const { return job_; }
    const evaluator::Ad& machine() const { return machine_; }
    std::string refusingKnob() const { return refusingKnobOf(policy_); }
    bool isRefused() const { return !refusingKnob().empty(); }
    evaluator::Context context(readers::Daemon daemon, const evaluator::Ad* target = nullptr) const;

private:
    const ProofSubject& subject_;
    Stage stage_;
    std::int64_t now_;
    policy::Policy policy_;
    evaluator::Ad job_;
    evaluator::Ad machine_;
};

grammar::ExpressionPtr expressionFor(const evaluator::Value& value);

}  // namespace holdcheck::prover
