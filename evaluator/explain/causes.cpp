#include "evaluator/explain/causes.h"

#include <algorithm>
#include <cmath>

#include "evaluator/functions.h"
#include "evaluator/nan.h"
#include "evaluator/operators.h"
#include "evaluator/references.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Kind;
using grammar::Op;

enum class ValueFlaw { None, Undefined, Error, NaN, Infinity };

ValueFlaw flawOf(const Step& step) {
    const View value = step.value.view();
    if (value.type == Type::Undefined) return ValueFlaw::Undefined;
    if (value.type == Type::Error) return ValueFlaw::Error;
    if (isNaN(value)) return ValueFlaw::NaN;
    return value.type == Type::Real && std::isinf(value.real) ? ValueFlaw::Infinity : ValueFlaw::None;
}

const Step* operandWith(const Step& step, ValueFlaw flaw) {
    const auto found = std::ranges::find(step.operands, flaw, flawOf);
    return found == step.operands.end() ? nullptr : &*found;
}

/// The operand that `step` has its flaw from.
const Step* sourceOf(const Step& step) {
    const ValueFlaw flaw = flawOf(step);
    if (flaw == ValueFlaw::None || step.operands.empty()) return nullptr;
    if (isElvis(step.node->op) && flaw == ValueFlaw::Undefined) return &step.operands.back();
    if (const Step* same = operandWith(step, flaw)) return same;
    // Many functions turn an undefined argument into an error.
    if (step.node->kind == Kind::Call && flaw == ValueFlaw::Error) return operandWith(step, ValueFlaw::Undefined);
    const bool isCalculation = isArithmetic(step.node->op) && step.node->op != Op::Modulo &&
                               std::ranges::all_of(step.operands, &Value::isNumber, &Step::value);
    const Step* infinite = isCalculation ? operandWith(step, ValueFlaw::Infinity) : nullptr;
    return infinite != nullptr && originOf(*infinite) != nullptr ? infinite : nullptr;
}

Cause causeOfReference(const Step& step, const Context& context) {
    const grammar::Node& node = *step.node;
    const grammar::Node& head = node.kind == Kind::Select ? node.operands.front().bare() : node;
    if (flawOf(step) != ValueFlaw::Undefined) {
        if (sourceOf(step) != nullptr) return Cause::None;
        const bool selectsFromScalar = node.kind == Kind::Select && step.operands.front().value.type() < Type::List;
        return selectsFromScalar ? Cause::TypeMismatch : Cause::Written;
    }
    if (head.kind == Kind::Name && specialMeaning(head.name) == Special::Target && context.target == nullptr)
        return Cause::NoTarget;
    const Step* source = sourceOf(step);
    return source == nullptr || source->node->kind == Kind::Literal ? Cause::MissingAttribute : Cause::None;
}

Cause causeOfOperator(const Step& step) {
    if (!isArithmetic(step.node->op) || !std::ranges::all_of(step.operands, &Value::isNumber, &Step::value))
        return Cause::TypeMismatch;
    const auto isReal = [](const Step& operand) { return operand.value.type() == Type::Real; };
    if (step.node->op == Op::Modulo)
        return std::ranges::any_of(step.operands, isReal) ? Cause::TypeMismatch : Cause::DivisionByZero;
    return step.node->op == Op::Divide && step.operands.back().value.number() == 0 ? Cause::DivisionByZero
                                                                                   : Cause::Overflow;
}

Cause causeOfCall(const Step& step, const Context& context) {
    const Builtin* builtin = findBuiltin(step.node->name, context.release);
    if (builtin == nullptr) return Cause::UnknownFunction;
    if (builtin->name == "real" && step.value.isNumber()) return Cause::Written;
    return builtin->name == "ifThenElse" && !step.operands.empty() ? Cause::TypeMismatch : Cause::BadArgument;
}

Cause causeOfSubscript(const Step& step) {
    if (step.value.isUndefined()) return Cause::MissingAttribute;
    const Type owner = step.operands.front().value.type();
    const Type index = step.operands.back().value.type();
    const bool fits = (owner == Type::List && index == Type::Integer) || (owner == Type::Ad && index == Type::String);
    return fits ? Cause::BadArgument : Cause::TypeMismatch;
}

}  // namespace

Cause causeOf(const Step& step, const Context& context) {
    const ValueFlaw flaw = flawOf(step);
    if (flaw == ValueFlaw::None) return Cause::None;
    if (flaw == ValueFlaw::Infinity) {
        const bool divides = step.node->op == Op::Divide && causeOfOperator(step) == Cause::DivisionByZero;
        return divides && sourceOf(step) == nullptr ? Cause::DivisionByZero : Cause::None;
    }
    if (step.node->isReference()) return causeOfReference(step, context);
    if (sourceOf(step) != nullptr) return Cause::None;
    switch (step.node->kind) {
    case Kind::Unary:
    case Kind::Binary: return causeOfOperator(step);
    case Kind::Conditional: return step.operands.front().value.isUndefined() ? Cause::Cycle : Cause::TypeMismatch;
    case Kind::Call: return causeOfCall(step, context);
    case Kind::Subscript: return causeOfSubscript(step);
    default: return Cause::Written;
    }
}

const Step* originOf(const Step& step) {
    const Step* origin = &step;
    while (origin != nullptr && origin->cause == Cause::None) origin = sourceOf(*origin);
    return origin;
}

}  // namespace holdcheck::evaluator
