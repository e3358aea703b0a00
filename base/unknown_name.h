#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace holdcheck::base {

/// "`name` is not a `kind`", with the closest of `known` or else all of them.
InputError unknownName(std::string_view name, std::string_view kind, const std::vector<std::string_view>& known);

/// The row of `table` that has the name. Throws unknownName().
template <class Row>
const Row& findNamed(std::span<const Row> table, std::string_view name, std::string_view kind) {
    std::vector<std::string_view> known;
    for (const Row& row : table) {
        if (row.name == name) return row;
        known.push_back(row.name);
    }
    throw unknownName(name, kind, known);
}

}  // namespace holdcheck::base
