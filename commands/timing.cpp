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

std::optional<std::string> outcomeWithOtherTiming(const Simulation& simulation) {
    constexpr std::size_t kTimingsTried = 3;
    const simulator::Run& run = simulation.run;
    // Any delay changes how far a run has come at a fixed time, or at the end of its record.
    if (simulation.conditions.until || run.ending == simulator::Ending::Unknown) return std::nullopt;
    const std::vector<simulator::Conditions> all =
        sweepConditions(*simulation.simulator, *simulation.trace, simulation.conditions);
    for (std::size_t step = 1; step <= kTimingsTried && all.size() > 1; ++step) {
        // Steps of this size go along the diagonal of the sweep's grid, so that each varies several things at once.
        simulator::Conditions conditions = all[step * (all.size() - 1) / kTimingsTried];
        conditions.outcomeOnly = true;
        try {
            const simulator::Run other = simulation.simulator->run(*simulation.trace, conditions);
            if (fateOf(other) != fateOf(run)) return outcomeOf(other);
        } catch (const base::LimitError&) {
            return std::nullopt;  // Nobody asked for this run, so it must not cost the answer.
        }
    }
    return std::nullopt;
}

base::Assumptions timingAssumptionOf(const std::vector<const Simulation*>& simulations) {
    const auto depends = [](const Simulation* simulation) { return simulation->otherOutcome.has_value(); };
    base::Assumptions assumptions;
    const auto first = std::ranges::find_if(simulations, depends);
    if (first == simulations.end()) return assumptions;
    const simulator::Run& run = (*first)->run;
    const std::string which =
        simulations.size() == 1
            ? "the outcome depends on it; with another"
            : fmt::format("the outcome depends on it in {} of the {} runs; with another, for {} on {}",
                          std::ranges::count_if(simulations, depends), simulations.size(),
                          run.job.empty() ? "the job" : fmt::format("`{}`", run.job), run.release.text());
    assumptions.add(
        {.kind = "timing",
         .weight = base::Assumption::Weight::Default,
         .detail = base::Diagnostic(fmt::format("the usual timing, but {}: {}", which, *(*first)->otherOutcome))
                       .hint("to see each outcome", "sweep")});
    return assumptions;
}

}  // namespace holdcheck::commands
