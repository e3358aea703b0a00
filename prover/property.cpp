#include "prover/property.h"

#include <fmt/core.h>

#include <algorithm>

#include "evaluator/interpreter.h"
#include "evaluator/operators.h"
#include "prover/differences.h"
#include "prover/search.h"

namespace holdcheck::prover {
namespace {

using Outcome = Property::Outcome;
using Verdict = PropertyResult::Verdict;

/// What the machine does to a job that it preempts, from `PREEMPT` and `WANT_HOLD` together.
class EvictionQuestion : public Question {
public:
    explicit EvictionQuestion(const policy::PolicyExpression& preempt)
        : preempt_(knobQuestion(preempt)),
          wantHold_(knobQuestion(
              {.role = policy::Role::WantHold, .daemon = readers::Daemon::Startd, .attribute = "WANT_HOLD"})) {}

    std::vector<Stage> stages() const override { return preempt_->stages(); }
    std::string topic() const override { return preempt_->topic(); }

    Answer ask(Side& side) const override {
        Answer answer = preempt_->ask(side);
        answer.values.front().action = Action::Vacate;
        const Fact preempts = answer.does(Action::Preempt);
        answer.action = choose(preempts, Number(static_cast<std::int64_t>(Action::Vacate)), answer.action);
        answer.overrule(preempts && wantHold_->ask(side).does(Action::WantHold), "WANT_HOLD", Action::Hold);
        return answer;
    }

    Treatment replay(const Replay& replay) const override {
        const Treatment preempt = preempt_->replay(replay);
        if (preempt.action == Action::None) return {};
        return wantHold_->replay(replay).action == Action::None ? Treatment{Action::Vacate, preempt.rule}
                                                                : Treatment{Action::Hold, "WANT_HOLD"};
    }

    std::vector<RuleSteps> explain(const Replay& replay) const override {
        std::vector<RuleSteps> rules = preempt_->explain(replay);
        std::ranges::move(wantHold_->explain(replay), std::back_inserter(rules));
        return rules;
    }

private:
    QuestionPtr preempt_;
    QuestionPtr wantHold_;
};

class PropertyProof {
public:
    PropertyProof(const Property& property, const ProofSubject& subject, Solver& solver)
        : property_(property), subject_(subject), solver_(solver) {}

    PropertyResult run() {
        for (const QuestionPtr& question : questions()) {
            for (const Stage stage : question->stages()) {
                if (isBrokenAt(*question, stage)) return std::move(result_);
            }
        }
        if (result_.verdict == Verdict::Proved && !meetsRule_)
            return {Verdict::Empty, fmt::format("the policy has no rule `{}` that is evaluated", property_.rule)};
        if (result_.verdict == Verdict::Proved && !isOfValue() && !property_.rule.empty() && !ruleCanAct_)
            return {Verdict::Empty,
                    fmt::format("on {} no job is {} by `{}`, whatever that rule says", subject_.release().text(),
                                outcomeNames().at(static_cast<std::size_t>(property_.outcome)), property_.rule)};
        if (result_.verdict == Verdict::Proved && !meetsJob_)
            return {Verdict::Empty, isOfValue() ? "no rule is evaluated for a job that `where` is true of"
                                                : "`where` is true of no job"};
        return std::move(result_);
    }

private:
    bool isOfValue() const { return property_.outcome == Outcome::Error || property_.outcome == Outcome::Undefined; }
    bool isRuleMeant(std::string_view rule) const {
        return property_.rule.empty() || base::sameName(rule, property_.rule);
    }

    Action action() const {
        constexpr std::array kByOutcome{Action::Hold,   Action::Release, Action::Remove,
                                        Action::Vacate, Action::Requeue, Action::Refuse};
        return kByOutcome.at(static_cast<std::size_t>(property_.outcome));
    }

    std::vector<QuestionPtr> questions() const {
        std::vector<QuestionPtr> all;
        if (property_.outcome != Outcome::Refused) all.push_back(checkQuestion());
        if (property_.outcome == Outcome::Refused || isOfValue()) all.push_back(submissionQuestion());
        const bool mayBeEviction =
            !property_.isAlways && (property_.outcome == Outcome::Held || property_.outcome == Outcome::Evicted);
        for (const policy::PolicyExpression& knob : subject_.pool()) {
            if (knob.origin != policy::Origin::Machine || knob.part != policy::Part::Condition) continue;
            if (isOfValue()) all.push_back(knobQuestion(knob));
            if (mayBeEviction && knob.role == policy::Role::Preempt)
                all.push_back(std::make_unique<EvictionQuestion>(knob));
        }
        return all;
    }

    bool isBrokenAt(const Question& question, Stage stage) {
        // A job is run again only as it exits, so `always` cannot mean any other time.
        if (property_.outcome == Outcome::Requeued && stage != Stage::Exit) return false;
        JobWorld world(subject_, subject_, stage);
        Side& side = world.sides[0];
        Fact isMeant = question.needsQueuedJob() ? side.isQueued() : Fact(true);
        if (property_.where)
            isMeant = isMeant && side.translator(daemonAt(stage), side.job()).translate(property_.where).isTrue();
        const Answer answer = question.ask(side);
        Fact isEvaluated;
        Fact breaks;
        for (const Answer::RuleValue& each : answer.values) {
            if (!isRuleMeant(each.rule)) continue;
            isEvaluated = isEvaluated || each.isEvaluated;
            ruleCanAct_ =
                ruleCanAct_ ||
                (!isOfValue() && (each.action == action() || (each.holdsIfNoNumber && action() == Action::Hold)));
            const Fact has = property_.outcome == Outcome::Error ? each.value.isError : each.value.isUndefined;
            breaks = breaks || (each.isEvaluated && (property_.isAlways ? !has : has));
        }
        meetsRule_ =
            meetsRule_ || property_.rule.empty() || !isEvaluated.isFalse() ||
            !solver_.solve(world.theory.formula(), equal(answer.rule, numberForRule(property_.rule))).isImpossible;
        if (!isOfValue()) {
            const Fact happens = answer.does(action()) &&
                                 (Fact(property_.rule.empty()) || equal(answer.rule, numberForRule(property_.rule)));
            breaks = property_.isAlways ? !happens : happens;
            // `WANT_HOLD` and a transform are not among the values.
            ruleCanAct_ =
                ruleCanAct_ || property_.rule.empty() || !solver_.solve(world.theory.formula(), happens).isImpossible;
        }
        meetsJob_ =
            meetsJob_ ||
            !solver_.solve(world.theory.formula(), isMeant && (isOfValue() ? isEvaluated : Fact(true))).isImpossible;

        Sought sought = seek(world, isMeant && breaks, solver_,
                             [&](const ProofJob& example) { return breach(question, example).has_value(); });
        if (sought.example) {
            result_ = *breach(question, *sought.example);
            return true;
        }
        if (!sought.isImpossible) {
            result_.verdict = Verdict::Undecided;
            result_.why = fmt::format("for a job that is {}, {}", phraseFor(stage), sought.whyUndecided);
        }
        if (!(isMeant && breaks).isFalse()) result_.idealised.add(world.theory.idealised());
        return false;
    }

    /// What the real evaluator makes of the example, if that breaks the property.
    std::optional<PropertyResult> breach(const Question& question, const ProofJob& example) const {
        const Replay replay(subject_, 0, example);
        if (question.needsQueuedJob() && replay.isRefused()) return std::nullopt;
        if (property_.where) {
            const evaluator::Value where =
                evaluator::evaluate(property_.where, replay.job(), replay.context(daemonAt(example.stage)));
            if (truthOf(where.view()) != evaluator::Truth::True) return std::nullopt;
        }
        const std::vector<RuleSteps> rules = question.explain(replay);
        if (isOfValue()) {
            for (const RuleSteps& rule : rules) {
                const evaluator::Value& value = rule.condition.value;
                const bool has = property_.outcome == Outcome::Error ? value.isError() : value.isUndefined();
                if (isRuleMeant(rule.rule) && has != property_.isAlways)
                    return PropertyResult{Verdict::Broken, fmt::format("`{}` is {}", rule.rule, print(value)), example,
                                          linesOf(rule.condition)};
            }
            return std::nullopt;
        }
        const Treatment treatment = question.replay(replay);
        if ((treatment.action == action() && isRuleMeant(treatment.rule)) == property_.isAlways) return std::nullopt;
        PropertyResult broken{Verdict::Broken,
                              treatment.rule.empty()
                                  ? "no rule acts"
                                  : fmt::format("`{}` acts: {}", treatment.rule, treatment.describe()),
                              example};
        for (const RuleSteps& rule : rules) {
            const bool isTelling = treatment.rule.empty() ? isRuleMeant(rule.rule) && actionOf(rule.role) == action()
                                                          : rule.rule == treatment.rule;
            if (isTelling && broken.lines.empty()) broken.lines = linesOf(rule.condition);
        }
        return broken;
    }

    const Property& property_;
    const ProofSubject& subject_;
    Solver& solver_;
    PropertyResult result_;
    bool meetsJob_ = false;
    bool meetsRule_ = false;
    bool ruleCanAct_ = false;  ///< The outcome is one that such a rule brings about.
};

}  // namespace

const std::vector<std::string_view>& outcomeNames() {
    static const std::vector<std::string_view> names{"held",     "released", "removed", "evicted",
                                                     "requeued", "refused",  "error",   "undefined"};
    return names;
}

PropertyResult prove(const Property& property, const ProofSubject& subject, Solver& solver) {
    return PropertyProof(property, subject, solver).run();
}

}  // namespace holdcheck::prover
