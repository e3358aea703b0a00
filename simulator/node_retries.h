#pragma once

#include <string_view>

#include "readers/submit/dag_node.h"
#include "readers/traces/trace.h"
#include "simulator/run.h"

// What DAGMan does around whole runs. Each retry is a new job, so its counters and dates start afresh.
namespace holdcheck::simulator {

enum class NodeResult {
    Succeeds,
    Retried,
    Fails,
    Waits,    ///< The job never leaves the queue, and DAGMan waits for it for ever.
    Unknown,  ///< The run was not followed to its end.
};

/// `succeeds`, `retried`, `fails`, `waits` or `unknown`.
std::string_view nameOf(NodeResult result);

/// What follows from try number `retry`, counted from 0.
NodeResult nodeResultOf(const readers::DagNode& node, int retry, const Run& run);

/// Its scripts have a say in whether it fails, and they are never run.
base::Assumptions assumptionsOnScripts(const readers::DagNode& node);

/// The trace for the try after `run`: submitted as that ends, with the attempts that are left. The last repeats.
readers::Trace traceAfter(const Run& run, readers::Trace trace);

}  // namespace holdcheck::simulator
