// Turns a syntax tree into a Program.
#include <algorithm>

#include "evaluator/evaluation.h"
#include "evaluator/fast/frame.h"
#include "evaluator/references.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Kind;
using grammar::Node;

std::uint64_t mixHash(std::uint64_t hash, std::uint64_t part) {
    return (hash ^ (hash >> 29) ^ part) * 0x9e3779b97f4a7c15;
}

bool isFoldedString(const Instruction& instruction) { return instruction.folded && instruction.constant.isString(); }

/// Whether a list or a nested ad is the same in any scope.
bool holdsOnlyLiterals(const Node& aggregate) {
    return std::ranges::all_of(aggregate.operands, [](const Node& member) {
        const Node& content = member.kind == Kind::Field ? member.operands.front() : member;
        // Such literals print, or evaluate, otherwise than their values do.
        const bool isPeculiar = !content.name.empty() || std::holds_alternative<grammar::RelativeTime>(content.literal);
        return content.kind == Kind::Literal && !isPeculiar;
    });
}

bool isPlainReference(const Instruction& instruction) {
    return instruction.code == Code::Attribute || instruction.code == Code::OwnAttribute;
}

class Lowering {
public:
    Lowering(Program& program, Ad& ad) : program_(program), ad_(ad), context_{program.release} {}

    void lowerAll() {
        const Node& root = program_.expression->root;
        program_.depth = measure(root);
        const bool depthCounts = program_.release.has(htcondor::Behaviour::OperatorsCountAsDepth);
        program_.safeDepth = (depthCounts ? kDeepestReference : base::kEvaluationDepth.value) / 2;
        // No node makes more than one instruction, so they never move.
        program_.instructions.reserve(nodes_);
        lowerInto(program_.instructions.emplace_back(), root);
        program_.steps += foldingSteps_;
    }

private:
    /// Counts the nodes and their steps, and gives their depth.
    std::size_t measure(const Node& node) {
        ++nodes_;
        const auto* text = std::get_if<std::string>(&node.literal);
        program_.steps += kStepsPerNode + node.name.size() + (text != nullptr ? text->size() : 0);
        std::size_t deepest = 0;
        for (const Node& operand : node.operands) deepest = std::max(deepest, measure(operand));
        return deepest + (node.kind == Kind::Call ? Evaluation::kCallLevels : 1);
    }

    void lowerInto(Instruction& instruction, const Node& written) {
        const Node& node = written.bare();
        instruction.node = &written;
        instruction.op = node.op;
        switch (node.kind) {
        case Kind::Literal: setConstant(instruction, Value::ofLiteral(node.literal)); break;
        case Kind::Name: lowerName(instruction, node); break;
        case Kind::Select: lowerSelect(instruction, node); break;
        case Kind::Unary: lowerOperands(instruction, Code::Unary, node.operands); break;
        case Kind::Binary: lowerBinary(instruction, node); break;
        case Kind::Conditional: lowerOperands(instruction, Code::Conditional, node.operands); break;
        case Kind::Call: lowerCall(instruction, node); break;
        case Kind::List:
        case Kind::Record: lowerAggregate(instruction, node); break;
        default: break;
        }
        finish(instruction);
    }

    static void setConstant(Instruction& instruction, Value value) {
        instruction.code = Code::Constant;
        instruction.constant = std::move(value);
        instruction.folded = !isNaN(instruction.constant.view());
        if (!instruction.folded) instruction.code = Code::Interpreted;
    }

    std::span<Instruction> makeOperands(Instruction& instruction, Code code, std::size_t count) {
        const std::size_t first = program_.instructions.size();
        program_.instructions.resize(first + count);
        instruction.code = code;
        instruction.firstOperand = program_.instructions.data() + first;
        instruction.operandCount = static_cast<std::uint32_t>(count);
        return std::span(program_.instructions).subspan(first);
    }

    void lowerOperands(Instruction& instruction, Code code, const std::vector<Node>& nodes) {
        const std::span<Instruction> operands = makeOperands(instruction, code, nodes.size());
        for (std::size_t i = 0; i < nodes.size(); ++i) lowerInto(operands[i], nodes[i]);
    }

    void lowerName(Instruction& instruction, const Node& node) {
        const Special special = specialMeaning(node.name);
        if (special != Special::None && special != Special::CurrentTime) return;
        instruction.code = special == Special::None ? Code::Attribute : Code::CurrentTime;
        instruction.slot = ad_.slot(node.name);
    }

    void lowerSelect(Instruction& instruction, const Node& node) {
        if (specialMeaning(node.name) != Special::None) return;
        const Node& base = node.operands.front().bare();
        const Special scope = base.kind == Kind::Name ? specialMeaning(base.name) : Special::None;
        instruction.slot = ad_.slot(node.name);
        if (scope == Special::None) return lowerOperands(instruction, Code::Member, node.operands);
        if (scope != Special::Self && scope != Special::Target) return;
        instruction.code = scope == Special::Self ? Code::OwnAttribute : Code::TargetAttribute;
        instruction.scopeSlot = ad_.slot(base.name);
    }

    void lowerBinary(Instruction& instruction, const Node& node) {
        if (!isLogical(node.op))
            return lowerOperands(instruction, isElvis(node.op) ? Code::Elvis : Code::Binary, node.operands);
        std::size_t count = 1;
        for (const Node* left = &node; left->op == node.op; left = &left->operands.front().bare()) ++count;
        const std::span<Instruction> operands = makeOperands(instruction, Code::Chain, count);
        const Node* left = instruction.node;
        for (; --count != 0; left = &left->bare().operands.front()) operands[count].joining = left;
        lowerInto(operands.front(), *left);
        for (Instruction& operand : operands.subspan(1)) lowerInto(operand, operand.joining->bare().operands.back());
    }

    void lowerAggregate(Instruction& instruction, const Node& node) {
        if (!holdsOnlyLiterals(node) || node.operands.size() > base::kListSize.value) return;
        if (node.kind == Kind::Record)
            return setConstant(instruction, evaluate(program_.expression, node, ad_, context_));
        std::vector<Value> members;
        members.reserve(node.operands.size());
        for (const Node& member : node.operands) members.push_back(Value::ofLiteral(member.literal));
        setConstant(instruction, writtenList(std::move(members)));
    }

    void lowerCall(Instruction& instruction, const Node& node) {
        const Builtin* builtin = instruction.builtin = findBuiltin(node.name, program_.release);
        if (builtin == nullptr) return setConstant(instruction, Value::error());
        if (!builtin->takes(node.operands.size())) return;
        if (builtin->name == "ifThenElse") return lowerOperands(instruction, Code::Conditional, node.operands);
        if (builtin->name == "time") {
            instruction.code = Code::Clock;
        } else if (builtin->name == "min" || builtin->name == "max") {
            lowerExtreme(instruction, node);
        } else if (builtin->worksOnValues() && node.operands.size() <= kMostCallOperands) {
            lowerOperands(instruction, Code::Call, node.operands);
            if (builtin->name == "regexp") prepareRegex(instruction);
        }
    }

    void lowerExtreme(Instruction& instruction, const Node& node) {
        const Node& list = node.operands.front().bare();
        if (list.kind == Kind::List && !holdsOnlyLiterals(list) && list.operands.size() <= kMostCallOperands)
            return lowerOperands(instruction, Code::Extreme, list.operands);
        lowerOperands(instruction, Code::Call, node.operands);
    }

    void prepareRegex(Instruction& call) {
        const bool hasOptions = call.operandCount > 2;
        if (!isFoldedString(call.operand(0)) || (hasOptions && !isFoldedString(call.operand(2)))) return;
        if (program_.regexes.size() == kMostRegexes) return;
        const std::string& pattern = call.operand(0).constant.string();
        program_.steps += kStepsPerNode * (pattern.size() + kStepsPerNode);
        program_.regexes.push_back(
            std::make_unique<Regex>(pattern, hasOptions ? call.operand(2).constant.string() : ""));
        call.code = Code::Match;
        call.regex = program_.regexes.back().get();
    }

    void finish(Instruction& instruction) {
        instruction.hash = hashOf(instruction);
        instruction.run = chooseRunner(instruction);
        if (canFold(instruction)) fold(instruction);
    }

    static std::uint64_t hashOf(const Instruction& instruction) {
        const Code code = isPlainReference(instruction) ? Code::Attribute : instruction.code;
        std::uint64_t hash = mixHash(static_cast<std::uint64_t>(code) << 8 | static_cast<std::uint64_t>(instruction.op),
                                     std::uint64_t{instruction.slot} << 16);
        const View constant = instruction.constant.view();
        if (constant.type == Type::Integer) hash = mixHash(hash, static_cast<std::uint64_t>(constant.integer));
        for (const Instruction& operand : instruction.operands()) hash = mixHash(hash, operand.hash);
        return hash;
    }

    bool canFold(const Instruction& instruction) const {
        if (instruction.operandCount == 0 || instruction.code == Code::Member || foldingSteps_ > kMostFoldingSteps)
            return false;
        if (instruction.code == Code::Call && instruction.builtin->needs != Needs::Nothing) return false;
        return std::ranges::all_of(instruction.operands(), &Instruction::folded);
    }

    void fold(Instruction& instruction) {
        Frame frame{.ad = ad_, .context = context_, .program = &program_};
        try {
            const View value = instruction.run(instruction, frame);
            foldingSteps_ += frame.budget.spent();
            if (frame.gaveUp || frame.metNaN) return;
            instruction.constant = copyOf(value);
            instruction.folded = true;
            instruction.run = chooseRunner(instruction);
        } catch (const base::LimitError&) {
            // It may never be reached, so the refusal is left to the evaluation.
            foldingSteps_ += kMostFoldingSteps + 1;
        }
    }

    // These keep compiling cheap whatever the input; what is not prepared is done in each evaluation.
    static constexpr std::size_t kMostFoldingSteps = 100'000;
    static constexpr std::size_t kMostRegexes = 1000;

    Program& program_;
    Ad& ad_;
    Context context_;
    std::size_t nodes_ = 0;
    std::size_t foldingSteps_ = 0;
};

bool sameConstant(View left, View right) {
    if (left.type == Type::Real && std::signbit(left.real) != std::signbit(right.real)) return false;
    if (left.type == Type::AbsoluteTime && left.zoneOffset != right.zoneOffset) return false;
    return truthOf(applyBinary(grammar::Op::Is, left, right)) == Truth::True;
}

}  // namespace

std::unique_ptr<Program> lower(grammar::ExpressionPtr expression, Ad& ad, const htcondor::Release& release) {
    auto program = std::make_unique<Program>(Program{std::move(expression), release});
    Lowering(*program, ad).lowerAll();
    return program;
}

bool computeTheSame(const Instruction& left, const Instruction& right) {
    if (&left == &right) return true;
    if (left.folded || right.folded)
        return left.folded && right.folded && left.constant.type() == right.constant.type() &&
               sameConstant(left.constant.view(), right.constant.view());
    if (isPlainReference(left) && isPlainReference(right)) return left.slot == right.slot;
    if (left.code != right.code || left.code == Code::Interpreted || left.op != right.op) return false;
    if (left.slot != right.slot || left.scopeSlot != right.scopeSlot) return false;
    if (left.code != Code::Conditional && left.builtin != right.builtin) return false;
    if (left.builtin != nullptr && left.builtin->exactCase && left.node->bare().name != right.node->bare().name)
        return false;
    return std::ranges::equal(left.operands(), right.operands(), computeTheSame);
}

}  // namespace holdcheck::evaluator
