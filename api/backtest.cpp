#include "commands/backtest.h"

#include <algorithm>

#include "api/bridge.h"

namespace holdcheck {
namespace {

JobTally publicTally(const backtester::Tally& tally) {
    JobTally result{.leastCoreHoursLost = backtester::coreHoursIn(tally.leastLost),
                    .mostCoreHoursLost = backtester::coreHoursIn(tally.mostLost)};
    for (std::size_t i = 0; i < backtester::kMeasures.size(); ++i) {
        const std::string measure(backtester::kMeasures[i].name);
        result.jobs[measure] = tally.counts[i].jobs;
        result.succeeded[measure] = tally.counts[i].succeeded;
    }
    for (const backtester::ExampleJob& example : tally.examples) result.examples.push_back(example.id);
    return result;
}

}  // namespace

Backtest backtest(const std::vector<std::string>& files, const Pool& pool, const BacktestOptions& options) {
    return api::withPublicErrors([&] {
        if (files.empty()) throw base::InputError("a backtest needs a file of recorded jobs");
        Backtest outcome;
        commands::BacktestRequest request{.pool = api::requestOf(pool, outcome.warnings),
                                          .files = files,
                                          .submit = options.submitFile,
                                          .against = options.against,
                                          .threads = std::max<std::size_t>(options.threads, 1)};
        for (const std::string& text : options.failOn) request.thresholds.push_back(backtester::Threshold::parse(text));
        const commands::BacktestResult result = commands::backtest(request);
        const backtester::BacktestReport& report = result.report;
        outcome.htcondor = result.release;
        outcome.total = publicTally(report.proposed.total);
        for (const auto& [rule, tally] : report.proposed.byRule.ranked()) outcome.byRule[rule] = publicTally(*tally);
        if (report.old) outcome.old = publicTally(report.old->total);
        outcome.skipped = report.skipped;
        for (const backtester::SkippedRecord& record : report.firstSkipped)
            outcome.warnings.push_back(api::findingOf(record.cause));
        outcome.failed = result.fails();
        outcome.notes = result.notes;
        outcome.assumptions = api::assumptionsOf(result.assumed);
        return outcome;
    });
}

}  // namespace holdcheck
