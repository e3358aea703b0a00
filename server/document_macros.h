#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/pool_request.h"
#include "readers/file_kind.h"
#include "readers/submit/submit_reader.h"

namespace holdcheck::server {

/// The macros of one submit or config file, read past any errors as the linter reads them.
class DocumentMacros {
public:
    /// `inputs` must outlive the object. Throws InputError.
    DocumentMacros(const base::SourcePtr& source, readers::FileKind kind, const commands::PoolInputs& inputs);
    DocumentMacros(const DocumentMacros&) = delete;
    DocumentMacros& operator=(const DocumentMacros&) = delete;

    std::vector<const readers::Definition*> inForce() const { return expander_->table().inForce(); }
    /// The definition that a reference to `name` at `use` draws on; null if no file or flag sets it.
    const readers::Definition* definitionFor(std::string_view name, const base::Location& use) const;
    /// What that reference becomes; nothing if it is unset.
    std::optional<std::string> expansionOf(std::string_view name, const base::Location& use);

private:
    /// The definition of `name` whose own value holds `use`, as in `A = $(A) || more`; null if there is none.
    const readers::Definition* definitionAround(std::string_view name, const base::Location& use) const;

    readers::ReadOptions options_;
    readers::Problems problems_{true};
    readers::Config config_;
    std::optional<readers::SubmitReader> submit_;
    std::optional<readers::MacroExpander> knobs_;
    readers::MacroExpander* expander_ = nullptr;  ///< Of `submit_`, or `knobs_`.
};

}  // namespace holdcheck::server
