#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linter/policy.h"

namespace holdcheck::linter {

struct UnitOfMeasure {
    std::string_view name;
    bool isTime = false;
    double size = 1;  ///< In seconds or bytes.
};

/// What a sub-expression counts, as the catalogue or the author's own names tell.
struct Measurement {
    const UnitOfMeasure* unit = nullptr;  ///< Of the attribute or macro that it is built on.
    double scale = 1;                     ///< The seconds or bytes in 1 of the result, after constant factors.
    base::Location place;                 ///< Of that attribute or macro.
};

std::optional<Measurement> measureOf(const PolicyExpression& policy, const grammar::Node& node);
/// The terms of a sum, or the branches of a choice.
std::vector<const grammar::Node*> operandsInOneUnit(const grammar::Node& node);
std::optional<Measurement> measureOfAttribute(std::string_view name, const base::Location& place);

/// The words and numbers of a sentence, or of a name such as `MAX_RUN_MINUTES` or `MaxRun24h`, in lower case.
std::vector<std::string> wordsOf(std::string_view text);
/// For `hours`, `h`, `gb` and so on; null for any other word.
const UnitOfMeasure* unitCalled(std::string_view word);

/// Such as "2 days" or "three hours".
struct StatedAmount {
    double count = 0;
    const UnitOfMeasure* unit = nullptr;
    std::string word;

    /// In seconds or bytes.
    double amount() const { return count * unit->size; }
};

std::vector<StatedAmount> amountsIn(const std::vector<std::string>& words);

/// The macros whose whole text is the node.
std::vector<const base::MappedText::Expansion*> macrosSpelling(const PolicyExpression& policy,
                                                               const grammar::Node& node);

}  // namespace holdcheck::linter
