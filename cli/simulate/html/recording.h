#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cli/simulate/html/time_scale.h"
#include "simulator/simulate.h"

namespace holdcheck::cli {

/// A run, and all that is needed to make it again.
struct DrawnRun {
    simulator::Simulator* simulator;
    const readers::Trace* trace;
    const simulator::Conditions* conditions;
    const simulator::Run* run;
};

/// What a rule last gave, in rising order of what the reader must not miss.
enum class RuleState { Unchecked, Quiet, NaN, Undefined, Error, Fires };

/// A value for each column of a chart, where there is one.
using Curve = std::vector<std::optional<double>>;

struct UsageCurves {
    Curve real;
    Curve reported;
    Curve request;
    Curve limit;
};

struct RecordedCheck {
    simulator::Moment moment;
    policy::Rules rules;
};

/// Part of a run in a fixed number of columns, however long it lasts.
struct Recording {
    static constexpr std::size_t kColumns = 600;

    std::vector<htcondor::JobStatus> status;
    std::vector<std::vector<RuleState>> rules;  ///< In the order of Run::rules.
    UsageCurves cores;                          ///< Averages since the attempt began executing.
    UsageCurves mebibytes;
    /// By time and rule, since the late events of a long run keep no moment of their own.
    std::map<std::pair<base::Seconds, std::string>, simulator::MomentPtr> firings;
    std::map<int, RecordedCheck> firstChecks;  ///< By attempt: the first check after it began executing.
    std::optional<RecordedCheck> exitCheck;    ///< The last.
    std::optional<base::Seconds> cutShortAt;   ///< Where the limit on work stopped the recording.
};

/// Runs the job again, and watches the times that `scale` covers.
Recording recordRun(const DrawnRun& drawn, const TimeScale& scale);

}  // namespace holdcheck::cli
