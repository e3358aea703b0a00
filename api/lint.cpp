#include "linter/lint.h"

#include "api/bridge.h"

namespace holdcheck {

std::vector<Finding> lint(const std::vector<std::string>& paths, const Pool& pool) {
    return api::withPublicErrors([&] {
        std::vector<Finding> findings;
        const commands::PoolInputs inputs(api::requestOf(pool, findings), paths);
        const linter::LintOptions options{.read = inputs.options(inputs.release()),
                                          .releases = inputs.request().releases,
                                          .configPaths = pool.config};
        for (const linter::Finding& finding : linter::lintPaths(paths, options).findings)
            findings.push_back(api::findingOf(finding.diagnostic));
        return findings;
    });
}

}  // namespace holdcheck
