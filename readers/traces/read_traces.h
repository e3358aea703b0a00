#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "readers/traces/trace.h"

namespace holdcheck::readers {

struct TraceOptions {
    std::string job;  ///< Only this job; `18` means all of that cluster.
    /// Names beyond the attribute catalogue that a column may have without being taken for a misspelling.
    std::vector<std::string> knownAttributes;
};

/// Calls `take` with each job of a trace in any supported format, recognised by content, plain or compressed.
/// `-` is standard input. Returns warnings about the file as a whole. Throws InputError, also if no job is found.
std::vector<base::Diagnostic> readTraces(const std::string& path, const TraceOptions& options,
                                         const std::function<void(Trace)>& take);

/// The same for text in memory.
std::vector<base::Diagnostic> readTraces(const base::SourcePtr& source, const TraceOptions& options,
                                         const std::function<void(Trace)>& take);

}  // namespace holdcheck::readers
