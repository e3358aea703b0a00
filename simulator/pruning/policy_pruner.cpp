#include "simulator/pruning/policy_pruner.h"

#include <algorithm>

#include "evaluator/references.h"

namespace holdcheck::simulator {

using policy::Attr;

PolicyPruner::PolicyPruner(const policy::Policy& policy) : prunesAny_(policy.machine().acts) {
    for (const policy::RulePtr& rule : policy.allRules()) {
        if (rule->system && isJobRule(rule->role)) prunesAny_ |= systemRules_.emplace_back(rule, policy).canShrink();
    }
    const policy::PolicySet& set = policy.set();
    for (const auto* list : {&set.expressions, &set.background}) {
        for (const policy::PolicyExpression& written : *list) {
            if (!written.expression || written.part == policy::Part::Reason) continue;
            const evaluator::Reads reads = evaluator::readsOf(written.root());
            poolNamesAny_ |= reads.anyAttribute;
            for (const grammar::Node* reference : reads.references) {
                if (const auto slot = policy.original().findSlot(reference->name)) namedByPool_.push_back(*slot);
            }
        }
    }
    std::ranges::sort(namedByPool_);
    namedByPool_.erase(std::unique(namedByPool_.begin(), namedByPool_.end()), namedByPool_.end());
}

const LivePolicy& PolicyPruner::prune(const policy::Policy& policy, const readers::Trace& trace) {
    if (prunesAny_ && job_.load(policy, trace)) {
        pruneRules(policy.scheddRules(), policy, live_.scheddRules);
        if (policy.shadowRules() == policy.scheddRules())
            live_.shadowRules = live_.scheddRules;
        else
            pruneRules(policy.shadowRules(), policy, live_.shadowRules);
        live_.machineActs = policy.machine().acts && !machineNeverActs(policy);
        policy.markRead(live_.scheddRules, live_.shadowRules, live_.machineActs, live_.isRead);
    } else {
        live_.scheddRules = policy.scheddRules();
        live_.shadowRules = policy.shadowRules();
        live_.machineActs = policy.machine().acts;
        live_.isRead = policy.slotsRead();
    }
    markNamed(policy);
    return live_;
}

void PolicyPruner::pruneRules(const policy::Rules& rules, const policy::Policy& policy, policy::Rules& live) {
    live.clear();
    for (const policy::RulePtr& rule : rules) {
        const auto system = std::ranges::find(systemRules_, rule, &PrunedRule::whole);
        const policy::RulePtr& pruned = system != systemRules_.end() ? system->of(job_, policy) : rule;
        if (pruned) live.push_back(pruned);
    }
}

bool PolicyPruner::machineNeverActs(const policy::Policy& policy) {
    const std::optional<SlotSize> slot = job_.slot();
    return slot && machine_.neverActs(policy, *slot, [&](evaluator::Slot ofJob) { return job_.of(ofJob); });
}

void PolicyPruner::markNamed(const policy::Policy& policy) {
    const evaluator::Ad& job = policy.submitted();
    std::vector<char>& isNamed = live_.isNamed;
    isNamed.assign(job.slotCount(), 0);
    const auto mark = [&](const std::vector<evaluator::Slot>& slots) {
        for (const evaluator::Slot slot : slots) isNamed[slot] = 1;
    };
    mark(namedByPool_);
    bool namesAny = poolNamesAny_ || !policy.retries().empty();
    job.forEach([&](evaluator::Slot, const evaluator::Ad::Attribute& attribute) {
        if (!attribute.expression) return;
        if (attribute.compiled) mark(attribute.compiled->slots());
        namesAny |= !attribute.compiled || attribute.compiled->readsAnyAttribute();
    });
    if (isNamed[slotOf(Attr::MemoryUsage)] != 0) mark(policy.memoryUsage()->slots());
    for (const policy::Rounding& rounding : policy.pool().roundings) {
        if (isNamed[slotOf(rounding.raw)] != 0) isNamed[slotOf(rounding.attr)] = 1;
    }
    constexpr std::array kReasons{Attr::HoldReason,        Attr::LastHoldReason, Attr::ReleaseReason,
                                  Attr::LastReleaseReason, Attr::RemoveReason,   Attr::RequeueReason,
                                  Attr::VacateReason};
    live_.namesReasons =
        namesAny || std::ranges::any_of(kReasons, [&](Attr attr) { return isNamed[slotOf(attr)] != 0; });
    // A reason may name anything.
    if (live_.namesReasons) std::ranges::fill(isNamed, 1);
}

}  // namespace holdcheck::simulator
