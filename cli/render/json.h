#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "base/diagnostic.h"

namespace holdcheck::cli {

using Json = nlohmann::ordered_json;

/// Valid JSON ending in a line break, whatever bytes the strings hold.
std::string renderJson(const Json& json);
/// The same on one line.
std::string renderJsonLine(const Json& json);

template <class T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

/// Adds `file`, `line` and `column`, which are null if there is no location.
void addPlace(Json& object, const base::Location& location);

/// The place, `rule`, `severity`, `message`, `labels`, `notes` and `help`.
Json toJson(const base::Diagnostic& diagnostic);

}  // namespace holdcheck::cli
