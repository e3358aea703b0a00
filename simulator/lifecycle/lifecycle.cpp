#include "simulator/lifecycle/lifecycle.h"

#include <algorithm>

#include "base/limits.h"
#include "evaluator/budget.h"
#include "htcondor/hold_codes.h"
#include "simulator/verdicts/premature.h"

namespace holdcheck::simulator {
namespace {

using htcondor::JobStatus;
using policy::Attr;
using policy::Check;

/// Each holds a copy of the ad, and the later turns of a loop teach nothing new.
constexpr std::size_t kMostEventsWithMoments = 200;

}  // namespace

Lifecycle::Lifecycle(policy::Policy policy)
    : policy_(std::move(policy)),
      queue_(policy_.release()),
      shadow_(queue_),
      lookAhead_(queue_),
      context_{policy_.release()} {}

Run Lifecycle::run(const readers::Trace& trace, const Conditions& conditions, Watcher* watcher) {
    trace_ = &trace;
    conditions_ = &conditions;
    watcher_ = watcher;
    begin();
    while (true) {
        if (watcher_ != nullptr) {
            watcher_->advanced({now_, status_, executions_, isExecuting() ? std::optional(runTime()) : std::nullopt,
                                queue_.ad(), inShadow() ? &shadow_.ad() : nullptr, isExecuting() ? &usage_ : nullptr});
        }
        if (ended_) break;
        step();
    }
    if (!conditions.outcomeOnly) describeEnd();
    return std::move(run_);
}

void Lifecycle::begin() {
    if (!conditions_->withinLastBounds) {
        policy_.adopt(*trace_);
        proof_.attemptStart.reset();
    }
    run_ = {.release = policy_.release(), .job = trace_->job};
    hazards_.clear();
    loops_.clear();
    timers_.fill(kNever);
    ended_ = false;
    work_ = 0;
    evaluatedBefore_ = evaluator::Budget::spentOnThread();
    lastPass_ = -1;
    timesIdle_ = executions_ = attemptsEnded_ = 0;
    attempt_ = {};
    starter_.reset();
    startd_.reset();
    submitDate_ = trace_->submitTime.value_or(evaluator::kDefaultDate);
    setNow(0);

    queue_.reset(policy_.submitted());
    const Faults& faults = conditions_->faults;
    if (faults.has(Fault::DockerNoUsage) || faults.has(Fault::DockerNoSystemCpu))
        queue_.setBoolean(Attr::WantDocker, true);
    if (faults.has(Fault::UntrackedSession)) queue_.setBoolean(Attr::InteractiveJob, true);
    transition::submit(queue_, policy_.pool(), date());
    if (queue_.integer(Attr::JobStatus) == static_cast<int>(JobStatus::Held)) return enter(JobStatus::Held);
    queue_.setInteger(Attr::JobStatus, static_cast<int>(JobStatus::Idle));
    becomeIdle();
}

void Lifecycle::step() {
    const auto* next = std::ranges::min_element(timers_);
    const Seconds due = *next;
    if (conditions_->until && due > *conditions_->until) {
        setNow(std::max(now_, *conditions_->until));
        return finish(status_ == JobStatus::Completed ? Ending::Completed : Ending::Stopped);
    }
    constexpr std::size_t kWorkOfAStep = 10;
    spend(kWorkOfAStep);
    if (conditions_->stepping == Stepping::EverySecond && due > now_) {
        setNow(now_ + 1);
        if (isExecuting()) timer(Timer::MemoryLimit) = now_;
        return;
    }
    setNow(due);
    const auto which = static_cast<Timer>(next - timers_.data());
    timer(which) = kNever;
    fire(which);
}

void Lifecycle::fire(Timer timer) {
    switch (timer) {
    case Timer::Match: return match();
    case Timer::Execute: return execute();
    case Timer::MemoryLimit: return enforceMemoryLimit();
    case Timer::StarterUpdate: return starterUpdate();
    case Timer::DurationCheck: shadowCheck(); return;
    case Timer::ShadowCheck:
        startTimer(Timer::ShadowCheck, policy_.pool().shadowInterval);
        if (shadowCheck()) skipQuietChecks();
        return;
    case Timer::StartdPoll: return pollStartd();
    case Timer::QueueWrite: return refreshQueue();
    case Timer::TraceEvent: return fireTraceEvent();
    case Timer::ProgramEnd: return endProgram();
    case Timer::OutputDone: return finishOutput();
    case Timer::ScheddPass: return scheddPass();
    case Timer::Horizon:
    case Timer::Count:
        return finish(status_ == JobStatus::Held   ? Ending::Stranded
                      : status_ == JobStatus::Idle ? Ending::NeverStarts
                                                   : Ending::Completed);
    }
}

void Lifecycle::finish(Ending ending) {
    ended_ = true;
    run_.ending = ending;
    run_.status = status_;
    const bool settled = ending == Ending::Stranded || ending == Ending::NeverStarts || ending == Ending::Completed;
    if (settled || ending == Ending::Removed) run_.loops = run_.loopIsProved = false;
    run_.endTime = settled ? statusSince_ : now_;
    if (inShadow()) run_.coreHours += coreHoursOfAttempt();
}

void Lifecycle::describeEnd() {
    const bool lastsForGood = run_.ending == Ending::Stranded || run_.ending == Ending::NeverStarts;
    if (!lastsForGood) hazards_.close(now_, [](const policy::RulePtr&) { return true; });
    hazards_.moveInto(run_);
    run_.rules = policy_.allRules();
    run_.final = queue_.ad();
    const Check last = check();
    run_.last = capture(last);
    std::ranges::copy_if(rules(), std::back_inserter(run_.lastRules),
                         [&](const policy::RulePtr& rule) { return policy::applies(*rule, last); });
}

void Lifecycle::setNow(Seconds time) {
    now_ = time;
    context_.now = submitDate_ + time;
}

Check Lifecycle::check(bool atExit) {
    if (!inShadow()) return {queue_.ad(), context_, policy_.pool(), status_};
    const double wallClock =
        queue_.number(Attr::RemoteWallClockTime) + static_cast<double>(now_ - attempt_.shadowStart);
    shadow_.unrecorded().setScalar(policy::slotOf(Attr::RemoteWallClockTime), evaluator::View::ofReal(wallClock));
    return {shadow_.ad(), context_, policy_.pool(), status_, atExit};
}

std::optional<policy::Firing> Lifecycle::evaluate(const Check& check) {
    if (watcher_ != nullptr) watcher_->checking(now_, check);
    return policy::decide(rules(), check, this);
}

void Lifecycle::evaluated(const policy::RulePtr& rule, const evaluator::Outcome& outcome, const Check& check) {
    spend(1);
    if (watcher_ != nullptr) watcher_->evaluated(now_, rule, outcome, check);
    if (conditions_->outcomeOnly || rule->role == policy::Role::LeaveInQueue) return;
    hazards_.record(rule, outcome, now_, [this, &check] {
        constexpr std::size_t kWorkOfAnExplanation = 5000;
        spend(kWorkOfAnExplanation);
        return capture(check);
    });
}

void Lifecycle::spend(std::size_t work) {
    work_ += work;
    base::kSimulationWork.check(work_ + evaluator::Budget::spentOnThread() - evaluatedBefore_);
}

bool Lifecycle::wantsMoment() const { return !conditions_->outcomeOnly && run_.events.size() < kMostEventsWithMoments; }

MomentPtr Lifecycle::capture(const Check& check) const {
    auto moment = std::make_shared<Moment>(Moment{now_, status_, check.ad, check.context});
    if (check.context.target != nullptr) {
        moment->target = std::make_shared<const evaluator::Ad>(*check.context.target);
        moment->context.target = moment->target.get();
    }
    return moment;
}

Event Lifecycle::eventNow(Event::Kind kind, policy::Reason reason) const {
    Event event{.kind = kind, .time = now_, .attempt = executions_, .reason = std::move(reason)};
    event.finished = (inShadow() && attempt_.finished) || status_ == JobStatus::Completed;
    if (!inShadow()) return event;
    event.beforeExecute = !attempt_.executeStart;
    if (attempt_.executeStart) event.runTime = now_ - *attempt_.executeStart;
    if (attempt_.finished) event.exitSignal = attempt_.plan->exitSignal;
    if (attempt_.finished && !event.exitSignal) event.exitCode = attempt_.plan->exitCode;
    return event;
}

Event Lifecycle::eventFor(Event::Kind kind, const policy::Firing& firing, const Check& check) {
    Event event = eventNow(kind, policy::reasonFor(firing, check));
    event.rule = firing.rule;
    if (conditions_->mostUsage != nullptr && isExecuting()) run_.dependsOnUsage = true;
    if (kind == Event::Kind::Hold || kind == Event::Kind::Remove) {
        constexpr std::size_t kWorkOfJudgingANode = 100;
        spend(kWorkOfJudgingANode * firing.rule->size);
        const bool ran = attempt_.executeStart.has_value();
        event.premature = judge(firing, check,
                                {policy_, ran ? &usage_ : nullptr, ran ? &*starter_ : nullptr, runTime(),
                                 attemptsEnded_ > 0, event.exitCode.has_value(), event.exitSignal.has_value()},
                                !conditions_->outcomeOnly);
    }
    if (conditions_->outcomeOnly) return event;
    if (trace_->sparse && isExecuting() && !usage_.knowsCpu() && firing.rule->role != policy::Role::Release) {
        std::vector<char> isRead;
        markSlotsRead(*firing.rule->condition, check.ad, isRead);
        event.restsOnUnknownCpu =
            std::ranges::any_of(policy::kCpuAttributes, [&](Attr attr) { return isRead[policy::slotOf(attr)] != 0; });
    }
    if (wantsMoment() || (event.premature && run_.firstPremature() == nullptr)) event.moment = capture(check);
    if (firing.notANumber) hazards_.noteHold(firing.rule, event.moment);
    return event;
}

void Lifecycle::record(Event event) {
    base::kSimulatedEvents.check(run_.events.size() + 1);
    spend(4 * event.reason.text.size());  // So that long reasons in a long loop cannot fill memory.
    run_.events.push_back(std::move(event));
}

void Lifecycle::note(const std::string& text) {
    if (!conditions_->outcomeOnly && std::ranges::find(run_.notes, text) == run_.notes.end())
        run_.notes.push_back(text);
}

void Lifecycle::scheduleTraceEvent() {
    const std::vector<readers::TraceEvent>& events = attempt_.plan->events;
    timer(Timer::TraceEvent) = attempt_.nextEvent < events.size()
                                   ? std::max(now_, *attempt_.executeStart + events[attempt_.nextEvent].time)
                                   : kNever;
}

void Lifecycle::fireTraceEvent() {
    using Kind = readers::TraceEvent::Kind;
    const readers::TraceEvent& event = attempt_.plan->events[attempt_.nextEvent++];
    scheduleTraceEvent();
    if (event.kind == Kind::Suspend || event.kind == Kind::Resume) return setSuspended(event.kind == Kind::Suspend);
    // When the trace's last attempt is repeated, what a person or a machine did once does not happen again. The same
    // job does outgrow the same slot again.
    if (attempt_.isRepeat && !slotOutgrownIn(event)) return;
    const auto reasonOr = [&](const char* usual) {
        return policy::Reason{0, 0, event.reason.empty() ? usual : event.reason};
    };
    if (event.kind == Kind::Release && status_ == JobStatus::Held) {
        release(eventNow(Event::Kind::Release, reasonOr("via condor_release (by user user)")));
    } else if (event.kind == Kind::Remove) {
        Event removal = eventNow(Event::Kind::Remove, reasonOr("via condor_rm (by user user)"));
        if (inShadow()) {
            stopProgram();
            endAttempt(Loss::None);
        }
        remove(std::move(removal));
    } else if (event.kind == Kind::Evict && inShadow()) {
        policy::Reason reason = reasonOr("The machine evicted the job");
        reason.code = htcondor::hold_code::kStartdPreempt;
        evict(eventNow(Event::Kind::Vacate, std::move(reason)), Loss::None);
    } else if (event.kind == Kind::Hold) {
        holdAsTraced(event);
    }
}

}  // namespace holdcheck::simulator
