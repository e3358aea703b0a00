#pragma once

#include "linter/analysis/search.h"

namespace holdcheck::linter {

/// The number of the event that would go on sending the job back to idle for ever, if there is one. A trial is cut
/// short after a few restarts, so the job is resumed as it would be a million turns on: counters have grown as they
/// were growing, and the submission has receded.
std::optional<std::size_t> endlessRestartOf(Search& search, Trial& trial);

}  // namespace holdcheck::linter
