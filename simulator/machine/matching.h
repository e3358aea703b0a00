#pragma once

#include <optional>
#include <string>

#include "simulator/job_state.h"

namespace holdcheck::simulator {

struct Match {
    SlotSize slot;
    std::optional<MatchRefusal> refusal;
    std::optional<Seconds> tryAgainIn;  ///< If the clock alone may end the refusal.
};

/// A slot for the job that `check` shows, on `machines` or else on the usual one.
Match findSlot(const policy::Policy& policy, const policy::Check& check, Universe universe, const readers::Trace& trace,
               const Machines* machines, Seconds horizon);

/// `deferral_time` and its kin.
struct Deferral {
    std::int64_t date = 0;
    Seconds window = 0;
    Seconds preparation = 0;
};

/// Nothing if the job is not deferred, or if the trace is of a real job and so has the wait already.
std::optional<Deferral> deferralOf(const policy::Check& check, const readers::Trace& trace);

}  // namespace holdcheck::simulator
