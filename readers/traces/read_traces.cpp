#include "readers/traces/read_traces.h"

#include <fmt/core.h>

#include "readers/ads/chunks.h"
#include "readers/streams/lines.h"
#include "readers/traces/attempt_records.h"
#include "readers/traces/building.h"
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

std::vector<Diagnostic> readTraces(const base::Files& files, const std::vector<std::string>& paths,
                                   const TraceOptions& options, const std::function<void(Trace)>& take) {
    if (paths.size() == 1) return readTracesFrom(Input::open(files, paths.front()), options, take);
    bool foundJob = false;
    AttemptRecords records({});
    AttemptRecords::Reader joiner(records);
    TraceReading all{Input::ofText(base::makeSource("", "")), options, take, TraceBudget("")};
    std::vector<Input> others;
    for (std::size_t file = 0; file < paths.size(); ++file) {
        Input input = Input::open(files, paths[file]);
        if (tellsOfAttempts(input))
            records.add(std::move(input), file, [&](Diagnostic damage) { all.skip(std::move(damage)); });
        else
            others.push_back(std::move(input));
    }
    all.take = [&](Trace trace) {
        joiner.join(trace);
        foundJob = true;
        take(std::move(trace));
    };
    for (Input& input : others) {
        all.budget = TraceBudget(input.name());
        all.input = std::move(input);
        readRecognisedFormat(all);
    }
    for (std::size_t id = 0; id < records.idCount(); ++id) {
        for (AttemptRecords::Job& job : joiner.jobsLeft(id)) {
            if (!isWantedJob(job.trace.job, options.job)) continue;
            foundJob = true;
            take(std::move(job.trace));
        }
    }
    if (!foundJob)
        throw InputError(fmt::format("the files have no job{}{}", options.job.empty() ? "" : " ", options.job));
    return std::move(all.warnings);
}

std::vector<Diagnostic> readTraces(const base::SourcePtr& source, const TraceOptions& options,
                                   const std::function<void(Trace)>& take) {
    return readTracesFrom(Input::ofText(source), options, take);
}

}  // namespace holdcheck::readers
