#include "commands/lint.h"

#include "api/bridge.h"

namespace holdcheck {

std::vector<Finding> lint(const std::vector<std::string>& paths, const Pool& pool) {
    return api::withPublicErrors([&] {
        std::vector<Finding> findings;
        const commands::LintResult result = commands::lint({api::requestOf(pool, findings), paths});
        findings.reserve(findings.size() + result.report.findings.size());
        for (const linter::Finding& found : result.report.findings) {
            Finding& finding = findings.emplace_back(api::findingOf(found.diagnostic));
            if (const auto& witness = found.witness)
                finding.witness = {witness->job, witness->timeline, witness->command, witness->trace};
            commands::Assumed assumed;
            assumed.add(found.assumptions, pool.assume);
            finding.assumptions = api::assumptionsOf(assumed);
        }
        return findings;
    });
}

}  // namespace holdcheck
