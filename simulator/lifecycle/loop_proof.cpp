#include "simulator/lifecycle/loop_proof.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "simulator/lifecycle/journal.h"

namespace holdcheck::simulator {

using evaluator::Bounds;
using evaluator::Slot;
using evaluator::Value;
using policy::Attr;

void LoopProof::begin() {
    turns_ = nextTry_ = 0;
    plansUsed_ = 0;
    if (!steering_) return;
    steering_.reset();
    seen_.clear();
    before_.clear();
    moving_.clear();
}

void LoopProof::becameIdle(Journal& journal) {
    // The first few turns are shown in full, and cost nothing.
    constexpr int kRestartsBeforeLooking = 3;
    if (++turns_ < kRestartsBeforeLooking) return;
    Run& run = journal.run();
    const Conditions& conditions = *world_.conditions;
    // A job that is still working through its recorded attempts is not going round.
    const bool advances =
        std::exchange(plansUsed_, job_.plansUsed) < job_.plansUsed && job_.plansUsed < world_.program.planCount();
    if (!run.loopIsProved && !advances &&
        job_.timesIdle >= std::max(std::ssize(conditions.startDelays), std::ssize(conditions.setUpTimes)) &&
        (job_.timer(Timer::TraceEvent) == kNever || job_.attempt.isRepeat)) {
        constexpr std::size_t kWorkOfComparingANode = 20;
        for (const policy::RulePtr& rule : world_.rules()) journal.spend(kWorkOfComparingANode * rule->size);
        run.loopIsProved = repeats();
        if (run.loopIsProved) moving_.clear();
    }
    run.loops = run.loopIsProved || turns_ >= conditions.mostRestarts;
    if (run.loops && !conditions.until) journal.finish(Ending::Loop);
}

bool LoopProof::repeats() {
    if (!steering_) steering_.emplace(world_.policy, job_.queue.ad());
    if (steering_->dependsOnDate()) return false;
    if (!isNew(seen_, {}) || repeatsAsTotalsGrow()) return true;
    before_.resize(slotOf(Attr::Count));
    for (Slot slot = 0; slot < before_.size(); ++slot) {
        if (steering_->steers(slot)) before_[slot] = job_.queue.ad().at(slot).value;
    }
    return false;
}

bool LoopProof::repeatsAsTotalsGrow() {
    if (before_.empty()) return false;
    std::vector<Slot> moving = findMoving();
    if (!moving_.empty() && std::ranges::includes(moving_, moving)) {
        const auto stoodStill = [&](Slot slot) {
            return !steering_->isDate(slot) || std::ranges::count(moving, slot) > 0;
        };
        if (std::ranges::all_of(moving_, stoodStill)) return !isNew(seenButForMoving_, moving_);
    }
    moving_.clear();
    if (turns_ < nextTry_ || moving.empty()) return false;
    nextTry_ = turns_ + turns_ / 2;
    moving_ = std::move(moving);
    seenButForMoving_.clear();
    isNew(seenButForMoving_, moving_);
    return false;
}

/// The totals that grew in the last turn and the dates that stood still, of those that only rules' conditions read.
std::vector<Slot> LoopProof::findMoving() const {
    std::vector<Slot> moving;
    for (Slot slot = 0; slot < before_.size(); ++slot) {
        const Value& now = job_.queue.ad().at(slot).value;
        if (!steering_->steersOnlyConditions(slot) || !now.isNumber() || !before_[slot].isNumber()) continue;
        const double step = now.number() - before_[slot].number();
        if (steering_->isDate(slot)
                ? step == 0 && now.number() > 0
                : policy::infoOf(static_cast<Attr>(slot)).lifetime == htcondor::Lifetime::Cumulative && step > 0)
            moving.push_back(slot);
    }
    return moving;
}

/// The schedd's phase and the attempt that comes next are part of the state.
bool LoopProof::isNew(std::unordered_set<std::string>& seen, const std::vector<Slot>& ignored) const {
    const auto isOfQueue = [](const policy::RulePtr& rule) {
        return rule->role >= policy::Role::TimerRemove && rule->role <= policy::Role::Remove;
    };
    const Seconds pass = job_.timer(Timer::ScheddPass);
    const bool phaseMatters = pass != kNever && std::ranges::any_of(world_.policy.scheddRules(), isOfQueue);
    const Seconds match = job_.timer(Timer::Match);
    std::string state =
        fmt::format("{}|{}|{}|{}", phaseMatters ? pass - job_.now : 0, match == kNever ? -1 : match - job_.now,
                    std::min(job_.plansUsed, world_.program.planCount()), job_.attempt.checkpointed);
    const policy::Check check = world_.scheddCheck();
    for (Slot slot = 0; slot < check.ad.slotCount(); ++slot) {
        if (!steering_->steers(slot) || std::ranges::count(ignored, slot) > 0) continue;
        // An expression that the job came with is as good as what it reads.
        const evaluator::Ad::Attribute& attribute = check.ad.at(slot);
        if (attribute.compiled && attribute.compiled == world_.policy.submitted().at(slot).compiled) continue;
        // A record's members print unevaluated, which suits the counts in NumHoldsByReason.
        const Value value = policy::valueAt(slot, check.ad, check.context);
        const bool isDate = steering_->isDate(slot) && value.type() == evaluator::Type::Integer && value.integer() > 0;
        state += isDate ? fmt::format("|@{}", job_.date() - value.integer()) : "|" + print(value);
    }
    constexpr std::size_t kLongestState = 8192;  // Bounds memory; such a loop is still caught by its length.
    return state.size() > kLongestState || seen.insert(std::move(state)).second;
}

void LoopProof::widen(evaluator::AbstractAd& ads) const {
    constexpr std::int64_t kLargestTotal = std::int64_t{1} << 31;
    for (const Slot slot : moving_) {
        const Value& now = ads.ad->at(slot).value;
        if (!now.isNumber() || now.number() < 0) continue;
        const std::int64_t whole = policy::wholeNumber(now).value_or(0);
        const Bounds later = steering_->isDate(slot) ? Bounds::ofIntegers(std::min<std::int64_t>(1, whole), whole)
                             : now.type() == evaluator::Type::Integer
                                 ? Bounds::ofIntegers(whole, std::max(whole, kLargestTotal))
                                 : Bounds::ofReals(now.number(), std::max<double>(now.number(), kLargestTotal));
        const auto known = std::ranges::find(ads.assumed, slot, [](const auto& assumed) { return assumed.first; });
        if (known == ads.assumed.end()) {
            ads.assumed.emplace_back(slot, later);
        } else {
            known->second = join(known->second, later);
        }
    }
}

void LoopProof::boundRules(const policy::Check& check) {
    evaluator::AbstractAd ads{.ad = &check.ad, .now = {check.context.now, check.context.now}};
    ads.maps = check.context.maps;
    widen(ads);
    for (const policy::RulePtr& rule : world_.rules()) {
        if (!applies(*rule, check)) continue;
        const Bounds bounds = evaluator::boundRoughly(*rule->condition, ads, check.context.release).bounds;
        const policy::Readings readings = rule->isCondition() ? readCondition(rule->role, bounds) : policy::Readings{};
        const bool isSettled = rule->isCondition() ? readings.quiet + readings.fires + readings.notANumber == 1
                                                   : bounds.only().has_value();
        if (!isSettled) return moving_.clear();
        if (readings.fires) return;
    }
}

}  // namespace holdcheck::simulator
