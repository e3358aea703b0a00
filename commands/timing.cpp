#include "commands/timing.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "base/limits.h"
#include "simulator/report/summary.h"

namespace holdcheck::commands {
namespace {

/// What a user would call the outcome. How often something happens, and when, is left out.
auto fateOf(const simulator::Run& run) {
    using Kind = simulator::Event::Kind;
    return std::tuple(run.ending, run.first(Kind::Hold) != nullptr, run.firstPremature() != nullptr,
                      run.heldAtExit() != nullptr);
}

}  // namespace

std::optional<base::Assumption> timingAssumption(const Simulation& simulation) {
    constexpr std::size_t kTimingsTried = 3;
    const simulator::Run& run = simulation.run;
    // Any delay changes how far a run has come at a fixed time, or at the end of its record.
    if (simulation.conditions.until || run.ending == simulator::Ending::Unknown) return std::nullopt;
    const std::vector<simulator::Conditions> all =
        sweepConditions(simulation.conditions, simulation.simulator->policy().pool());
    for (std::size_t step = 1; step <= kTimingsTried && all.size() > 1; ++step) {
        // Steps of this size go along the diagonal of the sweep's grid, so that each varies several things at once.
        simulator::Conditions conditions = all[step * (all.size() - 1) / kTimingsTried];
        conditions.outcomeOnly = true;
        try {
            const simulator::Run other = simulation.simulator->run(*simulation.trace, conditions);
            if (fateOf(other) == fateOf(run)) continue;
            const std::string job = run.job.empty() ? "the job" : fmt::format("`{}`", run.job);
            return base::Assumption{
                .kind = "timing",
                .subject = run.job,
                .weight = base::Assumption::Weight::Default,
                .detail = base::Diagnostic(fmt::format("the usual timing; with another, {} fares differently on {}: {}",
                                                       job, run.release.text(), outcomeOf(other)))
                              .hint("to see each outcome", "sweep")};
        } catch (const base::LimitError&) {
            return std::nullopt;  // Nobody asked for this run, so it must not cost the answer.
        }
    }
    return std::nullopt;
}

}  // namespace holdcheck::commands
