#include "commands/lint.h"

#include "api/bridge.h"

namespace holdcheck {

std::vector<Finding> lint(const std::vector<std::string>& paths, const Pool& pool) {
    return api::withPublicErrors([&] {
        std::vector<Finding> findings;
        const commands::LintResult result = commands::lint({api::requestOf(pool, findings), paths});
        findings.reserve(findings.size() + result.report.findings.size());
        for (const linter::Finding& finding : result.report.findings)
            findings.push_back(api::findingOf(finding.diagnostic));
        return findings;
    });
}

}  // namespace holdcheck
