#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "readers/macros/macro_reference.h"
#include "readers/macros/macro_table.h"
#include "readers/macros/problems.h"
#include "readers/macros/read_options.h"

namespace holdcheck::readers {

/// The value of a macro that no file has set.
struct BuiltInMacro {
    std::string value;
    bool isStandIn = false;  ///< The real one depends on the machine or the day.
};

using BuiltInMacros = std::function<std::optional<BuiltInMacro>(std::string_view name)>;

/// Replaces macro references, in submit and config files alike, and records where each byte came from.
class MacroExpander {
public:
    /// With a `prefix` such as `SCHEDD.`, `SCHEDD.X` overrides `X`.
    MacroExpander(const MacroTable& table, BuiltInMacros builtIns, const ReadOptions& options, Problems& problems,
                  std::string prefix = {});
    /// Macros that neither `table` nor `builtIns` has come from `outer`, and their text sees those of `table`.
    MacroExpander(const MacroTable& table, BuiltInMacros builtIns, const MacroExpander& outer, Problems& problems);

    base::MappedText expand(const base::MappedText& text);
    /// The macro, expanded; nothing if it is unset.
    std::optional<base::MappedText> lookup(std::string_view name);
    /// The definition that lookup() would use; null for an unset or built-in macro.
    const Definition* definitionOf(std::string_view name) const;
    /// What `if defined` asks: whether the macro is set to any text.
    bool isDefined(std::string_view name);
    /// The definitions that any expansion so far has drawn on.
    const std::unordered_set<const Definition*>& used() const { return used_; }

    /// Counts effort against the limit on macro work.
    void spend(std::size_t work, const base::Location& place);
    std::size_t work() const { return work_; }
    /// Takes some effort off the count, for input whose result rightly grows.
    void allow(std::size_t work) { work_ -= std::min(work, work_); }

    const MacroTable& table() const { return table_; }
    const ReadOptions& options() const { return options_; }
    Problems& problems() { return problems_; }

private:
    struct Found {
        const Definition* definition = nullptr;
        std::optional<BuiltInMacro> builtIn;
    };

    const Definition* findInTable(std::string_view name, std::size_t before) const;
    Found find(std::string_view name, const Definition* owner) const;
    bool isBlank(const Found& found, std::size_t depth = 0);
    void appendText(base::MappedText& out, const base::MappedText& text, base::Span part, const Definition* owner);
    void appendReference(base::MappedText& out, const base::MappedText& text, const MacroReference& reference,
                         const Definition* owner);
    void appendFound(base::MappedText& out, const Found& found, std::string_view name, const base::Location& place);
    void appendDefinition(base::MappedText& out, const Definition& definition, const base::Location& place);
    void finish(base::MappedText& text);

    const MacroTable& table_;
    BuiltInMacros builtIns_;
    const ReadOptions& options_;
    Problems& problems_;
    std::string prefix_;
    const MacroExpander* outer_ = nullptr;
    MacroScanner scanner_;
    std::unordered_set<const Definition*> open_;
    std::unordered_set<const Definition*> used_;
    std::size_t depth_ = 0;
    std::size_t work_ = 0;
};

}  // namespace holdcheck::readers
