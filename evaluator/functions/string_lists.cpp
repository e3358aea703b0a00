#include <algorithm>
#include <cstdio>
#include <limits>
#include <unordered_set>

#include "base/truncate.h"
#include "evaluator/functions/families.h"

namespace holdcheck::evaluator {
namespace {

std::vector<std::string_view> piecesBetween(std::string_view list, std::string_view delimiters, Budget& budget) {
    budget.spendBytes(list.size() * (1 + delimiters.size() / 16));
    std::vector<std::string_view> pieces = base::splitWords(list, delimiters);
    budget.spend(4 * pieces.size());
    return pieces;
}

enum class ItemSummary { Sum, Average, Least, Greatest };

/// The extremes start from the limits of a float, so the greatest of negative numbers is about 0.
template <ItemSummary summary>
Value summariseItems(Call& call) {
    constexpr bool kAdds = summary == ItemSummary::Sum || summary == ItemSummary::Average;
    const std::vector<std::string_view> items = stringListItems(call.text(0), call.text(1, ", "), call.budget());
    if (items.empty()) return kAdds ? Value::ofReal(0) : Value::undefined();
    double result = kAdds                           ? 0
                    : summary == ItemSummary::Least ? std::numeric_limits<float>::max()
                                                    : std::numeric_limits<float>::min();
    bool whole = true;
    for (const std::string_view item : items) {
        double number = 0;
        if (std::sscanf(std::string(item).c_str(), "%lf", &number) != 1) return Value::error();
        whole &= item.find_first_not_of("+-0123456789") == std::string_view::npos;
        result = kAdds                           ? result + number
                 : summary == ItemSummary::Least ? std::min(result, number)
                                                 : std::max(result, number);
    }
    if (summary == ItemSummary::Average) result /= static_cast<double>(items.size());
    return whole ? Value::ofInteger(base::truncateTo<std::int64_t>(result)) : Value::ofReal(result);
}

enum class ItemCase { Matters, Ignored };
constexpr std::string_view kMembershipDelimiters = ", \t\r\n";

std::optional<View> screenMembership(Call& call) {
    if (!call.has(htcondor::Behaviour::StringListsTakeUndefined)) return call.screen(Strictness::Rejects);
    bool anyRefused = false;
    for (std::size_t i = 0; i < call.size(); ++i)
        anyRefused |= call[i].type != Type::String && call[i].type != Type::Undefined;
    if (anyRefused) return View::error();
    return call[0].type == Type::Undefined && call[1].type == Type::Undefined ? std::optional(View::undefined())
                                                                              : std::nullopt;
}

template <ItemCase itemCase>
Value hasItem(Call& call) {
    if (const std::optional<View> refused = screenMembership(call)) return Value(*refused);
    const std::string_view sought = call.text(0);
    const auto matches = [&](std::string_view item) {
        return itemCase == ItemCase::Matters ? item == sought : base::sameName(item, sought);
    };
    return Value::ofBoolean(std::ranges::any_of(
        stringListItems(call.text(1), call.text(2, kMembershipDelimiters), call.budget()), matches));
}

template <ItemCase itemCase>
Value hasAllItems(Call& call) {
    if (const std::optional<View> refused = screenMembership(call)) return Value(*refused);
    if (call.text(0).empty()) return Value::ofBoolean(true);
    const auto itemsOf = [&](std::size_t index) {
        std::unordered_set<std::string> items;
        for (const std::string_view item :
             stringListItems(call.text(index), call.text(2, kMembershipDelimiters), call.budget()))
            items.insert(itemCase == ItemCase::Matters ? std::string(item) : base::lower(item));
        return items;
    };
    const auto sought = itemsOf(0);
    const auto present = itemsOf(1);
    return Value::ofBoolean(!sought.empty() && std::ranges::all_of(sought, [&](const std::string& item) {
        return present.contains(item);
    }));
}

/// Unlike its kin, it does not trim the items, and it outlives an abandoned argument.
Value itemsIntersect(Call& call) {
    const std::optional<View> refused = call.screen(Strictness::ErrorFirst);
    if (call.recover()) return Value::error();
    if (refused) return Value(*refused);
    const std::string_view delimiters = call.text(2).empty() ? ", " : call.text(2);
    const std::vector<std::string_view> right = piecesBetween(call.text(1), delimiters, call.budget());
    const std::unordered_set<std::string_view> present(right.begin(), right.end());
    return Value::ofBoolean(std::ranges::any_of(piecesBetween(call.text(0), delimiters, call.budget()),
                                                [&](std::string_view item) { return present.contains(item); }));
}

}  // namespace

std::vector<std::string_view> stringListItems(std::string_view list, std::string_view delimiters, Budget& budget) {
    std::vector<std::string_view> items = piecesBetween(list, delimiters, budget);
    for (std::string_view& item : items) item = base::trim(item);
    std::erase(items, "");
    return items;
}

FunctionFamily stringListFunctions() {
    constexpr Strictness kRejects = Strictness::Rejects;
    constexpr TypeSet kIntegerOrReal = TypeSet(Type::Integer) | Type::Real;
    constexpr TypeSet kMaybeBoolean = TypeSet(Type::Boolean) | Type::Undefined;
    const auto subsetSince = htcondor::Behaviour::StringListsTakeUndefined;
    const Parameter items{"items", Type::String};
    const Parameter delimiters{"delimiters", Type::String, Parameter::Optional};
    const std::vector<Parameter> member{{"item", Type::String}, items, delimiters};
    const std::vector<Parameter> subset{{"wanted", Type::String}, items, delimiters};
    // clang-format off
    return {"String lists", {
        {"stringListSize", {items, delimiters}, Type::Integer, kRejects, "The number of items between commas and spaces.",
         [](Call& call) { return Value::ofInteger(std::ssize(stringListItems(call.text(0), call.text(1, ", "), call.budget()))); }},
        {"stringListSum", {items, delimiters}, kIntegerOrReal, kRejects, "The sum of the items.", summariseItems<ItemSummary::Sum>},
        {"stringListAvg", {items, delimiters}, kIntegerOrReal, kRejects,
         "The mean of the items, cut to an integer if they all are.", summariseItems<ItemSummary::Average>},
        {"stringListMin", {items, delimiters}, kIntegerOrReal | Type::Undefined, kRejects,
         "The least item.", summariseItems<ItemSummary::Least>},
        {"stringListMax", {items, delimiters}, kIntegerOrReal | Type::Undefined, kRejects,
         "The greatest item, but never less than 0.", summariseItems<ItemSummary::Greatest>},
        Builtin{"stringListMember", member, kMaybeBoolean, Strictness::Own,
         "Whether the item is there. One undefined argument counts as empty; two give undefined.", hasItem<ItemCase::Matters>}.with(Dependence::SameType),
        Builtin{"stringListIMember", member, kMaybeBoolean, Strictness::Own,
         "As `stringListMember`, ignoring case.", hasItem<ItemCase::Ignored>}.with(Dependence::SameType),
        {"stringListSubsetMatch", subset, kMaybeBoolean, Strictness::Own,
         "Whether all wanted items are there. One undefined argument counts as empty; two give undefined.",
         hasAllItems<ItemCase::Matters>, Needs::Nothing, subsetSince},
        {"stringListISubsetMatch", subset, kMaybeBoolean, Strictness::Own,
         "As `stringListSubsetMatch`, ignoring case.", hasAllItems<ItemCase::Ignored>, Needs::Nothing, subsetSince},
        {"stringListsIntersect", {{"left", Type::String}, {"right", Type::String}, delimiters}, kMaybeBoolean, Strictness::Own,
         "Whether the two have an item in common. An undefined argument gives undefined.", itemsIntersect},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
