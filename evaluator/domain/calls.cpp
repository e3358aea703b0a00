#include "evaluator/domain/calls.h"

#include <algorithm>
#include <array>

#include "evaluator/fast/frame.h"

namespace holdcheck::evaluator {
namespace {

/// Past this many combinations of pieces, only the declared result of a function is used.
constexpr std::size_t kMostCombinations = 1024;
/// Numbers beyond this may not fit an integer, and what comes of them keeps no order.
constexpr double kLargestConvertible = 9e18;

void addDeclaredResult(const Builtin& builtin, Bounds& result) {
    for (auto type = Type::Boolean; type <= Type::Ad; type = static_cast<Type>(static_cast<int>(type) + 1)) {
        if (builtin.result.has(type)) addAll(result, type);
    }
    result.error = true;
    result.undefined = result.undefined || !builtin.neverUndefined();
}

class CallBounds {
public:
    CallBounds(const Instruction& call, const Context& context, Budget& budget, Bounds& result)
        : call_(call), context_(context), budget_(budget), result_(result) {}

    void addFor(std::span<const Piece> arguments) {
        budget_.spend(arguments.size() + 1);
        const bool knowsMaps = call_.builtin->needs == Needs::Maps && context_.maps != nullptr;
        if (call_.builtin->needs != Needs::Nothing && !knowsMaps) return addDeclaredResult(*call_.builtin, result_);
        if (std::ranges::all_of(arguments, &Piece::single)) return add(result_, callAt(arguments, &Piece::low));
        const Dependence dependence = call_.code == Code::Match ? Dependence::SameType : call_.builtin->dependence;
        if (dependence == Dependence::OtherTest && arguments.front().isOther()) return addAll(result_, Type::Boolean);
        if (dependence == Dependence::OtherTest || dependence == Dependence::ScalarTest)
            return add(result_, callAt(arguments, &Piece::low));
        if (std::ranges::any_of(arguments, &Piece::isOther)) return addDeclaredResult(*call_.builtin, result_);
        if (dependence == Dependence::SameType) return addAll(result_, callAt(arguments, &Piece::low).type());
        if (dependence == Dependence::Monotonic) return addMonotonic(arguments);
        addDeclaredResult(*call_.builtin, result_);
    }

    /// Tries every piece of each argument from `index` on, with those chosen before it.
    void addCombinations(std::span<const Bounds> arguments, std::size_t index) {
        if (index == arguments.size()) return addFor({chosen_.data(), index});
        const Instruction& operand = call_.operand(index);
        for (const Piece& piece : isListConstant(operand) && call_.code == Code::Call ? Pieces(operand.constant.view())
                                                                                      : Pieces(arguments[index])) {
            chosen_[index] = piece;
            addCombinations(arguments, index + 1);
        }
    }

private:
    Value callAt(std::span<const Piece> arguments, View Piece::*end) const {
        std::array<View, kMostCallOperands> views;
        std::ranges::transform(arguments, views.begin(), end);
        return applyCall(call_, {views.data(), arguments.size()}, context_, budget_);
    }

    void addMonotonic(std::span<const Piece> arguments) {
        if (std::ranges::any_of(arguments, [](const Piece& piece) { return piece.type() == Type::String; }))
            return addDeclaredResult(*call_.builtin, result_);
        const Value low = callAt(arguments, &Piece::low);
        const Value high = callAt(arguments, &Piece::high);
        add(result_, low);
        add(result_, high);
        const bool rounds = !call_.builtin->result.has(Type::Real);
        const Piece& first = arguments.front();
        if (rounds && first.type() == Type::Real && std::max(-first.low.real, first.high.real) > kLargestConvertible)
            addAll(result_, Type::Integer);
    }

    const Instruction& call_;
    const Context& context_;
    Budget& budget_;
    Bounds& result_;
    std::array<Piece, kMostCallOperands> chosen_;
};

}  // namespace

void addCall(const Instruction& call, std::span<const Piece> arguments, const Context& context, Budget& budget,
             Bounds& result) {
    CallBounds(call, context, budget, result).addFor(arguments);
}

void addCall(const Instruction& call, std::span<const Bounds> arguments, const Context& context, Budget& budget,
             Bounds& result) {
    std::size_t combinations = 1;
    for (const Bounds& argument : arguments)
        combinations = std::min(combinations * Pieces(argument).size(), kMostCombinations + 1);
    if (combinations > kMostCombinations) return addDeclaredResult(*call.builtin, result);
    CallBounds(call, context, budget, result).addCombinations(arguments, 0);
}

}  // namespace holdcheck::evaluator
