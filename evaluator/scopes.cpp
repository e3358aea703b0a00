// How the interpreter finds what a name stands for.
#include <algorithm>
#include <utility>

#include "evaluator/evaluation.h"
#include "evaluator/references.h"
#include "grammar/parser.h"
#include "grammar/printer.h"

namespace holdcheck::evaluator {
namespace {

// With a target, HTCondor puts both ads inside this one, each within its context. Expressions can see all of it.
// fast/run.cpp lists its names.
constexpr std::string_view kMatchAdText = R"([
    lCtx = [ad = .LEFT; my = .LEFT; other = .RIGHT; target = .RIGHT]; LEFT = [];
    rCtx = [ad = .RIGHT; my = .RIGHT; other = .LEFT; target = .LEFT]; RIGHT = [];
    leftRankValue = LEFT.rank; leftMatchesRight = RIGHT.requirements;
    rightRankValue = RIGHT.rank; rightMatchesLeft = LEFT.requirements;
    symmetricMatch = RIGHT.requirements && LEFT.requirements])";

/// Owns nothing: the evaluation keeps every ad that serves as a scope.
Value scopeValue(const Aggregate* ad) { return Value({.type = Type::Ad, .aggregate = ad}); }

const Aggregate* outermostAround(const Aggregate* ad) {
    while (ad != nullptr && ad->enclosing != nullptr) ad = ad->enclosing;
    return ad;
}

bool liesWithin(const Aggregate* inner, const Aggregate* outer) {
    while (inner != nullptr && inner != outer) inner = inner->enclosing;
    return inner != nullptr;
}

}  // namespace

Evaluation::Evaluation(const Ad& ad, const Context& context, Observer* observer)
    : context_(context), observer_(observer) {
    if (context.target != nullptr) {
        arrangeMatch(ad, *context.target);
        return;
    }
    const auto my = std::make_shared<Aggregate>();
    my->whole = &ad;
    root_ = sides_[0] = kept_.emplace_back(my).get();
}

void Evaluation::arrangeMatch(const Ad& ad, const Ad& target) {
    static const grammar::ExpressionPtr layout =
        grammar::parseOrThrow(base::MappedText::generated(kMatchAdText), {}, grammar::Syntax::New);
    const auto add = [&](const Aggregate* enclosing, const Ad* whole) {
        const auto made = std::make_shared<Aggregate>();
        made->enclosing = enclosing;
        made->whole = whole;
        kept_.push_back(made);
        return made.get();
    };
    Aggregate* const match = add(nullptr, nullptr);
    const std::array<Aggregate*, 2> contexts{add(match, nullptr), add(match, nullptr)};
    root_ = match;
    sides_ = {add(contexts[0], &ad), add(contexts[1], &target)};

    const std::array<const Aggregate*, 4> leadingAds{contexts[0], sides_[0], contexts[1], sides_[1]};
    const std::vector<grammar::Node>& fields = layout->root.operands;
    for (std::size_t i = 0; i < fields.size(); ++i)
        match->members.push_back(i < leadingAds.size()
                                     ? Member{fields[i].name, scopeValue(leadingAds[i])}
                                     : Member{fields[i].name, {}, layout, &fields[i].operands.front()});
    std::ranges::sort(match->members, grammar::printsBefore, &Member::name);
    // These have a value beside their text, so that observers do not see `TARGET` as an expression.
    for (const std::size_t side : {0, 1})
        for (const grammar::Node& field : fields[2 * side].operands.front().operands) {
            const grammar::Node& content = field.operands.front();
            contexts[side]->members.push_back(
                {field.name, scopeValue(sides_[content.name == "LEFT" ? 0 : 1]), layout, &content});
        }
}

const Aggregate* Evaluation::keep(const Value& ad) {
    return kept_.emplace_back(ad.view().aggregate->shared_from_this()).get();
}

Value Evaluation::placedIn(const Value& value, const Aggregate& ad) {
    if (!isAggregate(value.view())) return value;
    Aggregate placed = *value.view().aggregate;
    budget_.spend(2 * placed.members.size());
    placed.enclosing = &ad;
    placed.computed = false;
    return makeAggregate(value.type(), std::move(placed));
}

std::optional<Evaluation::Binding> Evaluation::findIn(const Aggregate& ad, std::string_view name) {
    budget_.spendBytes(name.size());
    lastSearched_ = &ad;
    if (ad.whole == nullptr) {
        const Member* const member = ad.find(name);
        if (member == nullptr) return std::nullopt;
        return Binding{
            member->value, member->value.isUndefined() ? member->node : nullptr, {&member->expression, &ad, &ad}};
    }
    const Ad::Attribute* const attribute = ad.whole->find(name);
    if (attribute == nullptr) return std::nullopt;
    if (!attribute->expression) return Binding{placedIn(attribute->value, ad)};
    return Binding{{}, &attribute->expression->root, {&attribute->expression, &ad, &ad}};
}

std::optional<Evaluation::Binding> Evaluation::findFrom(const Aggregate* ad, std::string_view name) {
    if (ad == nullptr) return std::nullopt;
    if (std::optional<Binding> found = findIn(*ad, name)) return found;
    switch (specialMeaning(name)) {
    case Special::Self: return Binding{scopeValue(ad)};
    case Special::CurrentTime: return Binding{Value::ofInteger(context_.now)};
    case Special::Root: return Binding{scopeValue(root_)};
    case Special::Parent:
        return ad->enclosing != nullptr ? std::optional(Binding{scopeValue(ad->enclosing)}) : std::nullopt;
    default: break;
    }
    for (ad = ad->enclosing; ad != nullptr; ad = ad->enclosing) {
        budget_.spend(1);
        if (std::optional<Binding> found = findIn(*ad, name)) return found;
    }
    return std::nullopt;
}

std::optional<Evaluation::Binding> Evaluation::findBare(const Aggregate* ad, std::string_view name) {
    if (std::optional<Binding> found = findFrom(ad, name)) return found;
    if (ad == nullptr) return std::nullopt;
    if (ad == sides_[0] || ad == sides_[1]) return findFrom(sides_[ad == sides_[0] ? 1 : 0], name);
    return ad == visited_.from ? findFrom(visited_.to, name) : std::nullopt;
}

std::optional<Evaluation::Binding> Evaluation::resolve(const grammar::Node& reference, const Place& place) {
    if (reference.kind == grammar::Kind::Name) return findBare(scopeAt(place), reference.name);
    if (reference.kind == grammar::Kind::RootName) return findFrom(root_, reference.name);
    const std::size_t deeper = context_.release.has(htcondor::Behaviour::OperatorsCountAsDepth) ? 1 : 0;
    if (references_ + deeper > kDeepestReference) return Binding{abandon()};
    const Value owner = runAtDepth(reference.operands.front(), place, references_ + deeper);
    std::optional<Binding> found = select(owner, reference.name, place);
    if (owner.type() != Type::Ad) lastSearched_ = strayedTo_;
    return found;
}

std::optional<Evaluation::Binding> Evaluation::resolveAndStray(const grammar::Node& reference, const Place& place) {
    lastSearched_ = strayedTo_;
    std::optional<Binding> found = resolve(reference, place);
    strayedTo_ = lastSearched_;
    return found;
}

std::optional<Evaluation::Binding> Evaluation::select(const Value& owner, std::string_view name, const Place& place) {
    if (owner.isUndefined()) return std::nullopt;
    if (owner.type() == Type::Ad) return findFrom(keep(owner), name);
    if (owner.type() != Type::List) return Binding{.value = Value::error(), .failed = true};
    return Binding{selectInEach(*owner.view().aggregate, name, place)};
}

Value Evaluation::selectInEach(const Aggregate& list, std::string_view name, const Place& place) {
    const Level level(*this, kCallLevels);
    budget_.spend(2 * list.members.size());
    const Aggregate* const root = std::exchange(root_, outermostAround(scopeAt(place)));
    const Aggregate* const strayed = strayedTo_;
    std::vector<Value> selected;
    for (std::size_t i = 0; i < list.members.size(); ++i) {
        const std::optional<Binding> found =
            select(run(memberOf(list, i, scopeAt(place), context_.release)), name, place);
        selected.push_back(found ? asMember(followUnlessCyclic(*found)) : Value::undefined());
        strayedTo_ = strayed;
    }
    root_ = root;
    return writtenList(std::move(selected));
}

Evaluation::Binding Evaluation::memberOf(const Aggregate& list, std::size_t index, const Aggregate* scope,
                                         const htcondor::Release& release) {
    const Member& member = list.members[index];
    // A computed member is stored as a literal, and those of this type evaluate to reals.
    if (member.value.type() == Type::RelativeTime && release.has(htcondor::Behaviour::TimeLiteralsReadByParser))
        return {Value::ofReal(member.value.real())};
    return {member.value, member.node, {&member.expression, list.enclosing, scope}};
}

Value Evaluation::runInside(const Value& ad, Binding binding) {
    const Aggregate* const inside = binding.place.scope = keep(ad);
    Fallback fallback{inside};
    if (liesWithin(sides_[0], inside->enclosing))
        fallback.to = sides_[1];
    else if (liesWithin(sides_[1], inside->enclosing))
        fallback.to = sides_[0];
    const Fallback visited = std::exchange(visited_, fallback);
    const Aggregate* const root = std::exchange(root_, outermostAround(inside));
    const Aggregate* const strayed = std::exchange(strayedTo_, nullptr);
    Value value = run(binding);
    strayedTo_ = strayed;
    if (recover()) value = Value::error();
    root_ = root;
    visited_ = visited;
    return value;
}

Value Evaluation::attributeOf(const Value& ad, std::string_view name) {
    const Aggregate* const inside = keep(ad);
    const std::optional<Binding> found = findIn(*inside, name);
    if (!found)
        return context_.release.has(htcondor::Behaviour::MissingSubscriptIsUndefined) ? Value::undefined()
                                                                                      : Value::error();
    const Aggregate* const root = std::exchange(root_, outermostAround(inside));
    Value value = follow(*found);
    if (recover()) value = Value::error();
    root_ = root;
    if (!isAggregate(value.view()) || value.view().aggregate->computed) return value;
    Aggregate copy = *detach(value).view().aggregate;
    copy.computed = true;
    return makeAggregate(value.type(), std::move(copy));
}

Value Evaluation::asMember(const Value& value) {
    const bool cut =
        value.type() == Type::RelativeTime && context_.release.has(htcondor::Behaviour::TimeLiteralsReadByParser);
    return cut ? Value(relativeTime(wholeSeconds(value.view()))) : detach(value);
}

Value Evaluation::detach(const Value& value) {
    if (!isAggregate(value.view())) return value;
    const Level level(*this, 1);
    Aggregate copy;
    copy.members = membersOf(*value.view().aggregate);
    budget_.spend(1 + 2 * copy.members.size());
    for (Member& member : copy.members) {
        budget_.spendBytes(member.name.size());
        member.value = member.node != nullptr ? Value() : detach(member.value);
    }
    return makeAggregate(value.type(), std::move(copy));
}

}  // namespace holdcheck::evaluator
