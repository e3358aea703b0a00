#pragma once

#include <map>
#include <mutex>

#include "linter/inputs/targets.h"
#include "policy/policy_set.h"

namespace holdcheck::linter {

/// The configuration that submit files are judged with.
struct SitePool {
    readers::Config config;
    policy::PolicySet policies;
    std::vector<base::Diagnostic> problems;
};

/// Reads units and runs the rules on them. Safe to call from any thread.
class Judge {
public:
    Judge(const LintOptions& options, const SuppliedNames& supplied) : options_(options), supplied_(supplied) {}

    /// The findings on every release asked for, with comments and settings applied.
    LintReport judge(const LintTarget& unit);

private:
    struct Reading;

    /// Adds to `report`, and gives the texts that were read.
    std::vector<base::Location> judgeOnce(const LintTarget& unit, const Rendering* rendering,
                                          const htcondor::Release& release, LintReport& report);
    void judgeSubmitFile(Reading& reading);
    void judgeConfig(Reading& reading);
    const SitePool& poolFor(const std::vector<std::string>& paths, const readers::ReadOptions& options);

    const LintOptions& options_;
    const SuppliedNames& supplied_;
    std::mutex mutex_;
    std::map<std::pair<std::vector<std::string>, htcondor::Version>, SitePool> pools_;
};

}  // namespace holdcheck::linter
