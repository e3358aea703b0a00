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

struct Finding {
    Severity severity = Severity::Error;
    std::string rule;  ///< Such as `division-by-zero`; may be empty.
    std::string message;
    std::string file;        ///< Empty if it concerns no file.
    std::size_t line = 0;    ///< From 1; 0 if it has no place.
    std::size_t column = 0;  ///< In characters, from 1.
    std::vector<std::string> notes;
    std::vector<std::string> helps;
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

}  // namespace holdcheck
