#include "linter/lint.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <exception>

#include "base/text.h"
#include "base/threads.h"
#include "linter/judge.h"
#include "linter/merging.h"
#include "linter/policy.h"
#include "linter/suppressions.h"

namespace holdcheck::linter {
namespace {

/// Fewer are not worth a thread.
constexpr std::size_t kTargetsPerThread = 16;

std::vector<LintReport> judgeAll(const LintTargets& found, const LintOptions& options) {
    const std::vector<LintTarget>& targets = found.targets;
    Judge judge(options, found.supplied);
    std::vector<LintReport> results(targets.size());
    std::atomic<std::size_t> next = 0;
    const std::size_t threads = std::clamp<std::size_t>(targets.size() / kTargetsPerThread, 1, base::availableCores());
    std::vector<std::exception_ptr> failures(threads);
    base::runOnThreads(threads, [&](std::size_t thread) {
        try {
            for (std::size_t i = next++; i < targets.size(); i = next++) results[i] = judge.judge(targets[i]);
        } catch (...) {
            failures[thread] = std::current_exception();
        }
    });
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
    return results;
}

LintReport lintTargets(const LintTargets& found, const LintOptions& options) {
    LintReport all{.passedOver = found.passedOver};
    for (const auto& [settings, problems] : found.problems) {
        std::vector<Finding> findings = problems;
        applySuppressions(findings, {});
        applySeverities(findings, *settings);
        std::ranges::move(findings, std::back_inserter(all.findings));
    }
    for (LintReport& result : judgeAll(found, options)) {
        std::ranges::move(result.findings, std::back_inserter(all.findings));
        std::ranges::move(result.files, std::back_inserter(all.files));
        all.assumptions.add(result.assumptions);
    }
    mergeFindings(all.findings);
    foldRepeatedCharacters(all.findings);
    std::ranges::sort(all.files);
    all.files.erase(std::unique(all.files.begin(), all.files.end()), all.files.end());
    // A DAG may have led to a file that the search did not know.
    std::erase_if(all.passedOver,
                  [&](const PassedOver& each) { return std::ranges::binary_search(all.files, each.path); });
    return all;
}

}  // namespace

LintReport lintPaths(const std::vector<std::string>& paths, const LintOptions& options) {
    return lintTargets(findTargets(paths, options), options);
}

LintReport lintSource(const base::SourcePtr& source, const LintOptions& options) {
    return lintTargets(findTargets(source, readers::kindOf(*source), options), options);
}

LintReport lintExpression(const std::string& text, const std::string& setting, const LintOptions& options) {
    const bool isCommand = isPolicySetting(setting, true);
    if (!isCommand && !isPolicySetting(setting, false)) {
        throw base::InputError(base::Diagnostic(fmt::format("`{}` is not a policy command or knob", setting))
                                   .help("name one such as `periodic_release` or `SYSTEM_PERIODIC_HOLD`"));
    }
    std::string line = fmt::format("{} = {}", setting, text);
    std::ranges::replace(line, '\n', ' ');
    const base::SourcePtr source = base::makeSource("<expr>", std::move(line));
    return lintTargets(findTargets(source, isCommand ? readers::FileKind::Submit : readers::FileKind::Config, options),
                       options);
}

}  // namespace holdcheck::linter
