#include "evaluator/functions/families.h"
#include "evaluator/operators.h"
#include "grammar/printer.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Op;
using htcondor::Behaviour;

Value sizeFunction(Call& call) {
    const View of = call[0];
    if (of.type == Type::String) return Value::ofInteger(std::ssize(*of.string));
    if (of.aggregate->whole == nullptr) return Value::ofInteger(std::ssize(of.aggregate->members));
    call.budget().spend(of.aggregate->whole->slotCount());
    return Value::ofInteger(std::ssize(membersOf(*of.aggregate)));
}

Value anyMemberIs(Call& call, Op op) {
    for (std::size_t i = 0; i < memberCount(call[1]); ++i)
        if (truthOf(applyBinary(op, call.member(call[1], i).view(), call[0])) == Truth::True)
            return Value::ofBoolean(true);
    return Value::ofBoolean(false);
}

Value identicalMemberFunction(Call& call) {
    const View sought = call[0];
    if (call[1].type == Type::Undefined) return Value::undefined();
    return call[1].type != Type::List || isAggregate(sought) ? Value::error() : anyMemberIs(call, Op::Is);
}

/// Gives each number in the list to `take`. False if a member is of no use.
template <class Take>
bool forEachNumberIn(Call& call, const Take& take) {
    for (std::size_t i = 0; i < memberCount(call[0]); ++i) {
        const View member = call.member(call[0], i).view();
        if (member.type == Type::Undefined && call.has(Behaviour::ListFunctionsSkipUndefined)) continue;
        if (!member.isNumber() || (member.type == Type::Boolean && !call.has(Behaviour::AggregatesTakeBooleans)))
            return false;
        take(member);
    }
    return true;
}

Value totalOf(Call& call, bool average) {
    View total = View::ofInteger(0);
    double count = 0;
    const auto add = [&](View member) { total = count++ == 0 ? member : applyBinary(Op::Add, total, member); };
    if (!forEachNumberIn(call, add)) return Value::error();
    return Value(average && count > 0 ? applyBinary(Op::Divide, total, View::ofReal(count)) : total);
}

/// Each comparison promotes both numbers, and the winner stays promoted.
Value extremeOf(Call& call, Op beats) {
    View best = View::undefined();
    const auto consider = [&](View member) {
        if (best.type == Type::Undefined) {
            best = member;
            return;
        }
        const View winner = applyBinary(beats, member, best).integer != 0 ? member : best;
        best = member.type == Type::Real || best.type == Type::Real ? View::ofReal(winner.number())
                                                                    : View::ofInteger(winner.integer);
    };
    return forEachNumberIn(call, consider) ? Value(best) : Value::error();
}

std::optional<Op> comparisonNamed(std::string_view name) {
    if (name == "is" || name == "isnt") return name == "is" ? Op::Is : Op::IsNot;
    for (const Op op : {Op::Less, Op::LessOrEqual, Op::Greater, Op::GreaterOrEqual, Op::Equal, Op::NotEqual})
        if (grammar::spelling(op) == name) return op;
    return std::nullopt;
}

Value compareEach(Call& call, Truth decisive) {
    if (call[0].type == Type::Undefined) return Value::undefined();
    const std::optional<Op> op = comparisonNamed(call.text(0));
    if (!op) return Value::error();
    if (call[1].type != Type::List) return call[1].type == Type::Undefined ? Value::undefined() : Value::error();
    const View other = call[2];
    for (std::size_t i = 0; i < memberCount(call[1]); ++i) {
        const Truth truth = truthOf(applyBinary(*op, call.member(call[1], i).view(), other));
        if (truth == Truth::Undefined) return Value::ofBoolean(false);
        if (truth == Truth::Error || truth == decisive) return Value(viewOf(truth));
    }
    return Value::ofBoolean(decisive == Truth::False);
}

}  // namespace

FunctionFamily listFunctions() {
    constexpr Strictness kStrict = Strictness::ErrorFirst;
    const Parameter list{"list", Type::List};
    const std::vector<Parameter> comparison{{"operator", Type::String}, list, {"value", kAnyValue | Type::Undefined}};
    constexpr TypeSet kMaybeBoolean = TypeSet(Type::Boolean) | Type::Undefined;
    // clang-format off
    return {"Lists", {
        Builtin{"size", {{"value", TypeSet(Type::String) | Type::List | Type::Ad}}, Type::Integer, kStrict,
         "The number of bytes, members or attributes.", sizeFunction}.with(Dependence::SameType),
        {"member", {{"value", kScalars}, list}, Type::Boolean, Strictness::UndefinedFirst,
         "Whether a member is `==` to the value.", [](Call& call) { return anyMemberIs(call, Op::Equal); }},
        {"identicalMember", {{"value", kScalars | Type::Undefined | Type::Error}, list}, kMaybeBoolean, Strictness::Own,
         "Whether a member is `=?=` to the value, which may be undefined.", identicalMemberFunction},
        {"sum", {list}, kNumbers, kStrict,
         "The sum of the members that are defined; 0 if there are none.", [](Call& call) { return totalOf(call, false); }},
        {"avg", {list}, TypeSet(Type::Integer) | Type::Real, kStrict,
         "The mean of the members that are defined; 0 if there are none.", [](Call& call) { return totalOf(call, true); }},
        Builtin{"min", {list}, kNumbers | Type::Undefined, kStrict,
         "The least member that is defined.", [](Call& call) { return extremeOf(call, Op::Less); }}.with(Dependence::Monotonic),
        Builtin{"max", {list}, kNumbers | Type::Undefined, kStrict,
         "The greatest member that is defined.", [](Call& call) { return extremeOf(call, Op::Greater); }}.with(Dependence::Monotonic),
        {"anyCompare", comparison, kMaybeBoolean, Strictness::Own,
         "Whether some member compares so with the value. An undefined comparison ends the search with false.",
         [](Call& call) { return compareEach(call, Truth::True); }},
        {"allCompare", comparison, kMaybeBoolean, Strictness::Own,
         "Whether every member compares so with the value. The operator is a comparison, `is` or `isnt`.",
         [](Call& call) { return compareEach(call, Truth::False); }},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
