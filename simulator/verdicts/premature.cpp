#include "simulator/verdicts/premature.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "evaluator/explain/recorder.h"
#include "simulator/report/labels.h"
#include "simulator/verdicts/turned_true.h"

namespace holdcheck::simulator {
namespace {

using evaluator::Value;
using htcondor::JobStatus;
using policy::Attr;
using policy::Check;
using policy::Rule;
using policy::slotOf;
using policy::wholeNumber;

/// The job's ad with some attributes put right, to ask whether the rule would still fire. A thread has one at a time.
class Counterfactual {
public:
    /// `isRead` marks the slots that the rule can read.
    Counterfactual(const Check& check, const std::vector<char>& isRead) : check_(check), isRead_(isRead) {}

    bool reads(Attr attr) const { return isRead_[slotOf(attr)] != 0; }

    /// Undefined takes the attribute away.
    void correct(Attr attr, const Value& truth) {
        if (!reads(attr)) return;
        const evaluator::Ad::Attribute& seen = check_.ad.at(slotOf(attr));
        const bool same = seen.value.isNumber() && truth.isNumber() ? seen.value.number() == truth.number()
                                                                    : !seen.present && truth.isUndefined();
        if (same) return;
        // Copying over an earlier copy is several times quicker than making one.
        thread_local evaluator::Ad copy;
        if (ad_ == nullptr) ad_ = &(copy = check_.ad);
        ad_->set(slotOf(attr), {!truth.isUndefined(), truth});
    }

    void correctSize(Attr attr, std::optional<std::int64_t> size) {
        correct(attr, size ? Value::ofInteger(*size) : Value());
    }

    void correctMemory(std::optional<std::int64_t> kib) {
        correctSize(Attr::ResidentSetSize, kib);
        if (!check_.ad.at(slotOf(Attr::MemoryUsage)).expression || !kib)
            correctSize(Attr::MemoryUsage, kib ? std::optional((*kib + 1023) / 1024) : std::nullopt);
    }

    /// Whether the corrections stop the rule from firing.
    bool spares(const Rule& rule) const {
        if (ad_ == nullptr) return false;
        const Check corrected{*ad_, check_.context, check_.pool, check_.status, check_.atExit};
        return policy::readValue(rule, rule.condition->run(*ad_, check_.context).value, corrected) !=
               policy::Reading::Fires;
    }

    /// The names that decided the rule and that read differently now.
    std::vector<Prematurity::Culprit> culprits(const Rule& rule) const {
        std::vector<Prematurity::Culprit> found;
        const auto isListed = [&](std::string_view name) {
            return std::ranges::any_of(found, [&](const auto& c) { return base::sameName(c.attribute, name); });
        };
        const evaluator::Step explanation = evaluator::explain(rule.expression(), check_.ad, check_.context);
        for (const evaluator::Step* step : evaluator::decidingSteps(explanation)) {
            const std::optional<evaluator::Slot> slot = check_.ad.findSlot(step->node->name);
            if (!slot || *slot >= slotOf(Attr::Count) || step->node->kind == grammar::Kind::Call) continue;
            const std::string& name = check_.ad.name(*slot);
            if (isListed(name) || (*slot == slotOf(Attr::ResidentSetSize) && isListed("MemoryUsage"))) continue;
            const Value truth = policy::valueAt(*slot, *ad_, check_.context);
            if (print(truth) != print(step->value)) found.push_back({name, step->value, truth});
        }
        return found;
    }

private:
    const Check& check_;
    const std::vector<char>& isRead_;
    evaluator::Ad* ad_ = nullptr;
};

constexpr std::array kPerAttemptDates{
    Attr::JobCurrentStartDate, Attr::JobCurrentStartExecutingDate, Attr::LastMatchTime,      Attr::TransferInStarted,
    Attr::TransferInFinished,  Attr::TransferOutStarted,           Attr::TransferOutFinished};

/// Whether a rule that removes a held job would remove a running one as well, so that it is not meant for held jobs.
bool ignoresBeingHeld(const Rule& rule, const Check& check) {
    evaluator::Ad running = check.ad;
    running.set(slotOf(Attr::JobStatus), Value::ofInteger(static_cast<int>(JobStatus::Running)));
    for (const Attr attr : {Attr::HoldReason, Attr::HoldReasonCode, Attr::HoldReasonSubCode})
        running.erase(slotOf(attr));
    return policy::readValue(rule, rule.condition->run(running, check.context).value, check) == policy::Reading::Fires;
}

void removeLeftovers(Counterfactual& world, const Rule& rule, const Check& check, const AttemptTruth& truth) {
    const auto dateOf = [&](Attr attr) { return wholeNumber(check.ad.at(slotOf(attr)).value); };
    // A held or completed job's figures are those of the attempt that just ended; only their dates go stale.
    const bool isOver = check.status == JobStatus::Held || check.status == JobStatus::Completed;
    const bool readsDate = std::ranges::any_of(kPerAttemptDates, [&](Attr date) { return world.reads(date); });
    if (check.status == JobStatus::Completed || (isOver && (!readsDate || !ignoresBeingHeld(rule, check)))) return;
    for (const Attr date : kPerAttemptDates) {
        if (!check.inShadow() || dateOf(date) < dateOf(Attr::ShadowBday)) world.correct(date, {});
    }
    if (isOver) return;

    const TrueUsage* usage = check.inShadow() ? truth.usage : nullptr;
    const auto isOld = [&](Attr attr) { return usage == nullptr || !truth.starter->hasMeasured(attr); };
    const auto peakOr = [&](const SizeCurve TrueUsage::*curve, Attr attr) {
        const auto peak = usage != nullptr ? (usage->*curve).peak(truth.runTime) : std::nullopt;
        return peak ? peak : wholeNumber(truth.policy.submitted().at(slotOf(attr)).value);
    };
    if (isOld(Attr::ResidentSetSize)) world.correctMemory(peakOr(&TrueUsage::memory, Attr::ResidentSetSize));
    if (isOld(Attr::ImageSize)) world.correctSize(Attr::ImageSize, peakOr(&TrueUsage::image, Attr::ImageSize));
    if (isOld(Attr::DiskUsage)) world.correctSize(Attr::DiskUsage, peakOr(&TrueUsage::disk, Attr::DiskUsage));
    if (isOld(Attr::CpusUsage)) world.correct(Attr::CpusUsage, {});
    for (const Attr cpu : {Attr::RemoteUserCpu, Attr::RemoteSysCpu}) {
        if (isOld(cpu)) world.correct(cpu, Value::ofReal(0));
    }
    if (!truth.exitedWithCode) world.correct(Attr::ExitCode, {});
    if (!truth.exitedBySignal) {
        world.correct(Attr::ExitSignal, {});
        world.correct(Attr::ExitBySignal, Value::ofBoolean(false));
    }
}

void useTrueUsage(Counterfactual& world, const Check& check, const AttemptTruth& truth) {
    const TrueUsage& usage = *truth.usage;
    const auto seen = [&](Attr attr) { return check.ad.at(slotOf(attr)).value; };
    const auto correctCpu = [&](const CpuCurve& curve, Attr attr, Attr total) {
        const std::optional<double> used = curve.at(truth.runTime);
        if (!curve.isKnown() || !used) return;
        world.correct(attr, Value::ofReal(*used));
        if (seen(total).isNumber() && seen(attr).isNumber())
            world.correct(total, Value::ofReal(seen(total).number() - seen(attr).number() + *used));
    };
    correctCpu(usage.userCpu, Attr::RemoteUserCpu, Attr::CumulativeRemoteUserCpu);
    correctCpu(usage.systemCpu, Attr::RemoteSysCpu, Attr::CumulativeRemoteSysCpu);
    if (world.reads(Attr::CpusUsage) && usage.knowsCpu() && truth.starter->derivesCpusUsage())
        world.correct(Attr::CpusUsage, Value::ofReal(usage.cores(truth.runTime)));

    // Between attempts the policy asks about the peak of them all, which the queue keeps unrounded.
    const auto peakOf = [&](const SizeCurve& curve, Attr raw) {
        const std::optional<std::int64_t> peak = curve.peak(truth.runTime);
        return check.inShadow() || !peak ? peak : std::max(peak, wholeNumber(seen(raw)));
    };
    if (const auto kib = peakOf(usage.memory, Attr::ResidentSetSize_RAW)) world.correctMemory(kib);
    if (const auto kib = peakOf(usage.image, Attr::ImageSize_RAW)) world.correctSize(Attr::ImageSize, kib);
    if (const auto kib = peakOf(usage.disk, Attr::DiskUsage_RAW)) world.correctSize(Attr::DiskUsage, kib);
}

std::string describeLeftovers(const std::vector<Prematurity::Culprit>& culprits) {
    std::vector<std::string> names;
    names.reserve(culprits.size());
    for (const Prematurity::Culprit& culprit : culprits) names.push_back("`" + culprit.attribute + "`");
    if (names.empty()) return "it fired on a value left over from an earlier attempt";
    return fmt::format("{} {} left over from an earlier attempt", base::listed(names),
                       names.size() == 1 ? "was" : "were");
}

std::string describeMisreport(const std::vector<Prematurity::Culprit>& culprits, const Check& check,
                              const AttemptTruth& truth) {
    if (culprits.empty()) return "it would not have fired on the job's true usage";
    const Prematurity::Culprit& culprit = culprits.front();
    if (!culprit.attribute.starts_with("Remote") || truth.runTime == 0) {
        return fmt::format("`{}` was really {:.6g}, but the ad said {}", culprit.attribute, culprit.truth.number(),
                           print(culprit.seen));
    }
    const auto seen = [&](Attr attr) {
        return static_cast<double>(wholeNumber(policy::valueAt(slotOf(attr), check.ad, check.context)).value_or(0));
    };
    const double available = static_cast<double>(truth.runTime) * std::max(1.0, seen(Attr::RequestCpus));
    const double real = 100 * truth.usage->cpu(truth.runTime) / available;
    const double reported = 100 * (seen(Attr::RemoteUserCpu) + seen(Attr::RemoteSysCpu)) / available;
    return fmt::format("the job was at {0:.{2}f}% CPU, but its ad said {1:.{2}f}%", real, reported,
                       std::abs(real - reported) < 2 ? 1 : 0);
}

}  // namespace

std::optional<Prematurity> judge(const policy::Firing& firing, const Check& check, const AttemptTruth& truth,
                                 bool inWords) {
    using Kind = Prematurity::Kind;
    const Rule& rule = *firing.rule;
    if (firing.notANumber) return Prematurity{Kind::NotANumber, {}, "the policy could not be evaluated"};
    if (!rule.isCondition()) return std::nullopt;

    std::vector<char> isRead;
    markSlotsRead(*rule.condition, check.ad, isRead);
    if (truth.ranBefore) {
        Counterfactual fresh(check, isRead);
        removeLeftovers(fresh, rule, check, truth);
        if (fresh.spares(rule)) {
            if (!inWords) return Prematurity{Kind::Leftover};
            const auto culprits = fresh.culprits(rule);
            return Prematurity{Kind::Leftover, culprits, describeLeftovers(culprits)};
        }
    }
    const auto isReadAttr = [&](Attr attr) { return isRead[slotOf(attr)] != 0; };
    if (truth.usage != nullptr && std::ranges::any_of(policy::kReportedAttributes, isReadAttr)) {
        Counterfactual measured(check, isRead);
        useTrueUsage(measured, check, truth);
        if (measured.spares(rule)) {
            if (!inWords) return Prematurity{Kind::Misreported};
            const auto culprits = measured.culprits(rule);
            return Prematurity{Kind::Misreported, culprits, describeMisreport(culprits, check, truth)};
        }
    }
    if (!meetsFault(*rule.condition, isRead, check.ad, check.context)) return std::nullopt;
    const evaluator::Step steps = evaluator::recordSteps(rule.expression(), rule.expression()->root, check.ad,
                                                         check.context, base::kEvaluationSteps);
    const evaluator::Step* born = faultTurnedTrue(steps);
    if (born == nullptr) return std::nullopt;
    return Prematurity{
        Kind::TurnedTrue, {}, inWords ? causeInBrief(*born) + ", and the policy turned that into true" : ""};
}

}  // namespace holdcheck::simulator
