#include "linter/lint.h"

#include "api/bridge.h"

namespace holdcheck {

std::vector<Finding> lint(const std::vector<std::string>& paths, const Pool& pool) {
    return api::withPublicErrors([&] {
        const base::DiskFiles files = api::filesFor(pool, paths);
        linter::LintOptions options{.read = api::readOptionsFor(pool, files), .configPaths = pool.config};
        if (!pool.htcondor.empty()) options.releases = {options.read.release};
        std::vector<Finding> findings;
        for (const linter::Finding& finding : linter::lintPaths(paths, options).findings)
            findings.push_back(api::findingOf(finding.diagnostic));
        return findings;
    });
}

}  // namespace holdcheck
