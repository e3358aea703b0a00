#include "commands/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "explainer/logged_ads.h"
#include "policy/policy_loader.h"
#include "readers/ads/ad_reader.h"
#include "readers/file_kind.h"
#include "readers/streams/lines.h"
#include "readers/traces/building.h"
#include "readers/traces/formats.h"
#include "readers/traces/job_ad.h"

namespace holdcheck::commands {
namespace {

constexpr std::string_view kWhatToExplain = "give it what `condor_q -long ID` or `condor_history -long ID` prints";

/// Selects what readers::isWantedJob() does.
std::string constraintOfJob(const std::string& job) {
    const std::vector<std::string_view> id = base::splitWords(job, ".");
    if (id.empty()) return {};
    return fmt::format("ClusterId == {}{}", id[0], id.size() > 1 ? fmt::format(" && ProcId == {}", id[1]) : "");
}

/// Explains each ad on its own release, with the configuration as that release reads it.
class AdExplainer {
public:
    explicit AdExplainer(const ExplainRequest& request) : request_(request), inputs_(request.pool) {}

    ExplainResult run() && {
        readers::Input input = open();
        const std::string_view head = input.peek(readers::kLongestPaste + 1);
        bool isLog = head.find("\"EventTypeNumber\"") != std::string_view::npos;
        if (head.size() <= readers::kLongestPaste) {
            readers::Paste paste = readers::readPaste(input.name(), head, inputs_.release());
            isLog = isLog || paste.isLog;
            input = readers::Input::ofText(base::makeSource(input.name(), std::move(paste.text)));
            takeRemarksOf(paste);
        }
        const std::vector<std::string_view> lines = readers::firstLines(input);
        if (isLog || readers::isTextEventLog(lines) || readers::isDaemonLog(lines)) {
            readLog(input);
        } else if (!lines.empty() && !readers::AdFile::recognise(input)) {
            refuse(fmt::format("`{}` does not hold ads", input.name()));
        } else {
            readAds(std::move(input));
        }
        if (result_.count == 0 && request_.job.empty()) refuse("there is no job ad to explain");
        if (result_.count == 0) throw base::InputError(fmt::format("there is no job {}", request_.job), file_);
        if (!tellsSomething_) refuse("this has no `JobStatus` and no figures to explain");
        result_.groups = triage_.groups(constraintOfJob(request_.job));
        return std::move(result_);
    }

private:
    [[noreturn]] void refuse(std::string message) const {
        base::Diagnostic error(std::move(message));
        error.label(file_).help(std::string(kWhatToExplain));
        for (const std::string& note : result_.notes) error.note(note);
        throw base::InputError(error);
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
        return pools_.try_emplace(release.version(), config, inputs_.options(release)).first->second;
    }

    void complainOfDamage(const base::Diagnostic& damage) {
        constexpr std::size_t kMostComplaints = 20;
        if (++damaged_ <= kMostComplaints && request_.pool.onNote) request_.pool.onNote(damage);
        result_.isDamaged = true;
    }

    void takeRemarksOf(readers::Paste& paste) {
        for (const readers::Paste::PassedLine& line : paste.passedOver) {
            if (line.lostAttribute.empty()) continue;
            losesAttribute_ = true;
            complainOfDamage(
                base::Diagnostic(fmt::format("cannot read the value of `{}`, so it is unknown", line.lostAttribute))
                    .as(base::Severity::Warning, "damaged-record")
                    .label(line.place));
        }
        result_.passedOver = std::move(paste.passedOver);
        result_.notes = std::move(paste.notes);
    }

    void readLog(readers::Input& input) {
        std::string text;
        input.append(text, base::kFileSize.value + 1);
        base::kFileSize.check(text.size(), file_);
        inputs_.say(explainer::readLoggedAds(base::makeSource(input.name(), std::move(text)),
                                             [&](const evaluator::Ad& record) { take(record); }));
        result_.notes.emplace_back("a log shows a job as it stands where the log ends, and has none of its policy");
    }

    /// Only what a rule or a figure can read is decoded, which is what makes a whole queue quick.
    void readAds(readers::Input input) {
        const readers::AdOptions options = poolOn(inputs_.release()).adOptions();
        for (readers::AdReader reader(std::move(input), options); reader.next();) {
            readers::AdDecoder& record = reader.record();
            if (record.damage() == nullptr && poolOn(likelyReleaseOf(record.ad())).needsWholeAd(record.ad()))
                record.decodeAlso([](std::string_view /*name*/) { return true; });
            if (record.damage() != nullptr) {
                complainOfDamage(*record.damage());
            } else {
                take(record.ad());
            }
        }
        if (damaged_ > 0)
            result_.notes.push_back(base::counted(static_cast<long long>(damaged_), "damaged part") +
                                    " of the input could not be used");
    }

    std::optional<htcondor::Release> releaseOf(const evaluator::Ad& record) {
        if (!request_.pool.releases.empty()) return inputs_.release();
        const std::string_view version = readers::textIn(record, "CondorVersion");
        if (version != lastVersion_.first) lastVersion_ = {std::string(version), explainer::releaseOfAd(record)};
        return lastVersion_.second;
    }

    htcondor::Release likelyReleaseOf(const evaluator::Ad& record) {
        if (const std::optional<htcondor::Release> known = releaseOf(record)) return *known;
        return explainer::showsNonNumberHold(record) ? explainer::lastToHoldNonNumber() : htcondor::Release();
    }

    void take(const evaluator::Ad& record) {
        if (!request_.job.empty() && !readers::isWantedJob(readers::jobIdOf(record), request_.job)) return;
        const htcondor::Release release = likelyReleaseOf(record);
        const bool inFull = result_.count++ < request_.jobsInFull;
        const explainer::QueuedJob queued(record, poolOn(release), {request_.now, inFull, losesAttribute_});
        explainer::JobExplanation job = explainJob(queued);
        if (!releaseOf(record)) {
            const std::string clue =
                release == htcondor::Release()
                    ? ""
                    : ", and its hold shows one before " + firstReleaseWith(htcondor::Behaviour::NonNumberIsIgnored);
            job.assume(
                "default-release",
                base::Diagnostic(fmt::format("the ad names no known release{}, so {} is assumed", clue, release.text()))
                    .hint("to name the release", "htcondor"));
        }
        if (job.outlook && request_.pool.configPaths.empty())
            job.assume("default-pool",
                       base::Diagnostic("the pool's `SYSTEM_PERIODIC_*` rules and timers are not in the ad")
                           .hint("to add them", "config"));
        result_.assumed.add(job.assumptions, request_.pool.accepted);
        result_.now = std::max(result_.now, job.now);
        tellsSomething_ = tellsSomething_ || job.status || !figuresOf(queued).empty();
        triage_.add(queued, job);
        if (request_.onJob) request_.onJob(job);
        if (inFull) result_.jobs.push_back(std::move(job));
    }

    const ExplainRequest& request_;
    PoolInputs inputs_;
    base::Location file_;
    std::map<htcondor::Version, explainer::KnownPool> pools_;
    std::pair<std::string, std::optional<htcondor::Release>> lastVersion_;
    bool losesAttribute_ = false;
    std::size_t damaged_ = 0;
    bool tellsSomething_ = false;
    explainer::Triage triage_;
    ExplainResult result_;
};

}  // namespace

ExplainResult explain(const ExplainRequest& request) { return AdExplainer(request).run(); }

}  // namespace holdcheck::commands
