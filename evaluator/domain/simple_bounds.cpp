#include "evaluator/domain/simple_bounds.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "evaluator/fast/frame.h"
#include "evaluator/interpreter.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Op;

/// One value, or the numbers of one type from `low` to `high`. An error stands for anything else.
struct NumberSpan {
    View low;
    View high;

    static NumberSpan of(View value) { return {value, value}; }
    static NumberSpan unsure() { return of(View::error()); }
    static NumberSpan ofTruths(bool mayBeFalse, bool mayBeTrue) {
        return {View::ofBoolean(!mayBeFalse), View::ofBoolean(mayBeTrue)};
    }

    bool isUnsure() const { return low.type == Type::Error; }
    bool isOneValue() const {
        return low.type == Type::Real ? low.real == high.real && low.real != 0
                                      : !low.isNumber() || low.integer == high.integer;
    }
    bool holdsZero() const { return low.number() <= 0 && high.number() >= 0; }
    bool isZero() const { return low.number() == 0 && high.number() == 0; }
};

NumberSpan intervalOfValue(View value) {
    const bool isOrdinary = value.type == Type::Real ? std::isfinite(value.real) : value.type <= Type::String;
    return isOrdinary ? NumberSpan::of(value) : NumberSpan::unsure();
}

NumberSpan intervalOfBounds(const Bounds& bounds) {
    const int kinds = int{bounds.undefined} + int{bounds.isFalse || bounds.isTrue} + int{bounds.integers.has_value()} +
                      int{bounds.reals.has_value()} + int{bounds.string.has_value()};
    if (kinds != 1 || bounds.error || bounds.nan || bounds.anyString || bounds.other || bounds.notZero)
        return NumberSpan::unsure();
    if (bounds.integers) return {View::ofInteger(bounds.integers->low), View::ofInteger(bounds.integers->high)};
    if (bounds.reals) {
        if (!std::isfinite(bounds.reals->low) || !std::isfinite(bounds.reals->high)) return NumberSpan::unsure();
        return {View::ofReal(bounds.reals->low), View::ofReal(bounds.reals->high)};
    }
    if (bounds.string) return NumberSpan::of(bounds.string->view());
    return bounds.undefined ? NumberSpan::of(View::undefined()) : NumberSpan::ofTruths(bounds.isFalse, bounds.isTrue);
}

template <class Number>
NumberSpan compareIntervals(Op op, Range<Number> left, Range<Number> right) {
    const bool mayBeEqual = left.low <= right.high && right.low <= left.high;
    const bool mayDiffer = left.low != right.high || left.high != right.low;
    if (op == Op::Equal || op == Op::Is) return NumberSpan::ofTruths(mayDiffer, mayBeEqual);
    if (op == Op::NotEqual || op == Op::IsNot) return NumberSpan::ofTruths(mayBeEqual, mayDiffer);
    const bool one = compare(op, left.low, right.high);
    const bool other = compare(op, left.high, right.low);
    return NumberSpan::ofTruths(!one || !other, one || other);
}

/// Each of `+ - * /` is monotonic in either operand, so the extremes lie at the corners.
NumberSpan calculateIntervals(Op op, const NumberSpan& left, const NumberSpan& right) {
    if (op == Op::Modulo || (op == Op::Divide && right.holdsZero())) return NumberSpan::unsure();
    const double a = left.low.number();
    const double b = left.high.number();
    const double c = right.low.number();
    const double d = right.high.number();
    const auto [least, most] = op == Op::Add        ? std::pair(a + c, b + d)
                               : op == Op::Subtract ? std::pair(a - d, b - c)
                               : op == Op::Multiply ? std::minmax({a * c, a * d, b * c, b * d})
                                                    : std::minmax({a / c, a / d, b / c, b / d});
    if (!std::isfinite(least) || !std::isfinite(most)) return NumberSpan::unsure();
    if (left.low.type == Type::Real || right.low.type == Type::Real) return {View::ofReal(least), View::ofReal(most)};
    // Below this, arithmetic on doubles is exact, and a quotient never rounds up to the next whole number.
    constexpr double kExact = 0x1p52;
    if (std::min({a, c, least}) < -kExact || std::max({b, d, most}) > kExact) return NumberSpan::unsure();
    return {View::ofInteger(static_cast<std::int64_t>(least)), View::ofInteger(static_cast<std::int64_t>(most))};
}

class SimpleAnalysis {
public:
    SimpleAnalysis(const AbstractAd& ads, const htcondor::Release& release) : ads_(ads), release_(release) {
        for (const auto& [slot, bounds] : ads.assumed) mayBeAssumed_ |= bitOf(slot);
    }

    std::optional<std::int64_t> turnsAfter() const { return turnsAfter_; }

    NumberSpan visitProgram(const Program& program) {
        constexpr std::size_t kMostSteps = 100'000;
        steps_ += program.steps;
        if (depth_ + program.depth > std::min<std::size_t>(program.safeDepth, kDeepestReference / 2) ||
            steps_ > kMostSteps)
            return NumberSpan::unsure();
        depth_ += program.depth;
        const NumberSpan result = visit(program.root());
        depth_ -= program.depth;
        return result;
    }

private:
    [[gnu::always_inline]] NumberSpan visit(const Instruction& instruction) {
        if (instruction.folded) return intervalOfValue(instruction.constant.view());
        if (instruction.code == Code::Binary) return visitBinary(instruction);
        if (instruction.code != Code::Attribute) return compute(instruction);
        if (const Slot slot = instruction.slot; (mayBeAssumed_ & bitOf(slot)) == 0 && slot < slotCount_) {
            if (const View value = ads_.ad->at(slot).value.view(); value.type == Type::Integer)
                return NumberSpan::of(value);
        }
        return read(instruction.slot, ads_.unknownTarget);
    }

    static std::uint64_t bitOf(Slot slot) { return std::uint64_t{1} << slot % 64; }

    NumberSpan compute(const Instruction& instruction) {
        switch (instruction.code) {
        case Code::OwnAttribute:
            return isDefined(instruction.scopeSlot) ? NumberSpan::unsure() : read(instruction.slot, false);
        case Code::CurrentTime:
            if (isDefined(instruction.slot)) return NumberSpan::unsure();
            [[fallthrough]];
        case Code::Clock: return {View::ofInteger(ads_.now.low), View::ofInteger(ads_.now.high)};
        case Code::Unary: return visitUnary(instruction);
        case Code::Chain: return visitChain(instruction);
        case Code::Elvis: return visitElvis(instruction);
        case Code::Conditional: return visitConditional(instruction);
        case Code::Call:
        case Code::Match:
        case Code::Extreme: return visitCall(instruction);
        default: return NumberSpan::unsure();
        }
    }

    bool isInAd(Slot slot) const { return slot < slotCount_ && ads_.ad->at(slot).present; }
    bool isDefined(Slot slot) const {
        return isInAd(slot) || std::ranges::count(ads_.assumed, slot, &std::pair<Slot, Bounds>::first) > 0;
    }

    NumberSpan read(Slot slot, bool mayBeTargets) {
        if ((mayBeAssumed_ & bitOf(slot)) != 0) {
            for (const auto& [assumed, bounds] : ads_.assumed)
                if (assumed == slot) return intervalOfBounds(bounds);
        }
        if (!isInAd(slot)) return mayBeTargets ? NumberSpan::unsure() : NumberSpan::of(View::undefined());
        const Ad::Attribute& attribute = ads_.ad->at(slot);
        if (!attribute.expression) return intervalOfValue(attribute.value.view());
        return attribute.compiled ? visitProgram(attribute.compiled->program()) : NumberSpan::unsure();
    }

    NumberSpan visitUnary(const Instruction& instruction) {
        const NumberSpan operand = visit(instruction.operand(0));
        if (operand.isOneValue()) return intervalOfValue(applyUnary(instruction.op, operand.low));
        return instruction.op == Op::Not ? NumberSpan::ofTruths(!operand.isZero(), operand.holdsZero())
                                         : NumberSpan::unsure();
    }

    [[gnu::noinline]] NumberSpan visitBinary(const Instruction& instruction) {
        const Op op = instruction.op;
        const NumberSpan left = visit(instruction.operand(0));
        if (left.isUnsure()) return left;
        const NumberSpan right = visit(instruction.operand(1));
        if (right.isUnsure()) return right;
        const bool areIntegers = left.low.type == Type::Integer && right.low.type == Type::Integer;
        if (areIntegers && isAnyComparison(op))
            return noted(instruction, left, right,
                         compareIntervals<std::int64_t>(op, {left.low.integer, left.high.integer},
                                                        {right.low.integer, right.high.integer}));
        if (isIdentity(op) && left.low.type != right.low.type) return NumberSpan::of(View::ofBoolean(op == Op::IsNot));
        // Only the type of a number counts beside what is none.
        if (!left.low.isNumber() || !right.low.isNumber() || (left.isOneValue() && right.isOneValue()))
            return intervalOfValue(applyBinary(op, left.low, right.low));
        if (isArithmetic(op)) return calculateIntervals(op, left, right);
        if (!isAnyComparison(op)) return NumberSpan::unsure();
        // Booleans are exact as doubles, and so is an integer wherever it could equal one.
        return noted(instruction, left, right,
                     compareIntervals<double>(op, {left.low.number(), left.high.number()},
                                              {right.low.number(), right.high.number()}));
    }

    NumberSpan noted(const Instruction& comparison, const NumberSpan& left, const NumberSpan& right,
                     const NumberSpan& truths) {
        if (truths.low.integer != truths.high.integer)
            noteTurn(comparison, {left.low.number() - right.high.number(), left.high.number() - right.low.number()});
        return truths;
    }

    /// By how much a sum of dates and times changes each second, if it is one.
    int slopeOf(const Instruction& part) {
        if (part.code == Code::Clock || part.code == Code::CurrentTime) return 1;
        if (part.code == Code::Attribute) return read(part.slot, false).isOneValue() ? 0 : 1;
        if (part.code != Code::Binary || (part.op != Op::Add && part.op != Op::Subtract)) return 0;
        return slopeOf(part.operand(0)) + (part.op == Op::Add ? 1 : -1) * slopeOf(part.operand(1));
    }

    /// `difference` is the left side less the right.
    [[gnu::noinline]] void noteTurn(const Instruction& comparison, Range<double> difference) {
        if (difference.high - difference.low != static_cast<double>(ads_.now.high - ads_.now.low)) return;
        const int slope = slopeOf(comparison.operand(0)) - slopeOf(comparison.operand(1));
        if (slope != 1 && slope != -1) return;
        const double untilEqual = slope > 0 ? -difference.low : difference.high;
        const bool turnsWhenEqual = compare(comparison.op, 0, 0) != compare(comparison.op, -slope, 0);
        const auto last = static_cast<std::int64_t>(turnsWhenEqual ? std::ceil(untilEqual) - 1 : untilEqual);
        turnsAfter_ = std::min(turnsAfter_.value_or(last), last);
    }

    [[gnu::noinline]] NumberSpan visitChain(const Instruction& chain) {
        const bool isAnd = chain.op == Op::And;
        bool mayBeDecided = false;
        bool isUndefined = false;
        const std::optional<std::int64_t> turnsAfter = turnsAfter_;
        for (const Instruction& operand : chain.operands()) {
            const NumberSpan value = visit(operand);
            if (value.low.type == Type::Undefined) {
                isUndefined = true;
                continue;
            }
            if (!value.low.isNumber()) return NumberSpan::unsure();
            if (isAnd ? value.isZero() : !value.holdsZero()) {
                turnsAfter_ = turnsAfter;
                return NumberSpan::of(View::ofBoolean(!isAnd));
            }
            mayBeDecided |= isAnd ? value.holdsZero() : !value.isZero();
        }
        if (isUndefined) return mayBeDecided ? NumberSpan::unsure() : NumberSpan::of(View::undefined());
        return mayBeDecided ? NumberSpan::ofTruths(true, true) : NumberSpan::of(View::ofBoolean(isAnd));
    }

    NumberSpan visitElvis(const Instruction& elvis) {
        const NumberSpan left = visit(elvis.operand(0));
        if (left.low.type == Type::Undefined) return visit(elvis.operand(1));
        // Older releases evaluate the right side in vain, which may abandon the evaluation.
        return release_.has(htcondor::Behaviour::TightElvis) || !visit(elvis.operand(1)).isUnsure()
                   ? left
                   : NumberSpan::unsure();
    }

    NumberSpan visitConditional(const Instruction& conditional) {
        const NumberSpan condition = visit(conditional.operand(0));
        if (!condition.low.isNumber()) return NumberSpan::unsure();
        if (!condition.holdsZero() || condition.isZero()) return visit(conditional.operand(condition.isZero() ? 2 : 1));
        const NumberSpan one = visit(conditional.operand(1));
        const NumberSpan other = visit(conditional.operand(2));
        if (one.low.type != other.low.type || (one.low.type != Type::Integer && one.low.type != Type::Boolean))
            return NumberSpan::unsure();
        return {one.low.integer < other.low.integer ? one.low : other.low,
                one.high.integer > other.high.integer ? one.high : other.high};
    }

    [[gnu::noinline]] NumberSpan visitCall(const Instruction& call) {
        constexpr std::size_t kMostArguments = 4;
        const Builtin& builtin = *call.builtin;
        const bool asksType = builtin.name == "isUndefined" || builtin.name == "isDefined";
        if (call.operandCount > kMostArguments ||
            (builtin.needs != Needs::Nothing && (builtin.needs != Needs::Maps || ads_.maps == nullptr)))
            return NumberSpan::unsure();
        std::array<View, kMostArguments> arguments;
        std::optional<NumberSpan> extreme;
        for (std::size_t at = 0; at < call.operandCount; ++at) {
            const Instruction& operand = call.operand(at);
            const NumberSpan value = isListConstant(operand) ? NumberSpan::of(operand.constant.view()) : visit(operand);
            if (call.code == Code::Extreme) {
                if (value.low.type != Type::Integer) return NumberSpan::unsure();
                const auto pick = [&](View one, View other) {
                    return (one.integer < other.integer) == (builtin.name == "min") ? one : other;
                };
                extreme = extreme ? NumberSpan{pick(extreme->low, value.low), pick(extreme->high, value.high)} : value;
            } else if (value.isUnsure() || (!value.isOneValue() && !asksType)) {
                return NumberSpan::unsure();
            }
            arguments[at] = value.low;
        }
        if (extreme) return *extreme;
        const Context context{.release = release_, .now = ads_.now.low, .maps = ads_.maps};
        Value result = applyCall(call, {arguments.data(), call.operandCount}, context, budget_);
        const View view = result.view();
        if (result.isString()) strings_.push_back(std::move(result));
        return intervalOfValue(view);
    }

    const AbstractAd& ads_;
    const htcondor::Release& release_;
    Slot slotCount_ = ads_.ad->slotCount();
    std::uint64_t mayBeAssumed_ = 0;
    std::optional<std::int64_t> turnsAfter_;
    Budget budget_;
    std::vector<Value> strings_;  ///< Those that functions gave.
    std::size_t steps_ = 0;
    std::size_t depth_ = 0;
};

}  // namespace

bool boundSimply(const Program& program, const AbstractAd& ads, const htcondor::Release& release,
                 AbstractOutcome& outcome) {
    try {
        SimpleAnalysis analysis(ads, release);
        const auto [low, high] = analysis.visitProgram(program);
        outcome.turnsAfter = analysis.turnsAfter();
        Bounds& bounds = outcome.bounds;
        bounds.isFalse = low.type == Type::Boolean && low.integer == 0;
        bounds.isTrue = low.type == Type::Boolean && high.integer != 0;
        bounds.undefined = low.type == Type::Undefined;
        if (low.type == Type::Integer) bounds.integers = {low.integer, high.integer};
        return low.type == Type::Boolean || low.type == Type::Integer || low.type == Type::Undefined;
    } catch (const base::LimitError&) {
        return false;
    }
}

}  // namespace holdcheck::evaluator
