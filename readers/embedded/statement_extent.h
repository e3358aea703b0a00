#pragma once

#include "base/source.h"
#include "readers/embedded/host_tokens.h"

namespace holdcheck::readers {

/// Finds how far the statements of a host file reach, for the comments that apply to one.
class StatementExtents {
public:
    StatementExtents(base::SourcePtr source, Host host);

    /// The statement that starts on `line`, with its brackets, strings and here-documents, and with what is indented
    /// under it. In a document, the example that starts there.
    base::Span from(std::size_t line) const;

private:
    std::size_t indentOf(std::size_t line) const;

    base::SourcePtr source_;
    std::vector<HostToken> tokens_;
};

}  // namespace holdcheck::readers
