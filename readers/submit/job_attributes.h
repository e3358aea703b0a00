#pragma once

#include "readers/submit/job_draft.h"

namespace holdcheck::readers {

/// Applies the commands in force to the draft, which holds what the job inherits from the first of its cluster.
void applySubmitCommands(JobDraft& draft);

// Its steps.
void applyDescription(JobDraft& draft);
void applyRequests(JobDraft& draft);
void applyRetries(JobDraft& draft);
void applyTiming(JobDraft& draft);

}  // namespace holdcheck::readers
