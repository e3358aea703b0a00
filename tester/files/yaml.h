#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace holdcheck::tester {

struct YamlNode;
/// An alias is the node that it names.
using YamlPtr = std::shared_ptr<const YamlNode>;

struct YamlEntry {
    YamlPtr key;  ///< A scalar.
    YamlPtr value;
};

/// YAML with a place for everything. Scalars stay text, so that `9.0` and `9.10` are what was written.
struct YamlNode {
    enum class Kind { Empty, Scalar, List, Map };

    Kind kind = Kind::Empty;
    base::Location place;  ///< For a value that has no text of its own, its key.
    std::string text;
    bool quoted = false;
    std::vector<YamlPtr> items;
    std::vector<YamlEntry> entries;  ///< No key is repeated.

    /// Null if absent.
    const YamlEntry* find(std::string_view key) const;
};

/// Reads a file of one document. Throws InputError.
YamlPtr readYaml(const base::SourcePtr& file);

}  // namespace holdcheck::tester
