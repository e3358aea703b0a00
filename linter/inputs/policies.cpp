#include "linter/inputs/policies.h"

#include <fmt/core.h>

#include <algorithm>

#include "linter/nodes.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::linter {
namespace {

using readers::Daemon;

PolicyExpression policyOfAttribute(const readers::JobAttribute& attribute, PolicyKind kind) {
    const base::Location place = attribute.statement ? attribute.statement : attribute.expression->text.locateAll();
    const std::string_view written = attribute.statement ? attribute.statement.text() : attribute.name;
    return {std::string(written), attribute.name, Scope::Job, kind.action, kind.role, attribute.expression, place};
}

/// The policy knobs that one daemon reads.
class DaemonPolicies {
public:
    DaemonPolicies(const readers::Config& config, Daemon daemon, readers::Problems& problems,
                   std::vector<PolicyExpression>& policies)
        : expander_(config.expander(daemon, problems)), daemon_(daemon), policies_(policies) {}

    void addSystemKnobs() {
        for (const auto& [base, action] : systemKnobs()) {
            for (const std::string& tag : tagsOf(base)) {
                const std::string knob = tag.empty() ? std::string(base) : fmt::format("{}_{}", base, tag);
                add(knob, Scope::System, {action, Role::Condition}, tag);
                add(knob + "_REASON", Scope::System, {action, Role::Reason}, tag);
                add(knob + "_SUBCODE", Scope::System, {action, Role::Subcode}, tag);
            }
        }
    }

    void add(const std::string& knob, Scope scope, PolicyKind kind, const std::string& tag = {}) {
        const readers::Definition* definition = expander_.definitionOf(knob);
        if (definition == nullptr) return;
        const base::MappedText text = *expander_.lookup(knob);
        if (base::trim(text.text()).empty()) return;
        // Only the shadow can find what the schedd found before it.
        const auto same = daemon_ != Daemon::Shadow
                              ? policies_.end()
                              : std::ranges::find_if(policies_, [&](const PolicyExpression& policy) {
                                    return policy.attribute == knob && policy.expression->text.text() == text.text();
                                });
        if (same != policies_.end()) {
            same->daemon = Daemon::None;
        } else if (auto expression = readers::readExpression(text, definition->name, definition->place, expander_)) {
            policies_.push_back({definition->name, knob, scope, kind.action, kind.role, std::move(expression),
                                 definition->place, tag, daemon_});
        }
    }

private:
    /// In the order tried: those listed, then none.
    std::vector<std::string> tagsOf(std::string_view base) {
        std::vector<std::string> tags;
        base::NameMap<bool> seen{{"NAMES", true}};
        const bool hasNames = expander_.options().release.has(htcondor::Behaviour::NamedSystemPolicies);
        if (const auto names = hasNames ? expander_.lookup(fmt::format("{}_NAMES", base)) : std::nullopt) {
            for (const std::string_view tag : base::splitWords(names->text())) {
                expander_.spend(policies_.size() / 16, names->locateAll());
                if (seen.emplace(tag, true).second) tags.emplace_back(tag);
            }
        }
        tags.emplace_back();
        return tags;
    }

    readers::MacroExpander expander_;
    Daemon daemon_;
    std::vector<PolicyExpression>& policies_;
};

}  // namespace

std::vector<PolicyExpression> policiesOfJob(const readers::Job& job) {
    std::vector<PolicyExpression> policies;
    base::NameMap<const readers::JobAttribute*> others;
    for (const readers::JobAttribute& attribute : job.attributes) {
        const bool isWritten = attribute.statement || attribute.expression->text.locateAll();
        if (const auto kind = kindOfJobAttribute(attribute.name); kind && isWritten) {
            policies.push_back(policyOfAttribute(attribute, *kind));
        } else if (attribute.expression->root.kind != grammar::Kind::Literal && isWritten) {
            others.emplace(attribute.name, &attribute);
        }
    }
    for (std::size_t i = 0; i < policies.size(); ++i) {
        if (policies[i].role == Role::Request) continue;
        for (const AttributeUse& use : attributesIn(policies[i].root())) {
            const auto helper = others.find(use.name);
            if (helper == others.end()) continue;
            policies.push_back(policyOfAttribute(*helper->second, {}));
            others.erase(helper);
        }
    }
    return policies;
}

ConfigPolicies policiesOfConfig(const readers::Config& config, readers::Problems& problems) {
    ConfigPolicies found;
    if (config.table().definitions().empty()) return found;
    DaemonPolicies(config, Daemon::Schedd, problems, found.policies).addSystemKnobs();
    DaemonPolicies(config, Daemon::Shadow, problems, found.policies).addSystemKnobs();
    DaemonPolicies startd(config, Daemon::Startd, problems, found.policies);
    for (const auto& [knob, kind] : startdKnobs()) startd.add(std::string(knob), Scope::Startd, kind);
    addTransformPolicies(config, problems, found);
    return found;
}

}  // namespace holdcheck::linter
