#include "linter/analysis/reach.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/limits.h"
#include "htcondor/hold_codes.h"

namespace holdcheck::linter {
namespace {

using evaluator::Bounds;
using htcondor::Behaviour;
namespace hold_code = htcondor::hold_code;

using htcondor::hold_code::kSystemPolicyUndefined;

Bounds anySubcode() {
    return {.undefined = true,
            .integers = {{std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()}}};
}

/// What HTCondor stores for an expression with these values: 0 for all that is not a number.
Bounds storedSubcodes(const Bounds& values) {
    if (values.reals || values.nan || values.isTrue || values.empty()) return anySubcode();
    const Bounds integers{.integers = values.integers};
    return values.mayBeNonNumber() || values.isFalse ? join(integers, Bounds::ofIntegers(0, 0)) : integers;
}

}  // namespace

Reachability::Reachability(PolicyGroup& group) : group_(group), states_(group) {
    for (const PolicyExpression* policy : group.policies()) {
        if (!followsPhases(*policy)) visit(*policy, Phase::Running, states_.besideJob());
        if (policy->role == Role::LeaveInQueue) visit(*policy, Phase::Completed, states_.removed());
    }
    for (const Phase phase : kPhases) {
        if (phase != Phase::Held) visitAll(phase, states_.in(phase));
    }
    findOwnHolds();
    findHoldCauses();
    const evaluator::AbstractAd held = states_.in(Phase::Held);
    const auto isCode = [](const htcondor::AttributeInfo& info) {
        return info.kind == htcondor::AttributeKind::HoldReason && info.type == htcondor::AttributeType::Integer;
    };
    if (group.anyReads(isCode)) {
        for (const HoldCause& cause : holdCauses_) {
            evaluator::AbstractAd state = held;
            states_.assume(state, cause);
            if (const auto reason = reasonOf(cause)) states_.assume(state, "HoldReason", Bounds::of(*reason));
            visitAll(Phase::Held, state, cause.codes.low);
        }
    } else {
        visitAll(Phase::Held, held);
    }
    for (const PolicyExpression* policy : givenUp_)
        grammar::forEachNode(policy->root(), [&](const grammar::Node& node) { nodes_.erase(&node); });
}

void Reachability::visitAll(Phase phase, const evaluator::AbstractAd& state, std::int64_t code) {
    for (const PolicyExpression* policy : group_.policies()) {
        if (followsPhases(*policy) && isEvaluatedIn(*policy, phase, group_.subject().release, code))
            visit(*policy, phase, state);
    }
}

void Reachability::visit(const PolicyExpression& policy, Phase phase, const evaluator::AbstractAd& state) {
    if (std::ranges::count(givenUp_, &policy) > 0) return;
    std::size_t& effort = effort_[&policy];
    const auto note = [&](const grammar::ExpressionPtr& /*expression*/, const grammar::Node& node,
                          const Bounds& bounds) {
        ++effort;
        NodeBounds& known = nodes_[&states_.written(node)];
        Bounds& inPhase = known.byPhase[static_cast<std::size_t>(phase)];
        inPhase = join(inPhase, bounds);
        known.overall = join(known.overall, bounds);
    };
    // A request is evaluated against the machine, of which nothing is known.
    const auto matched = policy.role == Role::Request
                             ? std::optional(evaluator::AbstractAd{state.ad, state.assumed, state.now, true})
                             : std::nullopt;
    if (bound(states_.compiled(policy), matched ? *matched : state, group_.subject().release, note).gaveUp ||
        effort > base::kAnalysisEffort.value)
        givenUp_.push_back(&policy);
}

const NodeBounds& Reachability::of(const grammar::Node& node) const {
    static const NodeBounds kUnreached;
    const auto found = nodes_.find(&node.bare());
    return found == nodes_.end() ? kUnreached : found->second;
}

Bounds Reachability::ask(const PolicyExpression& policy, const evaluator::AbstractAd& state) const {
    if (std::ranges::count(givenUp_, &policy) > 0) return Bounds::anything();
    return bound(states_.compiled(policy), state, group_.subject().release).bounds;
}

bool Reachability::implies(const PolicyExpression& first, const PolicyExpression& second) {
    if (!givenUp_.empty()) return false;
    // In `first ? second : true`, the bounds of `second` are those for the states in which `first` holds.
    const std::size_t branch = firesWhenFalse(first.role) ? 2 : 1;
    grammar::Node choice{.kind = grammar::Kind::Conditional,
                         .operands = {first.root(), {.literal = true}, {.literal = true}}};
    choice.operands[branch] = second.root();
    const evaluator::CompiledPtr compiled = states_.compile(std::move(choice));
    const grammar::Node& asked = compiled->expression()->root.operands[branch].bare();
    const htcondor::Release& release = group_.subject().release;
    Bounds seen;
    for (const Phase phase : kPhases) {
        if (!policy::readCondition(first.role, of(first.root()).in(phase)).fires) continue;
        if (!isEvaluatedIn(second, phase, release)) return false;
        const auto note = [&](const grammar::ExpressionPtr& /*expression*/, const grammar::Node& node,
                              const Bounds& bounds) {
            if (&node == &asked) seen = join(seen, bounds);
        };
        if (bound(*compiled, states_.in(phase), release, note).gaveUp) return false;
    }
    return isAlwaysTrue(second, seen);
}

void Reachability::findOwnHolds() {
    for (const PolicyExpression* hold : group_.conditions({Role::Hold, Role::ExitHold})) {
        if (hold->root().bare().literal == grammar::Literal(false)) continue;
        const PolicyExpression* subcode = group_.companionOf(*hold, Part::Subcode);
        const int code = hold->origin == Origin::System ? hold_code::kSystemPolicy : hold_code::kJobPolicy;
        const bool varies = subcode != nullptr && group_.variesByJob(*subcode->expression, subcode->root());
        ownHolds_.push_back({{code, code},
                             varies               ? anySubcode()
                             : subcode != nullptr ? storedSubcodes(overall(subcode->root()))
                                                  : Bounds::ofIntegers(0, 0),
                             hold});
    }
}

std::optional<evaluator::Value> Reachability::reasonOf(const HoldCause& cause) const {
    const PolicyExpression* reason =
        cause.policy != nullptr ? group_.companionOf(*cause.policy, Part::Reason) : nullptr;
    if (reason == nullptr || group_.variesByJob(*reason->expression, reason->root()) || reason->root().hasHole)
        return std::nullopt;
    const std::optional<evaluator::Value> text = overall(reason->root()).only();
    // In place of an empty reason, HTCondor gives its own.
    return text && text->isString() && !text->string().empty() ? text : std::nullopt;
}

bool Reachability::canBeHeldWith(int code) const {
    const htcondor::Release& release = group_.subject().release;
    const auto mayHave = [&](std::string_view attribute) {
        const auto isIt = [&](const std::string& name) { return base::sameName(name, attribute); };
        const readers::JobAttribute* own = group_.job().find(attribute);
        return !group_.knowsJob() || !group_.isReadable() ||
               std::ranges::any_of(group_.subject().siteAttributes, isIt) ||
               (own != nullptr && own->expression->root.literal != grammar::Literal(false));
    };
    switch (code) {
    case hold_code::kJobPolicy: return mayHave("PeriodicHold") || mayHave("OnExitHold");
    case hold_code::kJobPolicyUndefined: return !release.has(Behaviour::NonNumberIsIgnored) || mayHave("TimerRemove");
    case hold_code::kJobDurationExceeded:
        return release.has(Behaviour::AllowedJobDuration) && mayHave("AllowedJobDuration");
    case hold_code::kExecuteDurationExceeded:
        return release.has(Behaviour::AllowedExecuteDuration) && mayHave("AllowedExecuteDuration");
    default: return code != kSystemPolicyUndefined;
    }
}

void Reachability::findHoldCauses() {
    const bool hasResourceSubcodes = group_.subject().release.has(Behaviour::ResourceSubcodes);
    bool continuesRun = false;
    for (const htcondor::HoldCodeInfo& info : htcondor::holdCodes()) {
        const bool mayContinue = std::exchange(continuesRun, false);
        const int code = info.code;
        const auto isOwn = [&](const HoldCause& cause) { return cause.codes.low == code; };
        const auto add = [&](const Bounds& subcodes) { holdCauses_.push_back({{code, code}, subcodes}); };
        if (info.isVacateCode() || !canBeHeldWith(code)) continue;
        if (group_.isReadable() && std::ranges::any_of(ownHolds_, isOwn)) {
            std::ranges::copy_if(ownHolds_, std::back_inserter(holdCauses_), isOwn);
        } else if (code == hold_code::kOutOfResources) {
            // The machine may run an older release than the access point.
            add(Bounds::ofIntegers(0, 0));
            if (hasResourceSubcodes) add(Bounds::ofIntegers(hold_code::kMemorySubcode, hold_code::kMemorySubcode));
            if (hasResourceSubcodes) add(Bounds::ofIntegers(hold_code::kDiskSubcode, hold_code::kDiskSubcode));
        } else if (code == hold_code::kJobDurationExceeded || code == hold_code::kExecuteDurationExceeded) {
            add(Bounds::ofIntegers(0, 0));
        } else if (code == hold_code::kUserRequest || code == hold_code::kSpoolingInput) {
            add(anySubcode());  // Apart, because some policies are not evaluated for these.
        } else {
            mayContinue ? void(holdCauses_.back().codes.high = code) : add(anySubcode());
            continuesRun = true;
        }
    }
}

bool canBeTrue(const PolicyExpression& condition, const Bounds& bounds) {
    Bounds numbers = bounds;
    numbers.undefined = numbers.error = numbers.anyString = numbers.other = false;
    numbers.string.reset();
    const policy::Readings readings = policy::readCondition(condition.role, numbers);
    return firesWhenFalse(condition.role) ? readings.quiet : readings.fires;
}

bool isAlwaysTrue(const PolicyExpression& condition, const Bounds& bounds) {
    const policy::Readings readings = policy::readCondition(condition.role, bounds);
    return !bounds.empty() && !bounds.mayBeNonNumber() &&
           !(firesWhenFalse(condition.role) ? readings.fires : readings.quiet);
}

std::string explainNeverTrue(PolicyGroup& group, const PolicyExpression& policy, const grammar::Node& clause) {
    if (policy.origin == Origin::System && isJobRule(policy.role) && policy.daemon != readers::Daemon::None &&
        !base::sameName(policy.name, policy.attribute)) {
        return policy.daemon == readers::Daemon::Schedd
                   ? "only the schedd reads this setting, and a running job is looked at by its shadow"
                   : "only the shadow reads this setting, and it looks at running jobs alone";
    }
    if (const grammar::Node* reason = findAttributeIn(clause, "HoldReason")) {
        if (const std::optional<evaluator::Value> text = group.reach().overall(*reason).only())
            return "where this is evaluated, `HoldReason` is " + print(*text);
    }
    const std::optional<ConstantTest> test = asConstantTest(clause);
    if (!test) return "no state that the job can be in, and that passes the tests before it, makes this true";
    const NodeBounds& subject = group.reach().of(*test->subject);
    if (namesAttribute(*test->subject, "JobStatus")) {
        std::vector<std::string> statuses;
        for (const Phase phase : kPhases) {
            std::string status = fmt::format("{} ({})", static_cast<int>(statusIn(phase)), nameOf(statusIn(phase)));
            if (subject.isReachedIn(phase) && std::ranges::count(statuses, status) == 0)
                statuses.push_back(std::move(status));
        }
        std::ranges::sort(statuses);
        return "where this is evaluated, `JobStatus` is " + base::listed(statuses, "or");
    }
    const std::string start = fmt::format("where this is evaluated, {} is ", quoted(policy, *test->subject));
    const std::optional<Clock>& integers = subject.overall.integers;
    if (!integers || subject.overall.reals || !isOrdering(test->op) || subject.overall.only())
        return start + print(subject.overall);
    const bool wantsMore = test->op == grammar::Op::Greater || test->op == grammar::Op::GreaterOrEqual;
    return start + (wantsMore ? fmt::format("at most {}", integers->high) : fmt::format("at least {}", integers->low));
}

}  // namespace holdcheck::linter
