#pragma once

#include <optional>
#include <string_view>

#include "readers/macros/statement.h"

namespace holdcheck::readers {

/// Whether the text has a word that a policy is set by. It is quick, and tells which files are worth a closer look.
bool mentionsPolicy(std::string_view text);

/// Whether a program may have to do with HTCondor. It is as quick.
bool mentionsHTCondor(std::string_view text);

/// The language in which `name` sets a policy, its reason or its subcode, or is a near miss at that.
std::optional<Language> languageOfPolicy(std::string_view name);

/// Whether `name` is that of a hold, release, remove or vacate condition, which is an expression.
bool namesCondition(std::string_view name);

/// The name in a line of the form `name = ...` or `name @=...`; else empty.
std::string_view assignedName(std::string_view line);

}  // namespace holdcheck::readers
