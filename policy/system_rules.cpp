#include "policy/system_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/printer.h"
#include "policy/job_rules.h"

namespace holdcheck::policy {
namespace {

evaluator::CompiledPtr compileIfAny(const PolicyExpression* knob, evaluator::Ad& ad, const htcondor::Release& release) {
    return knob != nullptr && knob->isInForce ? evaluator::Compiled::compile(knob->expression, ad, release) : nullptr;
}

bool isCompiledFrom(const evaluator::CompiledPtr& compiled, const PolicyExpression* knob) {
    return compiled && knob != nullptr ? compiled->expression() == knob->expression : !compiled && knob == nullptr;
}

}  // namespace

evaluator::CompiledPtr compileKnob(const PolicySet& set, std::string_view knob, readers::Daemon daemon,
                                   evaluator::Ad& ad, const htcondor::Release& release) {
    return compileIfAny(set.findKnob(knob, daemon), ad, release);
}

std::shared_ptr<Rule> makeKnobRule(const PolicyExpression* knob, evaluator::Ad& ad, const htcondor::Release& release) {
    if (knob == nullptr || !knob->isInForce ||
        (knob->root().kind == grammar::Kind::Literal && knob->root().literal == grammar::Literal(false)))
        return nullptr;
    return std::make_shared<Rule>(Rule{.role = knob->role,
                                       .system = true,
                                       .name = knob->attribute,
                                       .condition = compileIfAny(knob, ad, release),
                                       .size = countNodes(*knob->expression)});
}

Rules systemRules(const PolicySet& set, readers::Daemon daemon, evaluator::Ad& jobAd, const htcondor::Release& release,
                  const Rules& shared) {
    Rules rules;
    for (const PolicyExpression& knob : set) {
        if (knob.origin != Origin::System || !isJobRule(knob.role) || knob.part != Part::Condition ||
            !knob.isReadBy(daemon))
            continue;
        const PolicyExpression* reason = set.partOf(knob, Part::Reason, daemon);
        const PolicyExpression* subcode = set.partOf(knob, Part::Subcode, daemon);
        const auto same = std::ranges::find_if(shared, [&](const RulePtr& other) {
            return isCompiledFrom(other->condition, &knob) && isCompiledFrom(other->reason, reason) &&
                   isCompiledFrom(other->subcode, subcode);
        });
        if (same != shared.end()) {
            rules.push_back(*same);
        } else if (const std::shared_ptr<Rule> made = makeKnobRule(&knob, jobAd, release)) {
            made->reason = compileIfAny(reason, jobAd, release);
            made->subcode = compileIfAny(subcode, jobAd, release);
            made->description = fmt::format(
                "The system macro {} expression '{}'", splitPolicyKnob(knob.attribute)->family,
                release.has(htcondor::Behaviour::NamedSystemPolicies) ? knob.expression->text.text()
                                                                      : grammar::print(knob.root(), release));
            rules.push_back(made);
        }
    }
    return rules;
}

}  // namespace holdcheck::policy
