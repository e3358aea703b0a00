#include "simulator/sweep.h"

#include <fmt/core.h>

#include <algorithm>

namespace holdcheck::simulator {
namespace {

/// The starter reports the last snapshot of the job's processes, which is taken this often.
constexpr Seconds kSnapshotInterval = 15;
/// Long enough for one of the machine's polls to come before execute.
constexpr Seconds kSlowSetUp = 6;
/// What a busy machine takes to stop a program that does not resist.
constexpr Seconds kSlowStop = 5;

template <class Value = Seconds, class Change>
void varyConditions(std::vector<Conditions>& all, std::type_identity_t<std::initializer_list<Value>> values,
                    const Change& change) {
    const std::size_t count = all.size();
    for (const Value value : values) {
        for (std::size_t i = 0; i < count; ++i) {
            Conditions varied = all[i];
            change(varied, value);
            all.push_back(std::move(varied));
        }
    }
}

}  // namespace

std::vector<Conditions> sweepConditions(Simulator& simulator, const readers::Trace& trace, const Conditions& base) {
    simulator.adopt(trace);  // A job can bring rules of its own, or get them from a transform.
    const policy::Policy& policy = simulator.policy();
    std::vector<Conditions> all{base};
    const Seconds interval = policy.pool().scheddInterval;
    if (base.sampleAge == 0)
        varyConditions(all, {kSnapshotInterval / 3, kSnapshotInterval - 1},
                       [](Conditions& c, Seconds age) { c.sampleAge = age; });
    if (base.startDelays.empty()) {
        varyConditions(all, {20, interval + 30, interval + 15 * base::kMinute},
                       [](Conditions& c, Seconds delay) { c.startDelays = {delay}; });
    }
    if (base.setUpTimes.empty())
        varyConditions(all, {kSlowSetUp}, [](Conditions& c, Seconds time) { c.setUpTimes = {time}; });
    if (base.stopDelay == 0) varyConditions(all, {kSlowStop}, [](Conditions& c, Seconds time) { c.stopDelay = time; });
    const bool seesEndOfInput =
        policy.reads(slotOf(policy::Attr::TransferringInput)) || policy.reads(slotOf(policy::Attr::TransferInFinished));
    if (seesEndOfInput && !base.faults.has(Fault::LateInputNotice))
        varyConditions<Fault>(all, {Fault::LateInputNotice}, [](Conditions& c, Fault fault) { c.faults.add(fault); });
    if (!base.scheddPhase && interval > 0) {
        varyConditions(all, {0, interval / 4, 3 * interval / 4},
                       [](Conditions& c, Seconds phase) { c.scheddPhase = phase; });
    }
    // A race with the machine's poll can be lost at one restart and won at the next.
    constexpr std::size_t kRestartsVaried = 3;
    for (std::size_t restart = 1; restart <= kRestartsVaried && base.setUpTimes.empty(); ++restart) {
        Conditions once = base;
        once.setUpTimes.assign(restart + 2, 1);
        once.setUpTimes[restart] = kSlowSetUp;
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(restart), std::move(once));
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
    for (const Conditions& conditions : sweepConditions(simulator, trace, base)) {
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
