#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "evaluator/ad.h"

namespace holdcheck::explainer {

/// Calls `take` with each job of an event log or a StarterLog: as much of its ad as the log shows where it ends.
/// Returns warnings about the log. Throws InputError.
std::vector<base::Diagnostic> readLoggedAds(const base::SourcePtr& log,
                                            const std::function<void(const evaluator::Ad&)>& take);

}  // namespace holdcheck::explainer
