#pragma once

#include <string_view>

namespace holdcheck::htcondor {

/// What an attribute of the catalogue is, in a phrase for people; empty if attributes.tsv does not say.
std::string_view meaningOfAttribute(std::string_view name);

}  // namespace holdcheck::htcondor
