#include "commands/backtest.h"

#include <fmt/core.h>

#include "base/threads.h"
#include "cli/backtest/backtest_view.h"
#include "cli/backtest/saved_backtest.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"

namespace holdcheck::cli {
namespace {

using base::Diagnostic;
using base::InputError;

std::vector<backtester::Threshold> thresholdsOf(const Arguments& arguments, bool merges) {
    // A blank parts two limits as a comma does, except inside `held > 5 %`.
    std::vector<std::string> texts;
    for (const std::string& word : arguments.list("--fail-on")) {
        if (texts.empty() || !(texts.back().ends_with('>') || word.starts_with('>') || word == "%"))
            texts.emplace_back();
        texts.back() += word;
    }
    std::vector<backtester::Threshold> thresholds;
    for (const std::string& text : texts)
        if (thresholds.emplace_back(backtester::Threshold::parse(text)).needsOldPolicy() &&
            !arguments.has("--against") && !merges)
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

std::string renderBacktest(const BacktestResult& result, const std::string& format, const Style& style) {
    if (format == "json") return renderBacktestJson(result);
    if (format == "csv") return renderBacktestCsv(result);
    return format == "html" ? renderBacktestHtml(result) : renderBacktestText(result, style);
}

std::vector<commands::MacroVariation> variationsOf(const Arguments& arguments) {
    std::vector<commands::MacroVariation> variations;
    for (const std::string& text : arguments.values("--vary"))
        variations.push_back(commands::MacroVariation::parse(text));
    return variations;
}

BacktestResult mergeSaved(const Arguments& arguments, const commands::BacktestRequest& request,
                          const base::Files& files) {
    for (const char* option : {"--config", "-D", "--submit", "--route", "--against", "--by", "--vary", "--htcondor"})
        if (arguments.has(option))
            throw InputError(
                fmt::format("saved results can only be merged; give `{}` to the backtests that make them", option));
    std::vector<BacktestResult> parts;
    parts.reserve(request.files.size());
    for (const std::string& path : request.files) parts.push_back(readSavedBacktest(files.read(path)));
    return commands::mergeBacktests(std::move(parts), request);
}

int runBacktest(const Arguments& arguments, Console& console) {
    constexpr long long kMostThreads = 256;
    const base::DiskFiles disk;
    const bool merges = isSavedBacktest(disk, arguments.values("HISTORY").front());
    const commands::BacktestRequest request{
        .pool = poolRequestOf(arguments, console),
        .files = arguments.values("HISTORY"),
        .submit = arguments.value("--submit"),
        .route = arguments.value("--route"),
        .against = arguments.values("--against"),
        .groupings = arguments.values("--by"),
        .variations = variationsOf(arguments),
        .thresholds = thresholdsOf(arguments, merges),
        .threads =
            static_cast<std::size_t>(arguments.integer("--threads", 1, kMostThreads).value_or(base::availableCores())),
        .showProgress = [&](const auto& progress) { console.progress(backtestProgressLine(progress)); }};
    const BacktestResult result = merges ? mergeSaved(arguments, request, disk) : commands::backtest(request);
    console.progress("");
    for (const backtester::SkippedRecord& record : result.report.firstSkipped) console.complain(record.cause);
    if (arguments.value("--format") == "csv") console.complain(result.assumed.diagnostics());
    console.write(renderBacktest(result, arguments.value("--format"), console.style()));
    for (const auto& [threshold, value] : result.thresholdsMet)
        console.complain(Diagnostic(fmt::format("`--fail-on {}` is met: {} is {:.6g}{}", threshold.text, threshold.name,
                                                value, threshold.isPercent ? "%" : "")));
    return result.fails() ? kExitFindings : kExitFine;
}

}  // namespace

Command backtestCommand() {
    return {.name = "backtest",
            .summary = "Replay a pool's history to see what a policy would have done to its jobs",
            .options = withPolicyOptions({
                {.name = "HISTORY",
                 .help = "History, epoch history or event logs, plain or compressed; `-` is standard input. Or JSON "
                         "results to merge",
                 .repeatable = true,
                 .required = true},
                {.name = "--submit", .value = "FILE", .help = "A submit file whose policy replaces each job's own"},
                {.name = "--route", .value = "NAME", .help = "Take each job as this route of the job router leaves it"},
                {.name = "--against",
                 .value = "PATH",
                 .help = "The old configuration, or old submit file, to compare with; repeatable",
                 .repeatable = true},
                {.name = "--by",
                 .value = "EXPR",
                 .help = "Group jobs by an attribute or expression too; repeatable",
                 .repeatable = true},
                {.name = "--vary",
                 .value = "NAME=VALUES",
                 .help = "Try each value of a macro, such as `X=1.2,1.5,2` or `X=1..4:0.5`; repeatable",
                 .repeatable = true},
                {.name = "--fail-on",
                 .value = "LIMITS",
                 .help = "Exit with 1 if any is met, such as `looping,held>5%`",
                 .repeatable = true},
                {.name = "--threads", .value = "N", .help = "Default: one for each core"},
                releasesOption(),
                formatOption({"text", "json", "csv", "html"}),
            }),
            .examples =
                {"holdcheck backtest history --config new.conf --against old.conf --by Owner",
                 "holdcheck backtest history epoch_history --config new.conf --vary MEM_FACTOR=1.0..2.0:0.25",
                 "condor_history -long -limit 10000 | holdcheck backtest - --config new.conf --fail-on 'succeeded>1%'"},
            .run = runBacktest};
}

}  // namespace holdcheck::cli
