#pragma once

#include <functional>
#include <vector>

#include "readers/config/config.h"
#include "readers/submit/job.h"

namespace holdcheck::readers {

/// Calls `take` with each job that condor_submit would make, one at a time, until it returns false.
/// Returns notes on what was skipped. Throws InputError if HTCondor would reject the file.
std::vector<base::Diagnostic> readSubmitFile(const base::SourcePtr& source, const Config& config,
                                             const ReadOptions& options, const std::function<bool(Job)>& take);
/// The same for part of a file.
std::vector<base::Diagnostic> readSubmitFile(const base::Location& text, const Config& config,
                                             const ReadOptions& options, const std::function<bool(Job)>& take);

/// The rule of the one note that condor_submit would have made an error, though it changes no prediction.
inline constexpr std::string_view kNoExecutableRule = "no-executable";

/// The job of a submit file that asks for nothing.
Job defaultJob(const Config& config, const htcondor::Release& release);

}  // namespace holdcheck::readers
