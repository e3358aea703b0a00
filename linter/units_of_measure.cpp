#include "linter/units_of_measure.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "htcondor/attributes.h"
#include "linter/analysis/quantities.h"

namespace holdcheck::linter {
namespace {

struct NamedUnit {
    UnitOfMeasure unit;
    std::string_view endings;  ///< Of a name whose value is in this unit.
    std::string_view others;   ///< What else it is called after a number.
};

constexpr std::array<NamedUnit, 10> kUnitsOfMeasure{{
    {{"seconds", true, 1}, "seconds secs", "second sec s"},
    {{"minutes", true, 60}, "minutes mins", "minute min"},
    {{"hours", true, 3600}, "hours hrs", "hour hr h"},
    {{"days", true, 86400}, "days", "day d"},
    {{"weeks", true, 7 * 86400}, "weeks", "week"},
    {{"bytes", false, 1}, "bytes", ""},
    {{"KiB", false, 1 << 10}, "kb kib", ""},
    {{"MiB", false, 1 << 20}, "mb mib", "megabytes"},
    {{"GiB", false, 1 << 30}, "gb gib", "gigabytes"},
    {{"TiB", false, 1024.0 * (1 << 30)}, "tb tib", ""},
}};

bool isAmong(std::string_view word, std::string_view list) {
    return std::ranges::count(base::splitWords(list), word) > 0;
}

std::optional<double> numberCalled(const std::string& word) {
    static const std::vector<std::string_view> kSmall =
        base::splitWords("one two three four five six seven eight nine ten eleven twelve");
    if (const auto found = std::ranges::find(kSmall, word); found != kSmall.end())
        return static_cast<double>(found - kSmall.begin() + 1);
    for (const auto& [name, number] :
         {std::pair("fifteen", 15.0), {"twenty", 20.0}, {"thirty", 30.0}, {"forty", 40.0}, {"sixty", 60.0}}) {
        if (word == name) return number;
    }
    return !word.empty() && base::isDigit(word.front()) ? base::toReal(word) : std::nullopt;
}

/// Null for names such as `TWO_HOURS` or `KB_PER_GB`, which give an amount in some other unit.
const UnitOfMeasure* unitNamedBy(std::string_view name) {
    const std::vector<std::string> words = wordsOf(name);
    const auto countsUnits = [&](const std::string& word) {
        return word == "per" || word == "to" || numberCalled(word);
    };
    if (words.size() < 2 || std::ranges::any_of(words, countsUnits)) return nullptr;
    const auto* const found =
        std::ranges::find_if(kUnitsOfMeasure, [&](const NamedUnit& row) { return isAmong(words.back(), row.endings); });
    return found == kUnitsOfMeasure.end() ? nullptr : &found->unit;
}

std::optional<Measurement> measureIn(const UnitOfMeasure* unit, const base::Location& place) {
    return unit == nullptr ? std::nullopt : std::optional(Measurement{unit, unit->size, place});
}

/// A macro that is just a number, and whose name gives its unit.
std::optional<Measurement> measureOfMacro(const PolicyExpression& policy, const grammar::Node& literal) {
    for (const base::MappedText::Expansion* macro : macrosSpelling(policy, literal)) {
        const UnitOfMeasure* unit = unitNamedBy(macro->macro);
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
    const grammar::Node& other = node.operands[left ? 1 : 0];
    // A count of attempts makes an amount larger, and leaves its unit alone.
    const auto factor =
        node.op == grammar::Op::Multiply && findAttributeIn(other, isCounter) != nullptr ? 1.0 : constantNumber(other);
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
    const auto* const found = std::ranges::find(kUnitsOfMeasure, unit, [](const auto& row) { return row.unit.name; });
    return measureIn(found == kUnitsOfMeasure.end() ? nullptr : &found->unit, place);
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
    for (const grammar::Node* operand : operandsInOneUnit(bare)) {
        if (auto measure = measureOf(policy, *operand)) return measure;
    }
    return std::nullopt;
}

std::vector<const grammar::Node*> operandsInOneUnit(const grammar::Node& node) {
    if (node.op == grammar::Op::Add || node.op == grammar::Op::Subtract) return {&node.operands[0], &node.operands[1]};
    return branchesOf(node);
}

std::vector<std::string> wordsOf(std::string_view text) {
    std::vector<std::string> words;
    char last = ' ';
    for (std::size_t i = 0; i < text.size(); last = text[i++]) {
        const char c = text[i];
        const bool isInNumber =
            base::isDigit(last) && (c == '.' || c == ',') && i + 1 < text.size() && base::isDigit(text[i + 1]);
        if (isInNumber && c == '.') words.back() += c;
        if (!base::isLetter(c) && !base::isDigit(c)) continue;
        const bool continuesNumber =
            base::isDigit(c) &&
            (base::isDigit(last) || (i > 1 && (last == '.' || last == ',') && base::isDigit(text[i - 2])));
        const bool startsCapital = base::lower(c) != c && base::upper(last) != last && c != 'B';
        if (!continuesNumber && (!base::isLetter(c) || !base::isLetter(last) || startsCapital)) words.emplace_back();
        words.back() += base::lower(c);
    }
    return words;
}

const UnitOfMeasure* unitCalled(std::string_view word) {
    const auto* const found = std::ranges::find_if(
        kUnitsOfMeasure, [&](const NamedUnit& row) { return isAmong(word, row.endings) || isAmong(word, row.others); });
    return found == kUnitsOfMeasure.end() ? nullptr : &found->unit;
}

std::vector<StatedAmount> amountsIn(const std::vector<std::string>& words) {
    std::vector<StatedAmount> amounts;
    for (std::size_t i = 1; i < words.size(); ++i) {
        std::optional<double> count = numberCalled(words[i - 1]);
        const UnitOfMeasure* unit = count ? unitCalled(words[i]) : nullptr;
        if (unit == nullptr) continue;
        if (i > 1 && isAmong(words[i - 2], "twenty thirty forty sixty")) *count += *numberCalled(words[i - 2]);
        amounts.push_back({*count, unit, words[i]});
    }
    return amounts;
}

std::vector<const base::MappedText::Expansion*> macrosSpelling(const PolicyExpression& policy,
                                                               const grammar::Node& node) {
    const auto& expansions = policy.expression->text.expansions();
    std::vector<const base::MappedText::Expansion*> macros;
    auto macro = std::ranges::partition_point(
        expansions, [&](const auto& expansion) { return expansion.span.begin < node.span.begin; });
    for (; macro != expansions.end() && macro->span.begin == node.span.begin; ++macro) {
        if (macro->span == node.span) macros.push_back(&*macro);
    }
    return macros;
}

}  // namespace holdcheck::linter
