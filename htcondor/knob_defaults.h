#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "htcondor/release.h"

namespace holdcheck::htcondor {

/// What a knob is when no file sets it.
struct KnobDefault {
    enum class Kind {
        Macro,     ///< `$(NAME)` gives it, and an empty setting switches it off.
        Setting,   ///< `$(NAME)` gives it, and a daemon falls back on it when the setting is empty.
        Internal,  ///< Only the daemon knows it: `$(NAME)` is empty.
        Machine,   ///< Differs between machines; the value is a stand-in.
    };

    std::string_view name;
    std::string_view value;
    Kind kind = Kind::Macro;
    std::optional<Behaviour> onlyWith;
};

/// A knob has a row for each default that it has had.
std::span<const KnobDefault> knobDefaults();

/// Null if the release has no default that holdcheck knows.
const KnobDefault* findKnobDefault(std::string_view name, const Release& release);

}  // namespace holdcheck::htcondor
