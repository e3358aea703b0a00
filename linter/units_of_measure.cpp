#include "linter/units_of_measure.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "htcondor/attributes.h"
#include "linter/nodes.h"

namespace holdcheck::linter {
namespace {

/// Each with the words that end a name given in that unit.
constexpr std::array<std::pair<UnitOfMeasure, std::string_view>, 8> kUnitsOfMeasure{{
    {{"seconds", true, 1}, "seconds secs"},
    {{"minutes", true, 60}, "minutes mins"},
    {{"hours", true, 3600}, "hours hrs"},
    {{"days", true, 86400}, "days"},
    {{"bytes", false, 1}, "bytes"},
    {{"KiB", false, 1 << 10}, "kb kib"},
    {{"MiB", false, 1 << 20}, "mb mib"},
    {{"GiB", false, 1 << 30}, "gb gib"},
}};

/// The words of `MAX_RUN_MINUTES` or `MaxRunMinutes`, in lower case.
std::vector<std::string> wordsOfName(std::string_view name) {
    std::vector<std::string> words(1);
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool startsWord =
            i > 0 && base::lower(name[i]) != name[i] && base::upper(name[i - 1]) != name[i - 1] && name[i] != 'B';
        if (!base::isLetter(name[i]) || startsWord) words.emplace_back();
        if (base::isLetter(name[i])) words.back() += base::lower(name[i]);
    }
    return words;
}

/// Null for names such as `TWO_HOURS` or `KB_PER_GB`, which give an amount in some other unit.
const UnitOfMeasure* unitNamedBy(std::string_view name) {
    const std::vector<std::string> words = wordsOfName(name);
    const auto isAmong = [](const std::string& word, std::string_view list) {
        return std::ranges::count(base::splitWords(list), word) > 0;
    };
    const auto countsUnits = [&](const std::string& word) {
        return isAmong(word,
                       "per to one two three four five six seven eight nine ten twelve fifteen twenty thirty sixty");
    };
    if (words.size() < 2 || std::ranges::any_of(words, countsUnits) || std::ranges::any_of(name, base::isDigit))
        return nullptr;
    const auto* const found =
        std::ranges::find_if(kUnitsOfMeasure, [&](const auto& row) { return isAmong(words.back(), row.second); });
    return found == kUnitsOfMeasure.end() ? nullptr : &found->first;
}

std::optional<Measurement> measureIn(const UnitOfMeasure* unit, const base::Location& place) {
    return unit == nullptr ? std::nullopt : std::optional(Measurement{unit, unit->size, place});
}

/// A macro that is just a number, and whose name gives its unit.
std::optional<Measurement> measureOfMacro(const PolicyExpression& policy, const grammar::Node& literal) {
    const auto& expansions = policy.expression->text.expansions();
    auto macro = std::ranges::partition_point(
        expansions, [&](const auto& expansion) { return expansion.span.begin < literal.span.begin; });
    for (; macro != expansions.end() && macro->span.begin == literal.span.begin; ++macro) {
        const UnitOfMeasure* unit = macro->span == literal.span ? unitNamedBy(macro->macro) : nullptr;
        // `LIMIT_HOURS = 7200` is in seconds, whatever its name.
        const bool isConverted =
            unit != nullptr && unit->size >= 3600 && unit->isTime && constantNumber(literal) >= 3600;
        if (unit != nullptr && !isConverted) return measureIn(unit, macro->reference);
    }
    return std::nullopt;
}

std::optional<Measurement> measureOfProduct(const PolicyExpression& policy, const grammar::Node& node) {
    auto left = measureOf(policy, node.operands[0]);
    auto right = measureOf(policy, node.operands[1]);
    if (left.has_value() == right.has_value() || (right && node.op == grammar::Op::Divide)) return std::nullopt;
    const auto factor = constantNumber(node.operands[left ? 1 : 0]);
    if (!factor || *factor <= 0) return std::nullopt;
    Measurement measure = left ? *left : *right;
    measure.scale = node.op == grammar::Op::Divide ? measure.scale * *factor : measure.scale / *factor;
    return measure;
}

}  // namespace

std::optional<Measurement> measureOfAttribute(std::string_view name, const base::Location& place) {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
    if (info == nullptr) return measureIn(name.starts_with(grammar::kHoleMark) ? nullptr : unitNamedBy(name), place);
    const std::string_view unit =
        info->unit == htcondor::AttributeUnit::Seconds || isDate(*info) ? "seconds" : nameOf(info->unit);
    const auto* const found = std::ranges::find(kUnitsOfMeasure, unit, [](const auto& row) { return row.first.name; });
    return measureIn(found == kUnitsOfMeasure.end() ? nullptr : &found->first, place);
}

std::optional<Measurement> measureOf(const PolicyExpression& policy, const grammar::Node& node) {
    const grammar::Node& bare = node.bare();
    if (bare.kind == grammar::Kind::Literal) return measureOfMacro(policy, bare);
    if (const auto use = asAttribute(bare)) {
        const bool isSlotSize = policy.origin == Origin::Machine &&
                                (base::sameName(use->name, "Memory") || base::sameName(use->name, "Disk"));
        auto measure = measureOfAttribute(isSlotSize ? "Request" + std::string(use->name) : std::string(use->name), {});
        if (measure) measure->place = policy.locate(bare);
        return measure;
    }
    if (isCallTo(bare, "time")) return measureOfAttribute("CurrentTime", policy.locate(bare));
    if (bare.op == grammar::Op::Multiply || bare.op == grammar::Op::Divide) return measureOfProduct(policy, bare);
    const bool keepsUnit = bare.op == grammar::Op::Add || bare.op == grammar::Op::Subtract ||
                           bare.op == grammar::Op::Elvis || bare.op == grammar::Op::LooseElvis ||
                           ((isCallTo(bare, "real") || isCallTo(bare, "int")) && bare.operands.size() == 1);
    return keepsUnit ? measureOf(policy, bare.operands[0]) : std::nullopt;
}

}  // namespace holdcheck::linter
