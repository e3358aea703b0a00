#include "commands/variations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::commands {
namespace {

int decimalsOfNumber(std::string_view number) {
    const std::size_t point = number.find('.');
    return point == std::string_view::npos ? 0 : static_cast<int>(std::min<std::size_t>(number.size() - point - 1, 12));
}

/// False if `text` is no range.
bool addRangeOfValues(std::string_view text, std::vector<std::string>& values) {
    const std::size_t dots = text.find("..");
    if (dots == std::string_view::npos || !base::toReal(text.substr(0, dots))) return false;
    const std::size_t colon = text.find(':', dots);
    const std::string_view first = text.substr(0, dots);
    const std::string_view last = text.substr(0, colon).substr(dots + 2);
    const std::string_view stride = colon == std::string_view::npos ? "1" : text.substr(colon + 1);
    const int decimals = std::max({decimalsOfNumber(first), decimalsOfNumber(last), decimalsOfNumber(stride)});
    const double from = *base::toReal(first);
    const std::optional<double> to = base::toReal(last);
    const std::optional<double> step = base::toReal(stride);
    if (!to || !(step > 0) || !(*to >= from) || (colon == std::string_view::npos && decimals > 0))
        throw base::InputError(base::Diagnostic(fmt::format("`{}` is not a range of values", text))
                                   .help("write `1..5`, or `1.0..2.0:0.25` with a step; the lower end comes first"));
    const double steps = std::floor((*to - from) / *step + 1e-9);
    if (!(steps < static_cast<double>(base::kVariants.value))) base::kVariants.refuse();
    for (int at = 0; at <= static_cast<int>(steps); ++at)
        values.push_back(fmt::format("{:.{}f}", from + at * *step, decimals));
    return true;
}

}  // namespace

MacroVariation MacroVariation::parse(std::string_view text) {
    const std::size_t equals = text.find('=');
    MacroVariation variation{std::string(base::trim(text.substr(0, equals)))};
    const auto isOfName = [](char c) { return base::isNameCharacter(c) || c == '.'; };
    if (equals != std::string_view::npos && !variation.name.empty() && std::ranges::all_of(variation.name, isOfName))
        for (const std::string_view value : readers::splitAtCommas(text.substr(equals + 1)))
            if (!value.empty() && !addRangeOfValues(value, variation.values)) variation.values.emplace_back(value);
    if (variation.values.empty())
        throw base::InputError(base::Diagnostic(fmt::format("`{}` does not give a macro and its values", text))
                                   .help("write `NAME=1.2,1.5,2` or `NAME=1.0..2.0:0.25`"));
    return variation;
}

}  // namespace holdcheck::commands
