#include <ranges>

#include "prover/questions/question.h"

namespace holdcheck::prover {
namespace {

using policy::Part;
using policy::PolicyExpression;
using readers::Daemon;

class SubmissionQuestion : public Question {
public:
    std::vector<Stage> stages() const override { return {Stage::Submission}; }
    std::string topic() const override { return "the transforms and submit requirements"; }
    bool needsQueuedJob() const override { return false; }

    // The first refusal counts, and any refusal before a warning; so they overrule in the reverse of that order.
    Answer ask(Side& side) const override {
        Answer answer;
        const auto requirements = side.submitRequirements(Part::Condition);
        const auto reasons = side.submitRequirements(Part::Reason);
        for (const Action action : {Action::Warn, Action::Refuse}) {
            for (const auto& each : std::views::reverse(requirements)) {
                const auto& [requirement, value] = each;
                const Fact warns =
                    value.isFalse() && onlyWarns(*requirement, side.subject().config(), side.subject().release());
                Symbolic reason = Symbolic::undefined();
                for (const auto& [knob, text] : reasons) {
                    if (knob->tag == requirement->tag) reason = reasonFrom(side.theory(), text);
                }
                answer.overrule(action == Action::Warn ? warns : !value.isTrue() && !warns, requirement->attribute,
                                action, 0, Symbolic::ofInteger(0), reason);
            }
        }
        for (const auto& [requirement, value] : requirements)
            answer.values.push_back({requirement->attribute, true, value, Action::Refuse});
        for (const auto& each : std::views::reverse(side.failingTransforms()))
            answer.overrule(each.fails, each.knob, Action::Refuse);
        return answer;
    }

    Treatment replay(const Replay& replay) const override {
        const std::string refusing = replay.refusingKnob();
        for (const RuleSteps& rule : explain(replay)) {
            const bool fails = readCondition(rule.role, rule.condition.value) == policy::Reading::Fires;
            if (!fails || (replay.isRefused() && !base::sameName(rule.rule, refusing))) continue;
            const bool hasReason = rule.reason && rule.reason->value.isString();
            return {.action = replay.isRefused() ? Action::Refuse : Action::Warn,
                    .rule = rule.rule,
                    .reason = hasReason ? rule.reason->value.string() : ""};
        }
        return replay.isRefused() ? Treatment{Action::Refuse, refusing} : Treatment();
    }

    std::vector<RuleSteps> explain(const Replay& replay) const override {
        const evaluator::Context context = replay.context(Daemon::Schedd, &replay.job());
        const auto stepOf = [&](const PolicyExpression& knob) {
            return evaluator::explain(withJobAsTarget(*knob.expression), {}, context);
        };
        const policy::PolicySet& pool = replay.subject().pool();
        std::vector<RuleSteps> all;
        for (const PolicyExpression& each : pool) {
            if (each.role != policy::Role::SubmitRequirement || each.part != Part::Condition || !each.isInForce)
                continue;
            all.push_back({each.attribute, each.role, stepOf(each)});
            if (const PolicyExpression* reason = pool.partOf(each, Part::Reason, Daemon::Schedd))
                all.back().reason = stepOf(*reason);
        }
        return all;
    }
};

}  // namespace

QuestionPtr submissionQuestion() { return std::make_unique<SubmissionQuestion>(); }

}  // namespace holdcheck::prover
