#include "readers/traces/read_traces.h"

#include <fmt/core.h>

#include "readers/ads/chunks.h"
#include "readers/streams/lines.h"
#include "readers/traces/formats.h"

namespace holdcheck::readers {
namespace {

using base::Diagnostic;
using base::InputError;

constexpr std::size_t kMostDamageWarnings = 5;

void readRecognisedFormat(TraceReading& reading) {
    const std::optional<AdFile> ads = AdFile::recognise(reading.input);
    const std::vector<std::string_view> lines = firstLines(reading.input);
    if (isTextEventLog(lines)) return readTextEventLog(reading);
    const bool hasBrackets = ads && ads->format != AdFormat::Long && ads->format != AdFormat::Table;
    if (const std::optional<CsvHeading> heading = findCsvHeading(lines); heading && !hasBrackets)
        return readNativeCsv(reading, *heading);
    if (isDaemonLog(lines)) return readDockerStats(reading);
    if (ads) return readAdTraces(reading);
    if (lines.empty()) throw InputError(fmt::format("`{}` is empty", reading.input.name()));
    throw InputError(
        Diagnostic(fmt::format("cannot tell what kind of trace `{}` is", reading.input.name()))
            .help("give an event log, a history file, ads from `condor_q` or `condor_history`, a StarterLog, or "
                  "CSV whose heading has a `time` column"));
}

std::vector<Diagnostic> readTracesFrom(Input input, const TraceOptions& options,
                                       const std::function<void(Trace)>& take) {
    bool foundJob = false;
    const auto takeAndCount = [&](Trace trace) {
        foundJob = true;
        take(std::move(trace));
    };
    const std::string name = input.name();
    TraceReading reading{std::move(input), options, takeAndCount, TraceBudget(name)};
    readRecognisedFormat(reading);
    if (!foundJob && reading.skipped > 0 && options.job.empty())
        throw InputError(reading.warnings.front().as(base::Severity::Error));
    if (!foundJob)
        throw InputError(fmt::format("`{}` has no job{}{}", name, options.job.empty() ? "" : " ", options.job));
    if (reading.skipped > kMostDamageWarnings)
        reading.warnings.back().note(fmt::format("{} damaged records were skipped in all", reading.skipped));
    return std::move(reading.warnings);
}

}  // namespace

void TraceReading::skip(Diagnostic damage) {
    if (++skipped <= kMostDamageWarnings)
        warnings.push_back(std::move(damage.as(base::Severity::Warning, "damaged-record")));
}

std::vector<Diagnostic> readTraces(const std::string& path, const TraceOptions& options,
                                   const std::function<void(Trace)>& take) {
    return readTracesFrom(Input::open(path), options, take);
}

std::vector<Diagnostic> readTraces(const base::SourcePtr& source, const TraceOptions& options,
                                   const std::function<void(Trace)>& take) {
    return readTracesFrom(Input::ofText(source), options, take);
}

}  // namespace holdcheck::readers
