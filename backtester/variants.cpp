#include "backtester/variants.h"

#include <algorithm>
#include <array>

#include "htcondor/knob_defaults.h"
#include "readers/macros/macro_table.h"

namespace holdcheck::backtester {
namespace {

using grammar::Kind;
using grammar::Node;
using grammar::Op;

/// How one node's value differs from variant to variant, whatever the job.
enum class Variation {
    None,
    Monotonic,       ///< It is a number that moves one way.
    MonotonicMixed,  ///< The same, but an integer in some variants only, which would divide differently.
    OneStep,         ///< It changes at most once.
    Any,
};

Variation variationOfLiterals(const std::vector<const Node*>& nodes) {
    const grammar::Literal& first = nodes.front()->literal;
    if (std::ranges::all_of(nodes, [&](const Node* node) { return node->literal == first; })) return Variation::None;
    std::vector<double> numbers;
    bool isMixed = false;
    for (const Node* node : nodes) {
        const evaluator::Value value = evaluator::Value::ofLiteral(node->literal);
        if (!value.isNumber() || std::abs(value.number()) > 1e12) return Variation::Any;
        numbers.push_back(value.number());
        isMixed |= node->literal.index() != first.index();
    }
    if (!std::ranges::is_sorted(numbers) && !std::ranges::is_sorted(numbers, std::greater())) return Variation::Any;
    return isMixed ? Variation::MonotonicMixed : Variation::Monotonic;
}

/// What `node` makes of a monotonic operand.
Variation variationAbove(const Node& node, std::size_t operand, Variation below) {
    const auto isOneOf = [&](std::initializer_list<Op> ops) { return std::ranges::find(ops, node.op) != ops.end(); };
    if (isOneOf({Op::Less, Op::LessOrEqual, Op::Greater, Op::GreaterOrEqual})) return Variation::OneStep;
    const bool keepsOrder =
        node.kind == Kind::Parentheses || (isChoice(node) && operand > 0) ||
        isOneOf({Op::Negate, Op::Plus, Op::Add, Op::Subtract, Op::Multiply, Op::Elvis, Op::LooseElvis}) ||
        (node.op == Op::Divide && operand == 0 && below == Variation::Monotonic);
    return keepsOrder ? below : Variation::Any;
}

Variation variationOf(const std::vector<const Node*>& nodes) {
    const Node& first = *nodes.front();
    for (const Node* node : nodes)
        if (node->kind != first.kind || node->op != first.op || node->name != first.name ||
            node->operands.size() != first.operands.size())
            return Variation::Any;
    if (first.kind == Kind::Literal) return variationOfLiterals(nodes);
    Variation whole = Variation::None;
    for (std::size_t at = 0; at < first.operands.size(); ++at) {
        std::vector<const Node*> operands;
        operands.reserve(nodes.size());
        for (const Node* node : nodes) operands.push_back(&node->operands[at]);
        const Variation below = variationOf(operands);
        if (below == Variation::None) continue;
        if (whole != Variation::None || below == Variation::Any || first.kind == Kind::Field) return Variation::Any;
        whole = below == Variation::OneStep ? below : variationAbove(first, at, below);
    }
    return whole;
}

/// Whether HTCondor itself reads the knob, other than as a policy expression.
bool isSetting(std::string_view name, const htcondor::Release& release) {
    name = readers::splitDaemonPrefix(name).first;
    if (policy::splitPolicyKnob(name)) return false;
    return htcondor::findKnobDefault(name, release) != nullptr ||
           std::ranges::any_of(std::array{"JOB_", "CLASSAD_", "SUBMIT_", "CGROUP_", "SYSTEM_", "STARTD_", "STARTER_",
                                          "SHADOW_", "MACHINE_"},
                               [&](const char* family) { return base::startsWithName(name, family); });
}

/// Everything but the policy expressions.
std::string settingsOf(const Scenario& scenario) {
    std::string text;
    for (const auto daemon :
         {readers::Daemon::Schedd, readers::Daemon::Shadow, readers::Daemon::Startd, readers::Daemon::Starter}) {
        for (const readers::Definition* definition : scenario.config.table(daemon).inForce()) {
            if (!isSetting(definition->name, scenario.release)) continue;
            if (const auto value = scenario.config.lookup(definition->name, daemon)) text.append(value->text()) += '\n';
        }
    }
    if (scenario.submitted)
        for (const readers::JobAttribute& attribute : scenario.submitted->attributes)
            if (!policy::kindOfJobAttribute(attribute.name)) text.append(attribute.expression->text.text()) += '\n';
    return text;
}

bool readsReasons(const policy::Policy& policy) {
    using policy::Attr;
    return std::ranges::any_of(
        std::array{Attr::HoldReason, Attr::LastHoldReason, Attr::ReleaseReason, Attr::VacateReason},
        [&](Attr attr) { return policy.reads(policy::slotOf(attr)); });
}

}  // namespace

bool differOnlyInThreshold(const std::vector<const Scenario*>& scenarios,
                           const std::vector<const policy::Policy*>& policies) {
    const policy::PolicySet& first = policies.front()->set();
    const std::string settings = settingsOf(*scenarios.front());
    for (std::size_t at = 1; at < policies.size(); ++at)
        if (policies[at]->set().expressions.size() != first.expressions.size() ||
            settingsOf(*scenarios[at]) != settings)
            return false;
    for (std::size_t at = 0; at < first.expressions.size(); ++at) {
        const policy::PolicyExpression& written = first.expressions[at];
        std::vector<const Node*> roots;
        roots.reserve(policies.size());
        for (const policy::Policy* policy : policies) roots.push_back(&policy->set().expressions[at].root());
        const Variation variation = variationOf(roots);
        const bool isLimit = written.role == policy::Role::JobDuration || written.role == policy::Role::ExecuteDuration;
        if (variation != Variation::None && written.part != policy::Part::Reason &&
            !(variation == Variation::OneStep && written.part == policy::Part::Condition) &&
            !(variation != Variation::Any && isLimit))
            return false;
    }
    return true;
}

VariantReplayer::VariantReplayer(const std::vector<Variant>& variants, const std::vector<std::string>& accepted)
    : outcomes_(variants.size()) {
    replayers_.reserve(variants.size());
    for (std::size_t at = 0; at < variants.size(); ++at) {
        replayers_.emplace_back(variants[at].scenario, accepted);
        if (at == 0 || variants[at].series != variants[at - 1].series) series_.emplace_back();
        series_.back().variants.push_back(at);
    }
    for (Series& series : series_) {
        const auto valueOf = [&](std::size_t at) { return variants[at].value; };
        if (series.variants.size() < 3) continue;
        std::ranges::stable_sort(series.variants, {}, valueOf);
        std::vector<const Scenario*> scenarios;
        std::vector<const policy::Policy*> policies;
        for (const std::size_t at : series.variants) {
            scenarios.push_back(&variants[at].scenario);
            policies.push_back(&replayers_[at].policy());
        }
        series.isThreshold = differOnlyInThreshold(scenarios, policies);
    }
}

void VariantReplayer::addWants(readers::AdOptions& options) const {
    for (const Replayer& replayer : replayers_) replayer.addWants(options);
}

const std::vector<JobOutcome>& VariantReplayer::replay(readers::Trace& trace, RecordFindings& findings) {
    for (const Series& series : series_) {
        for (const std::size_t end : {series.variants.front(), series.variants.back()}) {
            outcomes_[end] = replayers_[end].replay(trace, findings);
            if (series.variants.size() == 1) break;
        }
        replayBetween(series, 0, series.variants.size() - 1, trace, findings);
    }
    return outcomes_;
}

void VariantReplayer::replayBetween(const Series& series, std::size_t low, std::size_t high, readers::Trace& trace,
                                    RecordFindings& findings) {
    if (high - low < 2) return;
    const JobOutcome& outer = outcomes_[series.variants[low]];
    // A reason may quote the threshold, and a rule of the job's may read the reason.
    if (series.isThreshold && outer == outcomes_[series.variants[high]] &&
        (outer.rules.empty() || !readsReasons(replayers_[series.variants[low]].policy()))) {
        for (std::size_t at = low + 1; at < high; ++at) outcomes_[series.variants[at]] = outer;
        return;
    }
    const std::size_t middle = (low + high) / 2;
    outcomes_[series.variants[middle]] = replayers_[series.variants[middle]].replay(trace, findings);
    replayBetween(series, low, middle, trace, findings);
    replayBetween(series, middle, high, trace, findings);
}

}  // namespace holdcheck::backtester
