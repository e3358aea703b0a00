#include "evaluator/aggregate.h"

#include <algorithm>

#include "base/limits.h"
#include "grammar/printer.h"

namespace holdcheck::evaluator {
namespace {

Value listOfValues(std::vector<Value> values, bool computed) {
    base::kListSize.check(values.size());
    Aggregate list;
    list.computed = computed;
    list.members.reserve(values.size());
    for (Value& value : values) list.members.push_back({.value = std::move(value)});
    return makeAggregate(Type::List, std::move(list));
}

/// Members are shared, so a small value can stand for a huge tree; `size` adds up the text so far.
grammar::Node nodeOfValue(View value, std::size_t& size) {
    base::kStringSize.check(size += 2 + (value.type == Type::String ? value.string->size() : 0));
    if (!isAggregate(value)) return {.literal = literalOf(value)};
    grammar::Node node{.kind = value.type == Type::List ? grammar::Kind::List : grammar::Kind::Record};
    for (const Member& member : membersOf(*value.aggregate)) {
        base::kStringSize.check(size +=
                                member.name.size() + (member.node != nullptr ? member.node->span.size() + 1 : 0));
        grammar::Node content = member.node != nullptr ? *member.node : nodeOfValue(member.value.view(), size);
        if (value.type == Type::List) {
            node.operands.push_back(std::move(content));
        } else {
            node.operands.push_back({.kind = grammar::Kind::Field, .name = member.name});
            node.operands.back().operands.push_back(std::move(content));
        }
    }
    return node;
}

void moveSpansBack(grammar::Node& node, std::uint32_t distance) {
    for (base::Span* span : {&node.span, &node.tokenSpan}) *span = {span->begin - distance, span->end - distance};
    for (grammar::Node& operand : node.operands) moveSpansBack(operand, distance);
}

}  // namespace

const Member* Aggregate::find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(members, name, grammar::printsBefore, &Member::name);
    return found != members.end() && base::sameName(found->name, name) ? &*found : nullptr;
}

std::vector<Member> membersOf(const Aggregate& aggregate) {
    if (aggregate.whole == nullptr) return aggregate.members;
    std::vector<Member> members;
    for (Slot slot = 0; slot < aggregate.whole->slotCount(); ++slot) {
        const Ad::Attribute& attribute = aggregate.whole->at(slot);
        if (attribute.present)
            members.push_back({aggregate.whole->name(slot), attribute.value, attribute.expression,
                               attribute.expression ? &attribute.expression->root : nullptr});
    }
    return members;
}

Value makeAggregate(Type type, Aggregate aggregate) {
    base::kListSize.check(aggregate.members.size());
    if (type == Type::Ad) std::ranges::sort(aggregate.members, grammar::printsBefore, &Member::name);
    auto owner = std::make_shared<const Aggregate>(std::move(aggregate));
    const View view{.type = type, .aggregate = owner.get()};
    return Value(view, std::move(owner));
}

Value writtenList(std::vector<Value> members) { return listOfValues(std::move(members), false); }

Value computedList(std::vector<Value> members) { return listOfValues(std::move(members), true); }

grammar::Node toNode(View value) {
    std::size_t size = 0;
    return nodeOfValue(value, size);
}

std::string printAggregate(View aggregate, const htcondor::Release& release, grammar::Syntax syntax) {
    return grammar::print(toNode(aggregate), release, syntax);
}

Ad toAd(const grammar::ExpressionPtr& expression, const grammar::Node& record) {
    Ad ad;
    for (const grammar::Node& field : record.operands) {
        grammar::Node content = field.operands.front();
        if (content.kind == grammar::Kind::Literal && content.name.empty()) {
            ad.set(field.name, Value::ofLiteral(content.literal));
            continue;
        }
        // Each attribute gets only its own text, or a large ad would be copied once for each of them.
        const base::Span span = content.span;
        moveSpansBack(content, span.begin);
        ad.set(field.name, std::make_shared<const grammar::Expression>(
                               grammar::Expression{std::move(content), expression->text.slice(span)}));
    }
    return ad;
}

}  // namespace holdcheck::evaluator
