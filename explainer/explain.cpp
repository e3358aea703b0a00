#include "explainer/explain.h"

#include <algorithm>

#include "grammar/time_text.h"

namespace holdcheck::explainer {

void JobExplanation::assume(std::string kind, base::Diagnostic detail) {
    assumptions.add(
        {.kind = std::move(kind), .weight = base::Assumption::Weight::Default, .detail = std::move(detail)});
}

JobExplanation explainJob(const QueuedJob& job) {
    JobExplanation explanation{
        .job = jobIdOf(job.ad()), .release = job.release(), .now = job.now(), .status = job.status()};
    explanation.assumptions = job.policy().assumptions();
    if (job.status() == htcondor::JobStatus::Held || job.status() == htcondor::JobStatus::Removed)
        explainStop(job, explanation);
    if (job.status()) explainOutlook(job, explanation);
    explanation.figures = figuresOf(job);
    if (!job.status())
        explanation.notes.emplace_back("the ad has no usable `JobStatus`, so only its figures are explained");
    return explanation;
}

std::string dateText(std::int64_t date) {
    std::string text = grammar::textOf(grammar::AbsoluteTime{date, 0});
    std::ranges::replace(text, 'T', ' ');
    return text.substr(0, text.find_last_of("+-")) + " UTC";
}

}  // namespace holdcheck::explainer
