#include "simulator/sweep.h"

#include <fmt/core.h>

#include <algorithm>

namespace holdcheck::simulator {
namespace {

/// The starter reports the last snapshot of the job's processes, which is taken this often.
constexpr Seconds kSnapshotInterval = 15;
/// Long enough for one of the machine's polls to come before execute.
constexpr Seconds kSlowSetUp = 6;

template <class Change>
void varyConditions(std::vector<Conditions>& all, std::initializer_list<Seconds> values, const Change& change) {
    const std::size_t count = all.size();
    for (const Seconds value : values) {
        for (std::size_t i = 0; i < count; ++i) {
            Conditions varied = all[i];
            change(varied, value);
            all.push_back(std::move(varied));
        }
    }
}

}  // namespace

std::vector<Conditions> sweepConditions(const Conditions& base, const policy::Pool& pool) {
    std::vector<Conditions> all{base};
    const Seconds interval = pool.scheddInterval;
    if (base.sampleAge == 0)
        varyConditions(all, {kSnapshotInterval / 3, kSnapshotInterval - 1},
                       [](Conditions& c, Seconds age) { c.sampleAge = age; });
    if (base.startDelays.empty()) {
        varyConditions(all, {20, interval + 30, interval + 15 * base::kMinute},
                       [](Conditions& c, Seconds delay) { c.startDelays = {delay}; });
    }
    if (base.setUpTime == 1) varyConditions(all, {kSlowSetUp}, [](Conditions& c, Seconds time) { c.setUpTime = time; });
    if (!base.scheddPhase && interval > 0) {
        varyConditions(all, {0, interval / 4, 3 * interval / 4},
                       [](Conditions& c, Seconds phase) { c.scheddPhase = phase; });
    }
    return all;
}

std::string outlineOf(const Run& run) {
    // How many turns of a loop were seen before it was recognised is not part of the outcome.
    std::vector<std::string> steps;
    for (const Event& event : run.events) {
        std::string step = fmt::format("{} {}/{} {} {} {}", nameOf(event.kind), event.reason.code, event.reason.subcode,
                                       event.rule ? event.rule->name : "", event.runTime.has_value(),
                                       event.premature ? nameOf(event.premature->kind) : "");
        if (!run.loops || std::ranges::find(steps, step) == steps.end()) steps.push_back(std::move(step));
    }
    std::string outline(nameOf(run.ending));
    for (const std::string& step : steps) outline += "|" + step;
    return outline;
}

std::vector<SweepOutcome> sweep(Simulator& simulator, const readers::Trace& trace, const Conditions& base) {
    std::vector<SweepOutcome> outcomes;
    std::vector<std::string> outlines;
    for (const Conditions& conditions : sweepConditions(base, simulator.policy().pool())) {
        Run run = simulator.run(trace, conditions);
        const std::string outline = outlineOf(run);
        const auto index = static_cast<std::size_t>(std::ranges::find(outlines, outline) - outlines.begin());
        if (index == outlines.size()) {
            outlines.push_back(outline);
            outcomes.push_back({std::move(run), {}});
        }
        outcomes[index].conditions.push_back(conditions);
    }
    return outcomes;
}

}  // namespace holdcheck::simulator
