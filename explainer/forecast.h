#pragma once

#include "explainer/queued_job.h"
#include "simulator/run.h"

namespace holdcheck::explainer {

struct Forecast {
    std::optional<policy::Firing> firing;
    simulator::Moment moment;  ///< When it fires; else as far as the search went.
    bool isProved = true;      ///< False if the search gave up, or saw only some of the seconds up to `moment`.
};

/// The first second from `start` on at which a daemon would act, if nothing changes but the clock and, in the shadow,
/// the wall-clock time. It looks as far ahead as the simulator does.
Forecast forecast(const policy::Rules& rules, const simulator::Moment& start, const policy::Pool& pool);

}  // namespace holdcheck::explainer
