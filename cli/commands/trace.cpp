#include "commands/trace.h"

#include "cli/command.h"
#include "cli/console.h"

namespace holdcheck::cli {
namespace {

int runTrace(const Arguments& arguments, Console& console) {
    const commands::PoolRequest pool{.onNote = [&](const base::Diagnostic& note) { console.complain(note); }};
    console.write(commands::trace({pool, arguments.values("FILE"), arguments.value("--job")}).csv);
    return kExitFine;
}

}  // namespace

Command traceCommand() {
    return {.name = "trace",
            .summary = "Convert a log, history or table to a CSV trace, to edit or to keep as a test",
            .options = {{.name = "FILE",
                         .help = "An event log, history file, ads, table or StarterLog; `-` is standard input; several "
                                 "are joined by job",
                         .repeatable = true,
                         .required = true},
                        {.name = "--job", .value = "ID", .help = "Only this job, such as `18.0`, or this cluster"}},
            .examples = {"holdcheck trace job.log --job 18.0 --output job.csv",
                         "holdcheck trace EventLog.old EventLog history --job 18.0",
                         "condor_history -long 18.0 | holdcheck trace -"},
            .run = runTrace};
}

}  // namespace holdcheck::cli
