#include "commands/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "policy/policy_loader.h"
#include "readers/ads/ad_reader.h"
#include "readers/file_kind.h"
#include "readers/streams/lines.h"
#include "readers/traces/building.h"
#include "readers/traces/formats.h"

namespace holdcheck::commands {
namespace {

constexpr std::string_view kWhatToExplain = "give it what `condor_q -long ID` or `condor_history -long ID` prints";

/// Explains each ad on its own release, with the configuration as that release reads it.
class AdExplainer {
public:
    explicit AdExplainer(const ExplainRequest& request) : request_(request), inputs_(request.pool) {}

    ExplainResult run() && {
        readers::Input input = open();
        if (readers::isTextEventLog(readers::firstLines(input))) refuse("this is an event log, not a job ad");
        for (readers::AdReader reader(std::move(input), {.release = inputs_.release()}); reader.next();) {
            if (const base::Diagnostic* damage = reader.record().damage()) {
                if (request_.pool.onNote) request_.pool.onNote(*damage);
                result_.isDamaged = true;
            } else {
                take(reader.record().ad());
            }
        }
        if (result_.jobs.empty() && request_.job.empty()) refuse("there is no job ad to explain");
        if (result_.jobs.empty()) throw base::InputError(fmt::format("there is no job {}", request_.job), file_);
        if (std::ranges::none_of(result_.jobs, [](const auto& job) { return job.status || !job.figures.empty(); }))
            refuse("this has no `JobStatus` and no figures to explain");
        return std::move(result_);
    }

private:
    [[noreturn]] void refuse(std::string message) const {
        throw base::InputError(base::Diagnostic(std::move(message)).label(file_).help(std::string(kWhatToExplain)));
    }

    readers::Input open() {
        const std::string& path = request_.path;
        const bool isJobId =
            !path.empty() && path.find_first_not_of("0123456789.") == std::string::npos && base::isDigit(path.front());
        if (isJobId && !inputs_.files().exists(path))
            throw base::InputError(
                base::Diagnostic(fmt::format("there is no file `{}`, and holdcheck does not ask the pool", path))
                    .help(fmt::format("run `condor_q -long {} | holdcheck explain -`", path)));
        readers::Input input = inputs_.open(path);
        file_ = base::fileLocation(input.name());
        if (readers::kindOfName(path) == readers::FileKind::Submit) refuse("this is a submit file, not a job ad");
        return input;
    }

    explainer::KnownPool& poolOn(const htcondor::Release& release) {
        if (const auto known = pools_.find(release.version()); known != pools_.end()) return known->second;
        const readers::Config config = inputs_.config(release);
        inputs_.say(policy::notesOnConfig(config, request_.pool.configPaths, inputs_.files()));
        explainer::KnownPool& pool =
            pools_.try_emplace(release.version(), config, inputs_.options(release)).first->second;
        inputs_.say(pool.policy().warnings());
        return pool;
    }

    void take(const evaluator::Ad& record) {
        if (record.find("EventTypeNumber") != nullptr) refuse("this is an event log, not a job ad");
        if (!readers::isWantedJob(explainer::jobIdOf(record), request_.job)) return;
        checkRoomInReport(result_.jobs.size(), file_);
        const std::optional<htcondor::Release> known =
            request_.pool.releases.empty() ? explainer::releaseOfAd(record) : inputs_.release();
        const htcondor::Release release = known.value_or(htcondor::Release());
        explainer::JobExplanation& job =
            result_.jobs.emplace_back(explainer::explainJob({record, poolOn(release), request_.now}));
        if (!known)
            job.assume("default-release",
                       base::Diagnostic(fmt::format("the ad names no known release, so {} is assumed", release.text()))
                           .hint("to name the release", "htcondor"));
        if (job.outlook && request_.pool.configPaths.empty())
            job.assume("default-pool",
                       base::Diagnostic("the pool's `SYSTEM_PERIODIC_*` rules and timers are not in the ad")
                           .hint("to add them", "config"));
        result_.assumed.add(job.assumptions, request_.pool.accepted);
    }

    const ExplainRequest& request_;
    PoolInputs inputs_;
    base::Location file_;
    std::map<htcondor::Version, explainer::KnownPool> pools_;
    ExplainResult result_;
};

}  // namespace

ExplainResult explain(const ExplainRequest& request) { return AdExplainer(request).run(); }

}  // namespace holdcheck::commands
