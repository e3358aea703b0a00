#pragma once

#include <string>
#include <vector>

#include "base/assumption.h"

namespace holdcheck::commands {

/// What a command's result rests on, and what the user has accepted of it. This is the one gate on assumptions.
class Assumed {
public:
    enum class Standing {
        Default,   ///< A stated default, which needs no acceptance.
        Accepted,  ///< The user has named it.
        Open,      ///< It could change the outcome, and nobody has accepted it.
    };

    struct Entry {
        base::Assumption assumption;
        Standing standing = Standing::Open;
    };

    /// `isGated` says that the command was asked for a pass or a fail, which an open assumption then denies.
    explicit Assumed(bool isGated = false) : isGated_(isGated) {}

    /// An assumption that one call leaves open stays open, whatever another accepts.
    void add(const base::Assumptions& assumptions, const std::vector<std::string>& accepted);

    /// Each name once, in the order met.
    const std::vector<Entry>& entries() const { return entries_; }
    bool blocks(const Entry& entry) const { return isGated_ && entry.standing == Standing::Open; }
    bool blocksGate() const;

    /// One for each entry, with the assumption's kind as its rule: an error if it blocks the gate, a warning if it is
    /// open, and otherwise a note.
    std::vector<base::Diagnostic> diagnostics() const;

private:
    bool isGated_;
    std::vector<Entry> entries_;
};

/// `default`, `accepted` or `open`.
std::string_view nameOf(Assumed::Standing standing);

}  // namespace holdcheck::commands
