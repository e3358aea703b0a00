#include "tester/policy_parts.h"

#include <algorithm>

#include "evaluator/references.h"

namespace holdcheck::tester {

std::vector<policy::PolicyExpression> policyParts(const policy::Policy& policy) {
    std::vector<policy::PolicyExpression> parts;
    base::NameMap<bool> isRead;
    const auto add = [&](const policy::PolicyExpression& part) {
        if (!part.isInForce || part.part == policy::Part::Reason || part.part == policy::Part::Subcode) return;
        parts.push_back(part);
        for (const evaluator::AttributeUse& use : evaluator::attributesIn(part.root()))
            isRead[std::string(use.name)] = true;
    };
    std::ranges::for_each(policy.set(), add);
    // The set has only what this job got, but a step that no test's job reaches is untested.
    for (const policy::Transform& transform : policy.set().transforms) {
        if (!transform.isAppliedBySchedd()) continue;
        for (const policy::TransformStep& step : transform.steps) {
            const std::optional<policy::PolicyKind> kind = policy::kindOfJobAttribute(step.name);
            if (!step.setsAttribute() || !step.expression || step.dependsOnJob ||
                (!kind && !isRead.contains(step.name)))
                continue;
            add({.role = kind ? kind->role : policy::Role::Helper,
                 .part = kind ? kind->part : policy::Part::Amount,
                 .origin = policy::Origin::Transform,
                 .attribute = step.name,
                 .expression = step.expression,
                 .isEvaluatedOnce = step.kind == policy::TransformStep::Kind::EvalSet});
        }
    }
    return parts;
}

bool isInPolicyFile(const base::Location& place) {
    if (!place || place.span.size() == 0) return false;
    const std::string& name = place.source->name();
    return !name.starts_with('<') && name != "-D" && !name.ends_with(".yaml") && !name.ends_with(".yml");
}

std::string oneLineAt(const base::Location& place) {
    std::string text;
    for (std::string_view line : base::splitWords(place.text(), "\r\n")) {
        line = base::trim(line);
        if (line.ends_with('\\')) line = base::trim(line.substr(0, line.size() - 1));
        if (!line.empty() && !line.starts_with('#')) text.append(text.empty() ? "" : " ").append(line);
    }
    return text;
}

bool canVary(const grammar::Node& node) {
    const auto isOpen = [](const grammar::Node& each) {
        return each.kind == grammar::Kind::Name || each.kind == grammar::Kind::RootName ||
               (each.kind == grammar::Kind::Call && each.operands.empty());
    };
    return anyNode(node, isOpen) || callsFunctionNeeding(node, evaluator::Needs::Scope) ||
           callsFunctionNeeding(node, evaluator::Needs::Chance);
}

std::map<std::string, std::string> amountsFromTransforms(const policy::Policy& policy) {
    std::map<std::string, std::string> amounts;
    for (const policy::Transform& transform : policy.set().transforms) {
        for (const policy::TransformStep& step : transform.steps) {
            const evaluator::Ad::Attribute* attribute =
                step.setsAttribute() ? policy.submitted().find(step.name) : nullptr;
            if (attribute != nullptr && attribute->value.type() == evaluator::Type::Integer)
                amounts[step.name] = print(attribute->value);
        }
    }
    return amounts;
}

}  // namespace holdcheck::tester
