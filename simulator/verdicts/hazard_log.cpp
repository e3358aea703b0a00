#include "simulator/verdicts/hazard_log.h"

#include <algorithm>

namespace holdcheck::simulator {
namespace {

using policy::RulePtr;

std::optional<Hazard::Kind> hazardKindOf(const evaluator::Outcome& outcome) {
    if (outcome.value.isUndefined()) return Hazard::Kind::Undefined;
    if (outcome.value.isError()) return Hazard::Kind::Error;
    if (!outcome.value.isNumber()) return Hazard::Kind::WrongType;
    return outcome.metNaN ? std::optional(Hazard::Kind::NaN) : std::nullopt;
}

}  // namespace

void HazardLog::clear() {
    tracked_.clear();
    hazards_.clear();
    birthplaces_.clear();
}

HazardLog::Tracked& HazardLog::trackedFor(const RulePtr& rule) {
    const auto found = std::ranges::find(tracked_, rule, &Tracked::rule);
    return found != tracked_.end() ? *found : tracked_.emplace_back(Tracked{rule});
}

void HazardLog::record(const RulePtr& rule, const evaluator::Outcome& outcome, Seconds now,
                       const std::function<MomentPtr()>& capture) {
    Tracked& tracked = trackedFor(rule);
    tracked.wasNumber |= outcome.value.isNumber();
    const std::optional<Hazard::Kind> kind = hazardKindOf(outcome);
    if (kind == tracked.kind && tracked.explained) return;
    tracked.kind = kind;
    tracked.explained = true;

    const std::optional<std::size_t> index = kind ? hazardAt(rule, *kind, capture()) : std::nullopt;
    if (index == tracked.hazard) return;
    closeStretch(tracked, now);
    tracked.hazard = index;
    if (!index) return;
    Hazard& hazard = hazards_[*index];
    if (++hazard.stretchCount <= Hazard::kMostStretches) hazard.stretches.push_back({now});
}

std::optional<std::size_t> HazardLog::hazardAt(const RulePtr& rule, Hazard::Kind kind, const MomentPtr& moment) {
    const evaluator::Step explanation = moment->explain(*rule);
    const evaluator::Step* born = evaluator::birthplace(explanation);
    if (born == nullptr && kind == Hazard::Kind::NaN) return std::nullopt;  // The result does not rest on it.
    const grammar::Node* node = born != nullptr ? born->node : nullptr;
    for (std::size_t i = 0; i < hazards_.size(); ++i) {
        if (hazards_[i].rule == rule && hazards_[i].kind == kind && birthplaces_[i] == node) return i;
    }
    hazards_.push_back({.rule = rule, .kind = kind, .moment = moment});
    birthplaces_.push_back(node);
    return hazards_.size() - 1;
}

void HazardLog::closeStretch(Tracked& tracked, Seconds now) {
    if (!tracked.hazard) return;
    Hazard& hazard = hazards_[*tracked.hazard];
    if (hazard.stretchCount <= Hazard::kMostStretches) hazard.stretches.back().to = now;
    tracked.hazard.reset();
}

void HazardLog::reconsider() {
    for (Tracked& tracked : tracked_) tracked.explained = false;
}

void HazardLog::close(Seconds now, const std::function<bool(const RulePtr&)>& isOver) {
    for (Tracked& tracked : tracked_) {
        if (isOver(tracked.rule)) closeStretch(tracked, now);
    }
    reconsider();
}

void HazardLog::noteHold(const RulePtr& rule, const MomentPtr& moment) {
    const std::optional<std::size_t> index = trackedFor(rule).hazard;
    if (!index || hazards_[*index].heldJob) return;
    hazards_[*index].heldJob = true;
    if (moment) hazards_[*index].moment = moment;
}

void HazardLog::moveInto(Run& run) {
    run.hazards = std::move(hazards_);
    for (const Tracked& tracked : tracked_) {
        if (!tracked.wasNumber) run.blind.push_back(tracked.rule);
    }
    clear();
}

}  // namespace holdcheck::simulator
