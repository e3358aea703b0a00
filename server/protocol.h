#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "base/source.h"

// The protocol's ways to name a file and a place in it.
namespace holdcheck::server {

using Message = nlohmann::json;

/// The path of a `file:` URI on this machine; nothing for any other.
std::optional<std::string> pathOfUri(std::string_view uri);

/// Converts between byte offsets and the client's positions, whose characters are UTF-16 units unless agreed otherwise.
struct Positions {
    bool countsBytes = false;

    Message at(const base::Source& source, std::uint32_t offset) const;
    Message rangeOf(const base::Location& location) const;
    /// A position past the end of its line or of the text stands for that end.
    std::uint32_t offsetOf(const base::Source& source, const Message& position) const;
    base::Span spanOf(const base::Source& source, const Message& range) const;
};

}  // namespace holdcheck::server
