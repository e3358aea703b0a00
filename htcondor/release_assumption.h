#pragma once

#include "base/assumption.h"
#include "htcondor/release.h"

namespace holdcheck::htcondor {

/// `unknown-release` if the release is newer than any known, or than any known of its series; else nothing.
base::Assumptions assumptionsOf(const Release& release);

}  // namespace holdcheck::htcondor
