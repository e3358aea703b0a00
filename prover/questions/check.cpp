// policy::decide() as terms. What does not depend on the job's values is asked of decision.h itself.
#include <algorithm>

#include "evaluator/aggregate.h"
#include "htcondor/hold_codes.h"
#include "policy/job_rules.h"
#include "prover/questions/question.h"

namespace holdcheck::prover {
namespace {

using evaluator::Value;
using htcondor::Behaviour;
using policy::Attr;
using policy::Role;
using policy::Rule;

const policy::Rules& rulesAt(Stage stage, const policy::Policy& policy) {
    return daemonAt(stage) == readers::Daemon::Shadow ? policy.shadowRules() : policy.scheddRules();
}

bool recordsCodes(Action action) { return action == Action::Hold || action == Action::Vacate; }

/// A rule that some or all jobs have.
struct PossibleRule {
    policy::RulePtr rule;
    Content content;
};

class SymbolicCheck {
public:
    explicit SymbolicCheck(Side& side)
        : side_(side),
          policy_(side.subject().policy()),
          translator_(side.translator(daemonAt(side.stage()), side.job())),
          ad_(policy_.submitted()),
          context_{policy_.release()},
          check_{ad_, context_, policy_.pool(), statusAt(side.stage()), side.stage() == Stage::Exit} {}

    Answer answer() {
        Answer answer;
        Fact isOver;
        Fact isMasked;
        std::optional<Role> role;
        translator_.attribute("JobStatus");
        for (const auto& [rule, content] : possibleRules()) {
            if (std::exchange(role, rule->role) != rule->role) isMasked = false;
            const Fact applies = content.applies && whereApplies(*rule);
            if (applies.isFalse()) continue;
            const Symbolic value = translator_.translate(content);
            answer.values.push_back(
                {rule->name, applies, value, actionOf(rule->role), holdsOnNonNumber(*rule, check_)});
            // HTCondor acts when this rule is false, by letting the job go as it would without one.
            if (rule->role == Role::LeaveInQueue) {
                const Fact keeps = applies && value.isNumber() && !numberFires(*rule, value);
                answer.overrule(keeps && answer.does(Action::None), rule->name, Action::Keep);
                continue;
            }
            const Fact isTried = applies && !isOver && !isMasked;
            const bool nonNumberFires = readValue(*rule, Value::undefined(), check_) == policy::Reading::Fires;
            const Fact fires = isTried && choose(value.isNumber(), numberFires(*rule, value), Fact(nonNumberFires));
            if (!fires.isFalse()) record(answer, fires, rule);
            isOver = isOver || fires;

            const Fact fails = isTried && !value.isNumber() && !nonNumberFires;
            const policy::Hidden hidden = hiddenByNonNumber(*rule, policy_.release());
            if (hidden == policy::Hidden::SameRole) isMasked = isMasked || fails;
            if (hidden == policy::Hidden::All) isOver = isOver || fails;
            if (holdsOnNonNumber(*rule, check_))
                answer.overrule(fails, rule->name, Action::Hold, reasonFor({rule, true}, check_).code);
        }
        return answer;
    }

private:
    std::vector<PossibleRule> possibleRules() {
        std::vector<PossibleRule> rules;
        for (const policy::JobRuleInfo& info : policy::jobRuleTable()) {
            const evaluator::Slot slot = slotOf(info.condition);
            for (const Content& content : side_.job().at(std::string(ad_.name(slot)))) {
                const grammar::ExpressionPtr standIn =
                    content.expression ? content.expression : expressionFor(Value::ofInteger(1));
                ad_.set(slot, evaluator::Compiled::compile(standIn, ad_, policy_.release()));
                if (const policy::RulePtr rule = makeJobRule(info, ad_, policy_.release()))
                    rules.push_back({rule, content});
            }
            for (const policy::RulePtr& rule : rulesAt(side_.stage(), policy_)) {
                if (rule->system && rule->role == info.role)
                    rules.push_back({rule, {.expression = rule->expression()}});
            }
        }
        return rules;
    }

    Fact whereApplies(const Rule& rule) {
        if (side_.stage() != Stage::Held) return applies(rule, check_);
        const auto appliesWith = [&](int code, std::int64_t holds) {
            ad_.set(slotOf(Attr::HoldReasonCode), Value::ofInteger(code));
            ad_.set(slotOf(Attr::NumHolds), Value::ofInteger(holds));
            return applies(rule, check_);
        };
        if (!appliesWith(htcondor::hold_code::kSystemPolicy, 0)) return false;
        const Symbolic code = translator_.attribute("HoldReasonCode");
        Fact where = true;
        constexpr int kCodesTried = 100;
        for (int each = 0; each < kCodesTried; ++each) {
            if (!appliesWith(each, 0)) where = where && !(code.isInteger && equal(code.integer, each));
        }
        const std::int64_t most = policy_.pool().maxReleases;
        if (most >= 0 && !appliesWith(htcondor::hold_code::kSystemPolicy, most))
            where = where && less(numberOr("NumHolds", 0), most);
        return where;
    }

    Number numberOr(std::string_view name, Number otherwise) {
        const Symbolic value = translator_.attribute(name);
        return choose(value.isInteger, value.integer, otherwise);
    }

    Fact numberFires(const Rule& rule, const Symbolic& value) {
        if (rule.isCondition()) {
            const Fact isFraction = value.isReal && less(Real::of(-1), value.real) && less(value.real, Real::of(1));
            const Fact isTrue = value.isTrue() && !(Fact(cutsToInteger(rule.role)) && isFraction);
            return firesWhenFalse(rule.role) ? !isTrue : isTrue;
        }
        const Number now = side_.now();
        const Number limit = choose(value.isReal && value.real.isInfinite,
                                    choose(value.real.hasMinusSign, Number(-1), Number(Formula::kLargestVariable)),
                                    subcodeFrom(value).integer);
        if (rule.role == Role::TimerRemove) return atMost(0, limit) && less(limit, now);
        const Number shadowStart = numberOr("ShadowBday", now);
        if (rule.role == Role::JobDuration) return atMost(limit, now - shadowStart);

        const Symbolic start = translator_.attribute("JobCurrentStartExecutingDate");
        const bool skipsInstantStart = policy_.release().has(Behaviour::ExecuteLimitSkipsInstantStart) &&
                                       !policy_.release().has(Behaviour::ExecuteLimitCoversInstantStart);
        const Fact executes = start.isInteger && (skipsInstantStart ? less(shadowStart, start.integer)
                                                                    : atMost(shadowStart, start.integer));
        return executes && less(limit, now - start.integer) && less(limit, now - numberOr("TransferOutFinished", 0));
    }

    Symbolic partOf(const Rule& rule, const evaluator::CompiledPtr& ofSystem, std::optional<Attr> ofJob) {
        if (rule.system) return ofSystem ? translator_.translate(ofSystem->expression()) : Symbolic::undefined();
        return ofJob ? translator_.attribute(std::string(ad_.name(slotOf(*ofJob)))) : Symbolic::undefined();
    }

    void record(Answer& answer, Fact fires, const policy::RulePtr& rule) {
        const policy::JobRuleInfo& info = policy::jobRuleInfo(rule->role);
        const Action action = actionOf(rule->role);
        const Symbolic subcode =
            recordsCodes(action) ? partOf(*rule, rule->subcode, info.subcode) : Symbolic::undefined();
        answer.overrule(fires, rule->name, action, reasonFor({rule}, check_).code, subcodeFrom(subcode),
                        reasonFrom(side_.theory(), partOf(*rule, rule->reason, info.reason)));
    }

    Side& side_;
    const policy::Policy& policy_;
    Translator translator_;
    evaluator::Ad ad_;  ///< For the questions put to decision.h.
    evaluator::Context context_;
    policy::Check check_;
};

class CheckQuestion : public Question {
public:
    std::vector<Stage> stages() const override { return {kCheckedStages.begin(), kCheckedStages.end()}; }
    Answer ask(Side& side) const override { return SymbolicCheck(side).answer(); }
    std::string topic() const override { return "the periodic and exit rules"; }

    Treatment replay(const Replay& replay) const override {
        const evaluator::Context context = replay.context(daemonAt(replay.stage()));
        const policy::Check check = checkOf(replay, context);
        const std::optional<policy::Firing> firing = decide(rulesAt(replay.stage(), replay.policy()), check);
        if (!firing || firing->rule->role == Role::LeaveInQueue) return keepingOf(replay, check);
        const Rule& rule = *firing->rule;
        const policy::Reason reason = reasonFor(*firing, check);
        const Action action = firing->notANumber ? Action::Hold : actionOf(rule.role);
        const bool isWritten = rule.isCondition() && !reason.text.starts_with(rule.description);
        return {action, rule.name, reason.code, recordsCodes(action) ? reason.subcode : 0,
                isWritten ? reason.text : ""};
    }

    std::vector<RuleSteps> explain(const Replay& replay) const override {
        const evaluator::Context context = replay.context(daemonAt(replay.stage()));
        const auto stepOf = [&](const Rule& rule, const evaluator::CompiledPtr& ofSystem, std::optional<Attr> ofJob) {
            grammar::ExpressionPtr expression = ofSystem ? ofSystem->expression() : nullptr;
            if (!rule.system && ofJob) expression = replay.job().at(slotOf(*ofJob)).expression;
            return expression ? std::optional(evaluator::explain(expression, replay.job(), context)) : std::nullopt;
        };
        std::vector<RuleSteps> all;
        for (const policy::RulePtr& rule : rulesAt(replay.stage(), replay.policy())) {
            if (!applies(*rule, checkOf(replay, context))) continue;
            const policy::JobRuleInfo& info = policy::jobRuleInfo(rule->role);
            all.push_back({rule->name, rule->role, evaluator::explain(rule->expression(), replay.job(), context),
                           stepOf(*rule, rule->subcode, info.subcode), stepOf(*rule, rule->reason, info.reason)});
        }
        return all;
    }

private:
    static Treatment keepingOf(const Replay& replay, const policy::Check& check) {
        for (const policy::RulePtr& rule : rulesAt(replay.stage(), replay.policy())) {
            if (rule->role == Role::LeaveInQueue && applies(*rule, check) && !policy::decide({rule}, check))
                return {Action::Keep, rule->name};
        }
        return {};
    }

    static policy::Check checkOf(const Replay& replay, const evaluator::Context& context) {
        return {replay.job(), context, replay.policy().pool(), statusAt(replay.stage()), replay.stage() == Stage::Exit};
    }
};

}  // namespace

QuestionPtr checkQuestion() { return std::make_unique<CheckQuestion>(); }

}  // namespace holdcheck::prover
