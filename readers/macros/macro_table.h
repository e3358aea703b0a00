#pragma once

#include <deque>
#include <limits>
#include <string>
#include <vector>

#include "base/mapped_text.h"
#include "base/text.h"
#include "readers/macros/macro_reference.h"

namespace holdcheck::readers {

/// One `name = value`.
struct Definition {
    enum class Origin {
        File,
        Alternative,  ///< In a file, under a condition or in a template that may leave it out.
        Template,     ///< Of a `use` line.
        CommandLine,
        QueueItem,
    };

    std::string name;        ///< `+Attr` is `MY.Attr`.
    base::MappedText value;  ///< Not expanded.
    base::Location place;    ///< The name; for a template, the `use` line.
    Origin origin = Origin::File;
    bool isConditional = false;   ///< Inside an `if`.
    std::size_t order = 0;        ///< How many definitions were read before this one.
    bool refersToItself = false;  ///< The value builds on the one that it replaces.

    /// Whether `$(other)` in the value means the value that stood before: `other` is the name, perhaps less `prefix`.
    bool isSelf(std::string_view other, std::string_view prefix = {}) const;
};

/// Every definition in the order read, those that were later replaced included.
class MacroTable {
public:
    static constexpr std::size_t kLatest = std::numeric_limits<std::size_t>::max();

    MacroTable() = default;
    MacroTable(const MacroTable&) = delete;
    MacroTable(MacroTable&&) = default;
    MacroTable& operator=(const MacroTable&) = delete;
    MacroTable& operator=(MacroTable&&) = default;
    ~MacroTable() = default;

    /// Does nothing to a name that the command line set. A queue item replaces the one before it.
    void define(Definition definition);
    /// The definition in force just before the one numbered `before`; null if none.
    const Definition* find(std::string_view name, std::size_t before = kLatest) const;
    const std::deque<Definition>& definitions() const { return definitions_; }
    /// Each name's last definition, in the order of those.
    std::vector<const Definition*> inForce() const;

private:
    bool findsSelfReference(const Definition& definition);

    MacroScanner scanner_;
    std::deque<Definition> definitions_;
    base::NameMap<std::vector<Definition*>> byName_;
};

}  // namespace holdcheck::readers
