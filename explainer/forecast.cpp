#include "explainer/forecast.h"

#include <algorithm>

#include "evaluator/abstract.h"
#include "simulator/conditions.h"

namespace holdcheck::explainer {
namespace {

using base::Seconds;

/// The rules that one check got to. On old releases, one that is not a number hides those after it.
struct ReachedRules : policy::EvaluationListener {
    void evaluated(const policy::RulePtr& rule, const evaluator::Outcome& outcome,
                   const policy::Check& /*check*/) override {
        rules.emplace_back(rule.get(), outcome.value.isNumber());
        size += rule->size;
    }

    std::vector<std::pair<const policy::Rule*, bool>> rules;  ///< With whether it was a number.
    std::size_t size = 0;
};

double wallClockIn(const evaluator::Ad& ad) {
    const evaluator::Value& value = ad.at(policy::slotOf(policy::Attr::RemoteWallClockTime)).value;
    return value.isNumber() ? value.number() : 0;
}

/// Whether bounds prove that for so long every check goes as this one, at which nothing fired.
bool staysQuietFor(Seconds length, const policy::Rules& rules, const ReachedRules& reached,
                   const policy::Check& check) {
    evaluator::AbstractAd window{.ad = &check.ad, .now = {check.context.now, check.context.now + length}};
    if (check.inShadow()) {
        const double wallClock = wallClockIn(check.ad);
        window.assumed.emplace_back(policy::slotOf(policy::Attr::RemoteWallClockTime),
                                    evaluator::Bounds::ofReals(wallClock, wallClock + static_cast<double>(length)));
    }
    const bool hidesSome = std::ranges::count_if(rules, [&](const policy::RulePtr& rule) {
                               return policy::applies(*rule, check);
                           }) > std::ssize(reached.rules);
    return std::ranges::all_of(reached.rules, [&](const auto& entry) {
        const auto& [rule, isNumber] = entry;
        const evaluator::Bounds bounds = evaluator::bound(*rule->condition, window, check.context.release).bounds;
        return !policy::mayAct(*rule, bounds, check, window.now.high) && (isNumber || !hidesSome || bounds.only());
    });
}

}  // namespace

Forecast forecast(const policy::Rules& rules, const simulator::Moment& start, const policy::Pool& pool) {
    constexpr std::size_t kMostWork = 300'000;
    // Where bounds prove nothing, so many seconds are tried one by one, and from then on one a minute.
    constexpr Seconds kMostSingleSteps = 600;
    const Seconds horizon = simulator::Conditions().horizon;
    Forecast result{.moment = start};
    simulator::Moment& moment = result.moment;
    const policy::Check check{moment.ad, moment.context, pool, moment.status};
    Seconds length = horizon;
    Seconds singleSteps = 0;
    for (std::size_t work = 0; work < kMostWork;) {
        ReachedRules reached;
        result.firing = policy::decide(rules, check, &reached);
        const Seconds left = start.context.now + horizon - moment.context.now;
        if (result.firing || left <= 0) return result;
        for (length = std::min(2 * length + 1, left); length > 0; length /= 2) {
            work += reached.size + 1;
            if (staysQuietFor(length, rules, reached, check)) break;
        }
        if (length == 0 && ++singleSteps > kMostSingleSteps) result.isProved = false;
        const Seconds step = length > 0 || result.isProved ? length + 1 : base::kMinute;
        moment.time += step;
        moment.context.now += step;
        if (check.inShadow())
            moment.ad.set(policy::slotOf(policy::Attr::RemoteWallClockTime),
                          evaluator::Value::ofReal(wallClockIn(moment.ad) + static_cast<double>(step)));
    }
    result.isProved = false;
    return result;
}

}  // namespace holdcheck::explainer
