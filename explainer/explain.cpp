#include "explainer/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grammar/time_text.h"
#include "readers/traces/job_ad.h"

namespace holdcheck::explainer {
namespace {

std::string answerOfStop(const Stop& stop) {
    if (!stop.isCodeKnown && stop.policy.empty()) return "is held, and the cause is " + stop.cause;
    std::string text = stop.code ? "is held" : "was removed";
    if (!stop.policy.empty()) text += fmt::format(" by `{}`", stop.policy);
    if (!stop.fault.empty()) return fmt::format("{}, prematurely: {}", text, stop.fault);
    if (stop.prematurity) return fmt::format("{}, and that looks premature: {}", text, stop.prematurity->explanation);
    if (stop.reproduced) return text + ", and nothing in the ad looks premature";
    if (!stop.policy.empty()) return text + ", but the ad does not show why";
    return fmt::format("{}: {}", text, stop.cause);
}

std::string answerOf(const JobExplanation& job) {
    const std::string subject = job.job.empty() ? "The job" : "Job " + job.job;
    if (job.stop) return fmt::format("{} {}", subject, answerOfStop(*job.stop));
    if (job.outlook && job.outlook->action)
        return fmt::format("{} is {}: {}", subject, nameOf(*job.status), job.outlook->summary);
    std::vector<std::string> gists;
    for (const Figure& figure : job.figures) {
        if (!figure.gist.empty()) gists.push_back(figure.gist);
    }
    if (gists.empty())
        return job.status ? fmt::format("{} is {}", subject, nameOf(*job.status))
                          : subject + " has no status and no usage in this ad";
    return fmt::format("{} {}shows {}", subject, job.status ? fmt::format("is {}, and ", nameOf(*job.status)) : "",
                       base::listed(gists));
}

}  // namespace

std::string_view nameOf(AfterRelease::Verdict verdict) {
    constexpr std::array<std::string_view, AfterRelease::kVerdicts> kNames{"held-at-once", "held-later", "runs",
                                                                           "unknown"};
    return kNames.at(static_cast<std::size_t>(verdict));
}

std::string JobExplanation::lacks(const std::vector<std::string>& attributes) {
    std::vector<std::string> names;
    names.reserve(attributes.size());
    for (const std::string& name : attributes) {
        names.push_back(fmt::format("`{}`", name));
        assumptions.add(
            {.kind = "missing-attribute",
             .subject = name,
             .detail = base::Diagnostic(fmt::format("the ad is partial, and does not say what `{}` is", name))
                           .help("give the whole ad, as `condor_q -long` prints it")});
    }
    return fmt::format("reads {}, which this partial ad leaves out", base::listed(names));
}

void JobExplanation::assume(std::string kind, base::Diagnostic detail) {
    assumptions.add(
        {.kind = std::move(kind), .weight = base::Assumption::Weight::Default, .detail = std::move(detail)});
}

JobExplanation explainJob(const QueuedJob& job) {
    JobExplanation explanation{.job = readers::jobIdOf(job.ad()),
                               .owner = job.text("Owner"),
                               .release = job.release(),
                               .now = job.now(),
                               .status = job.status()};
    explanation.assumptions = job.policy().assumptions();
    if (job.status() == htcondor::JobStatus::Held || job.status() == htcondor::JobStatus::Removed)
        explainStop(job, explanation);
    if (job.status()) explainOutlook(job, explanation);
    if (job.inFull()) explanation.figures = figuresOf(job);
    explanation.answer = answerOf(explanation);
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
