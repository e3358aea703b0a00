#include "base/limits.h"
#include "cli/command.h"
#include "cli/console.h"
#include "readers/traces/csv_writer.h"
#include "readers/traces/read_traces.h"

namespace holdcheck::cli {
namespace {

int runTrace(const Arguments& arguments, Console& console) {
    const std::string path = arguments.value("FILE");
    readers::CsvTraceWriter writer;
    std::size_t jobs = 0;
    console.complain(readers::readTraces(path, {.job = arguments.value("--job")}, [&](const readers::Trace& trace) {
        if (++jobs > base::kJobsPerFile.value) base::kJobsPerFile.refuse(base::fileLocation(path));
        writer.add(trace);
    }));
    console.write(writer.text());
    return kExitFine;
}

}  // namespace

Command traceCommand() {
    return {.name = "trace",
            .summary = "Convert a log, history or table to a CSV trace, to edit or to keep as a test",
            .options = {{.name = "FILE",
                         .help = "An event log, history file, ads, table or StarterLog; `-` is standard input",
                         .required = true},
                        {.name = "--job", .value = "ID", .help = "Only this job, such as `18.0`, or this cluster"}},
            .examples = {"holdcheck trace job.log --job 18.0 --output job.csv",
                         "condor_history -long 18.0 | holdcheck trace -"},
            .run = runTrace};
}

}  // namespace holdcheck::cli
