#pragma once

#include <string_view>
#include <vector>

#include "linter/context.h"

namespace holdcheck::linter {

/// Which definitions refer to which macros; for LintContext::shared().
class MacroUses {
public:
    explicit MacroUses(LintContext& context);

    /// The definitions whose values name the macro, its own excepted.
    const std::vector<const readers::Definition*>& of(std::string_view name) const;
    /// Whether HTCondor or any other line draws on the definition.
    bool isUsed(const readers::Definition& definition) const;
    /// The last definition of each name, if a file made it.
    const std::vector<const readers::Definition*>& written() const { return written_; }

private:
    const readers::MacroExpander& macros_;
    base::NameMap<std::vector<const readers::Definition*>> users_;
    std::vector<const readers::Definition*> written_;
};

/// Whether two names are the same but for case and underscores.
bool sameLetters(std::string_view left, std::string_view right);

}  // namespace holdcheck::linter
