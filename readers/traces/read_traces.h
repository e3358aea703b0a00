#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/files.h"
#include "readers/traces/log_event.h"
#include "readers/traces/trace.h"

namespace holdcheck::readers {

struct TraceOptions {
    std::string job;  ///< Only this job; `18` means all of that cluster.
    /// Names beyond the attribute catalogue that a column may have without being taken for a misspelling.
    std::vector<std::string> knownAttributes;
    /// Hears each event of a log that is about a wanted job. May be empty.
    std::function<void(const std::string& job, const LogEvent&)> onEvent;
};

/// Calls `take` with each job of a trace in any supported format, recognised by content, plain or compressed.
/// `-` is standard input. Returns warnings about the file as a whole. Throws InputError, also if no job is found.
std::vector<base::Diagnostic> readTraces(const std::string& path, const TraceOptions& options,
                                         const std::function<void(Trace)>& take);

/// The same through `files`. Several are read together: each job of event logs and epoch history comes once, however
/// many of the files tell of it, and joined with its history ad if there is one.
std::vector<base::Diagnostic> readTraces(const base::Files& files, const std::vector<std::string>& paths,
                                         const TraceOptions& options, const std::function<void(Trace)>& take);

/// The same for text in memory.
std::vector<base::Diagnostic> readTraces(const base::SourcePtr& source, const TraceOptions& options,
                                         const std::function<void(Trace)>& take);

}  // namespace holdcheck::readers
