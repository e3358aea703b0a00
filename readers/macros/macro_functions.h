#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "readers/macros/macro_expander.h"

namespace holdcheck::readers {

/// One use of `$INT()`, `$CHOICE()`, `$ENV()`, `$Fn()` or their kin.
struct MacroCall {
    const MacroReference& reference;
    std::optional<std::string_view> fallback;
    std::optional<std::string_view> earlierValue;  ///< Of the macro that is being defined, if the call names it.
    base::Location place;
};

/// The text that replaces the call. A call that HTCondor refuses is rejected.
std::string callMacroFunction(const MacroCall& call, MacroExpander& expander);

}  // namespace holdcheck::readers
