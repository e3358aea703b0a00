#include "cli/simulate/html/recording.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"

namespace holdcheck::cli {
namespace {

using base::Seconds;
using htcondor::JobStatus;
using policy::Attr;

class RunRecorder : public simulator::Watcher {
public:
    RunRecorder(const DrawnRun& drawn, const TimeScale& scale)
        : run_(*drawn.run), pool_(drawn.simulator->policy().pool()), scale_(scale), lanes_(run_.rules.size()) {
        recording_.rules.assign(lanes_.size(), std::vector(Recording::kColumns, RuleState::Unchecked));
    }

    void checking(Seconds time, const policy::Check& check) override {
        keptCheck_ = nullptr;
        const bool isFirst = job_.executeStart && !recording_.firstChecks.contains(job_.attempt);
        if (time < scale_.from() || (!isFirst && !check.atExit)) return;
        keptCheck_ = check.atExit ? &recording_.exitCheck.emplace() : &recording_.firstChecks[job_.attempt];
        keptCheck_->moment = {time, check.status, check.ad, check.context};
    }

    void evaluated(Seconds time, const policy::RulePtr& rule, const evaluator::Outcome& outcome,
                   const policy::Check& check) override {
        if (keptCheck_ != nullptr && rule->role != policy::Role::Preempt) keptCheck_->rules.push_back(rule);
        const RuleState state = stateOf(*rule, outcome, check);
        if (state == RuleState::Fires && time >= scale_.from() && check.context.target == nullptr) {
            recording_.firings.try_emplace({time, rule->name},
                                           std::make_shared<const simulator::Moment>(
                                               simulator::Moment{time, check.status, check.ad, check.context}));
        }
        // Rules that a trace brought with it may have been made afresh for this run.
        const auto lane = std::ranges::find(run_.rules, rule->name, [](const policy::RulePtr& r) { return r->name; });
        if (lane != run_.rules.end()) setState(static_cast<std::size_t>(lane - run_.rules.begin()), time, state);
    }

    void advanced(const simulator::Snapshot& snapshot) override {
        fillColumnsBefore(static_cast<double>(snapshot.time));
        const Standing next = jobAt(snapshot);
        if (job_.executeStart && !next.executeStart) showLastInstant(next);
        if (snapshot.status != job_.status) endStates(snapshot.time);
        if (snapshot.usage != nullptr && snapshot.attempt != job_.attempt) {
            usage_ = *snapshot.usage;
            shownPeak_.reset();
        }
        job_ = next;
    }

    Recording finish(bool cutShort) {
        if (cutShort) recording_.cutShortAt = job_.time;
        if (!cutShort) fillColumnsBefore(static_cast<double>(scale_.to()));
        endStates(cutShort ? job_.time : scale_.to());
        return std::move(recording_);
    }

private:
    /// What holds from one snapshot to the next.
    struct Standing {
        Seconds time = 0;
        JobStatus status = JobStatus::Idle;
        int attempt = 0;
        std::optional<Seconds> executeStart;
        std::optional<double> cpu, requestCpus, memory, requestMemory, memoryLimit;
    };

    struct Lane {
        Seconds since = 0;
        RuleState state = RuleState::Unchecked;
    };

    Standing jobAt(const simulator::Snapshot& snapshot) const {
        const evaluator::Ad& ad = snapshot.shadow != nullptr ? *snapshot.shadow : snapshot.queue;
        const auto number = [&](Attr attr) {
            const evaluator::Value value = policy::valueAt(slotOf(attr), ad, run_.last->context);
            return value.isNumber() && std::isfinite(value.number()) ? std::optional(value.number()) : std::nullopt;
        };
        Standing job{.time = snapshot.time,
                     .status = snapshot.status,
                     .attempt = snapshot.attempt,
                     .cpu = number(Attr::RemoteUserCpu),
                     .requestCpus = number(Attr::RequestCpus),
                     .memory = number(Attr::MemoryUsage),
                     .requestMemory = number(Attr::RequestMemory)};
        if (job.cpu) *job.cpu += number(Attr::RemoteSysCpu).value_or(0);
        if (snapshot.runTime) job.executeStart = snapshot.time - *snapshot.runTime;
        if (snapshot.shadow != nullptr && (pool_.limitsMemory || number(Attr::WantDocker).value_or(0) != 0))
            job.memoryLimit = number(Attr::MemoryProvisioned);
        return job;
    }

    RuleState stateOf(const policy::Rule& rule, const evaluator::Outcome& outcome, const policy::Check& check) const {
        const policy::Reading reading = readValue(rule, outcome.value, check);
        if (reading == policy::Reading::Fires) return RuleState::Fires;
        if (reading == policy::Reading::NotANumber)
            return outcome.value.isUndefined() ? RuleState::Undefined : RuleState::Error;
        const auto restsOnNaN = [&](const simulator::Hazard& hazard) {
            return hazard.kind == simulator::Hazard::Kind::NaN && hazard.rule->name == rule.name;
        };
        return outcome.metNaN && std::ranges::any_of(run_.hazards, restsOnNaN) ? RuleState::NaN : RuleState::Quiet;
    }

    std::size_t columnOf(Seconds time) const {
        return static_cast<std::size_t>(std::lround(scale_.at(time) * Recording::kColumns));
    }

    /// Paints the state that ends now: at least one column of it, unless a graver one is there.
    void setState(std::size_t index, Seconds time, RuleState state) {
        Lane& lane = lanes_[index];
        if (state == lane.state) return;
        const std::size_t first = std::min(columnOf(lane.since), Recording::kColumns - 1);
        const std::size_t end = time < scale_.from() ? 0 : std::max(columnOf(time), first + 1);
        std::vector<RuleState>& columns = recording_.rules[index];
        for (std::size_t column = first; column < end; ++column)
            columns[column] = std::max(columns[column], lane.state);
        lane = {time, state};
    }

    void endStates(Seconds time) {
        for (std::size_t index = 0; index < lanes_.size(); ++index) setState(index, time, RuleState::Unchecked);
    }

    void fillColumnsBefore(double time) {
        for (std::size_t column = recording_.status.size(); column < Recording::kColumns; ++column) {
            const double middle = scale_.timeAt((static_cast<double>(column) + 0.5) / Recording::kColumns);
            if (middle >= time) return;
            fillColumn(middle);
        }
    }

    void fillColumn(double time) {
        std::optional<double> realCores, reportedCores, realMemory;
        if (job_.executeStart) {
            const double elapsed = std::max(time - static_cast<double>(*job_.executeStart), 1.0);
            const auto runTime = static_cast<Seconds>(elapsed);
            if (usage_.knowsCpu()) realCores = usage_.cpu(runTime) / static_cast<double>(runTime);
            if (job_.cpu) reportedCores = *job_.cpu / elapsed;
            realMemory = memoryToShow(static_cast<Seconds>(time) - *job_.executeStart);
        }
        recording_.status.push_back(job_.status);
        append(recording_.cores, realCores, reportedCores, job_.requestCpus, std::nullopt);
        append(recording_.mebibytes, realMemory, job_.memory, job_.requestMemory, job_.memoryLimit);
    }

    static void append(UsageCurves& curves, std::optional<double> real, std::optional<double> reported,
                       std::optional<double> request, std::optional<double> limit) {
        curves.real.push_back(real);
        curves.reported.push_back(reported);
        curves.request.push_back(request);
        curves.limit.push_back(limit);
    }

    /// The use at that time, or the peak if a new one was reached since the last column, so that no spike is lost.
    std::optional<double> memoryToShow(Seconds runTime) {
        const std::optional<std::int64_t> peak = usage_.memory.peak(runTime);
        const std::optional<std::int64_t> kib = peak > shownPeak_ ? peak : usage_.memory.at(runTime);
        shownPeak_ = peak;
        return kib ? std::optional(static_cast<double>(*kib) / 1024) : std::nullopt;
    }

    /// The peak or the report that stops a job comes in the instant that it stops, so no column's middle would have it.
    void showLastInstant(const Standing& stopped) {
        if (recording_.status.empty() || stopped.time < scale_.from()) return;
        const Seconds runTime = stopped.time - *job_.executeStart;
        recording_.mebibytes.real.back() = std::max(recording_.mebibytes.real.back(), memoryToShow(runTime));
        if (stopped.cpu && runTime > 0) recording_.cores.reported.back() = *stopped.cpu / static_cast<double>(runTime);
    }

    const simulator::Run& run_;
    const policy::Pool& pool_;
    const TimeScale& scale_;
    std::vector<Lane> lanes_;
    Standing job_;
    simulator::TrueUsage usage_;
    std::optional<std::int64_t> shownPeak_;
    RecordedCheck* keptCheck_ = nullptr;
    Recording recording_;
};

}  // namespace

Recording recordRun(const DrawnRun& drawn, const TimeScale& scale) {
    simulator::Conditions conditions = *drawn.conditions;
    conditions.until = std::min(scale.to(), conditions.until.value_or(simulator::kNever));
    RunRecorder recorder(drawn, scale);
    try {
        drawn.simulator->run(*drawn.trace, conditions, &recorder);
    } catch (const base::LimitError&) {
        return recorder.finish(true);  // A watched run skips nothing, so it can cost far more than the first did.
    }
    return recorder.finish(false);
}

}  // namespace holdcheck::cli
