#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "evaluator/ad.h"
#include "evaluator/functions.h"
#include "evaluator/nan.h"
#include "evaluator/operators.h"
#include "evaluator/regex.h"

// A compiled expression: a tree that the fast path runs and the abstract domain walks.
namespace holdcheck::evaluator {

enum class Code : std::uint8_t {
    Constant,
    Attribute,        ///< `name`, at `slot`.
    OwnAttribute,     ///< `MY.name`, at `slot`, unless the ad has an attribute `MY` at `scopeSlot`.
    TargetAttribute,  ///< `TARGET.name`, unless the ad has an attribute `TARGET` at `scopeSlot`.
    CurrentTime,      ///< Unless the ad has an attribute of that name at `slot`.
    Clock,            ///< `time()`
    Member,           ///< `operands[0].name`; `slot` is that of the name.
    Unary,
    Binary,  ///< Both operands are always evaluated.
    Chain,   ///< Two or more operands joined by `&&`, or by `||`.
    Elvis,
    Conditional,  ///< `? :` and `ifThenElse`
    Call,         ///< Of a function that works on values.
    Match,        ///< `regexp()` with a constant pattern and options.
    Extreme,      ///< `min` or `max` of a written list, whose members are the operands.
    Interpreted,  ///< Left to the interpreter.
};

struct Frame;
struct Instruction;
using Runner = View (*)(const Instruction&, Frame&);

struct Instruction {
    Runner run = nullptr;
    const Instruction* firstOperand = nullptr;
    Value constant;  ///< If `folded`.
    Slot slot = 0;
    Slot scopeSlot = 0;
    std::uint32_t operandCount = 0;
    Code code = Code::Interpreted;
    grammar::Op op = grammar::Op::None;
    bool folded = false;     ///< The result is known; the operands stay for those who observe the abstract domain.
    std::uint64_t hash = 0;  ///< Equal for instructions that compute the same.
    const Builtin* builtin = nullptr;
    const Regex* regex = nullptr;
    const grammar::Node* node = nullptr;     ///< With any parentheses around it.
    const grammar::Node* joining = nullptr;  ///< In a chain, the node whose right operand this is.

    std::span<const Instruction> operands() const { return {firstOperand, operandCount}; }
    const Instruction& operand(std::size_t index) const { return firstOperand[index]; }
};

inline bool isListConstant(const Instruction& instruction) {
    return instruction.folded && instruction.constant.type() == Type::List;
}

/// The truth that leaves the result of `&&` or `||` to the other operand.
constexpr Truth neutralTruth(grammar::Op op) { return op == grammar::Op::And ? Truth::True : Truth::False; }

/// Calls with more arguments are left to the interpreter.
inline constexpr std::size_t kMostCallOperands = 16;

/// More than the interpreter spends on any node, text aside.
inline constexpr std::size_t kStepsPerNode = 16;

struct Program {
    grammar::ExpressionPtr expression;
    htcondor::Release release;
    std::vector<Instruction> instructions;  ///< The root is first. They point to each other.
    std::vector<std::unique_ptr<Regex>> regexes;
    std::size_t steps = 0;  ///< The interpreter spends no more on the nodes themselves and on what was folded.
    std::size_t depth = 0;  ///< Of the syntax tree, as kEvaluationDepth counts.
    /// With more than this of depth, its own and that around it, only the interpreter knows the result.
    std::size_t safeDepth = 0;

    const Instruction& root() const { return instructions.front(); }
};

/// Gives `ad` a slot for each name that an instruction reads.
std::unique_ptr<Program> lower(grammar::ExpressionPtr expression, Ad& ad, const htcondor::Release& release);

/// The code that is fastest for `instruction`, whose operands must be complete.
Runner chooseRunner(const Instruction& instruction);

/// Whether the two give the same result in one evaluation, chance aside and taking `MY.name` for `name`.
bool computeTheSame(const Instruction& left, const Instruction& right);

}  // namespace holdcheck::evaluator
