#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "htcondor/release.h"

namespace holdcheck::htcondor {

/// One row of attributes.tsv: what HTCondor's job ad can hold. Attributes that matter little to policy have a name
/// only.
struct AttributeInfo {
    std::string_view name;         ///< May be a pattern such as `Request<Name>`.
    std::string_view type;         ///< int, real, bool, string, list, classad or any
    std::string_view unit;         ///< s, epoch s, KiB, MiB, count ...; empty if none
    std::string_view range;        ///< `>=0`, `>0`, `1..7` ...; empty if any
    std::string_view definedFrom;  ///< submit, first start, first update, never guaranteed ...
    std::string_view updatedBy;    ///< none, user, schedd, shadow, starter update ...
    std::string_view lifetime;     ///< constant, current, per attempt, cumulative, peak over all attempts ...
    std::optional<Version> since;
    std::string_view note;

    bool isDescribed() const { return !type.empty(); }
    bool existsIn(const Release& release) const { return !since || release.includes(*since); }
};

const std::vector<AttributeInfo>& attributeCatalogue();
/// By name, ignoring case; patterns are not tried. Null if HTCondor has no such attribute.
const AttributeInfo* findAttribute(std::string_view name);
/// The pattern, such as `MachineAttr<X><N>`, that `name` fits. Null if none.
const AttributeInfo* findAttributePattern(std::string_view name);
/// Every name but the patterns, for spelling suggestions.
const std::vector<std::string_view>& attributeNames();

}  // namespace holdcheck::htcondor
