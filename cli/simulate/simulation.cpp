#include "cli/simulate/simulation.h"

#include <fmt/core.h>

namespace holdcheck::cli {

std::string jobNameOf(const Simulation& simulation) {
    const std::string& job = simulation.run.job;
    if (!simulation.nodeTry || simulation.nodeTry->retry == 0) return job;
    return fmt::format("{}{}retry {}", job, job.empty() ? "" : ", ", simulation.nodeTry->retry);
}

std::string nodeSentence(const Simulation& simulation) {
    using simulator::NodeResult;
    if (!simulation.nodeTry) return {};
    const auto& [node, retry, result] = *simulation.nodeTry;
    switch (result) {
    case NodeResult::Succeeds: return fmt::format("node `{}` succeeds", node);
    case NodeResult::Retried: return fmt::format("DAGMan retries node `{}`, as a new job", node);
    case NodeResult::Fails: return fmt::format("node `{}` fails", node);
    case NodeResult::Waits: return fmt::format("DAGMan waits for node `{}` for ever, and does not retry it", node);
    case NodeResult::Unknown: break;
    }
    return fmt::format("what becomes of node `{}` is unknown", node);
}

}  // namespace holdcheck::cli
