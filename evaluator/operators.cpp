#include "evaluator/operators.h"

#include <algorithm>

#include "base/text.h"
#include "base/truncate.h"
#include "evaluator/aggregate.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Op;

/// For operands of one type.
View identityOf(bool wanted, View left, View right) {
    switch (left.type) {
    case Type::Undefined:
    case Type::Error: return View::ofBoolean(wanted);
    case Type::Real:
    case Type::RelativeTime: return View::ofBoolean((left.real == right.real) == wanted);
    case Type::String: return View::ofBoolean((*left.string == *right.string) == wanted);
    case Type::List:
    case Type::Ad:
        return left.aggregate->computed == right.aggregate->computed ? View::error() : View::ofBoolean(!wanted);
    default: return View::ofBoolean((left.integer == right.integer && left.zoneOffset == right.zoneOffset) == wanted);
    }
}

View compareNonNumbers(Op op, View left, View right) {
    if (left.type != right.type) return View::error();
    switch (left.type) {
    case Type::String: return View::ofBoolean(compare(op, base::compareIgnoringCase(*left.string, *right.string), 0));
    case Type::AbsoluteTime: return View::ofBoolean(compare(op, left.integer, right.integer));
    case Type::RelativeTime: return View::ofBoolean(compare(op, left.real, right.real));
    default: return View::error();
    }
}

/// Shift counts wrap at 64, as on x86-64.
std::int64_t bitwiseResult(Op op, std::int64_t left, std::int64_t right) {
    const auto bits = static_cast<std::uint64_t>(left);
    const auto count = static_cast<std::uint64_t>(right);
    switch (op) {
    case Op::BitAnd: return left & right;
    case Op::BitOr: return left | right;
    case Op::BitXor: return left ^ right;
    case Op::ShiftLeft: return static_cast<std::int64_t>(bits << count % 64);
    case Op::ShiftRight: return left < 0 ? left >> std::clamp<std::int64_t>(right, 0, 63) : left >> count % 64;
    default: return static_cast<std::int64_t>(left < 0 ? bits >> 1 >> (count - 1) % 64 : bits >> count % 64);
    }
}

View timeArithmetic(Op op, View left, View right) {
    const auto isFactor = [](View view) { return view.type == Type::Integer || view.type == Type::Real; };
    if (left.type == Type::RelativeTime ? op == Op::Add : op == Op::Multiply) std::swap(left, right);
    const bool additive = op == Op::Add || op == Op::Subtract;
    if (additive && left.type == Type::AbsoluteTime && right.type == Type::RelativeTime) {
        const View moved = integerArithmetic(op, left.integer, base::truncateTo<std::int32_t>(right.real));
        return absoluteTime(moved.integer, left.zoneOffset);
    }
    if (op == Op::Subtract && left.type == Type::AbsoluteTime && right.type == Type::AbsoluteTime)
        return relativeTime(integerArithmetic(op, left.integer, right.integer).number());
    if (left.type != Type::RelativeTime) return View::error();
    if (additive && right.type == Type::RelativeTime)
        return relativeTime(op == Op::Add ? left.real + right.real : left.real - right.real);
    if (op == Op::Multiply && isFactor(right)) return relativeTime(left.real * right.number());
    if (op == Op::Divide && isFactor(right)) return relativeTime(left.real / right.number());
    return View::error();
}

}  // namespace

View applyToOtherOperands(Op op, View left, View right) {
    if (isIdentity(op)) return identityOf(op == Op::Is, left, right);
    if (left.type == Type::Error || right.type == Type::Error) return View::error();
    if (left.type == Type::Undefined || right.type == Type::Undefined) return View::undefined();
    if (isComparison(op)) return compareNonNumbers(op, left, right);
    if (isArithmetic(op)) return timeArithmetic(op, left, right);
    if (left.type != Type::Integer || right.type != Type::Integer) return View::error();
    return View::ofInteger(bitwiseResult(op, left.integer, right.integer));
}

}  // namespace holdcheck::evaluator
