#include "commands/lint.h"

#include <algorithm>

#include "commands/baseline.h"
#include "htcondor/release_assumption.h"

namespace holdcheck::commands {
namespace {

linter::LintOptions lintOptionsOf(const LintRequest& request, const PoolInputs& inputs) {
    linter::LintOptions options{
        .read = inputs.options({}), .configPaths = request.pool.configPaths, .allowedPaths = request.pool.allowedPaths};
    for (const htcondor::Release& release : request.pool.releases) {
        if (std::ranges::find(options.releases, release) == options.releases.end()) options.releases.push_back(release);
    }
    if (!request.settingsPath.empty()) {
        options.settings =
            std::make_shared<linter::Settings>(linter::Settings::read(request.settingsPath, inputs.files()));
    } else if (!request.findsSettings) {
        options.settings = std::make_shared<linter::Settings>();
    }
    options.detects = request.detects;
    return options;
}

void applyBaseline(const LintRequest& request, const base::Files& files, LintResult& result) {
    const bool writes = request.baselineUse == LintRequest::BaselineUse::Write;
    const std::string& path = request.baselinePath;
    Baseline baseline = writes && !files.exists(path) ? Baseline(path, files) : Baseline::read(path, files);
    if (writes)
        baseline.record(result.report,
                        std::min(request.failOn.value_or(base::Severity::Error), base::Severity::Warning));
    result.baselined = baseline.filter(result.report, result.stale);
    if (request.baselineUse != LintRequest::BaselineUse::Read) result.newBaseline = baseline.text();
}

}  // namespace

LintResult lint(const LintRequest& request) {
    const PoolInputs inputs(request.pool, request.paths);
    const linter::LintOptions options = lintOptionsOf(request, inputs);
    LintResult result{request.expression ? linter::lintExpression(*request.expression, request.setting, options)
                                         : linter::lintPaths(request.paths, options)};
    result.safeFixes = linter::collectFixes(result.report.findings, base::FixSafety::KeepsBehaviour);
    std::erase_if(result.safeFixes, [&](const linter::FileFixes& file) {
        const std::string& path = file.source->name();
        return !std::ranges::binary_search(result.report.files, path) || !inputs.files().exists(path);
    });
    if (!request.baselinePath.empty()) applyBaseline(request, inputs.files(), result);
    for (const htcondor::Release& release : request.pool.releases)
        result.assumed.add(htcondor::assumptionsOf(release), request.pool.accepted);
    result.assumed.add(result.report.assumptions, request.pool.accepted);
    for (const linter::Finding& finding : result.report.findings) {
        result.assumed.add(finding.assumptions, request.pool.accepted);
        result.fails = result.fails || (request.failOn && finding.diagnostic.severity >= *request.failOn);
    }
    return result;
}

}  // namespace holdcheck::commands
