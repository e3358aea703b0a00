#pragma once

#include <string_view>

#include "base/text.h"
#include "evaluator/functions.h"

// What can be told from the names in an expression, without evaluating it.
namespace holdcheck::evaluator {

/// What a name stands for if the ad has no attribute of that name.
enum class Special { None, Self, Target, OuterAd, CurrentTime };

inline Special specialMeaning(std::string_view name) {
    using base::sameName;
    if (sameName(name, "MY") || sameName(name, "self")) return Special::Self;
    if (sameName(name, "TARGET") || sameName(name, "other")) return Special::Target;
    if (sameName(name, "parent") || sameName(name, "root") || sameName(name, "toplevel")) return Special::OuterAd;
    return sameName(name, "CurrentTime") ? Special::CurrentTime : Special::None;
}

/// Given no time to work on, a function takes the present.
inline bool readsClock(const Builtin& builtin, std::size_t arguments) {
    // What `random()` draws follows from the clock.
    return builtin.needs == Needs::Chance ||
           (arguments == 0 && (builtin.needs == Needs::Clock || builtin.needs == Needs::Interpreter));
}

}  // namespace holdcheck::evaluator
