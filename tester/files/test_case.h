#pragma once

#include <array>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "htcondor/release.h"
#include "readers/traces/trace.h"

namespace holdcheck::tester {

/// Text from a test file, with its place.
struct Written {
    std::string text;
    base::Location place;
};

/// `3`, `1..3`, `..3` or `5m..`, both ends included.
struct Interval {
    static constexpr double kOpen = std::numeric_limits<double>::infinity();

    double low = -kOpen;
    double high = kOpen;
    Written written;

    bool contains(double value) const { return low <= value && value <= high; }
};

/// What one event must look like. Only what is set is checked.
struct EventPattern {
    std::optional<Interval> at;
    std::optional<Interval> runTime;
    std::optional<Interval> heldFor;
    std::optional<Interval> code;
    std::optional<Interval> subcode;
    std::optional<Interval> exitCode;
    std::optional<Written> reason;  ///< A part of it.
};

enum class TestedEvent { Started, Held, Released, Removed, Requeued, Evicted, Completed };
inline constexpr std::array<std::string_view, 7> kTestedEventNames{"started",  "held",    "released", "removed",
                                                                   "requeued", "evicted", "completed"};

struct EventExpectation {
    TestedEvent event = TestedEvent::Started;
    Interval times;
    std::vector<EventPattern> patterns;  ///< For the first such event, the second and so on.
    enum class Form { Word, Map, List } form = Form::Word;
    base::Location place;  ///< Of the word, or else of the key.
};

inline constexpr std::array<std::string_view, 6> kTestedVerdictNames{"premature", "hazard",       "loop",
                                                                     "blind",     "held-at-exit", "stranded"};

struct VerdictExpectation {
    std::string verdict;
    bool found = false;
    std::optional<Written> kind;  ///< Of a premature action or a hazard.
    base::Location place;         ///< Of the value.
};

/// The job's status, or the value of an expression, at one time.
struct StateExpectation {
    std::optional<base::Seconds> time;  ///< Nothing for the end of the run.
    grammar::ExpressionPtr expression;  ///< Null for the status.
    Written wanted;
    std::variant<Interval, evaluator::Value> value;
};

inline constexpr std::array<std::string_view, 3> kTestedFactNames{"refused", "tries", "node-result"};

/// Something about the job that lies outside any one run.
struct FactExpectation {
    std::string fact;
    Written wanted;
    std::optional<Interval> count;
};

struct Expectation {
    base::Location place;
    std::variant<EventExpectation, VerdictExpectation, StateExpectation, FactExpectation> of;
};

struct TestAttribute {
    Written name;
    base::MappedText expression;
};

struct TestMacro {
    Written name;
    std::string value;
};

struct InlineTrace {
    readers::Trace trace;
    std::vector<Written> attributes;  ///< Its columns, less `time` and the like.
};

/// What is to be true of every job, in place of one job and what to expect of it.
struct ForAll {
    std::optional<base::MappedText> where;
    Written outcome;
    bool isAlways = false;  ///< Otherwise never.
    std::string rule;
};

/// One policy, one job and one release, with all that it inherits from its file and its test.
struct TestCase {
    std::string name;  ///< Of the test, then of its cases.
    base::Location place;
    htcondor::Release release;

    std::optional<Written> submit;  ///< Paths are ready to open.
    std::optional<Written> node;    ///< If `submit` is a DAG.
    std::optional<Written> route;
    std::vector<Written> config;
    std::map<std::string, std::shared_ptr<const TestMacro>> macros;  ///< By name in lower case.
    std::map<std::string, std::shared_ptr<const TestAttribute>> job;

    // Exactly one of these four is set.
    std::shared_ptr<const ForAll> forAll;
    std::optional<Written> workload;
    std::optional<Written> traceFile;
    std::shared_ptr<const InlineTrace> rows;

    std::vector<Written> faults;
    std::vector<std::optional<base::Seconds>> startDelays;  ///< Nothing stands for `never`.
    std::optional<base::Seconds> stopDelay = 0;             ///< Likewise.
    std::optional<Written> machine;                         ///< A short form, or a path that is ready to open.
    std::optional<base::Seconds> scheddPhase;
    base::Seconds sampleAge = 0;
    std::optional<std::int64_t> submitTime;
    std::optional<base::Seconds> until;
    bool sweep = false;
    std::vector<std::string> accepted;  ///< Assumptions, by name or by kind.

    std::vector<std::shared_ptr<const Expectation>> expectations;  ///< In the order written; none with `forAll`.
};

}  // namespace holdcheck::tester
