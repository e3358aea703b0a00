#include "simulator/assumptions.h"

#include <fmt/core.h>

#include <algorithm>

#include "evaluator/abstract.h"
#include "evaluator/interpreter.h"
#include "evaluator/references.h"
#include "htcondor/attributes.h"
#include "htcondor/hold_codes.h"
#include "policy/record_needs.h"
#include "simulator/job_state.h"

namespace holdcheck::simulator {
namespace {

using base::Diagnostic;
using policy::Attr;
constexpr base::Assumption::Weight kStatedDefault = base::Assumption::Weight::Default;

bool hasSeries(const readers::Trace& trace, std::string_view attribute) {
    return std::ranges::any_of(trace.attempts, [&](const readers::Attempt& attempt) {
        return std::ranges::any_of(attempt.series,
                                   [&](const readers::Series& s) { return base::sameName(s.attribute, attribute); });
    });
}

bool movesOnRealSlots(std::string_view attribute) {
    static const std::vector<std::string_view> names = base::splitWords(
        "ClockMin ClockDay MyCurrentTime LoadAvg CondorLoadAvg TotalLoadAvg TotalCondorLoadAvg KeyboardIdle "
        "ConsoleIdle "
        "CpuBusyTime CpuIsBusy TotalClaimRunTime TotalClaimSuspendTime RetirementTimeRemaining");
    return base::isAnyOf(attribute, names);
}

/// A real slot's ad shows these two knobs, but the startd's policy is taken from the configuration alone.
void addSlotsOwnTimes(const Machine& real, const evaluator::Ad& configured, base::Assumptions& assumptions) {
    for (const char* name : {"MaxJobRetirementTime", "MachineMaxVacateTime"}) {
        const auto seconds = [&](const evaluator::Ad& ad) {
            return policy::wholeNumber(evaluator::evaluateAttribute(name, ad, {}));
        };
        if (real.ad.find(name) == nullptr || seconds(real.ad) == seconds(configured)) continue;
        assumptions.add({.kind = "machine-attribute",
                         .subject = name,
                         .detail = Diagnostic(fmt::format("the slot's ad has another `{}` than the configuration, "
                                                          "whose value was used",
                                                          name))
                                       .hint("to use the slot's", "define", fmt::format("{}=VALUE", name))});
    }
}

class RunAssumptions {
public:
    RunAssumptions(Run& run, const policy::Policy& policy, const readers::Trace& trace, const Conditions& conditions)
        : run_(run), policy_(policy), trace_(trace), conditions_(conditions), job_(policy.submitted()) {}

    void add() {
        if (universeOf(job_) == Universe::Vanilla) {
            addLimits();
            addMachines();
        }
        addScheddPasses();
        if (run_.first(Event::Kind::Execute) == nullptr) return;
        addUniverse();
        if (universeOf(job_) != Universe::Vanilla) return;
        addUnmeasured();
        addFiguresOfMachine();
        addContainer();
        addTiming();
    }

private:
    bool reads(Attr attr) const { return policy_.reads(slotOf(attr)); }
    std::int64_t integer(Attr attr) const { return policy::wholeNumber(job_.at(slotOf(attr)).value).value_or(0); }
    template <class Predicate>
    bool anyEvent(const Predicate& predicate) const {
        return std::ranges::any_of(run_.events, predicate);
    }

    void addLimits() {
        const bool isKilledForMemory = anyEvent([](const Event& event) { return event.passedMemoryLimit; });
        if (!isKilledForMemory || !policy_.pool().memoryLimitIsAssumed || integer(Attr::WantDocker) != 0) return;
        const bool maySwap = !policy_.release().has(htcondor::Behaviour::NoSwapByDefault);
        Diagnostic detail(fmt::format("the cgroup memory limit was assumed, because it is on by default in {}{}",
                                      policy_.release().text(), maySwap ? ", and the machine to have no swap" : ""));
        detail.hint("if your pool does not enforce it", "define", "CGROUP_MEMORY_LIMIT_POLICY=none");
        run_.assumptions.add({.kind = "memory-limit", .weight = kStatedDefault, .detail = detail});
    }

    void addMachines() {
        if (conditions_.machines == nullptr && run_.unmatched &&
            run_.unmatched->cause == MatchRefusal::Cause::TooLarge) {
            run_.assumptions.add({.kind = "machine-size",
                                  .weight = kStatedDefault,
                                  .detail = Diagnostic(fmt::format("the largest machine was taken to be `{}`",
                                                                   Machines::usual().description))
                                                .hint("to use your own", "machine", "cpus=N,memory=SIZE")});
        }
        const evaluator::Ad::Attribute* requirements = job_.find("Requirements");
        if (requirements != nullptr && requirements->expression) addRequirements(*requirements->expression);
        addStart();
        if (run_.count(Event::Kind::Execute) < 2) return;
        std::vector<char> isRead;
        if (requirements != nullptr && requirements->compiled) markSlotsRead(*requirements->compiled, job_, isRead);
        const auto steers = [&](evaluator::Slot slot) {
            return policy_.reads(slot) || (slot < isRead.size() && isRead[slot] != 0);
        };
        const bool tellsMachinesApart =
            steers(slotOf(Attr::RemoteHost)) || steers(slotOf(Attr::LastRemoteHost)) ||
            std::ranges::any_of(policy_.machineHistory(), steers, &policy::MachineHistoryEntry::slot);
        if (!tellsMachinesApart) return;
        run_.assumptions.add({.kind = "same-machine",
                              .weight = kStatedDefault,
                              .detail = Diagnostic("the policy asks where the job ran, and every attempt was taken to "
                                                   "run on a machine of the same name")});
    }

    /// Whether the job ever starts matters to a policy only if some rule can act on it while it waits.
    void addRequirements(const grammar::Expression& requirements) {
        if ((conditions_.machines != nullptr && conditions_.machines->all.front().isDescribed) || trace_.sparse ||
            !conditions_.startDelays.empty() || run_.first(Event::Kind::Execute) == nullptr || !mayActOnIdleJob())
            return;
        const auto isOfMachine = [&](const evaluator::AttributeUse& use) {
            return (use.isTarget || job_.find(use.name) == nullptr) &&
                   Machines::usual().all.front().ad.find(use.name) == nullptr;
        };
        if (std::ranges::none_of(evaluator::attributesIn(requirements.root), isOfMachine)) return;
        run_.assumptions.add({.kind = "requirements",
                              .weight = kStatedDefault,
                              .detail = Diagnostic("some machine was taken to meet the job's `requirements` at once")
                                            .label(requirements.locate(requirements.root))
                                            .hint("to see what the policy does if none does", "start-delay", "never")});
    }

    void addStart() {
        const evaluator::CompiledPtr& start = policy_.machine().start;
        if (!start || trace_.sparse || run_.first(Event::Kind::Execute) == nullptr) return;
        const Machine& machine = (conditions_.machines ? *conditions_.machines : Machines::usual()).all.front();
        if (machine.isDescribed) return;
        evaluator::Context context{policy_.release(), run_.submitDate};
        context.target = &job_;
        context.maps = policy_.maps(readers::Daemon::Startd);
        if (start->run(slotAdOf(policy_.machine(), {.machine = &machine}, context.now), context).value.isNumber())
            return;
        run_.assumptions.add(
            {.kind = "requirements",
             .subject = "START",
             .weight = kStatedDefault,
             .detail = Diagnostic("`START` is not a number here, and was taken to accept the job")
                           .label(start->expression()->locate(start->expression()->root))
                           .hint("to use the saved output of `condor_status -long`", "machine", "FILE")});
    }

    void addContainer() {
        const evaluator::Value image = evaluator::evaluateAttribute("ContainerImage", job_, {});
        if (!image.isString() || !image.string().starts_with("docker://") || integer(Attr::WantDocker) != 0) return;
        if (!reads(Attr::ResidentSetSize) && !reads(Attr::MemoryUsage) && !policy_.machine().readsLoad) return;
        run_.assumptions.add({.kind = "container-runtime",
                              .weight = kStatedDefault,
                              .detail = Diagnostic("the image was taken to run under Apptainer; Docker would report "
                                                   "the true peak of memory, and no load on the slot")});
    }

    bool mayActOnIdleJob() const {
        const evaluator::Context context{policy_.release(), run_.submitDate};
        const policy::Check idle{job_, context, policy_.pool(), htcondor::JobStatus::Idle};
        evaluator::AbstractAd waiting{.ad = &job_, .now = {context.now, context.now + conditions_.horizon}};
        for (const Attr date : {Attr::QDate, Attr::EnteredCurrentStatus})
            waiting.assumed.emplace_back(slotOf(date), evaluator::Bounds::ofIntegers(context.now, context.now));
        return std::ranges::any_of(policy_.scheddRules(), [&](const policy::RulePtr& rule) {
            return applies(*rule, idle) &&
                   mayAct(*rule, bound(*rule->condition, waiting, context.release).bounds, idle, waiting.now.high);
        });
    }

    void addScheddPasses() {
        const auto isOfSchedd = [](const Event& event) {
            return event.rule && isJobRule(event.rule->role) && !event.runTime && !event.beforeExecute;
        };
        if (!policy_.pool().tunesPasses || !anyEvent(isOfSchedd)) return;
        run_.assumptions.add(
            {.kind = "schedd-passes",
             .weight = kStatedDefault,
             .detail = Diagnostic("the schedd was taken to look at the job at every interval; in a large "
                                  "queue `PERIODIC_EXPR_TIMESLICE` makes it look less often")});
    }

    void addUniverse() {
        constexpr std::int64_t kVanilla = 5;
        constexpr std::int64_t kJava = 10;
        const std::int64_t number = integer(Attr::JobUniverse);
        const Universe universe = universeOf(job_);
        if (universe == Universe::Vanilla && number != kVanilla && number != kJava && !run_.rules.empty()) {
            run_.assumptions.add(
                {.kind = "universe",
                 .subject = std::to_string(number),
                 .detail = Diagnostic(
                     fmt::format("`JobUniverse` {} is not modelled, so the job was run as a vanilla one", number))});
        }
        const auto isRead = [&](Attr attr) { return reads(attr); };
        if (universe == Universe::Grid && std::ranges::any_of(policy::kReportedAttributes, isRead)) {
            run_.assumptions.add({.kind = "universe",
                                  .subject = "grid",
                                  .detail = Diagnostic("the policy reads the usage of a grid job, which was taken to "
                                                       "arrive only when the job ends")
                                                .note("what is reported, and when, is up to the remote system")});
        }
    }

    /// Figures that a real starter sends, and that neither the trace nor the lifecycle gives.
    void addUnmeasured() {
        if (trace_.sparse) return;  // What a record lacks is said where it is read.
        for (evaluator::Slot slot = slotOf(Attr::Count); slot < job_.slotCount(); ++slot) {
            if (!policy_.reads(slot) || job_.at(slot).present) continue;
            const htcondor::AttributeInfo* info = htcondor::findAttribute(job_.name(slot));
            if (info == nullptr || info->updatedBy != htcondor::UpdatedBy::StarterUpdate ||
                !info->existsIn(policy_.release()) || hasSeries(trace_, info->name))
                continue;
            const bool hasGpus = integer(Attr::RequestGPUs) > 0 || job_.at(slotOf(Attr::RequestGPUs)).expression;
            if (info->kind == htcondor::AttributeKind::GpuUse && !hasGpus) continue;
            run_.assumptions.add(
                {.kind = "unmeasured-attribute",
                 .subject = std::string(info->name),
                 .detail = Diagnostic(fmt::format("the policy reads `{}`, which a real starter may report; here it "
                                                  "stayed undefined",
                                                  info->name))
                               .help("give it a column in a trace")});
        }
    }

    /// `<Name>Provisioned` and `MachineAttr<X><N>`, where the job asks for them and the slot here has no such thing.
    void addFiguresOfMachine() {
        constexpr std::string_view kProvisioned = "Provisioned";
        for (evaluator::Slot slot = slotOf(Attr::Count); slot < job_.slotCount(); ++slot) {
            const std::string& name = job_.name(slot);
            if (!policy_.reads(slot) || run_.final.find(name) != nullptr) continue;
            const bool isRequested =
                base::endsWithName(name, kProvisioned) &&
                job_.find("Request" + name.substr(0, name.size() - kProvisioned.size())) != nullptr;
            const bool isRecorded = std::ranges::any_of(policy_.machineHistory(), [&](const auto& entry) {
                return entry.slot == slot && entry.attemptsAgo <= run_.count(Event::Kind::Execute);
            });
            if (!isRequested && !isRecorded) continue;
            run_.assumptions.add(
                {.kind = "machine-attribute",
                 .subject = name,
                 .detail = Diagnostic(fmt::format("the policy reads `{}`, which a real job gets from its "
                                                  "machine; here it stayed undefined",
                                                  name))
                               .hint("to supply it", "set", name + "=VALUE")});
        }
    }

    void addTiming() {
        if (reads(Attr::CpusUsage) && !hasSeries(trace_, "CpusUsage") && !conditions_.faults.has(Fault::NoCpusUsage)) {
            run_.assumptions.add(
                {.kind = "cpus-usage",
                 .weight = kStatedDefault,
                 .detail =
                     Diagnostic(fmt::format("`CpusUsage` was taken to arrive {} into the run; on a busy machine it "
                                            "can come much sooner",
                                            base::formatDuration(policy_.pool().slotRefreshInterval)))
                         .help("give it a column in a trace to try that")});
        }
        const bool countsHolds =
            reads(Attr::NumHolds) || reads(Attr::NumHoldsByReason) || policy_.pool().maxReleases >= 0;
        const bool holdsRunningJob = anyEvent([](const Event& event) {
            return event.kind == Event::Kind::Hold && event.rule && isJobRule(event.rule->role) && event.runTime &&
                   !event.finished;
        });
        if (countsHolds && holdsRunningJob && conditions_.stopDelay == 0 && run_.final.find("NumHolds") != nullptr) {
            run_.assumptions.add(
                {.kind = "stop-delay",
                 .weight = kStatedDefault,
                 .detail = Diagnostic("the job was taken to end as soon as it was told to; each check until it has "
                                      "adds 1 to `NumHolds`")
                               .hint("to try a slower one", "stop-delay", "2m")});
        }
        const auto isSuspension = [](const readers::TraceEvent& event) {
            return event.kind == readers::TraceEvent::Kind::Suspend;
        };
        const bool isTraced = std::ranges::any_of(trace_.attempts, [&](const readers::Attempt& plan) {
            return std::ranges::any_of(plan.events, isSuspension);
        });
        if (run_.first(Event::Kind::Suspend) != nullptr && !isTraced) {
            run_.assumptions.add({.kind = "suspension",
                                  .weight = kStatedDefault,
                                  .detail = Diagnostic("the trace's clock went on while the machine had the job "
                                                       "suspended; a real job would need that much longer")});
        }
    }

    Run& run_;
    const policy::Policy& policy_;
    const readers::Trace& trace_;
    const Conditions& conditions_;
    const evaluator::Ad& job_;
};

}  // namespace

base::Assumptions assumptionsOnMachine(const policy::Policy& policy, const Machines* machines) {
    base::Assumptions assumptions;
    const bool isDescribed = machines != nullptr && machines->all.front().isDescribed;
    const evaluator::Ad slot = slotAdOf(policy.machine(), {.machine = isDescribed ? machines->all.data() : nullptr}, 0);
    for (const policy::PolicyExpression& knob : policy.set()) {
        const bool isUsed = knob.role == policy::Role::MemoryLimit ? policy.pool().memoryLimitIsCustom
                            : knob.role == policy::Role::Start     ? isDescribed
                                                                   : policy.machine().acts;
        if (!isMachineRole(knob.role) || !isUsed || knob.role == policy::Role::SlotSize ||
            knob.part == policy::Part::Reason)
            continue;
        for (const evaluator::AttributeUse& use : evaluator::attributesIn(knob.root())) {
            const bool isOwn = slot.find(use.name) != nullptr;
            const bool isKnown = isOwn || policy.submitted().find(use.name) != nullptr ||
                                 htcondor::findAttribute(use.name) != nullptr || base::sameName(use.name, "JobState") ||
                                 evaluator::specialMeaning(use.name) != evaluator::Special::None;
            // What a real slot's ad lacks is undefined there too, unless it comes and goes.
            const bool moves = movesOnRealSlots(use.name);
            if (use.isTarget || (!moves && (isKnown || isDescribed))) continue;
            Diagnostic detail(fmt::format("`{}` reads `{}`, which {}", knob.name, use.name,
                                          isOwn ? "changes on a real machine; here it stays as the slot's ad has it"
                                                : "neither the job nor the slot has here, so it is undefined"));
            detail.label(knob.locate(*use.node));
            if (!isDescribed) detail.hint("to use the saved output of `condor_status -long`", "machine", "FILE");
            assumptions.add({.kind = "machine-attribute", .subject = std::string(use.name), .detail = detail});
        }
    }
    if (isDescribed && policy.machine().acts) addSlotsOwnTimes(machines->all.front(), slot, assumptions);
    return assumptions;
}

void addAssumptions(Run& run, const policy::Policy& policy, const readers::Trace& trace, const Conditions& conditions) {
    run.assumptions.add(policy.assumptions());
    run.assumptions.add(assumptionsOnRecord(policy, trace));
    for (const policy::RulePtr& rule : policy.allRules()) {
        for (base::Label& step : policy.stepsBehind(*rule)) run.transformSteps.emplace_back(rule, std::move(step));
    }
    if (universeOf(policy.submitted()) == Universe::Vanilla)
        run.assumptions.add(assumptionsOnMachine(policy, conditions.machines.get()));
    RunAssumptions(run, policy, trace, conditions).add();
}

}  // namespace holdcheck::simulator
