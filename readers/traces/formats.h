#pragma once

#include <functional>
#include <vector>

#include "readers/streams/input.h"
#include "readers/traces/budget.h"
#include "readers/traces/csv_format.h"
#include "readers/traces/read_traces.h"

// A reader for each format that readTraces() recognises. All throw InputError.
namespace holdcheck::readers {

/// One run of a reader over one file.
struct TraceReading {
    Input input;
    const TraceOptions& options;
    std::function<void(Trace)> take;
    TraceBudget budget;
    std::vector<base::Diagnostic> warnings;
    std::size_t skipped = 0;

    /// Counts a damaged record, and warns of the first few.
    void skip(base::Diagnostic damage);
};

void readNativeCsv(TraceReading& reading, CsvHeading heading);

bool isTextEventLog(const std::vector<std::string_view>& firstLines);
void readTextEventLog(TraceReading& reading);

/// Events in XML or JSON, history, epoch history and snapshots of the queue.
void readAdTraces(TraceReading& reading);

bool isDaemonLog(const std::vector<std::string_view>& firstLines);
void readDockerStats(TraceReading& reading);

}  // namespace holdcheck::readers
