#include "linter/analysis/phases.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "linter/analysis/quantities.h"

namespace holdcheck::linter {
namespace {

using evaluator::Bounds;
using htcondor::JobStatus;
using policy::Attr;

constexpr std::int64_t kOldestJob = base::kDay * 365 * 20;

std::int64_t largestAmountOf(const htcondor::AttributeInfo& info) {
    if (info.unit == htcondor::AttributeUnit::Bytes) return std::int64_t{1} << 52;
    if (info.unit == htcondor::AttributeUnit::KiB || isDuration(info) || isDate(info)) return std::int64_t{1} << 40;
    if (info.unit == htcondor::AttributeUnit::Cores || info.unit == htcondor::AttributeUnit::Gpus)
        return std::int64_t{1} << 20;
    return std::int64_t{1} << 31;
}

evaluator::Range<std::int64_t> rangeOfAmounts(const htcondor::AttributeInfo& info) {
    const std::int64_t largest = largestAmountOf(info);
    return {info.least.value_or(-largest), info.greatest.value_or(largest)};
}

class PhaseWatcher : public simulator::Watcher {
public:
    void checking(base::Seconds /*time*/, const policy::Check& check) override {
        see(check.ad, check.status, check.atExit);
    }
    void advanced(const simulator::Snapshot& snapshot) override {
        if (snapshot.shadow == nullptr && snapshot.status != JobStatus::Removed)
            see(snapshot.queue, snapshot.status, false);
        // Without a shadow, a job is looked at by the schedd's timer, which can fall at any point.
        if (snapshot.shadow != nullptr && snapshot.state.universe != simulator::Universe::Vanilla)
            see(*snapshot.shadow, snapshot.status, false);
    }
    bool skipsQuietChecks() const override { return true; }

    std::array<PhaseModel::SeenByPhase, slotOf(Attr::Count)> bySlot;

private:
    void see(const evaluator::Ad& ad, JobStatus status, bool atExit) {
        const auto phase = static_cast<std::size_t>(phaseOf(ad, status, atExit));
        for (evaluator::Slot slot = 0; slot < bySlot.size(); ++slot) {
            const evaluator::Ad::Attribute& attribute = ad.at(slot);
            PhaseModel::Seen& seen = bySlot[slot][phase];
            const evaluator::Value value = attribute.compiled ? attribute.compiled->run(ad, {}).value : attribute.value;
            if (!attribute.present) {
                seen.absent = true;
            } else if (value.isNumber() && value.number() == 0) {
                seen.zero = true;
            } else {
                seen.other = true;
            }
            seen.integer |= value.type() == evaluator::Type::Integer;
            seen.real |= value.type() == evaluator::Type::Real;
        }
    }
};

/// The catalogue's numbers, as both kinds of number where both were seen.
Bounds withSeenTypes(const htcondor::AttributeInfo& info, const PhaseModel::Seen& seen) {
    Bounds bounds = catalogueBounds(info);
    const auto [low, high] = rangeOfAmounts(info);
    if (seen.integer) bounds.integers = {low, high};
    if (seen.real) bounds.reals = {static_cast<double>(low), static_cast<double>(high)};
    return bounds;
}

}  // namespace

JobStatus statusIn(Phase phase) {
    switch (phase) {
    case Phase::Submitted:
    case Phase::Released: return JobStatus::Idle;
    case Phase::Suspended: return JobStatus::Suspended;
    case Phase::Held: return JobStatus::Held;
    case Phase::Completed: return JobStatus::Completed;
    default: return JobStatus::Running;
    }
}

bool isExit(Phase phase) { return phase == Phase::ExitedByCode || phase == Phase::ExitedBySignal; }

bool isInShadow(Phase phase) { return statusIn(phase) == JobStatus::Running || phase == Phase::Suspended; }

Phase phaseOf(const evaluator::Ad& job, JobStatus status, bool atExit) {
    const auto has = [&](Attr attr) { return job.at(slotOf(attr)).present; };
    const auto integer = [&](Attr attr) { return policy::wholeNumber(job.at(slotOf(attr)).value).value_or(0); };
    if (status == JobStatus::Idle) return has(Attr::JobRunCount) ? Phase::Released : Phase::Submitted;
    if (status == JobStatus::Held) return Phase::Held;
    // A job that is killed while it is suspended is woken first.
    if (status == JobStatus::Suspended && integer(Attr::JobStatus) == static_cast<int>(status)) return Phase::Suspended;
    if (status != JobStatus::Running && status != JobStatus::Suspended) return Phase::Completed;
    if (!atExit && integer(Attr::JobRunCount) > 1) return Phase::Rerunning;
    if (has(Attr::ExitCode) || has(Attr::ExitSignal))
        return integer(Attr::ExitBySignal) != 0 ? Phase::ExitedBySignal : Phase::ExitedByCode;
    const bool hasReported =
        has(Attr::ResidentSetSize) || integer(Attr::RemoteUserCpu) + integer(Attr::RemoteSysCpu) > 0;
    return hasReported || integer(Attr::TotalSuspensions) > 0 ? Phase::Running : Phase::Starting;
}

Bounds catalogueBounds(const htcondor::AttributeInfo& info) {
    const auto [low, high] = rangeOfAmounts(info);
    if (info.type == htcondor::AttributeType::Integer) return Bounds::ofIntegers(low, high);
    if (info.type == htcondor::AttributeType::Real)
        return Bounds::ofReals(static_cast<double>(low), static_cast<double>(high));
    if (info.type == htcondor::AttributeType::Boolean) return {.isFalse = true, .isTrue = true};
    if (info.type == htcondor::AttributeType::String) return {.anyString = true};
    if (info.type == htcondor::AttributeType::List || info.type == htcondor::AttributeType::Ad) return {.other = true};
    return Bounds::anything();
}

const PhaseModel& PhaseModel::of(const htcondor::Release& release, JobBreed breed) {
    static std::mutex mutex;
    static std::map<std::pair<htcondor::Version, JobBreed>, PhaseModel> models;
    const std::lock_guard lock(mutex);
    const std::pair key(release.version(), breed);
    const auto known = models.find(key);
    return known != models.end() ? known->second : models.emplace(key, PhaseModel(release, breed)).first->second;
}

PhaseModel::PhaseModel(const htcondor::Release& release, JobBreed breed) : release_(release) {
    PhaseWatcher watcher;
    runDrills(release, breed, watcher);
    const evaluator::Ad names = policy::emptyJobAd();
    const bool isOnAccessPoint =
        breed.universe == simulator::Universe::Scheduler || breed.universe == simulator::Universe::Local;
    const auto vanilla = isOnAccessPoint ? std::optional(PhaseModel(release, {})) : std::nullopt;
    for (evaluator::Slot slot = 0; slot < names.slotCount(); ++slot) {
        // A job on the access point lacks for good what only a shadow would have written.
        const bool isLacking = vanilla && vanilla->seen_.contains(names.name(slot)) &&
                               policy::infoOf(static_cast<Attr>(slot)).definedFrom != htcondor::DefinedFrom::Submit;
        if (isLacking || std::ranges::any_of(watcher.bySlot[slot], &Seen::present))
            seen_.emplace(names.name(slot), watcher.bySlot[slot]);
    }
}

Bounds PhaseModel::boundsOf(const htcondor::AttributeInfo& info, Phase phase, Clock now) const {
    Bounds undefined{.undefined = true};
    if (!info.existsIn(release_) || info.definedFrom == htcondor::DefinedFrom::Never) return undefined;
    if (info.name == "JobStatus") return Bounds::of(evaluator::Value::ofInteger(static_cast<int>(statusIn(phase))));
    const auto row = seen_.find(info.name);
    // It needs a machine to have a value.
    if (info.name == "Requirements") return Bounds::anything();
    if (row == seen_.end())
        return info.definedFrom == htcondor::DefinedFrom::Submit ? catalogueBounds(info)
                                                                 : join(catalogueBounds(info), undefined);

    const Seen& seen = row->second[static_cast<std::size_t>(phase)];
    Bounds bounds = withSeenTypes(info, seen);
    if (isDate(info)) bounds.integers = {seen.zero ? 0 : now.low - kOldestJob, now.high};
    if (info.definedFrom == htcondor::DefinedFrom::NeverGuaranteed) return join(bounds, undefined);
    if (!seen.present()) return undefined;

    // Subcodes are the policy's own choice, so the values that the drills happened to use say nothing.
    if (info.name.ends_with("SubCode")) return seen.absent ? join(bounds, undefined) : bounds;
    // An attribute that never moved in any drill varies by job or in ways that are not simulated.
    const bool moves = info.lifetime != htcondor::Lifetime::Constant && std::ranges::any_of(row->second, &Seen::other);
    if (moves && !seen.other) bounds = meet(bounds, {.isFalse = true, .integers = {{0, 0}}, .reals = {{0.0, 0.0}}});
    if (moves && !seen.zero) bounds.isFalse = false;
    bounds.undefined = seen.absent;
    return bounds;
}

}  // namespace holdcheck::linter
