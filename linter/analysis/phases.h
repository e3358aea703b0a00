#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "evaluator/bounds.h"
#include "htcondor/attributes.h"
#include "linter/analysis/drills.h"
#include "policy/decision.h"

namespace holdcheck::linter {

/// The parts of a job's life in which a policy sees a different kind of ad.
enum class Phase {
    Submitted,  ///< Idle, and never started.
    Starting,   ///< In its first attempt, with no usage reported yet.
    Running,    ///< In its first attempt.
    Rerunning,  ///< In a later attempt, among what the earlier ones left.
    Suspended,
    ExitedByCode,
    ExitedBySignal,
    Held,
    Released,  ///< Idle again, with leftovers.
    Completed,
};

inline constexpr std::array kPhases{Phase::Submitted, Phase::Starting,     Phase::Running,        Phase::Rerunning,
                                    Phase::Suspended, Phase::ExitedByCode, Phase::ExitedBySignal, Phase::Held,
                                    Phase::Released,  Phase::Completed};

htcondor::JobStatus statusIn(Phase phase);
bool isExit(Phase phase);
bool isInShadow(Phase phase);
Phase phaseOf(const evaluator::Ad& job, htcondor::JobStatus status, bool atExit);

using Clock = evaluator::Range<std::int64_t>;

/// Every value that the catalogue allows the attribute, were it defined. Sizes, counts and durations have an upper
/// end that no job reaches, so that arithmetic on them need not be taken to overflow.
evaluator::Bounds catalogueBounds(const htcondor::AttributeInfo& info);

/// What HTCondor's attributes can be in each phase. It is learnt by watching the simulator take jobs through every
/// transition, and widened to the catalogue's ranges.
class PhaseModel {
public:
    /// Made once for each release and breed; safe to call from any thread.
    static const PhaseModel& of(const htcondor::Release& release, JobBreed breed = {});

    evaluator::Bounds boundsOf(const htcondor::AttributeInfo& info, Phase phase, Clock now) const;

    /// What was seen of one attribute.
    struct Seen {
        bool absent = false;
        bool zero = false;   ///< Or false.
        bool other = false;  ///< Any value but that.
        bool integer = false;
        bool real = false;

        bool present() const { return zero || other; }
    };
    using SeenByPhase = std::array<Seen, kPhases.size()>;

private:
    PhaseModel(const htcondor::Release& release, JobBreed breed);

    htcondor::Release release_;
    base::NameMap<SeenByPhase> seen_;
};

}  // namespace holdcheck::linter
