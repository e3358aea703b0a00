#include "backtester/backtest.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "backtester/thresholds.h"
#include "base/threads.h"
#include "cli/backtest/backtest_view.h"
#include "cli/backtest/dead_rules.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "grammar/parser.h"
#include "htcondor/attributes.h"
#include "tester/names.h"

namespace holdcheck::cli {
namespace {

using backtester::Measure;
using base::Diagnostic;
using base::InputError;

constexpr std::string_view kMemoryLimitKnob = "CGROUP_MEMORY_LIMIT_POLICY";

/// The files and macros that make up one policy.
struct ScenarioFiles : policy::PolicyFiles {
    readers::ReadOptions options;
};

/// A history already has the holds that its pool's memory limit made, so the limit is off unless a file turns it on.
backtester::Scenario readScenario(ScenarioFiles& files, Complainer& complainer) {
    policy::PolicyLoader loader(files, files.options);
    backtester::Scenario scenario{loader.config()};
    if (!files.submit.empty()) scenario.submitted = loader.job();
    complainer.complain(loader.notes());
    if (!scenario.config.isSet(kMemoryLimitKnob, readers::Daemon::Starter)) {
        files.options.defines.emplace_back(kMemoryLimitKnob, "none");
        scenario.config = scenario.config.reread(files.options);
    }
    return scenario;
}

/// What `--against` does not replace is as in the new policy, but for `-D`.
ScenarioFiles oldScenarioFiles(const Arguments& arguments, ScenarioFiles files) {
    std::vector<std::string> configs;
    for (const std::string& path : arguments.values("--against")) {
        if (policy::isSubmitFile(path, *files.options.files))
            files.submit = path;
        else
            configs.push_back(path);
    }
    if (!configs.empty()) files.config = std::move(configs);
    files.options.defines.clear();
    return files;
}

/// Each file once, however it is spelt: `history history*` would count its jobs twice.
std::vector<std::string> historyFilesOf(const Arguments& arguments) {
    std::vector<std::string> paths;
    std::set<std::string> seen;
    for (const std::string& path : arguments.values("HISTORY")) {
        std::error_code error;
        const std::filesystem::path real = std::filesystem::canonical(path, error);
        if (seen.insert(error || path == "-" ? path : real.string()).second) paths.push_back(path);
    }
    return paths;
}

std::vector<std::string> simulateArguments(const Arguments& arguments, const ScenarioFiles& files) {
    std::vector<std::string> words;
    const auto add = [&](const char* option, const std::vector<std::string>& values) {
        for (const std::string& value : values) words.insert(words.end(), {option, value});
    };
    if (!files.submit.empty()) words.push_back(files.submit);
    add("--htcondor", arguments.values("--htcondor"));
    add("--config", files.config);
    add("--allow-path", arguments.values("--allow-path"));
    for (const auto& [name, value] : files.options.defines)
        words.insert(words.end(), {"-D", fmt::format("{}={}", name, value)});
    if (arguments.has("--allow-env")) words.emplace_back("--allow-env");
    return words;
}

std::vector<backtester::Threshold> thresholdsOf(const Arguments& arguments) {
    // A blank parts two limits as a comma does, except inside `held > 5 %`.
    std::vector<std::string> texts;
    for (const std::string& word : arguments.list("--fail-on")) {
        if (texts.empty() || !(texts.back().ends_with('>') || word.starts_with('>') || word == "%"))
            texts.emplace_back();
        texts.back() += word;
    }
    std::vector<backtester::Threshold> thresholds;
    for (const std::string& text : texts)
        if (thresholds.emplace_back(backtester::Threshold::parse(text)).needsOldPolicy() && !arguments.has("--against"))
            throw InputError(fmt::format("`--fail-on {}` needs `--against`", text));
    return thresholds;
}

std::string backtestProgressLine(const backtester::BacktestProgress& progress) {
    constexpr std::size_t kBarWidth = 30;
    std::string jobs = base::withThousands(progress.records) + " jobs";
    if (!progress.share) return jobs;
    const auto filled = static_cast<std::size_t>(*progress.share * kBarWidth);
    return fmt::format("[{:<{}}] {:3.0f}%  {}", std::string(filled, '#'), kBarWidth, *progress.share * 100, jobs);
}

std::string undefinedGroupingNote(const grammar::Expression& grouping) {
    const std::string note = fmt::format("`{}` is undefined for every job", grouping.text.text());
    const bool isUnknown =
        grouping.root.kind == grammar::Kind::Name && htcondor::findAttribute(grouping.root.name) == nullptr;
    const auto meant = isUnknown ? base::closestName(grouping.root.name, htcondor::attributeNames()) : std::nullopt;
    return meant ? fmt::format("{}; did you mean `{}`?", note, *meant) : note;
}

std::vector<std::string> backtestNotes(const backtester::BacktestReport& report,
                                       const backtester::BacktestRequest& request, const ScenarioFiles& files,
                                       const policy::Policy& policy) {
    std::vector<std::string> notes = notesOnDeadRules(files, files.options);
    for (const auto& [name, value] : files.options.defines) {
        if (const std::optional<Diagnostic> slip = tester::misspeltMacro(name, policy))
            notes.push_back(fmt::format("{}; {}", slip->message, slip->helps.front()));
    }
    if (report.skipped > 0)
        notes.push_back(fmt::format("{} skipped as damaged or past a limit", base::counted(report.skipped, "record")));
    if (report.proposed.total[Measure::CutShort].jobs > 0)
        notes.emplace_back(
            "a job is cut short if the real one was stopped before this policy would have acted, so the rest is "
            "unknown");
    for (std::size_t i = 0; i < request.groupings.size(); ++i) {
        const backtester::Tally* undefined = report.proposed.by[i].find("undefined");
        if (undefined != nullptr &&
            (*undefined)[Measure::Replayed].jobs == report.proposed.total[Measure::Replayed].jobs)
            notes.push_back(undefinedGroupingNote(*request.groupings[i]));
    }
    if (policy.allRules().empty() && knobsLeftOut(policy).empty())
        notes.emplace_back(request.proposed.submitted
                               ? "neither the submit file nor the configuration has a policy"
                               : "the configuration has no policy, so only the jobs' own was replayed");
    return notes;
}

std::string renderBacktest(const BacktestView& view, const std::string& format, const Style& style) {
    if (format == "json") return renderBacktestJson(view);
    if (format == "csv") return renderBacktestCsv(view);
    return format == "html" ? renderBacktestHtml(view) : renderBacktestText(view, style);
}

backtester::BacktestReport backtestWithProgress(backtester::BacktestRequest& request, Console& console) {
    request.showProgress = [&](const backtester::BacktestProgress& progress) {
        console.progress(backtestProgressLine(progress));
    };
    backtester::BacktestReport report = backtester::backtest(request);
    console.progress("");
    for (const backtester::SkippedRecord& record : report.firstSkipped) console.complain(record.cause);
    return report;
}

int runBacktest(const Arguments& arguments, Console& console) {
    constexpr long long kMostThreads = 256;
    const std::vector<backtester::Threshold> thresholds = thresholdsOf(arguments);
    const PolicyInputs inputs(arguments, arguments.values("--against"));
    backtester::BacktestRequest request{.files = historyFilesOf(arguments), .release = releaseOf(arguments)};
    request.threads =
        static_cast<std::size_t>(arguments.integer("--threads", 1, kMostThreads).value_or(base::availableCores()));
    for (const std::string& grouping : arguments.values("--by"))
        request.groupings.push_back(
            grammar::parseOrThrow(base::MappedText::standalone("--by", grouping), request.release));

    Complainer complainer(console);
    const ScenarioFiles given{{arguments.values("--config"), arguments.value("--submit")},
                              inputs.options(request.release)};
    ScenarioFiles files = given;
    request.proposed = readScenario(files, complainer);
    const backtester::Replayer proposed(request.proposed, request.release);
    complainer.complain(proposed.policy().warnings());
    ScenarioFiles oldFiles = oldScenarioFiles(arguments, given);
    if (arguments.has("--against")) {
        request.old = readScenario(oldFiles, complainer);
        console.complain(backtester::Replayer(*request.old, request.release).policy().warnings());
    }

    BacktestView view{backtestWithProgress(request, console),
                      request.release.text(),
                      request.files,
                      arguments.values("--by"),
                      simulateArguments(arguments, files),
                      simulateArguments(arguments, oldFiles)};
    view.notes = backtestNotes(view.report, request, given, proposed.policy());
    view.leavesOutRule = !knobsLeftOut(proposed.policy()).empty();
    console.write(renderBacktest(view, arguments.value("--format"), console.style()));

    int status = kExitFine;
    if (!thresholds.empty() && view.leavesOutRule) {
        console.complain(ruleLeftOutError());
        status = kExitFindings;
    }
    for (const backtester::Threshold& threshold : thresholds) {
        if (!threshold.isPassedBy(view.report)) continue;
        console.complain(Diagnostic(fmt::format("`--fail-on {}` is met: {} is {:.6g}{}", threshold.text, threshold.name,
                                                threshold.valueIn(view.report), threshold.isPercent ? "%" : "")));
        status = kExitFindings;
    }
    return status;
}

}  // namespace

Command backtestCommand() {
    return {.name = "backtest",
            .summary = "Replay a pool's history to see what a policy would have done to its jobs",
            .options = withPolicyOptions({
                {.name = "HISTORY",
                 .help = "History files or `condor_history` output, plain or compressed; `-` is standard input",
                 .repeatable = true,
                 .required = true},
                {.name = "--submit", .value = "FILE", .help = "A submit file whose policy replaces each job's own"},
                {.name = "--against",
                 .value = "PATH",
                 .help = "The old configuration, or old submit file, to compare with; repeatable",
                 .repeatable = true},
                {.name = "--by",
                 .value = "EXPR",
                 .help = "Group jobs by an attribute or expression too; repeatable",
                 .repeatable = true},
                {.name = "--fail-on",
                 .value = "LIMITS",
                 .help = "Exit with 1 if any is met, such as `looping,held>5%`",
                 .repeatable = true},
                {.name = "--threads", .value = "N", .help = "Default: one for each core"},
                releaseOption(),
                formatOption({"text", "json", "csv", "html"}),
            }),
            .examples =
                {"holdcheck backtest history --config new.conf --against old.conf --by Owner",
                 "condor_history -long -limit 10000 | holdcheck backtest - --config new.conf --fail-on 'succeeded>1%'"},
            .run = runBacktest};
}

}  // namespace holdcheck::cli
