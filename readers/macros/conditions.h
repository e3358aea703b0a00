#pragma once

#include <vector>

#include "readers/macros/macro_expander.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {

/// The `if`, `elif`, `else` and `endif` lines that are open in one file.
class IfBlocks {
public:
    explicit IfBlocks(MacroExpander& expander) : expander_(expander) {}

    void read(const base::MappedText& line, const Statement& statement);
    /// Whether the lines that follow count.
    bool isActive() const { return open_.empty() || open_.back().isActive; }
    bool isOpen() const { return !open_.empty(); }
    /// Whether a condition that could not be decided was taken as true.
    bool isAssumed() const { return !open_.empty() && open_.back().isAssumed; }
    /// Rejects an `if` that is still open.
    void finish();

private:
    struct Branch {
        base::Location place;
        bool isActive = false;
        bool isSettled = false;  ///< No later branch can be taken.
        bool isAssumed = false;
        bool sawElse = false;
    };

    void enter(Branch& branch, const base::MappedText& condition);

    MacroExpander& expander_;
    std::vector<Branch> open_;
};

}  // namespace holdcheck::readers
