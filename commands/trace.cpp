#include "commands/trace.h"

#include "base/limits.h"
#include "readers/traces/csv_writer.h"
#include "readers/traces/read_traces.h"

namespace holdcheck::commands {

TraceResult trace(const TraceRequest& request) {
    PoolInputs inputs(request.pool);
    readers::CsvTraceWriter writer;
    std::size_t jobs = 0;
    inputs.say(
        readers::readTraces(inputs.files(), request.paths, {.job = request.job}, [&](const readers::Trace& read) {
            base::kJobsPerFile.check(++jobs, base::fileLocation(request.paths.front()));
            writer.add(read);
        }));
    return {writer.text()};
}

}  // namespace holdcheck::commands
