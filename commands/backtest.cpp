#include "commands/backtest.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/limits.h"
#include "commands/dead_rules.h"
#include "grammar/parser.h"
#include "htcondor/attributes.h"
#include "tester/names.h"

namespace holdcheck::commands {
namespace {

using backtester::Measure;

readers::ReadOptions optionsOfPolicy(const simulator::PolicySources& policy, const PoolInputs& inputs,
                                     const htcondor::Release& release) {
    readers::ReadOptions options = inputs.options(release);
    options.defines = policy.macros;
    return options;
}

/// A history already has the holds that its pool's memory limit made, so the limit is off unless a file turns it on.
backtester::Scenario readScenario(simulator::PolicySources& policy, PoolInputs& inputs,
                                  const htcondor::Release& release) {
    policy::PolicyLoader loader({policy.configPaths, policy.submit}, optionsOfPolicy(policy, inputs, release));
    backtester::Scenario scenario{loader.config(), std::nullopt, release, policy.route};
    if (!policy.submit.empty()) scenario.submitted = loader.job();
    inputs.say(loader.notes());
    if (!policy::setsMemoryLimit(scenario.config)) {
        scenario.config = policy::withoutMemoryLimit(scenario.config, optionsOfPolicy(policy, inputs, release));
        policy.macros.emplace_back(kMemoryLimitKnob, "none");
    }
    return scenario;
}

/// What `against` does not replace is as in the new policy, but for the macros.
simulator::PolicySources oldPolicyOf(simulator::PolicySources policy, const std::vector<std::string>& against,
                                     const base::Files& files) {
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

std::vector<std::string> notesOnPolicy(const simulator::PolicySources& given, const readers::ReadOptions& options,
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
    result.notes = result.policyNotes;
    const backtester::BacktestReport& report = result.report;
    const backtester::Tally& total = report.proposed.total;
    if (report.skipped > 0)
        result.notes.push_back(
            fmt::format("{} skipped as damaged or past a limit", base::counted(report.skipped, "record")));
    if (report.duplicates > 0)
        result.notes.push_back(fmt::format("{} left out, because an earlier record tells of the same job",
                                           base::counted(report.duplicates, "record")));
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

void applyGates(BacktestResult& result, const BacktestRequest& request) {
    addNotesOnReport(result);
    result.assumed = Assumed(!request.thresholds.empty());
    result.assumed.add(result.assumptions, request.pool.accepted);
    for (const backtester::Threshold& threshold : request.thresholds) {
        if (threshold.needsOldPolicy() && !result.oldPolicy)
            throw base::InputError(fmt::format("`{}` needs an old policy to compare with", threshold.text));
        if (threshold.isPassedBy(result.report))
            result.thresholdsMet.push_back({threshold, threshold.valueIn(result.report)});
    }
}

/// The last macro changes fastest.
std::vector<BacktestVariant> variantsOf(const std::vector<MacroVariation>& variations,
                                        const std::vector<htcondor::Release>& releases) {
    std::vector<BacktestVariant> variants;
    variants.reserve(releases.size());
    for (const htcondor::Release& release : releases) variants.push_back({release.text()});
    for (const MacroVariation& variation : variations) {
        base::kVariants.check(variants.size() * variation.values.size());
        std::vector<BacktestVariant> combined;
        for (const BacktestVariant& variant : variants)
            for (const std::string& value : variation.values)
                combined.emplace_back(variant).macros.emplace_back(variation.name, value);
        variants = std::move(combined);
    }
    return variants;
}

std::string textOfPolicy(const policy::Policy& policy) {
    std::string text = policy.release().text();
    for (const policy::PolicyExpression& written : policy.set())
        text += fmt::format("\n{}={}", written.name, written.expression->text.text());
    for (const policy::Transform& transform : policy.set().transforms)
        for (const policy::TransformStep& step : transform.steps)
            text += fmt::format("\n{}={}", step.name, step.value.text());
    return text;
}

/// Reads the policy of each variant into `plan`, and gives their text.
std::vector<std::string> readVariants(const BacktestRequest& request, PoolInputs& inputs, BacktestResult& result,
                                      backtester::ReplayPlan& plan) {
    const std::vector<htcondor::Release> releases = inputs.releases();
    const std::size_t seriesLength = request.variations.empty() ? 1 : request.variations.back().values.size();
    std::vector<std::string> texts;
    simulator::PolicySources first;
    for (const BacktestVariant& variant : result.variants) {
        const htcondor::Release& release = releases[texts.size() * releases.size() / result.variants.size()];
        const simulator::PolicySources given = result.policyOf(variant);
        simulator::PolicySources tried = given;
        plan.proposed.push_back({readScenario(tried, inputs, release), texts.size() / seriesLength,
                                 variant.macros.empty() ? std::nullopt : base::toReal(variant.macros.back().second)});
        const backtester::Replayer replayer(plan.proposed.back().scenario);
        const policy::Policy& policy = replayer.policy();
        inputs.say(policy.warnings());
        result.leavesOutRule |= !knobsLeftOut(policy).empty();
        if (texts.size() * releases.size() % result.variants.size() == 0) {
            for (std::string& note : notesOnPolicy(given, optionsOfPolicy(given, inputs, release), policy))
                if (std::ranges::count(result.policyNotes, note) == 0) result.policyNotes.push_back(std::move(note));
        }
        if (texts.empty()) first = tried;
        texts.push_back(textOfPolicy(policy));
    }
    result.policy = first;
    return texts;
}

}  // namespace

simulator::PolicySources BacktestResult::policyOf(const BacktestVariant& variant) const {
    simulator::PolicySources varied = policy;
    if (!varied.release.empty()) varied.release = variant.release;
    for (const auto& macro : variant.macros) {
        std::erase_if(varied.macros, [&](const auto& given) { return base::sameName(given.first, macro.first); });
        varied.macros.push_back(macro);
    }
    return varied;
}

BacktestResult backtest(const BacktestRequest& request) {
    PoolInputs inputs(request.pool, request.against);
    const htcondor::Release release = inputs.release();
    simulator::PolicySources given = sourcesOf(request.pool, release);
    given.submit = request.submit;
    given.route = request.route;
    BacktestResult result{.release = release.text(),
                          .files = distinctFiles(request.files, inputs.files()),
                          .groupings = request.groupings,
                          .policy = given,
                          .variants = variantsOf(request.variations, inputs.releases())};
    backtester::ReplayPlan plan{.files = &inputs.files(),
                                .accepted = request.pool.accepted,
                                .threads = request.threads,
                                .showProgress = request.showProgress};
    for (const BacktestFile& file : result.files) plan.paths.push_back(file.path);
    for (const std::string& grouping : request.groupings)
        plan.groupings.push_back(grammar::parseOrThrow(base::MappedText::standalone("--by", grouping), release));
    std::vector<std::string> texts = readVariants(request, inputs, result, plan);
    if (!request.against.empty()) {
        result.oldPolicy = oldPolicyOf(given, request.against, inputs.files());
        plan.old = readScenario(*result.oldPolicy, inputs, release);
        const backtester::Replayer old(*plan.old);
        inputs.say(old.policy().warnings());
        texts.push_back("old " + textOfPolicy(old.policy()));
    }
    result.fingerprint = fmt::format("{:016x}", std::hash<std::string>()(base::listed(texts)));

    result.report = backtester::replayRecords(plan);
    if (result.variants.size() == 1 && request.variations.empty()) result.variants.clear();
    if (result.variants.size() == 1) result.report.variants = {result.report.proposed.total};
    result.assumptions = result.report.findings.assumptions();
    applyGates(result, request);
    return result;
}

BacktestResult mergeBacktests(std::vector<BacktestResult> parts, const BacktestRequest& request) {
    BacktestResult whole = std::move(parts.front());
    for (std::size_t at = 1; at < parts.size(); ++at) {
        BacktestResult& part = parts[at];
        if (part.fingerprint != whole.fingerprint || part.groupings != whole.groupings ||
            part.policy.macros != whole.policy.macros || part.policy.route != whole.policy.route ||
            part.variants.size() != whole.variants.size() || part.oldPolicy.has_value() != whole.oldPolicy.has_value())
            throw base::InputError(
                fmt::format("`{}` and `{}` are backtests of different policies, releases or groupings",
                            request.files.front(), request.files[at]));
        for (const BacktestFile& file : part.files)
            if (!file.wasPiped && std::ranges::count(whole.files, file.path, &BacktestFile::path) > 0)
                throw base::InputError(base::Diagnostic(fmt::format("`{}` has the jobs of `{}` a second time",
                                                                    request.files[at], file.path))
                                           .help("if these are different files, give them different names"));
        whole.report.append(std::move(part.report), at, whole.files.size());
        whole.files.insert(whole.files.end(), part.files.begin(), part.files.end());
        whole.assumptions.add(part.assumptions);
    }
    applyGates(whole, request);
    return whole;
}

}  // namespace holdcheck::commands
