// holdcheck's C++ API; see docs/api.md. Later versions add members only at the end of a struct.
// Every function may be called from any thread, and throws holdcheck::Error for input that it cannot use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace holdcheck {

/// Such as `0.1.0`.
std::string version();

enum class Severity { Note, Warning, Error };

/// A stretch of a file. Lines and columns count from 1, columns in characters. The end is just past the stretch.
struct SourceRange {
    std::string file;
    std::size_t line = 0;  ///< 0 if it is the file as a whole.
    std::size_t column = 0;
    std::size_t endLine = 0;
    std::size_t endColumn = 0;
    std::size_t begin = 0;  ///< In bytes. Exact for a policy file; for a log or history, within the line.
    std::size_t end = 0;
};

struct SourceLabel {
    SourceRange range;
    std::string text;  ///< May be empty.
};

struct SourceFix {
    SourceRange range;
    std::string replacement;
    bool keepsBehaviour = false;  ///< It cannot change what was meant.
};

/// A job that a fault harms, as the simulator ran it.
struct WitnessJob {
    std::string job;  ///< Such as "a job that keeps one core busy".
    std::vector<std::string> timeline;
    std::string command;  ///< The `holdcheck simulate` line that shows it again.
    std::string trace;    ///< The CSV that the command reads; empty if it needs none.
};

struct Assumption;

struct Finding {
    Severity severity = Severity::Error;
    std::string rule;  ///< Such as `division-by-zero`; may be empty.
    std::string message;
    std::string file;        ///< Empty if it concerns no file.
    std::size_t line = 0;    ///< From 1; 0 if it has no place.
    std::size_t column = 0;  ///< In characters, from 1.
    std::vector<std::string> notes;
    std::vector<std::string> helps;
    std::vector<SourceLabel> labels;  ///< The first is the place above; the others give context.
    std::vector<SourceFix> fixes;     ///< To be made together.
    std::optional<WitnessJob> witness;
    std::vector<Assumption> assumptions;  ///< What a finding of `lint` rests on.
};

/// Something that a result rests on, and that was not modelled, could not be read or had to be made up.
struct Assumption {
    std::string name;   ///< `kind` or `kind:subject`, as docs/assumptions.md lists them.
    bool open = false;  ///< It could change the outcome, and `Pool::assume` does not accept it.
    Finding detail;
};

/// A missing file, a syntax error, an unknown release, input past a limit.
class Error : public std::runtime_error {
public:
    /// `what()` is then `file:line:column: message`, as far as the place is known.
    explicit Error(Finding finding);
    const Finding& finding() const { return finding_; }

private:
    Finding finding_;
};

/// Names, and for each an expression as text: `{"Owner", "\"alice\""}`. Names ignore case.
using Attributes = std::map<std::string, std::string>;

/// The pool whose behaviour is wanted.
struct Pool {
    std::string htcondor;                   ///< A release such as `8.6.13` or `24`; empty for the default.
    std::vector<std::string> config;        ///< Configuration files and config.d folders.
    std::vector<std::string> allowedPaths;  ///< Where inputs may name files, beyond their own repository or folder.
    std::map<std::string, std::string> macros;
    std::vector<std::string> assume;  ///< Assumptions to accept, by name or by kind.
};

struct Expression {
    std::string text;                ///< As HTCondor prints it.
    std::vector<std::string> names;  ///< The attributes that it mentions, each once, in order, without `MY.`.
};

/// Reads an expression as written in a submit file.
Expression parse(const std::string& expression, const std::string& htcondor = {});

struct Value {
    enum class Type { Undefined, Error, Boolean, Integer, Real, String, AbsoluteTime, RelativeTime, List, Ad };

    Type type = Type::Undefined;
    std::string text;  ///< As HTCondor prints it.
    /// At most one of these four is set, the one of `type`.
    std::optional<bool> boolean;
    std::optional<std::int64_t> integer;
    std::optional<double> real;
    std::optional<std::string> string;
};

struct EvaluateOptions {
    std::string htcondor;
    std::int64_t now = 0;  ///< What `time()` gives.
    std::optional<Attributes> target;
};

/// UNDEFINED and ERROR are values, not exceptions.
Value evaluate(const std::string& expression, const Attributes& ad = {}, const EvaluateOptions& options = {});

/// What to simulate. Times are in seconds.
struct Scenario {
    std::string submitFile;  ///< Its first job is used, or a recorded job's own. If empty, a job that asks for nothing.
    std::string traceFile;   ///< Give this or `workload`.
    std::string workload;    ///< Such as `busy` or `stalls:duration=8h`.
    Attributes attributes;   ///< Added to the job.
    std::vector<std::string> faults;
    std::vector<std::int64_t> startDelays;  ///< From idle to executing, for each start; the last repeats.
    std::optional<std::int64_t> scheddPhase;
    std::optional<std::int64_t> until;
    std::string machine;         ///< Such as `cpus=32,memory=128G`, or a file with the output of `condor_status -long`.
    std::int64_t stopDelay = 0;  ///< How long the program takes to end once it is told to stop.
    std::string route;           ///< The job is taken as this route of the job router leaves it.
    std::string node;            ///< If `submitFile` is a DAG, which of its nodes. Each retry gives a run.
};

struct Event {
    std::string kind;       ///< `execute`, `hold`, `release`, `remove`, `complete` and so on.
    std::int64_t time = 0;  ///< Seconds since submission.
    int attempt = 0;        ///< Executions so far.
    std::string policy;     ///< The expression that fired, if one did.
    int code = 0;
    int subcode = 0;
    std::string reason;  ///< HTCondor's own text.
    bool premature = false;
};

struct Run {
    std::string htcondor;
    std::string job;
    std::string summary;  ///< One sentence.
    std::string ending;   ///< `completed`, `removed`, `stranded`, `never-starts`, `loop`, `unknown` or `stopped`.
    std::vector<std::string> verdicts;  ///< Any of `premature`, `loop`, `blind`, `held-at-exit` and `stranded`.
    std::vector<Event> events;
    std::vector<Finding> findings;  ///< Hazards and verdicts, gravest first; then warnings about the inputs.
    std::vector<Assumption> assumptions;
    int retry = 0;  ///< For a DAG node, how many of its jobs failed before this one.
};

/// One run for each job of the trace, or one for the workload.
std::vector<Run> simulate(const Scenario& scenario, const Pool& pool = {});

/// Lints files and folders. What `pool` leaves empty comes from the nearest `.holdcheck.yaml`.
std::vector<Finding> lint(const std::vector<std::string>& paths, const Pool& pool = {});

struct ExplainOptions {
    std::string job;                  ///< Only this job or cluster.
    std::optional<std::int64_t> now;  ///< By default the ad's `ServerTime`, else its latest date.
};

/// Dates are in seconds since 1970.
struct ExplainedJob {
    /// The hold or remove that put the job where it is.
    struct Stop {
        std::optional<std::int64_t> date;
        std::optional<int> code;  ///< None for a remove.
        int subcode = 0;
        std::string reason;
        std::string policy;             ///< The rule that did it, if that is known.
        std::string cause;              ///< Who did it and where, in a phrase.
        std::optional<bool> premature;  ///< Nothing if the ad does not tell.
    };
    /// What policy will do, if nobody steps in.
    struct Next {
        std::string summary;
        std::string action;  ///< As `Event::kind`; empty if there is none.
        std::optional<std::int64_t> date;
        std::string policy;
    };

    std::string job;
    std::string htcondor;
    std::string status;  ///< `idle`, `running`, `held` and so on; empty if the ad does not say.
    std::optional<Stop> stop;
    std::optional<Next> next;
    std::vector<Finding> findings;
    std::vector<std::string> notes;
};

struct Explanation {
    std::vector<ExplainedJob> jobs;
    std::vector<std::string> notes;  ///< On how the input was read.
    std::vector<Finding> warnings;   ///< About the inputs; so too in the results below.
    std::vector<Assumption> assumptions;
};

/// Explains each job in the output of `condor_q` or `condor_history`. Without a release, each ad's own is used.
Explanation explain(const std::string& adFile, const Pool& pool = {}, const ExplainOptions& options = {});

struct TestOptions {
    std::vector<std::string> only;  ///< Run just the tests with one of these in their name or release.
    bool coverage = false;
    bool mutate = false;
};

/// One case on one release, or a test file that could not be read.
struct TestedCase {
    enum class Status { Passed, Failed, Errored, Skipped };

    std::string file;
    std::string name;
    std::string htcondor;
    Status status = Status::Passed;
    std::vector<Finding> findings;  ///< Why it failed or could not be run.
};

struct TestRun {
    bool passed = false;  ///< No case failed or could not be run.
    std::vector<TestedCase> cases;
    std::optional<double> percentCovered;
    std::optional<double> percentKilled;
    std::vector<Finding> warnings;
    std::vector<Assumption> assumptions;
};

/// Runs test files, and those in folders. Of `pool`, only `allowedPaths` and `assume` may be set.
TestRun test(const std::vector<std::string>& paths, const Pool& pool = {}, const TestOptions& options = {});

struct BacktestOptions {
    std::string submitFile;            ///< Its policy replaces each job's own.
    std::vector<std::string> against;  ///< The old configuration, or the old submit file.
    std::vector<std::string> failOn;   ///< Such as `looping` or `held>5%`.
    std::size_t threads = 1;
};

struct JobTally {
    std::map<std::string, std::int64_t> jobs;       ///< By measure: `replayed`, `affected`, `held` and so on.
    std::map<std::string, std::int64_t> succeeded;  ///< Those of them that had in fact completed successfully.
    double leastCoreHoursLost = 0;
    double mostCoreHoursLost = 0;
    std::vector<std::string> examples;  ///< The ids of a few jobs that the policy acts on.
};

struct Backtest {
    std::string htcondor;
    JobTally total;
    std::map<std::string, JobTally> byRule;
    std::optional<JobTally> old;  ///< With `against`.
    std::int64_t skipped = 0;     ///< Records that could not be replayed.
    bool failed = false;          ///< One of `failOn` is met, or an open assumption keeps it from being ruled out.
    std::vector<std::string> notes;
    std::vector<Finding> warnings;
    std::vector<Assumption> assumptions;
};

/// Says what the pool's policy would have done to the jobs of history files and event logs.
Backtest backtest(const std::vector<std::string>& files, const Pool& pool = {}, const BacktestOptions& options = {});

struct DiffOptions {
    std::string newHtcondor;  ///< The release of the new side, if it is not the pool's.
};

struct PolicyDifference {
    std::string kind;       ///< `action`, `value`, `setting` or `run`.
    std::string policy;     ///< The rule, attribute or knob.
    std::string direction;  ///< `stricter`, `looser` or `neither`.
    std::string before;     ///< Such as "hold, code 26, subcode 102".
    std::string after;
    /// A job that shows it, on this machine and at this time. A setting or a run has none.
    Attributes ad;
    Attributes machine;
    std::int64_t now = 0;
};

struct Diff {
    std::string verdict;  ///< `same`, `different` or `unknown`.
    std::vector<PolicyDifference> differences;
    std::vector<std::string> undecided;  ///< A sentence for each question that has no answer.
    std::vector<Finding> warnings;
    std::vector<Assumption> assumptions;
};

/// Proves that two submit files or configurations treat every job alike, or finds jobs that they do not. With
/// `newHtcondor`, `newPath` may be empty. It runs the program `z3`.
Diff diff(const std::string& oldPath, const std::string& newPath, const Pool& pool = {},
          const DiffOptions& options = {});

}  // namespace holdcheck
