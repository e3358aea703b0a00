#include "simulator/verdicts/turned_true.h"

#include <cmath>
#include <utility>

#include "evaluator/abstract.h"
#include "evaluator/interpreter.h"
#include "htcondor/attributes.h"

namespace holdcheck::simulator {
namespace {

using evaluator::Cause;
using evaluator::Step;

bool isMissingValue(const Step& step) { return step.cause == Cause::MissingAttribute || step.cause == Cause::NoTarget; }

/// HTCondor leaves the attribute out to mean something: no GPUs asked for, no exit code after a signal.
bool absenceIsMeaningful(std::string_view attribute) {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(attribute);
    return info != nullptr && info->updatedBy != htcondor::UpdatedBy::StarterUpdate;
}

bool absenceIsMeaningful(const Step& missing) {
    return missing.cause == Cause::MissingAttribute && absenceIsMeaningful(missing.node->name);
}

/// The missing value that `step`, an `=?=` or `=!=`, compares with a number or lets through from further down.
const Step* missingValueCompared(const Step& step) {
    if ((step.node->op != grammar::Op::Is && step.node->op != grammar::Op::IsNot) || step.operands.size() != 2)
        return nullptr;
    for (std::size_t side = 0; side < 2; ++side) {
        const Step& operand = step.operands[side];
        const evaluator::Value& other = step.operands[1 - side].value;
        const Step* born = operand.value.isUndefined() ? evaluator::birthplace(operand) : nullptr;
        if (born == nullptr || !isMissingValue(*born) || absenceIsMeaningful(*born) || other.isUndefined()) continue;
        // `Flag =!= true` and `Group =!= "admin"` are how a policy exempts jobs; `(x > 1) =?= true` is a guard.
        const bool exempts = born == &operand && born->cause != Cause::NoTarget &&
                             (other.type() == evaluator::Type::Boolean || other.isString());
        const bool guards = step.node->op == grammar::Op::Is && born != &operand;
        if (!exempts && !guards) return born;
    }
    return nullptr;
}

bool mayMissValue(const std::vector<char>& isRead, const evaluator::Ad& ad) {
    const std::string_view marks(isRead.data(), isRead.size());
    for (std::size_t at = marks.find('\1'); at != std::string_view::npos; at = marks.find('\1', at + 1)) {
        const auto slot = static_cast<evaluator::Slot>(at);
        const evaluator::Ad::Attribute& attribute = ad.at(slot);
        if (!attribute.expression && attribute.value.isUndefined() && !absenceIsMeaningful(ad.name(slot))) return true;
    }
    return false;
}

}  // namespace

bool meetsFault(const evaluator::Compiled& condition, const std::vector<char>& isRead, const evaluator::Ad& ad,
                const evaluator::Context& context) {
    if (!mayMissValue(isRead, ad) && surelyMeetsNoError(condition, ad, context)) return false;
    struct FaultWatcher : evaluator::Observer {
        bool met = false;
        const grammar::Node* leaf = nullptr;  ///< The node last entered, until it is left.
        bool hasScope = false;  ///< A name stands after a dot, or in brackets, so it is missing in no leaf.
        void enter(const grammar::ExpressionPtr& /*expression*/, const grammar::Node& node) override {
            leaf = &node;
            hasScope |= node.kind == grammar::Kind::Select || node.kind == grammar::Kind::Subscript;
        }
        void leave(const evaluator::Value& value) override {
            const grammar::Node* own = std::exchange(leaf, nullptr);
            if (own != nullptr && own->kind == grammar::Kind::Literal) return;
            met |= value.isError() || (value.isNumber() && !std::isfinite(value.number()));
            if (value.isUndefined()) met |= hasScope || (own != nullptr && !absenceIsMeaningful(own->name));
        }
    } watcher;
    evaluator::evaluate(condition.expression(), ad, context, &watcher);
    return watcher.met;
}

const Step* faultTurnedTrue(const Step& policy) {
    for (const Step* step : evaluator::decidingSteps(policy)) {
        if (step->cause == Cause::DivisionByZero) return step;
        if (const Step* missing = missingValueCompared(*step)) return missing;
    }
    return nullptr;
}

}  // namespace holdcheck::simulator
