#include "commands/backtest.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "commands/dead_rules.h"
#include "grammar/parser.h"
#include "htcondor/attributes.h"
#include "tester/names.h"

namespace holdcheck::commands {
namespace {

using backtester::Measure;

constexpr std::string_view kMemoryLimitKnob = "CGROUP_MEMORY_LIMIT_POLICY";

readers::ReadOptions optionsOfPolicy(const BacktestPolicy& policy, const PoolInputs& inputs,
                                     const htcondor::Release& release) {
    readers::ReadOptions options = inputs.options(release);
    options.defines = policy.macros;
    return options;
}

/// A history already has the holds that its pool's memory limit made, so the limit is off unless a file turns it on.
backtester::Scenario readScenario(BacktestPolicy& policy, PoolInputs& inputs, const htcondor::Release& release) {
    policy::PolicyLoader loader({policy.configPaths, policy.submit}, optionsOfPolicy(policy, inputs, release));
    backtester::Scenario scenario{loader.config(), std::nullopt, release};
    if (!policy.submit.empty()) scenario.submitted = loader.job();
    inputs.say(loader.notes());
    if (!scenario.config.isSet(kMemoryLimitKnob, readers::Daemon::Starter)) {
        policy.macros.emplace_back(kMemoryLimitKnob, "none");
        scenario.config = scenario.config.reread(optionsOfPolicy(policy, inputs, release));
    }
    return scenario;
}

/// What `against` does not replace is as in the new policy, but for the macros.
BacktestPolicy oldPolicyOf(BacktestPolicy policy, const std::vector<std::string>& against, const base::Files& files) {
    std::vector<std::string> configs;
    for (const std::string& path : against) {
        if (policy::isSubmitFile(path, files))
            policy.submit = path;
        else
            configs.push_back(path);
    }
    if (!configs.empty()) policy.configPaths = std::move(configs);
    policy.macros.clear();
    return policy;
}

/// Each file once, however it is spelt: `history history*` names one twice.
std::vector<BacktestFile> distinctFiles(const std::vector<std::string>& paths, const base::Files& files) {
    std::vector<BacktestFile> distinct;
    std::set<std::string> seen;
    for (const std::string& path : paths) {
        std::error_code error;
        const std::string real =
            path != "-" && files.isOnDisk(path) ? std::filesystem::canonical(path, error).string() : "";
        if (seen.insert(real.empty() ? path : real).second)
            distinct.push_back({path, path == "-" || path.starts_with("/dev/") || !files.exists(path)});
    }
    return distinct;
}

std::string undefinedGroupingNote(const std::string& grouping) {
    const std::string note = fmt::format("`{}` is undefined for every job", grouping);
    const bool isUnknown =
        std::ranges::all_of(grouping, base::isNameCharacter) && htcondor::findAttribute(grouping) == nullptr;
    const auto meant = isUnknown ? base::closestName(grouping, htcondor::attributeNames()) : std::nullopt;
    return meant ? fmt::format("{}; did you mean `{}`?", note, *meant) : note;
}

std::vector<std::string> notesOnPolicy(const BacktestPolicy& given, const readers::ReadOptions& options,
                                       const policy::Policy& policy) {
    std::vector<std::string> notes = notesOnDeadRules({given.configPaths, given.submit}, options);
    for (const auto& [name, value] : given.macros) {
        if (const std::optional<base::Diagnostic> slip = tester::misspeltMacro(name, policy))
            notes.push_back(fmt::format("{}; {}", slip->message, slip->helps.front()));
    }
    if (policy.allRules().empty() && knobsLeftOut(policy).empty() && policy.set().transforms.empty())
        notes.emplace_back(given.submit.empty() ? "the configuration has no policy, so only the jobs' own was replayed"
                                                : "neither the submit file nor the configuration has a policy");
    return notes;
}

void addNotesOnReport(BacktestResult& result) {
    const backtester::BacktestReport& report = result.report;
    const backtester::Tally& total = report.proposed.total;
    if (report.skipped > 0)
        result.notes.push_back(
            fmt::format("{} skipped as damaged or past a limit", base::counted(report.skipped, "record")));
    if (total[Measure::CutShort].jobs > 0)
        result.notes.emplace_back(
            "a job is cut short if the real one was stopped before this policy would have acted, so the rest is "
            "unknown");
    for (std::size_t at = 0; at < result.groupings.size(); ++at) {
        const backtester::Tally* undefined = report.proposed.by[at].find("undefined");
        if (undefined != nullptr && (*undefined)[Measure::Replayed].jobs == total[Measure::Replayed].jobs)
            result.notes.push_back(undefinedGroupingNote(result.groupings[at]));
    }
}

}  // namespace

BacktestResult backtest(const BacktestRequest& request) {
    PoolInputs inputs(request.pool, request.against);
    const htcondor::Release release = inputs.release();
    const BacktestPolicy given{request.submit,
                               request.pool.configPaths,
                               request.pool.macros,
                               request.pool.releases.empty() ? "" : release.text(),
                               request.pool.allowedPaths,
                               request.pool.useEnvironment};
    BacktestResult result{.release = release.text(),
                          .files = distinctFiles(request.files, inputs.files()),
                          .groupings = request.groupings,
                          .policy = given,
                          .assumed = Assumed(!request.thresholds.empty())};
    backtester::ReplayPlan plan{
        .files = &inputs.files(), .threads = request.threads, .showProgress = request.showProgress};
    for (const BacktestFile& file : result.files) plan.paths.push_back(file.path);
    for (const std::string& grouping : request.groupings)
        plan.groupings.push_back(grammar::parseOrThrow(base::MappedText::standalone("--by", grouping), release));
    plan.proposed = readScenario(result.policy, inputs, release);
    const backtester::Replayer proposed(plan.proposed);
    inputs.say(proposed.policy().warnings());
    result.leavesOutRule = !knobsLeftOut(proposed.policy()).empty();
    result.notes = notesOnPolicy(given, optionsOfPolicy(given, inputs, release), proposed.policy());
    if (!request.against.empty()) {
        result.oldPolicy = oldPolicyOf(given, request.against, inputs.files());
        plan.old = readScenario(*result.oldPolicy, inputs, release);
        inputs.say(backtester::Replayer(*plan.old).policy().warnings());
    }

    result.report = backtester::replayRecords(plan);
    addNotesOnReport(result);
    result.assumed.add(proposed.policy().assumptions(), request.pool.accepted);
    for (const backtester::Threshold& threshold : request.thresholds)
        if (threshold.isPassedBy(result.report))
            result.thresholdsMet.push_back({threshold, threshold.valueIn(result.report)});
    return result;
}

}  // namespace holdcheck::commands
