#include "commands/diff.h"

#include "api/bridge.h"
#include "prover/describe.h"

namespace holdcheck {
namespace {

PolicyDifference publicDifference(const prover::Difference& difference) {
    PolicyDifference result{std::string(nameOf(difference.kind)), difference.policy,
                            std::string(nameOf(difference.direction())), difference.treatments[0].describe(),
                            difference.treatments[1].describe()};
    if (!difference.example) return result;
    result.now = difference.example->now;
    for (const auto& [name, value] : printedAd(*difference.example, false)) result.ad[name] = value;
    for (const auto& [name, value] : printedAd(*difference.example, true)) result.machine[name] = value;
    return result;
}

}  // namespace

Diff diff(const std::string& oldPath, const std::string& newPath, const Pool& pool, const DiffOptions& options) {
    return api::withPublicErrors([&] {
        Diff outcome;
        commands::DiffRequest request{
            .pool = api::requestOf(pool, outcome.warnings), .oldPath = oldPath, .newPath = newPath};
        if (!options.newHtcondor.empty())
            request.pool.releases = {api::releaseNamed(pool.htcondor), api::releaseNamed(options.newHtcondor)};
        const commands::DiffResult result = commands::diff(request);
        outcome.verdict = nameOf(result.verdict);
        for (const prover::Difference& difference : result.comparison.differences)
            outcome.differences.push_back(publicDifference(difference));
        outcome.undecided = result.comparison.undecided;
        outcome.assumptions = api::assumptionsOf(result.assumed);
        return outcome;
    });
}

}  // namespace holdcheck
