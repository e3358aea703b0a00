#include "simulator/node_retries.h"

#include <algorithm>
#include <array>

namespace holdcheck::simulator {

std::string_view nameOf(NodeResult result) {
    constexpr std::array kNames{"succeeds", "retried", "fails", "waits", "unknown"};
    return kNames.at(static_cast<std::size_t>(result));
}

NodeResult nodeResultOf(const readers::DagNode& node, int retry, const Run& run) {
    if (run.ending == Ending::Unknown || run.ending == Ending::Stopped) return NodeResult::Unknown;
    if (run.ending != Ending::Completed && run.ending != Ending::Removed) return NodeResult::Waits;
    const Event* exit = run.first(Event::Kind::Complete);
    if (exit != nullptr) {
        // DAGMan does not ask `success_exit_code`, and takes a signal for an exit with its number negated.
        const int status = exit->exitSignal ? -*exit->exitSignal : exit->exitCode.value_or(0);
        if (status == 0) return NodeResult::Succeeds;
        if (status == node.unlessExit || status == node.abortExit) return NodeResult::Fails;
    }
    return retry < node.retries ? NodeResult::Retried : NodeResult::Fails;
}

base::Assumptions assumptionsOnScripts(const readers::DagNode& node) {
    base::Assumptions assumptions;
    if (node.scripts.empty()) return assumptions;
    assumptions.add(
        {.kind = "node-script",
         .subject = node.name,
         .detail = base::Diagnostic("the node's scripts are not run, and are taken to leave its result as it is")
                       .label(node.scripts.front())});
    return assumptions;
}

readers::Trace traceAfter(const Run& run, readers::Trace trace) {
    const auto used = std::min<std::ptrdiff_t>(run.count(Event::Kind::Execute), std::ssize(trace.attempts) - 1);
    if (used > 0) trace.attempts.erase(trace.attempts.begin(), trace.attempts.begin() + used);
    trace.submitTime = run.submitDate + run.endTime;
    return trace;
}

}  // namespace holdcheck::simulator
