// Questions that come down to the value of one expression.
#include <fmt/core.h>

#include <ranges>

#include "evaluator/interpreter.h"
#include "prover/questions/question.h"

namespace holdcheck::prover {
namespace {

using evaluator::Value;
using policy::Part;
using policy::PolicyExpression;
using policy::Role;
using readers::Daemon;

class AttributeQuestion : public Question {
public:
    explicit AttributeQuestion(std::string name) : name_(std::move(name)) {}

    std::vector<Stage> stages() const override { return {Stage::Submission, Stage::Idle, Stage::Running}; }
    std::string topic() const override { return fmt::format("the job's `{}`", name_); }

    Answer ask(Side& side) const override {
        Answer answer;
        const Symbolic value = side.translator(Daemon::Schedd, side.job(), &side.machine()).attribute(name_);
        answer.overrule(true, name_, Action::Sets, 0, value);
        return answer;
    }

    Treatment replay(const Replay& replay) const override {
        return {.action = Action::Sets,
                .rule = name_,
                .value = evaluateAttribute(name_, replay.job(), replay.context(Daemon::Schedd, &replay.machine()))};
    }

    std::vector<RuleSteps> explain(const Replay& replay) const override {
        std::vector<grammar::ExpressionPtr> written;
        if (const readers::JobAttribute* own = replay.subject().job().find(name_)) written.push_back(own->expression);
        for (const policy::Transform* transform : replay.subject().transforms()) {
            for (const policy::TransformStep& step : transform->steps) {
                if (step.expression && base::sameName(step.name, name_)) written.push_back(step.expression);
            }
        }
        // The last line that comes to the attribute's value is taken for the one that gave it.
        const std::string value = print(this->replay(replay).value);
        for (const auto& each : std::views::reverse(written)) {
            evaluator::Step step =
                evaluator::explain(each, replay.job(), replay.context(Daemon::Schedd, &replay.machine()));
            if (print(step.value) == value) return {{name_, Role::Request, std::move(step)}};
        }
        return {};
    }

private:
    std::string name_;
};

class KnobQuestion : public Question {
public:
    explicit KnobQuestion(const PolicyExpression& knob)
        : name_(knob.attribute), role_(knob.role), daemon_(knob.daemon) {}

    std::vector<Stage> stages() const override {
        if (role_ == Role::SlotSize || role_ == Role::CoolDown) return {Stage::Idle};
        if (role_ == Role::Start) return {Stage::Idle, Stage::Running};
        return {Stage::Running, Stage::Suspended};
    }
    std::string topic() const override { return fmt::format("`{}`", name_); }

    Answer ask(Side& side) const override {
        Translator translator =
            isOnJob() ? side.translator(daemon_, side.job(), role_ == Role::SlotSize ? &side.machine() : nullptr)
                      : side.translator(daemon_, side.machine(), &side.job());
        const auto valueOf = [&](const PolicyExpression* knob) {
            return knob != nullptr ? translator.translate(knob->expression) : Symbolic::undefined();
        };
        side.job().at("JobStatus");
        Answer answer;
        const Symbolic value = valueOf(knobOf(side.subject()));
        answer.values.push_back({name_, knobOf(side.subject()) != nullptr, value});
        if (!isCondition(role_)) {
            answer.overrule(true, name_, Action::Sets, 0, value);
            return answer;
        }
        const Symbolic plain = valueOf(plainTwinOf(side.subject()));
        answer.overrule(choose(value.isNumber(), value.isTrue(), plain.isTrue()), name_, actionOf(role_), 0,
                        subcodeFrom(valueOf(partOf(side.subject(), Part::Subcode))),
                        reasonFrom(side.theory(), valueOf(partOf(side.subject(), Part::Reason))));
        return answer;
    }

    Treatment replay(const Replay& replay) const override {
        const auto valueOf = [&](const PolicyExpression* knob) {
            return knob != nullptr ? stepOf(knob, replay)->value : Value();
        };
        const ProofSubject& subject = replay.subject();
        Value value = valueOf(knobOf(subject));
        if (!isCondition(role_)) return {.action = Action::Sets, .rule = name_, .value = value};
        if (!value.isNumber()) value = valueOf(plainTwinOf(subject));
        if (readCondition(role_, value) != policy::Reading::Fires) return {};
        const Value reason = valueOf(partOf(subject, Part::Reason));
        return {actionOf(role_), name_, 0,
                static_cast<int>(policy::wholeNumber(valueOf(partOf(subject, Part::Subcode))).value_or(0)),
                reason.isString() ? reason.string() : ""};
    }

    std::vector<RuleSteps> explain(const Replay& replay) const override {
        const ProofSubject& subject = replay.subject();
        if (knobOf(subject) == nullptr) return {};
        return {{name_, role_, *stepOf(knobOf(subject), replay), stepOf(partOf(subject, Part::Subcode), replay),
                 stepOf(partOf(subject, Part::Reason), replay)}};
    }

private:
    bool isOnJob() const { return role_ == Role::SlotSize || role_ == Role::CoolDown || role_ == Role::MemoryMetric; }

    const PolicyExpression* knobOf(const ProofSubject& subject) const {
        const PolicyExpression* knob = subject.pool().findKnob(name_, daemon_);
        return knob != nullptr && knob->isInForce ? knob : nullptr;
    }

    /// What a `_VANILLA` knob falls back on.
    const PolicyExpression* plainTwinOf(const ProofSubject& subject) const {
        constexpr std::string_view kSuffix = "_VANILLA";
        if (!base::endsWithName(name_, kSuffix)) return nullptr;
        return subject.pool().findKnob(name_.substr(0, name_.size() - kSuffix.size()), daemon_);
    }

    const PolicyExpression* partOf(const ProofSubject& subject, Part part) const {
        const PolicyExpression* knob = knobOf(subject);
        return knob != nullptr && role_ == Role::WantHold ? subject.pool().partOf(*knob, part, daemon_) : nullptr;
    }

    std::optional<evaluator::Step> stepOf(const PolicyExpression* knob, const Replay& replay) const {
        if (knob == nullptr) return std::nullopt;
        if (!isOnJob())
            return evaluator::explain(knob->expression, replay.machine(), replay.context(daemon_, &replay.job()));
        return evaluator::explain(knob->expression, replay.job(),
                                  replay.context(daemon_, role_ == Role::SlotSize ? &replay.machine() : nullptr));
    }

    std::string name_;
    Role role_;
    Daemon daemon_;
};

}  // namespace

QuestionPtr attributeQuestion(std::string name) { return std::make_unique<AttributeQuestion>(std::move(name)); }

QuestionPtr knobQuestion(const PolicyExpression& knob) { return std::make_unique<KnobQuestion>(knob); }

}  // namespace holdcheck::prover
