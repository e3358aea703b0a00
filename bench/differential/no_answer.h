#pragma once

#include <optional>
#include <string_view>

#include "tests/support/expression_case.h"

namespace holdcheck::bench {

/// Why HTCondor's answer to `question` does not follow from its release alone, if it does not. These are the rows of
/// "Where holdcheck and HTCondor part" in docs/language.md. Ask only of a shrunk case, since any part of it counts.
std::optional<std::string_view> whyNoDefinedAnswer(const tests::ExpressionCase& question,
                                                   const htcondor::Release& release, bool sortsAttributes);

}  // namespace holdcheck::bench
