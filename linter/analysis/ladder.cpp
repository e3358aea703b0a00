#include "linter/analysis/ladder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "htcondor/hold_codes.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

using evaluator::Step;

class RungWatcher : public simulator::Watcher {
public:
    explicit RungWatcher(const Resource& resource) : resource_(resource) {}

    void advanced(const simulator::Snapshot& snapshot) override {
        const bool isIdle = snapshot.status == htcondor::JobStatus::Idle;
        if (std::exchange(wasIdle_, isIdle) || !isIdle || isBroken_) return;
        const evaluator::Context& context = snapshot.state.context;
        const auto amount = policy::wholeNumber(policy::valueAt(slotOf(resource_.request), snapshot.queue, context));
        isBroken_ = !amount;
        if (amount)
            rungs.push_back(
                {*amount / resource_.unitsPerMiB, {snapshot.time, snapshot.status, snapshot.queue, context}});
    }
    bool skipsQuietChecks() const override { return true; }

    std::vector<Rung> rungs;

private:
    const Resource& resource_;
    bool wasIdle_ = false;
    bool isBroken_ = false;
};

/// An attempt that lasts until its usage has been reported.
ProbeWorkload fillingAttempt(PolicyGroup& group, const Resource& resource, int code, std::int64_t mebibytes) {
    constexpr std::int64_t kLargestWorkload = 100'000'000;
    ProbeWorkload attempt{.duration = base::kMinute};
    (&resource == &kMemoryResource ? attempt.memoryMiB : attempt.diskMiB) =
        std::clamp<std::int64_t>(mebibytes, 1, kLargestWorkload);
    const bool hasSubcode = code == htcondor::hold_code::kOutOfResources &&
                            group.subject().release.has(htcondor::Behaviour::ResourceSubcodes);
    attempt.interruption = {readers::TraceEvent::Kind::Hold, 0, code, hasSubcode ? resource.subcode : 0,
                            fmt::format("Job has gone over its {} limit", resource.word)};
    return attempt;
}

}  // namespace

const Resource kMemoryResource{"memory", policy::Attr::RequestMemory,         "RequestMemory",  isMemoryUse,
                               1,        htcondor::hold_code::kMemorySubcode, ProbeKind::Memory};
const Resource kDiskResource{"disk", policy::Attr::RequestDisk,         "RequestDisk",  isDiskUse,
                             1024,   htcondor::hold_code::kDiskSubcode, ProbeKind::Disk};

Ladder ladderOf(Search& search, Trial& trial, const Resource& resource) {
    RungWatcher watcher(resource);
    search.watch(trial, watcher);
    return {&trial, std::move(watcher.rungs)};
}

Ladder climb(PolicyGroup& group, const Resource& resource, int code, std::size_t mostRetries) {
    Search& search = group.search();
    const policy::Policy* simulated = search.simulated();
    if (simulated == nullptr) return {};
    const evaluator::Value first =
        policy::valueAt(slotOf(resource.request), simulated->submitted(), {simulated->release()});
    std::int64_t size = policy::wholeNumber(first).value_or(0) / resource.unitsPerMiB;
    Probe probe{.job = fmt::format("a job that fills its {}, and is held with code {}", resource.word, code),
                .workload = {.name = "short", .memoryMiB = 1, .diskMiB = 1},
                .conditions = {.mostRestarts = static_cast<int>(mostRetries) + 1, .horizon = base::kDay}};
    Ladder ladder;
    // Unless the request follows the usage, no attempt depends on the rung before it, and one run shows them all.
    const PolicyExpression* formula = formulaFor(group, resource);
    const std::size_t stride = formula != nullptr && group.reads(*formula, resource.isUse) ? 1 : mostRetries;
    while (probe.earlier.size() < mostRetries) {
        probe.earlier.insert(probe.earlier.end(), stride, fillingAttempt(group, resource, code, size));
        RungWatcher watcher(resource);
        Trial* trial = search.attempt(probe, &watcher);
        if (trial == nullptr || watcher.rungs.size() < std::max<std::size_t>(ladder.rungs.size() + 1, 2)) break;
        watcher.rungs.resize(std::min(watcher.rungs.size(), probe.earlier.size() + 1));
        ladder = {trial, std::move(watcher.rungs)};
        size = ladder.rungs.back().mebibytes;
    }
    return ladder;
}

bool isHoldFor(const simulator::Event& event, const Resource& resource) {
    if (event.kind != simulator::Event::Kind::Hold || event.premature) return false;
    if (!event.rule) {
        const bool isOfDisk = event.reason.subcode == htcondor::hold_code::kDiskSubcode;
        return event.reason.code == htcondor::hold_code::kOutOfResources && isOfDisk == (&resource == &kDiskResource);
    }
    if (!event.moment) return false;
    const Step whole = event.moment->explain(*event.rule);
    return std::ranges::any_of(evaluator::decidingSteps(whole), [&](const Step* step) {
        const htcondor::AttributeInfo* info = catalogued(*step->node);
        return info != nullptr && resource.isUse(*info);
    });
}

const PolicyExpression* formulaFor(PolicyGroup& group, const Resource& resource) {
    const PolicyExpression* request = group.find(resource.attribute);
    const bool moves = request != nullptr &&
                       group.reads(*request, [](const htcondor::AttributeInfo& info) { return !describesJob(info); });
    return moves ? request : nullptr;
}

void labelChoices(base::Diagnostic& diagnostic, const PolicyExpression& request, const Rung& rung) {
    constexpr int kMostLabels = 3;
    const Step whole = evaluator::explain(request.expression, rung.moment.ad, rung.moment.context);
    int labels = 0;
    for (const Step* step : evaluator::decidingSteps(whole)) {
        if (!isChoice(*step->node) || step->operands.size() < 2 || ++labels > kMostLabels) continue;
        const Step& condition = step->operands.front();
        diagnostic.label(condition.expression->locate(*condition.node),
                         fmt::format("{}, which chooses `{}`", simulator::briefly(condition.value),
                                     simulator::asWritten(step->operands.back())));
    }
}

std::string describeSize(double mebibytes) {
    constexpr double kStep = 1024;
    if (mebibytes >= kStep * kStep) return fmt::format("{:.3g} TiB", mebibytes / kStep / kStep);
    if (mebibytes < 1) return fmt::format("{:.0f} KiB", mebibytes * kStep);
    const bool isRound = std::fmod(mebibytes, kStep) == 0;
    return isRound || mebibytes >= 100 * kStep ? fmt::format("{:.0f} GiB", mebibytes / kStep)
                                               : fmt::format("{:.0f} MiB", mebibytes);
}

}  // namespace holdcheck::linter
