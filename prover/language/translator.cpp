#include "prover/language/translator.h"

#include <fmt/core.h>

#include <ranges>
#include <utility>

#include "base/limits.h"
#include "evaluator/interpreter.h"
#include "evaluator/operators.h"
#include "evaluator/references.h"
#include "grammar/printer.h"
#include "prover/language/operators.h"

namespace holdcheck::prover {
namespace {

using evaluator::Special;
using evaluator::Type;
using grammar::Kind;
using grammar::Node;

/// Not far past this depth HTCondor may abandon an evaluation, and our own stack is finite.
constexpr std::size_t kDeepestNode = 250;

/// Names that mean something of their own when two ads are matched.
bool isPartOfMatch(std::string_view name) {
    return evaluator::isNameInMatch(name) || base::isAnyOf(name, {"JOB", "SCHEDD"});
}

bool isWrittenOut(const Node& list) {
    return !anyNode(list, [](const Node& node) { return node.isReference() || node.kind == Kind::Call; });
}

}  // namespace

Translator::Translator(Theory& theory, Surroundings surroundings, SymbolicAd& my, SymbolicAd* target)
    : theory_(theory), surroundings_(std::move(surroundings)), ads_{&my, target} {}

Symbolic Translator::translate(const Content& content) {
    if (!content.expression) return content.value;
    isPartial_ = false;
    draws_ = 0;
    const Node& root = content.expression->root;
    Symbolic value = valueOf(root, {content, 0});
    if (!isPartial_) return value;
    // Such a part may abandon the whole evaluation. Examples are sought where it does not.
    const Fact escapes = anyValue(root, "escapes", Type::Boolean).boolean;
    theory_.hopeFor(!escapes);
    return choose(escapes, anyValue(root, "whole", kAnyType), value);
}

Symbolic Translator::attribute(std::string_view name) {
    Symbolic value = Symbolic::undefined();
    for (const Content& content : Contents(ads_[0]->at(name)))
        value = choose(content.applies, translate(content), value);
    return value;
}

Symbolic Translator::anyValue(const Node& node, std::string_view use, evaluator::TypeSet types) {
    const htcondor::Release& release = surroundings_.context.release;
    return theory_.call({fmt::format("{} {} {}\n{}\n{}", use, release.text(), grammar::print(node, release),
                                     surroundings_.adsKey, surroundings_.mapsKey()),
                         types},
                        {});
}

Symbolic Translator::withoutFormula(const Node& node) {
    isPartial_ = true;
    return anyValue(node, "part", kAnyType);
}

Symbolic Translator::valueOf(const Node& node, const Place& place) {
    if (depth_ == kDeepestNode) return withoutFormula(node);
    const std::size_t outer = depth_++;
    Symbolic value;
    try {
        value = dispatch(node, place);
    } catch (const ConstantTooLarge&) {
        value = withoutFormula(node);
    }
    depth_ = outer;
    return value;
}

Symbolic Translator::dispatch(const Node& node, const Place& place) {
    switch (node.kind) {
    case Kind::Literal: return theory_.constant(evaluator::Value::ofLiteral(node.literal));
    case Kind::Name: return bareName(node, place);
    case Kind::Select: return selection(node, place);
    case Kind::Subscript: {
        const Symbolic owner = valueOf(node.operands[0], place);
        return applySubscript(theory_, surroundings_, node, owner, valueOf(node.operands[1], place));
    }
    case Kind::Unary: return applyUnary(theory_, node.op, valueOf(node.operands[0], place));
    case Kind::Binary: return binary(node, place);
    case Kind::Conditional: return conditional(node, place);
    case Kind::Parentheses: return valueOf(node.operands[0], place);
    case Kind::Call: return call(node, place);
    case Kind::List: return list(node, place);
    default: return withoutFormula(node);
    }
}

Symbolic Translator::valueOf(const Contents& contents, std::size_t side, Symbolic ifAbsent) {
    for (const Content& content : contents) {
        const Symbolic value = content.expression ? valueOf(content.expression->root, {content, side}) : content.value;
        // A value that is present exactly if it is defined needs no choice.
        const bool standsForBoth = ifAbsent.isUndefined.isTrue() && content.applies == !value.isUndefined;
        ifAbsent = standsForBoth ? value : choose(content.applies, value, ifAbsent);
    }
    return ifAbsent;
}

Symbolic Translator::lookUp(std::string_view name, std::size_t side) {
    const auto [entry, isNew] = translated_[side].try_emplace(std::string(name));
    Translated& translated = entry->second;
    if (!isNew) {
        isPartial_ = isPartial_ || translated.isPartial;
        return translated.value ? *translated.value : withoutFormula({.kind = Kind::Name, .name = std::string(name)});
    }
    const bool wasPartial = std::exchange(isPartial_, false);
    const std::size_t draws = draws_;
    const bool isClock = evaluator::specialMeaning(name) == Special::CurrentTime;
    Symbolic value =
        valueOf(ads_[side]->at(name), side, isClock ? Symbolic::ofInteger(surroundings_.now) : Symbolic::undefined());
    // Each use of an attribute that calls `random()` would draw anew.
    translated = {value, isPartial_ || draws_ != draws};
    isPartial_ = wasPartial || translated.isPartial;
    return value;
}

Symbolic Translator::bareName(const Node& node, const Place& place) {
    if (place.content.pasted) {
        if (const auto pasted = place.content.pasted->find(node.name); pasted != place.content.pasted->end())
            return valueOf(pasted->second, place.side, Symbolic::undefined());
    }
    const Special meaning = evaluator::specialMeaning(node.name);
    if (meaning == Special::CurrentTime) return lookUp(node.name, place.side);
    if (meaning != Special::None || (ads_[1] != nullptr && isPartOfMatch(node.name))) return withoutFormula(node);
    Symbolic own = lookUp(node.name, place.side);
    const Fact isOwn = isPresent(ads_[place.side]->at(node.name));
    return ads_[1] == nullptr || isOwn.isTrue() ? own : choose(isOwn, own, lookUp(node.name, 1 - place.side));
}

Symbolic Translator::selection(const Node& node, const Place& place) {
    const Node& owner = node.operands[0].bare();
    const Special ownMeaning = evaluator::specialMeaning(node.name);
    if (owner.kind != Kind::Name || (ownMeaning != Special::None && ownMeaning != Special::CurrentTime) ||
        (ads_[1] != nullptr && isPartOfMatch(node.name)))
        return withoutFormula(node);
    switch (evaluator::specialMeaning(owner.name)) {
    case Special::Self: return lookUp(node.name, place.side);
    case Special::Target: return ads_[1] != nullptr ? lookUp(node.name, 1 - place.side) : Symbolic::undefined();
    case Special::None: break;
    default: return withoutFormula(node);
    }
    const Symbolic ad = bareName(owner, place);
    Symbolic field = Symbolic::error();
    if (!ad.isOther.isFalse()) {
        const bool isOwn = ads_[1] == nullptr || !ads_[place.side]->at(owner.name).empty();
        const Contents contents = ads_[isOwn ? place.side : 1 - place.side]->at(owner.name);
        if (contents.size() != 1 || !contents[0].field || contents[0].value.other != ad.other)
            return withoutFormula(node);
        field = choose(ad.isOther, contents[0].field(node.name), field);
    }
    return choose(ad.isUndefined, Symbolic::undefined(), field);
}

Symbolic Translator::binary(const Node& node, const Place& place) {
    // A policy is a long chain of `||`, which leans left; this walks it without going deeper.
    std::vector<const Node*> chain{&node};
    while (chain.back()->operands[0].kind == Kind::Binary) chain.push_back(&chain.back()->operands[0]);
    if (depth_ + chain.size() > kDeepestNode &&
        surroundings_.context.release.has(htcondor::Behaviour::OperatorsCountAsDepth))
        isPartial_ = true;
    Symbolic left = valueOf(chain.back()->operands[0], place);
    for (const auto& link : std::views::reverse(chain)) {
        const grammar::Op op = link->op;
        const bool skipsRight =
            evaluator::isLogical(op) && (op == grammar::Op::And ? left.isFalse() : left.isTrue()).isTrue();
        left = skipsRight ? Symbolic::ofBoolean(op == grammar::Op::Or)
                          : applyBinary(theory_, op, left, valueOf(link->operands[1], place));
    }
    return left;
}

Symbolic Translator::conditional(const Node& node, const Place& place) {
    const Symbolic condition = valueOf(node.operands[0], place);
    if (condition.isTrue().isTrue()) return valueOf(node.operands[1], place);
    if (condition.isFalse().isTrue()) return valueOf(node.operands[2], place);
    const Symbolic then = valueOf(node.operands[1], place);
    return applyConditional(condition, then, valueOf(node.operands[2], place));
}

Symbolic Translator::call(const Node& node, const Place& place) {
    const evaluator::Builtin* const builtin = evaluator::findBuiltin(node.name, surroundings_.context.release);
    if (builtin == nullptr) return Symbolic::error();
    if (!builtin->takes(node.operands.size()))
        return builtin->wrongCountAbandons ? withoutFormula(node) : Symbolic::error();
    if (builtin->name == "ifThenElse") return conditional(node, place);
    if (builtin->needs == evaluator::Needs::Chance) return draw(node, place);
    std::vector<Symbolic> arguments;
    arguments.reserve(node.operands.size());
    for (const Node& operand : node.operands) arguments.push_back(valueOf(operand, place));
    if (!builtin->worksOnValues()) return withoutFormula(node);
    return applyFunction(theory_, surroundings_, *builtin, node, arguments);
}

Symbolic Translator::draw(const Node& node, const Place& place) {
    constexpr std::int64_t kLargestBound = std::int64_t{1} << 30;
    const Symbolic bound =
        node.operands.empty() ? theory_.constant(evaluator::Value::ofReal(1)) : valueOf(node.operands[0], place);
    if (!bound.known || !(bound.isInteger || bound.isReal).isTrue() || !(bound.known->number() > 0) ||
        bound.known->number() > kLargestBound)
        return withoutFormula(node);
    // Two policies are given the same luck.
    Symbolic drawn = theory_.call({fmt::format("draw {} of {}", draws_++, print(*bound.known)), bound.known->type()},
                                  {Symbolic::ofInteger(surroundings_.now)});
    const Real number = drawn.asReal();
    theory_.formula().require(number.isFinite() && !number.hasMinusSign && less(number, bound.asReal()));
    return drawn;
}

Symbolic Translator::list(const Node& node, const Place& place) {
    auto members = std::make_shared<std::vector<Symbolic>>();
    members->reserve(node.operands.size());
    for (const Node& operand : node.operands) members->push_back(valueOf(operand, place));
    // A list prints its members unevaluated, so its text is part of what it is.
    Symbolic whole =
        isWrittenOut(node)
            ? theory_.constant(evaluator::evaluate(place.content.expression, node, {}, surroundings_.context))
            : theory_.call({"list " + grammar::print(node), Type::List}, *members);
    whole.members = std::move(members);
    return whole;
}

}  // namespace holdcheck::prover
