#pragma once

#include "linter/analysis/search.h"

// The checks of `fires-at-once`, and what they share.
namespace holdcheck::linter {

/// The last comparison that the firing rested on, passing over tests of `JobStatus` where there is another.
const evaluator::Step& decisiveComparison(const Sighting& sighting);
/// `age < limit` or `use < limit`, where nothing else waits for the job to get on.
bool looksReversed(const evaluator::Step& comparison);
void reportFiringAtOnce(PolicyGroup& group, const Sighting& sighting, std::string_view kindOfJob,
                        base::Severity severity);

/// A policy at exit that keeps the job that succeeded, and lets the one that failed go.
void checkReversedExitTest(PolicyGroup& group);
/// A remove that is meant for jobs long on hold, and takes those just held instead.
void checkReversedTimeOnHold(PolicyGroup& group);
/// A test for too little CPU that no job can pass, as when a share is compared with a percentage.
void checkUnreachableCpuFloor(PolicyGroup& group);

}  // namespace holdcheck::linter
