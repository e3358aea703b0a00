#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace holdcheck::commands {

/// A macro, and the values to try for it.
struct MacroVariation {
    std::string name;
    std::vector<std::string> values;

    /// Reads `NAME=1,1.5,2`. A value may be a range, `FROM..TO` or `FROM..TO:STEP`. Throws InputError.
    static MacroVariation parse(std::string_view text);
};

}  // namespace holdcheck::commands
