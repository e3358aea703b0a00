#include "commands/explain.h"

#include <limits>

#include "api/bridge.h"

namespace holdcheck {
namespace {

ExplainedJob publicExplanation(const explainer::JobExplanation& job) {
    ExplainedJob result{.job = job.job,
                        .htcondor = job.release.text(),
                        .status = job.status ? std::string(nameOf(*job.status)) : "",
                        .findings = api::findingsOf(job.findings),
                        .notes = job.notes};
    if (const auto& stop = job.stop)
        result.stop = {stop->date, stop->code, stop->subcode, stop->reason, stop->policy, stop->cause, stop->premature};
    if (const auto& next = job.outlook)
        result.next = {next->summary, next->action ? std::string(nameOf(*next->action)) : "", next->date, next->policy};
    return result;
}

}  // namespace

Explanation explain(const std::string& adFile, const Pool& pool, const ExplainOptions& options) {
    return api::withPublicErrors([&] {
        Explanation explanation;
        const commands::ExplainResult result =
            commands::explain({.pool = api::requestOf(pool, explanation.warnings),
                               .path = adFile,
                               .job = options.job,
                               .now = options.now,
                               .jobsInFull = std::numeric_limits<std::size_t>::max()});
        for (const explainer::JobExplanation& job : result.jobs) explanation.jobs.push_back(publicExplanation(job));
        explanation.notes = result.notes;
        explanation.assumptions = api::assumptionsOf(result.assumed);
        return explanation;
    });
}

}  // namespace holdcheck
