// Runs a Program. Each instruction points to a function made for its operator and for the kinds of its operands.
#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "evaluator/aggregate.h"
#include "evaluator/compiled.h"
#include "evaluator/fast/frame.h"
#include "evaluator/operators.h"
#include "evaluator/references.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Op;

View runInstruction(const Instruction& instruction, Frame& frame) { return instruction.run(instruction, frame); }

View noted(View value, Frame& frame) {
    if (isNaN(value)) [[unlikely]]
        frame.metNaN = true;
    return value;
}

View kept(Value value, Frame& frame) {
    const View view = value.view();
    if (view.type == Type::String || isAggregate(view)) frame.made.push_back(std::move(value));
    return noted(view, frame);
}

[[gnu::noinline]] View runInterpreted(const Instruction& instruction, Frame& frame) {
    if (frame.gaveUp) return View::error();
    Watched part = watch(frame.program->expression, instruction.node->bare(), frame.ad, frame.context, frame.nesting,
                         frame.budget);
    if (!part.standsAlone) return frame.giveUp();
    frame.metNaN = frame.metNaN || part.metNaN;
    frame.readClock = frame.readClock || part.readClock;
    return kept(std::move(part.value), frame);
}

View runFolded(const Instruction& instruction, Frame&) { return instruction.constant.view(); }

/// Whether it is arithmetic on plain values of `ad`, as `MemoryUsage` is, and so the same from either side of a match.
bool isPlainFormula(const Program& program, const Ad& ad) {
    return std::ranges::all_of(program.instructions, [&](const Instruction& part) {
        if (part.code != Code::Attribute) return part.code == Code::Binary || (part.folded && part.constant.isNumber());
        return part.slot < ad.slotCount() && ad.at(part.slot).value.isNumber();
    });
}

/// Setting up a match takes the interpreter a hundred times as long as this.
View readFromTarget(const Instruction& instruction, Frame& frame) {
    const std::string& name = instruction.node->bare().name;
    if (isNameInMatch(name)) return runInterpreted(instruction, frame);
    const Ad& target = *frame.context.target;
    const Ad::Attribute* attribute = target.find(name);
    if (attribute == nullptr) return View::undefined();
    if (!attribute->expression && !isAggregate(attribute->value.view())) return noted(attribute->value.view(), frame);
    if (!attribute->compiled || !isPlainFormula(attribute->compiled->program(), target))
        return runInterpreted(instruction, frame);
    Frame other{.ad = target, .context = frame.context, .nesting = frame.nesting};
    frame.budget.spend(attribute->compiled->program().steps);
    const View value = runProgram(attribute->compiled->program(), other);
    frame.metNaN = frame.metNaN || other.metNaN;
    return other.gaveUp ? frame.giveUp() : value;
}

/// For an attribute that is not simply a number.
[[gnu::noinline]] View readOtherAttribute(const Instruction& instruction, Frame& frame) {
    const Ad::Attribute& attribute = frame.ad.at(instruction.slot);
    if (attribute.compiled) {
        if (frame.gaveUp || frame.nesting.references == kMostNestedReferences) return frame.giveUp();
        ++frame.nesting.references;
        const View value = runProgram(attribute.compiled->program(), frame);
        --frame.nesting.references;
        return value;
    }
    if (!attribute.present && frame.context.target != nullptr && instruction.code == Code::Attribute)
        return readFromTarget(instruction, frame);
    if (attribute.expression || (!attribute.present && frame.context.target != nullptr))
        return runInterpreted(instruction, frame);
    const View value = attribute.value.view();
    if (isAggregate(value)) frame.budget.spend(kStepsPerNode * value.aggregate->members.size());
    return value;
}

[[gnu::always_inline]] inline View runAttribute(const Instruction& instruction, Frame& frame) {
    const View value = frame.ad.at(instruction.slot).value.view();
    if (value.type == Type::Integer) [[likely]]
        return value;
    return value.type == Type::Real ? noted(value, frame) : readOtherAttribute(instruction, frame);
}

View runOwnAttribute(const Instruction& instruction, Frame& frame) {
    return frame.ad.at(instruction.scopeSlot).present ? runInterpreted(instruction, frame)
                                                      : runAttribute(instruction, frame);
}

View runTargetAttribute(const Instruction& instruction, Frame& frame) {
    if (frame.ad.at(instruction.scopeSlot).present) return runInterpreted(instruction, frame);
    return frame.context.target == nullptr ? View::undefined() : readFromTarget(instruction, frame);
}

[[gnu::always_inline]] inline View runClock(const Instruction&, Frame& frame) {
    frame.readClock = true;
    return View::ofInteger(frame.context.now);
}

View runCurrentTime(const Instruction& instruction, Frame& frame) {
    if (frame.ad.at(instruction.slot).present) return runAttribute(instruction, frame);
    return frame.context.target == nullptr ? runClock(instruction, frame) : runInterpreted(instruction, frame);
}

View runMember(const Instruction& instruction, Frame& frame) {
    const View base = runInstruction(instruction.operand(0), frame);
    if (base.type == Type::Undefined) return base;
    const std::optional<View> member =
        frame.context.target == nullptr ? plainMember(instruction, frame.ad) : std::nullopt;
    return member ? noted(*member, frame) : runInterpreted(instruction, frame);
}

/// How an operand is fetched: the commonest kinds need no call.
enum class Fetch { Any, Attribute, Folded, Clock };

Fetch fetchOf(const Instruction& operand) {
    if (operand.folded) return Fetch::Folded;
    if (operand.code == Code::Clock) return Fetch::Clock;
    return operand.code == Code::Attribute ? Fetch::Attribute : Fetch::Any;
}

template <Fetch kFetch>
[[gnu::always_inline]] inline View fetch(const Instruction& operand, Frame& frame) {
    if constexpr (kFetch == Fetch::Folded) return operand.constant.view();
    if constexpr (kFetch == Fetch::Attribute) return runAttribute(operand, frame);
    if constexpr (kFetch == Fetch::Clock) return runClock(operand, frame);
    return runInstruction(operand, frame);
}

[[gnu::noinline]] View applyAnyBinary(const Instruction& instruction, View left, View right, Frame& frame) {
    // Whether two lists count as of one type depends on how they were reached.
    if (isAggregate(left) && isAggregate(right)) return runInterpreted(instruction, frame);
    if (left.type == Type::String) frame.budget.spendBytes(left.string->size());
    return noted(applyBinary(instruction.op, left, right), frame);
}

View runAnyBinary(const Instruction& instruction, Frame& frame) {
    const View left = runInstruction(instruction.operand(0), frame);
    return applyAnyBinary(instruction, left, runInstruction(instruction.operand(1), frame), frame);
}

template <Op kOp, Fetch kLeft, Fetch kRight>
[[gnu::flatten]] View runBinary(const Instruction& instruction, Frame& frame) {
    const View left = fetch<kLeft>(instruction.operand(0), frame);
    const View right = fetch<kRight>(instruction.operand(1), frame);
    if constexpr (isIdentity(kOp)) {
        if (left.type != right.type) return applyBinary(kOp, left, right);
    } else {
        if (left.type == Type::Integer && right.type == Type::Integer) return applyBinary(kOp, left, right);
        if (left.isNumber() && right.isNumber()) return noted(applyBinary(kOp, left, right), frame);
    }
    return applyAnyBinary(instruction, left, right, frame);
}

template <Op kOp, Fetch kLeft>
Runner binaryRunnerByRight(const Instruction& instruction) {
    switch (fetchOf(instruction.operand(1))) {
    case Fetch::Folded: return runBinary<kOp, kLeft, Fetch::Folded>;
    case Fetch::Attribute: return runBinary<kOp, kLeft, Fetch::Attribute>;
    default: return runBinary<kOp, kLeft, Fetch::Any>;
    }
}

template <Op kOp>
Runner binaryRunnerByLeft(const Instruction& instruction) {
    const Fetch left = fetchOf(instruction.operand(0));
    if constexpr (kOp == Op::Subtract) {
        if (left == Fetch::Clock) return binaryRunnerByRight<kOp, Fetch::Clock>(instruction);
    }
    return left == Fetch::Attribute ? binaryRunnerByRight<kOp, Fetch::Attribute>(instruction)
                                    : binaryRunnerByRight<kOp, Fetch::Any>(instruction);
}

template <Op... kOps>
Runner binaryRunnerAmong(const Instruction& instruction) {
    Runner runner = runAnyBinary;
    ((runner = instruction.op == kOps ? binaryRunnerByLeft<kOps>(instruction) : runner), ...);
    return runner;
}

View runUnary(const Instruction& instruction, Frame& frame) {
    return applyUnary(instruction.op, runInstruction(instruction.operand(0), frame));
}

template <Op kOp>
View runChain(const Instruction& instruction, Frame& frame) {
    constexpr Truth kNeutral = neutralTruth(kOp);
    Truth truth = kNeutral;
    for (const Instruction& operand : instruction.operands()) {
        const View value = runInstruction(operand, frame);
        if (value.type == Type::Boolean && truthOf(value) == kNeutral) continue;
        truth = logic(kOp, truth, truthOf(value));
        if (shortCircuits(kOp, viewOf(truth))) break;
    }
    return viewOf(truth);
}

View runElvis(const Instruction& instruction, Frame& frame) {
    const View left = runInstruction(instruction.operand(0), frame);
    if (shortCircuits(instruction.op, left, frame.context.release)) return left;
    return applyBinary(instruction.op, left, runInstruction(instruction.operand(1), frame));
}

/// `? :` evaluates both branches after a condition that is neither true nor false. Only abandoning shows.
[[gnu::noinline]] void runBranchesInVain(const Instruction& instruction, Frame& frame) {
    const std::pair before(frame.metNaN, frame.readClock);
    for (const Instruction& branch : instruction.operands().subspan(1)) runInstruction(branch, frame);
    std::tie(frame.metNaN, frame.readClock) = before;
}

View runConditional(const Instruction& instruction, Frame& frame) {
    const Truth truth = truthOf(runInstruction(instruction.operand(0), frame));
    if (truth == Truth::True) return runInstruction(instruction.operand(1), frame);
    if (truth == Truth::False) return runInstruction(instruction.operand(2), frame);
    if (instruction.builtin == nullptr) runBranchesInVain(instruction, frame);
    return viewOf(truth);
}

template <std::size_t kRoom>
View runCall(const Instruction& instruction, Frame& frame) {
    const bool metNaNBefore = frame.metNaN;
    std::array<View, kRoom> arguments;
    for (std::size_t i = 0; i < instruction.operandCount; ++i) {
        const Instruction& operand = instruction.operand(i);
        arguments[i] = runInstruction(operand, frame);
        // The function might not have got as far as the NaN; and members are evaluated only as it uses them.
        const bool isPlain = instruction.code == Code::Extreme ? arguments[i].type <= Type::Real
                                                               : !isAggregate(arguments[i]) || isListConstant(operand);
        if (frame.metNaN != metNaNBefore || !isPlain) {
            frame.metNaN = metNaNBefore;
            return runInterpreted(instruction, frame);
        }
    }
    if (frame.gaveUp) return View::error();
    const std::span<const View> given(arguments.data(), instruction.operandCount);
    if (instruction.code == Code::Extreme && !given.empty() &&
        std::ranges::all_of(given, [](View value) { return value.type == Type::Integer; })) {
        const auto [least, most] = std::ranges::minmax(given, {}, [](View value) { return value.integer; });
        return instruction.builtin->name == "min" ? least : most;
    }
    frame.readClock = frame.readClock || instruction.builtin->readsClock(instruction.operandCount);
    return kept(applyCall(instruction, given, frame.context, frame.budget), frame);
}

View runMatch(const Instruction& instruction, Frame& frame) {
    const View subject = runInstruction(instruction.operand(1), frame);
    if (subject.type == Type::String) frame.budget.spendBytes(2 * subject.string->size());
    return instruction.regex->test(subject, frame.budget);
}

}  // namespace

Runner chooseRunner(const Instruction& instruction) {
    constexpr std::size_t kFewOperands = 3;
    if (instruction.folded) return runFolded;
    switch (instruction.code) {
    case Code::Attribute: return runAttribute;
    case Code::OwnAttribute: return runOwnAttribute;
    case Code::TargetAttribute: return runTargetAttribute;
    case Code::CurrentTime: return runCurrentTime;
    case Code::Clock: return runClock;
    case Code::Member: return runMember;
    case Code::Unary: return runUnary;
    case Code::Binary:
        return binaryRunnerAmong<Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Less, Op::LessOrEqual,
                                 Op::Greater, Op::GreaterOrEqual, Op::Equal, Op::NotEqual, Op::Is, Op::IsNot>(
            instruction);
    case Code::Chain: return instruction.op == Op::And ? runChain<Op::And> : runChain<Op::Or>;
    case Code::Elvis: return runElvis;
    case Code::Conditional: return runConditional;
    case Code::Extreme:
    case Code::Call:
        return instruction.operandCount <= kFewOperands ? runCall<kFewOperands> : runCall<kMostCallOperands>;
    case Code::Match: return runMatch;
    default: return runInterpreted;
    }
}

Value applyCall(const Instruction& call, std::span<const View> arguments, const Context& context, Budget& budget) {
    if (call.code == Code::Match) return Value(call.regex->test(arguments[1], budget));
    const std::string& spelling = call.node->bare().name;
    if (call.code == Code::Call) return callOnValues(*call.builtin, spelling, arguments, context, budget);
    const Value list = writtenList({arguments.begin(), arguments.end()});
    return callOnValues(*call.builtin, spelling, std::array{list.view()}, context, budget);
}

std::optional<View> plainMember(const Instruction& member, const Ad& ad) {
    if (member.operand(0).code != Code::Attribute) return std::nullopt;
    const Ad::Attribute& owner = ad.at(member.operand(0).slot);
    const View nested = (owner.compiled ? owner.compiled->program().root().constant : owner.value).view();
    if (nested.type != Type::Ad) return std::nullopt;
    const Member* found = nested.aggregate->find(member.node->bare().name);
    if (found == nullptr) {
        // HTCondor goes on to look in the enclosing ad.
        return member.slot < ad.slotCount() && ad.at(member.slot).present ? std::nullopt
                                                                          : std::optional(View::undefined());
    }
    if (found->node == nullptr)
        return isAggregate(found->value.view()) ? std::nullopt : std::optional(found->value.view());
    const auto* integer =
        found->node->kind == grammar::Kind::Literal ? std::get_if<std::int64_t>(&found->node->literal) : nullptr;
    return integer == nullptr ? std::nullopt : std::optional(View::ofInteger(*integer));
}

View runProgram(const Program& program, Frame& frame) {
    frame.budget.spend(program.steps);
    if (frame.nesting.depth + program.depth > program.safeDepth) return frame.giveUp();
    const Program* const outer = std::exchange(frame.program, &program);
    frame.nesting.depth += program.depth;
    const View value = runInstruction(program.root(), frame);
    frame.nesting.depth -= program.depth;
    frame.program = outer;
    return value;
}

}  // namespace holdcheck::evaluator
