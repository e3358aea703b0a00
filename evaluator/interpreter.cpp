#include "evaluator/interpreter.h"

#include <algorithm>
#include <utility>

#include "evaluator/evaluation.h"
#include "evaluator/functions/call.h"
#include "evaluator/operators.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Kind;
using grammar::Node;

Value literalValue(const Node& node, const grammar::ExpressionPtr& expression) {
    const auto* text = std::get_if<std::string>(&node.literal);
    return text != nullptr ? Value({.type = Type::String, .string = text}, expression) : Value::ofLiteral(node.literal);
}

/// The finaliser of SplitMix64.
std::uint64_t scrambled(std::uint64_t bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

}  // namespace

Evaluation::Level::Level(Evaluation& evaluation, std::size_t levels) : depth_(evaluation.depth_), levels_(levels) {
    evaluation.budget_.spend(1);
    base::kEvaluationDepth.check(depth_ += levels);
}

Value Evaluation::run(const Node& node, const Place& place) {
    if (abandoned_) return Value::error();
    const Level level(*this, node.kind == Kind::Call ? kCallLevels : 1);
    if (observer_ != nullptr) observer_->enter(*place.expression, node);
    Value value = countsAsDepth(node, context_.release) ? dispatchOneDeeper(node, place) : dispatch(node, place);
    if (abandoned_ && !node.isReference()) value = Value::error();
    if (observer_ != nullptr) report(value);
    return value;
}

Value Evaluation::runUnobserved(const Node& node, const Place& place) {
    Observer* const observer = std::exchange(observer_, nullptr);
    Value value = run(node, place);
    observer_ = observer;
    return value;
}

Value Evaluation::runAtDepth(const Node& node, const Place& place, std::size_t references) {
    const std::size_t outer = std::exchange(references_, references);
    Value value = run(node, place);
    references_ = outer;
    return value;
}

void Evaluation::report(const Value& value) { observer_->leave(abandoned_ ? Value::error() : detach(value)); }

Value Evaluation::dispatchOneDeeper(const Node& node, const Place& place) {
    if (references_ == kDeepestReference) return abandon();
    ++references_;
    Value value = dispatch(node, place);
    --references_;
    return value;
}

Value Evaluation::dispatch(const Node& node, const Place& place) {
    switch (node.kind) {
    case Kind::Literal: return literalValue(node, *place.expression);
    case Kind::Name:
    case Kind::RootName:
    case Kind::Select: return reference(node, place);
    case Kind::Subscript: return subscript(node, place);
    case Kind::Unary: return unary(node, place);
    case Kind::Binary: return binary(node, place);
    case Kind::Conditional: return conditional(node, place);
    case Kind::Call: return call(node, place);
    case Kind::List:
    case Kind::Record: return aggregate(node, place);
    case Kind::Parentheses:
    case Kind::Field: break;
    }
    return run(node.operands.front(), place);
}

Value Evaluation::reference(const Node& node, const Place& place) {
    const std::optional<Binding> binding = resolve(node, place);
    // Abandoned here, HTCondor leaves the value undefined; a subscript further out lets that be seen.
    return binding && !abandoned_ ? followUnlessCyclic(*binding) : Value::undefined();
}

Value Evaluation::followUnlessCyclic(const Binding& binding) {
    if (binding.node == nullptr || !context_.release.has(htcondor::Behaviour::CyclesAreUndefined))
        return follow(binding);
    if (references_ < kDeepestReference && std::ranges::count(beingEvaluated_, binding.node) != 0) {
        metCycle_ = true;
        return Value::undefined();
    }
    beingEvaluated_.push_back(binding.node);
    Value value = follow(binding);
    beingEvaluated_.pop_back();
    return value;
}

Value Evaluation::follow(const Binding& binding) {
    if (references_ == kDeepestReference) return abandon();
    ++references_;
    const Aggregate* const strayed = std::exchange(strayedTo_, nullptr);
    Value value = run(binding);
    strayedTo_ = strayed;
    --references_;
    return value;
}

Value Evaluation::subscript(const Node& node, const Place& place) {
    const Value owner = run(node.operands[0], place);
    const Value index = run(node.operands[1], place);
    if (owner.isError() || index.isError()) return Value::error();
    if (owner.isUndefined() || index.isUndefined()) return Value::undefined();
    if (owner.type() == Type::Ad && index.isString()) return attributeOf(owner, index.string());
    if (owner.type() != Type::List || index.type() != Type::Integer) return Value::error();

    const Aggregate& list = *owner.view().aggregate;
    const auto position = static_cast<std::uint32_t>(index.integer());
    if (position >= list.members.size()) return Value::error();
    Value value = follow(memberOf(list, position, list.enclosing, context_.release));
    recover();
    return value;
}

Value Evaluation::unary(const Node& node, const Place& place) {
    return Value(applyUnary(node.op, run(node.operands[0], place).view()));
}

Value Evaluation::binary(const Node& node, const Place& place) {
    const Aggregate* const scope = scopeAt(place);
    Value left = run(node.operands[0], place);
    // Older releases evaluate a false left side of `?:` twice.
    if (node.op == grammar::Op::LooseElvis && !context_.release.has(htcondor::Behaviour::TightElvis) &&
        truthOf(left.view()) == Truth::False && scopeAt(place) != scope)
        return runUnobserved(node.operands[0], place);
    const bool ignoresRight = left.isError() && isLogical(node.op) && !abandoned_ &&
                              context_.release.has(htcondor::Behaviour::ErrorsShortCircuit);
    Value right = shortCircuits(node.op, left.view(), context_.release) ? Value() : run(node.operands[1], place);
    // Observers still see that side, as they do on the fast path.
    if (ignoresRight) recover();
    if (isElvis(node.op)) return std::move(leftDecides(node.op, left.view()) ? left : right);
    if (left.isString() && right.isString()) budget_.spendBytes(std::min(left.string().size(), right.string().size()));
    return Value(applyBinary(node.op, left.view(), right.view()));
}

Value Evaluation::conditional(const Node& node, const Place& place) {
    const Value condition = run(node.operands[0], place);
    const Truth truth = truthOf(condition.view());
    if (truth == Truth::True || truth == Truth::False) return run(node.operands[truth == Truth::True ? 1 : 2], place);
    if ((condition.isError() || condition.isUndefined()) &&
        context_.release.has(htcondor::Behaviour::ErrorsShortCircuit))
        return condition.isError() ? Value::error() : Value::undefined();
    // HTCondor evaluates both branches now. They matter only if they abandon, so observers are spared them.
    runUnobserved(node.operands[1], place);
    runUnobserved(node.operands[2], place);
    return Value(viewOf(truth));
}

Value Evaluation::call(const Node& node, const Place& place) {
    budget_.spendBytes(node.name.size());
    const Builtin* const builtin = findBuiltin(node.name, context_.release);
    if (builtin == nullptr) return Value::error();
    return Call(node, place, *this).invoke(*builtin);
}

Value Evaluation::aggregate(const Node& node, const Place& place) {
    const bool isList = node.kind == Kind::List;
    budget_.spend(node.operands.size() * (isList ? 2 : 8));
    Aggregate made;
    made.enclosing = place.written;
    made.members.reserve(node.operands.size());
    for (const Node& member : node.operands) {
        budget_.spendBytes(member.name.size());
        made.members.push_back(
            {isList ? "" : member.name, {}, *place.expression, isList ? &member : &member.operands.front()});
    }
    return makeAggregate(isList ? Type::List : Type::Ad, std::move(made));
}

Value Evaluation::abandon() {
    abandoned_ = true;
    return Value::error();
}

bool Evaluation::recover() { return std::exchange(abandoned_, false); }

double Evaluation::draw() {
    const std::uint64_t bits =
        scrambled(scrambled(scrambled(context_.seed) + static_cast<std::uint64_t>(context_.now)) + draws_++);
    return static_cast<double>(bits >> 11) * 0x1p-53;
}

Value evaluate(const grammar::ExpressionPtr& expression, const Ad& ad, const Context& context, Observer* observer) {
    return evaluate(expression, expression->root, ad, context, observer);
}

Value evaluate(const grammar::ExpressionPtr& expression, const Node& node, const Ad& ad, const Context& context,
               Observer* observer) {
    Evaluation evaluation(ad, context, observer);
    const Value value = evaluation.run(node, {&expression, evaluation.my(), evaluation.my()});
    return evaluation.recover() ? Value::error() : evaluation.detach(value);
}

Value evaluateAttribute(std::string_view name, const Ad& ad, const Context& context) {
    const Ad::Attribute* const attribute = ad.find(name);
    if (attribute == nullptr) return Value::undefined();
    return attribute->expression ? evaluate(attribute->expression, ad, context) : attribute->value;
}

}  // namespace holdcheck::evaluator
