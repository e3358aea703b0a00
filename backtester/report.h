#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backtester/job_outcome.h"
#include "backtester/record_findings.h"
#include "base/diagnostic.h"
#include "base/duration.h"

// The result of a backtest. Its size is bounded, and merging parts gives the same whole in any order.
namespace holdcheck::backtester {

struct ExampleJob {
    RecordOrder order;
    std::size_t file = 0;  ///< Among those given.
    std::string id;        ///< May be empty.
    Fate fate = Fate::Untouched;
    std::vector<std::size_t> moreFiles;  ///< The others that tell of it.
};

/// What the history says of a job, whatever the policy.
struct RecordedJob {
    ExampleJob example;
    bool succeeded = false;
    base::Seconds wallClock = 0;
    std::int64_t coreSeconds = 0;
};

struct JobCount {
    std::int64_t jobs = 0;
    std::int64_t succeeded = 0;  ///< Those of them that had in fact completed successfully.
};

struct Tally {
    std::array<JobCount, kMeasures.size()> counts{};
    std::int64_t coreSeconds = 0;  ///< That the real jobs took.
    std::int64_t leastLost = 0;
    std::int64_t mostLost = 0;
    std::int64_t lostInLoops = 0;  ///< The part of `leastLost` that is of looping jobs.
    /// The first few jobs that a policy acts on, or may; those that it is sure to act on come first.
    std::vector<ExampleJob> examples;

    const JobCount& operator[](Measure measure) const { return counts[indexOf(measure)]; }
    void add(const RecordedJob& job, const JobOutcome& outcome);
    void merge(const Tally& other);
};

/// A tally for each value of something.
class Groups {
public:
    static constexpr std::size_t kMostGroups = 10'000;

    void add(std::string_view name, const RecordedJob& job, const JobOutcome& outcome);
    void merge(const Groups& other);
    /// Without a name, the tally is of others().
    void merge(const std::optional<std::string>& name, const Tally& tally);
    void forEachTally(const std::function<void(Tally&)>& change);

    /// Those with the most affected jobs first.
    std::vector<std::pair<std::string, const Tally*>> ranked() const;
    /// Null if there is no such group.
    const Tally* find(std::string_view name) const;
    /// The jobs of all groups after the first kMostGroups in order of name.
    const Tally& others() const { return others_; }

private:
    void dropExcess();

    std::map<std::string, Tally, std::less<>> tallies_;
    Tally others_;
};

/// The upper ends of all but the last of the classes that jobs are put in by length.
inline constexpr std::array<base::Seconds, 7> kJobLengthLimits{
    base::kMinute, 10 * base::kMinute, base::kHour, 4 * base::kHour, 12 * base::kHour, base::kDay, 3 * base::kDay};

/// What one policy would have done.
struct PolicyReport {
    Tally total;
    Groups byRule;           ///< A job counts under each rule that acts on it.
    std::vector<Groups> by;  ///< For each grouping that was asked for.
    std::array<Tally, kJobLengthLimits.size() + 1> byLength;

    void add(const RecordedJob& job, const JobOutcome& outcome, const std::vector<std::string>& groups);
    void merge(const PolicyReport& other);
};

struct SkippedRecord {
    RecordOrder order;
    base::Diagnostic cause;
};

struct BacktestReport {
    PolicyReport proposed;
    std::optional<PolicyReport> old;
    std::map<std::pair<Fate, Fate>, Tally> changes;  ///< By old and new fate.
    std::vector<Tally> variants;                     ///< Empty unless there are several.
    RecordFindings findings;
    std::int64_t duplicates = 0;  ///< Records of jobs that an earlier record told of.
    std::int64_t skipped = 0;
    std::vector<SkippedRecord> firstSkipped;

    void skip(RecordOrder order, base::Diagnostic cause);
    void merge(const BacktestReport& other);
    /// Merges the report of files that came after the `files` of this one, which has `parts` reports in it.
    void append(BacktestReport later, std::size_t parts, std::size_t files);
};

inline double coreHoursIn(std::int64_t coreSeconds) { return static_cast<double>(coreSeconds) / base::kHour; }

}  // namespace holdcheck::backtester
