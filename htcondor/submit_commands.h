#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "htcondor/release.h"

namespace holdcheck::htcondor {

/// A submit command that sets a job attribute, whose name works as a command too.
struct SubmitCommand {
    enum class Kind {
        Expression,
        String,
        Integer,  ///< Worked out at submission.
        Boolean,
        Special,  ///< Has rules of its own.
    };

    std::string_view name;
    std::string_view attribute;  ///< Empty if it has no other name.
    Kind kind = Kind::Expression;
    std::optional<Behaviour> onlyWith;

    bool existsIn(const Release& release) const { return !onlyWith || release.has(*onlyWith); }
};

/// The commands that holdcheck reads: those whose result a policy can test or the simulator needs.
std::span<const SubmitCommand> submitCommands();

/// By either name, ignoring case; null if there is none.
const SubmitCommand* findSubmitCommand(std::string_view name);

}  // namespace holdcheck::htcondor
