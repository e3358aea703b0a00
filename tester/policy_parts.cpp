#include "tester/policy_parts.h"

#include <filesystem>
#include <set>

#include "policy/job_rules.h"

namespace holdcheck::tester {

using policy::Attr;

std::vector<PolicyPart> policyParts(const policy::Policy& policy) {
    std::vector<PolicyPart> parts;
    std::set<const grammar::Expression*> seen;
    const auto add = [&](const grammar::ExpressionPtr& expression, PolicyPart::Kind kind) {
        if (expression && seen.insert(expression.get()).second) parts.push_back({expression, kind});
    };
    const evaluator::Ad& job = policy.original();
    const auto isRecorded = [&](const policy::Rule& rule) {
        return !rule.system &&
               job.at(policy::slotOf(policy::jobRuleInfo(rule.role).condition)).compiled != rule.condition;
    };
    for (const policy::RulePtr& rule : policy.allRules()) {
        if (!isRecorded(*rule))
            add(rule->expression(), rule->isCondition() ? PolicyPart::Kind::Condition : PolicyPart::Kind::Value);
    }
    for (evaluator::Slot slot = policy::slotOf(Attr::Count); slot < job.slotCount(); ++slot) {
        if (policy.reads(slot)) add(job.at(slot).expression, PolicyPart::Kind::Value);
    }
    for (const Attr request : {Attr::RequestCpus, Attr::RequestMemory, Attr::RequestDisk})
        add(job.at(policy::slotOf(request)).expression, PolicyPart::Kind::Request);
    return parts;
}

bool isInPolicyFile(const base::Location& place) {
    if (!place || place.span.size() == 0) return false;
    const std::string& name = place.source->name();
    return !name.starts_with('<') && name != "-D" && !name.ends_with(".yaml") && !name.ends_with(".yml");
}

std::string normalPath(const std::string& path) { return std::filesystem::path(path).lexically_normal().string(); }

std::string oneLineAt(const base::Location& place) {
    std::string text;
    for (std::string_view line : base::splitWords(place.text(), "\r\n")) {
        line = base::trim(line);
        if (line.ends_with('\\')) line = base::trim(line.substr(0, line.size() - 1));
        if (!line.empty() && !line.starts_with('#')) text.append(text.empty() ? "" : " ").append(line);
    }
    return text;
}

bool isConditional(const grammar::Node& node) {
    return node.kind == grammar::Kind::Conditional ||
           (node.kind == grammar::Kind::Call && base::sameName(node.name, "ifThenElse"));
}

}  // namespace holdcheck::tester
