#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "prover/jobs/world.h"
#include "prover/treatment.h"

namespace holdcheck::prover {

/// A Treatment as terms.
struct Answer {
    struct RuleValue {
        std::string rule;
        Fact isEvaluated;
        Symbolic value;
        Action action = Action::None;  ///< What it does when it fires.
        bool holdsIfNoNumber = false;
    };

    Number rule;  ///< As numberForRule() gives it; 0 for none.
    Number action;
    Number severity;
    Number code;
    Symbolic detail = Symbolic::ofInteger(0);  ///< The subcode, or for Action::Sets the value.
    Symbolic reason = Symbolic::undefined();   ///< A string only if somebody wrote it.
    std::vector<RuleValue> values;             ///< Of each rule that applies, whether or not an earlier one fires.

    /// Makes the answer that of this rule wherever `fires` holds.
    void overrule(Fact fires, std::string_view byRule, Action to, int withCode = 0,
                  const Symbolic& withDetail = Symbolic::ofInteger(0),
                  const Symbolic& withReason = Symbolic::undefined());
    Fact does(Action wanted) const { return equal(action, static_cast<std::int64_t>(wanted)); }
};

/// One rule as the real evaluator saw it.
struct RuleSteps {
    std::string rule;
    policy::Role role = policy::Role::Hold;
    evaluator::Step condition;
    std::optional<evaluator::Step> subcode;
    std::optional<evaluator::Step> reason;
};

/// Something that HTCondor works out about a job. It is asked of terms to find a job, and then of the real evaluator
/// to confirm it.
class Question {
public:
    virtual ~Question() = default;

    /// Those at which HTCondor asks it.
    virtual std::vector<Stage> stages() const = 0;
    virtual Answer ask(Side& side) const = 0;
    virtual Treatment replay(const Replay& replay) const = 0;
    virtual std::vector<RuleSteps> explain(const Replay& replay) const = 0;
    /// For a message that says it is undecided, such as "the periodic and exit rules".
    virtual std::string topic() const = 0;
    /// Whether it is asked only of jobs that the schedd has taken.
    virtual bool needsQueuedJob() const { return true; }
};

using QuestionPtr = std::unique_ptr<const Question>;

/// What the schedd or the shadow does when it tries the job's and the pool's rules.
QuestionPtr checkQuestion();
/// Whether the schedd refuses the job.
QuestionPtr submissionQuestion();
/// The value of one of the job's attributes, such as a request.
QuestionPtr attributeQuestion(std::string name);
/// What one knob of the machine, or the cool-down, comes to.
QuestionPtr knobQuestion(const policy::PolicyExpression& knob);

std::int64_t numberForRule(std::string_view name);
/// A subcode as HTCondor takes it from a value: 0 unless that is a number.
Symbolic subcodeFrom(const Symbolic& value);
/// Undefined unless the value is a string that is not empty.
Symbolic reasonFrom(Theory& theory, const Symbolic& value);

}  // namespace holdcheck::prover
