#include <cmath>

#include "base/truncate.h"
#include "evaluator/functions/families.h"
#include "evaluator/operators.h"

namespace holdcheck::evaluator {
namespace {

Value roundedWith(Call& call, double (*rounding)(double)) {
    if (call[0].type == Type::Integer) return Value(call[0]);
    const std::optional<double> number = convertToReal(call[0], call);
    return number ? Value::ofInteger(base::truncateTo<std::int64_t>(rounding(*number))) : Value::error();
}

Value floorFunction(Call& call) {
    return roundedWith(call, [](double x) { return std::floor(x); });
}
Value ceilingFunction(Call& call) {
    return roundedWith(call, [](double x) { return std::ceil(x); });
}
Value roundFunction(Call& call) {
    return roundedWith(call, [](double x) { return std::rint(x); });
}

Value powerFunction(Call& call) {
    const std::optional<double> base = convertToReal(call[0], call);
    const std::optional<double> exponent = convertToReal(call[1], call);
    if (!base || !exponent) return Value::error();
    const double power = std::pow(*base, *exponent);
    if (call[0].type != Type::Integer || call[1].type != Type::Integer || *exponent < 0) return Value::ofReal(power);
    return Value::ofInteger(base::truncateTo<std::int64_t>(power + 0.5));
}

Value nextMultiple(Call& call, double number, View step) {
    using grammar::Op;
    constexpr double kNegligibleStep = 1e-8;
    const std::optional<double> size = convertToReal(step, call);
    if (!size) return Value::error();
    if (std::abs(*size) <= kNegligibleStep) return call.value(0);
    if (call[0].type != Type::Integer || step.type != Type::Integer)
        return Value::ofReal(std::ceil(number / *size) * *size);
    const View padded = applyBinary(Op::Subtract, applyBinary(Op::Add, call[0], step), View::ofInteger(1));
    return Value(applyBinary(Op::Multiply, applyBinary(Op::Divide, padded, step), step));
}

Value quantizeFunction(Call& call) {
    const std::optional<double> number = convertToReal(call[0], call);
    if (!number) return Value::error();
    if (call[1].type != Type::List) return nextMultiple(call, *number, call[1]);
    Value step = Value::ofReal(0);
    for (std::size_t i = 0; i < memberCount(call[1]); ++i) {
        step = call.member(call[1], i);
        const std::optional<double> size = convertToReal(step.view(), call);
        if (!size) return Value::error();
        if (*size >= *number) return step;
    }
    return nextMultiple(call, *number, step.view());
}

Value randomFunction(Call& call) {
    const bool whole = call.size() == 1 && call[0].type == Type::Integer;
    const double bound = call.size() == 0 ? 1 : whole ? call.smallInteger(0) : call[0].real;
    if (bound <= 0) return call.evaluation().abandon();
    const double drawn = bound * call.evaluation().draw();
    return whole ? Value::ofInteger(static_cast<std::int64_t>(drawn)) : Value::ofReal(drawn);
}

}  // namespace

FunctionFamily numberFunctions() {
    constexpr Strictness kRejects = Strictness::Rejects;
    constexpr TypeSet kIntegerOrReal = TypeSet(Type::Integer) | Type::Real;
    // clang-format off
    return {"Numbers", {
        Builtin{"floor", {{"number", kScalars}}, Type::Integer, kRejects, "Rounds down.", floorFunction}.with(Dependence::Monotonic),
        Builtin{"ceiling", {{"number", kScalars}}, Type::Integer, kRejects, "Rounds up.", ceilingFunction}.with(Dependence::Monotonic),
        Builtin{"ceil", {{"number", kScalars}}, Type::Integer, kRejects, "The same as `ceiling`.", ceilingFunction}.with(Dependence::Monotonic),
        Builtin{"round", {{"number", kScalars}}, Type::Integer, kRejects, "Rounds to the nearest integer, halves to even.", roundFunction}.with(Dependence::Monotonic),
        {"pow", {{"base", kScalars}, {"exponent", kScalars}}, kIntegerOrReal, kRejects,
         "The power. A negative integer result is one too high: `pow(-2, 3)` is -7.", powerFunction},
        {"quantize", {{"number", kScalars}, {"step", kScalars | Type::List}}, kScalars, kRejects,
         "Rounds up to a multiple of `step`, or to the first member of a list that is large enough.", quantizeFunction},
        {"random", {{"bound", kIntegerOrReal, Parameter::Optional}}, kIntegerOrReal, kRejects,
         "A number from 0 up to `bound`, of its type; by default a real below 1.", randomFunction, Needs::Chance},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
