#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "cli/console.h"
#include "cli/explain/render.h"
#include "cli/policy_inputs.h"
#include "policy/policy_loader.h"
#include "readers/ads/ad_reader.h"
#include "readers/file_kind.h"
#include "readers/streams/lines.h"
#include "readers/traces/building.h"
#include "readers/traces/formats.h"

namespace holdcheck::cli {
namespace {

using base::Diagnostic;
using base::InputError;

/// Explains each ad on its own release, with the configuration as that release reads it.
class AdExplainer {
public:
    AdExplainer(const Arguments& arguments, Console& console)
        : arguments_(arguments), complainer_(console), inputs_(arguments), now_(arguments.date("--now")) {}

    explainer::JobExplanation explain(const evaluator::Ad& record) {
        const std::optional<htcondor::Release> known =
            arguments_.has("--htcondor") ? releaseOf(arguments_) : explainer::releaseOfAd(record);
        const htcondor::Release release = known.value_or(htcondor::Release());
        auto config = configs_.find(release.version());
        const bool isNew = config == configs_.end();
        if (isNew) config = configs_.emplace(release.version(), inputs_.config(release)).first;
        const explainer::QueuedJob job(record, config->second, release, now_);
        if (isNew) {
            complainer_.complain(policy::notesOnConfig(config->second, arguments_.values("--config"), inputs_.files()));
            complainer_.complain(job.policy().warnings());
        }
        explainer::JobExplanation explanation = explainJob(job);
        if (!known)
            explanation.notes.push_back(
                fmt::format("the ad names no known release, so {} is assumed; `--htcondor` sets it", release.text()));
        if (explanation.outlook && !arguments_.has("--config"))
            explanation.notes.emplace_back(
                "the pool's `SYSTEM_PERIODIC_*` rules and timers are not in the ad; `--config` adds them");
        return explanation;
    }

private:
    const Arguments& arguments_;
    Complainer complainer_;
    PolicyInputs inputs_;
    std::optional<std::int64_t> now_;
    std::map<htcondor::Version, readers::Config> configs_;
};

constexpr std::string_view kWhatToExplain = "give it what `condor_q -long ID` or `condor_history -long ID` prints";

InputError noJobAd(std::string message, const base::Location& file) {
    return InputError(Diagnostic(std::move(message)).label(file).help(std::string(kWhatToExplain)));
}

readers::Input openJobAds(const std::string& path) {
    const bool isJobId =
        !path.empty() && path.find_first_not_of("0123456789.") == std::string::npos && base::isDigit(path.front());
    if (isJobId && !base::DiskFiles().exists(path))
        throw InputError(Diagnostic(fmt::format("there is no file `{}`, and holdcheck does not ask the pool", path))
                             .help(fmt::format("run `condor_q -long {} | holdcheck explain -`", path)));
    readers::Input input = readers::Input::open(path);
    if (readers::kindOfName(path) == readers::FileKind::Submit)
        throw noJobAd("this is a submit file, not a job ad", base::fileLocation(path));
    return input;
}

int runExplain(const Arguments& arguments, Console& console) {
    const std::string wanted = arguments.value("--job");
    AdExplainer explainer(arguments, console);
    readers::Input input = openJobAds(arguments.value("AD_FILE"));
    const base::Location file = base::fileLocation(input.name());
    const auto notAnAd = [&] {
        return InputError(Diagnostic("this is an event log, not a job ad")
                              .label(file)
                              .help(fmt::format("{}, or replay the log with `holdcheck simulate JOB.sub --trace LOG`",
                                                kWhatToExplain)));
    };
    if (readers::isTextEventLog(readers::firstLines(input))) throw notAnAd();
    readers::AdReader reader(std::move(input), {.release = releaseOf(arguments)});
    std::vector<evaluator::Ad> records;
    bool isDamaged = false;
    while (reader.next()) {
        if (const Diagnostic* damage = reader.record().damage()) {
            console.complain(*damage);
            isDamaged = true;
            continue;
        }
        if (reader.record().ad().find("EventTypeNumber") != nullptr) throw notAnAd();
        if (!readers::isWantedJob(explainer::jobIdOf(reader.record().ad()), wanted)) continue;
        checkRoomInReport(records.size(), file);
        records.push_back(reader.record().ad());
    }
    if (records.empty() && wanted.empty()) throw noJobAd("there is no job ad to explain", file);
    if (records.empty()) throw InputError(fmt::format("there is no job {}", wanted), file);
    const auto tellsNothing = [&](const evaluator::Ad& record) {
        if (record.find("JobStatus") != nullptr) return false;
        return explainer.explain(record).figures.empty();
    };
    if (std::ranges::all_of(records, tellsNothing))
        throw noJobAd("this has no `JobStatus` and no figures to explain", file);

    const bool asJson = arguments.value("--format") == "json";
    Json jobs = Json::array();
    for (const evaluator::Ad& record : records) {
        const explainer::JobExplanation explanation = explainer.explain(record);
        if (asJson) jobs.push_back(toJson(explanation));
        if (!asJson)
            console.write((&record == &records.front() ? "" : "\n") +
                          renderJobExplanation(explanation, console.style()));
    }
    if (asJson) console.write(renderJson({{"jobs", jobs}}));
    return isDamaged ? kExitFindings : kExitFine;
}

}  // namespace

Command explainCommand() {
    return {
        "explain",
        "Say why a job is held, what happens to it next, and what its figures mean",
        withPolicyOptions({
            {"AD_FILE", "", "What condor_q or condor_history printed with -long, -json or -xml; - is standard input",
             false, true},
            {"--job", "ID", "Only this job or cluster"},
            {"--now", "TIME", "Seconds, a date or `now`; default the ad's ServerTime, else its latest date"},
            {"--htcondor", "VERSION", "The release to predict; default the ad's CondorVersion"},
            formatOption({"text", "json"}),
        }),
        {"condor_q -long 18.0 | holdcheck explain -", "holdcheck explain held.ad --config /etc/condor/config.d"},
        runExplain,
    };
}

}  // namespace holdcheck::cli
