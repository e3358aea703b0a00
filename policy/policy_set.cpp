#include "policy/policy_set.h"

#include <algorithm>
#include <iterator>

#include "evaluator/references.h"
#include "policy/job_rules.h"
#include "readers/macros/statement.h"

namespace holdcheck::policy {
namespace {

using readers::Daemon;

base::NameMap<PolicyKind> kindsOfJobAttributes() {
    base::NameMap<PolicyKind> kinds;
    for (const char* request : {"RequestCpus", "RequestMemory", "RequestDisk"})
        kinds.emplace(request, PolicyKind{Role::Request, Part::Amount});
    const evaluator::Ad job = emptyJobAd();
    for (const JobRuleInfo& info : jobRuleTable()) {
        kinds.emplace(job.name(slotOf(info.condition)),
                      PolicyKind{info.role, isCondition(info.role) ? Part::Condition : Part::Amount});
        if (info.reason) kinds.emplace(job.name(slotOf(*info.reason)), PolicyKind{info.role, Part::Reason});
        if (info.subcode) kinds.emplace(job.name(slotOf(*info.subcode)), PolicyKind{info.role, Part::Subcode});
    }
    return kinds;
}

PolicyExpression expressionOfAttribute(const readers::JobAttribute& attribute, PolicyKind kind,
                                       const htcondor::Release& release) {
    constexpr std::string_view kTransformPrefix = "JOB_TRANSFORM_";
    PolicyExpression made{
        .role = kind.role,
        .part = kind.part,
        .name = attribute.name,
        .attribute = attribute.name,
        .statement = attribute.statement ? attribute.statement : attribute.expression->text.locateAll(),
        .expression = attribute.expression,
        .isInForce = releaseEvaluates(kind.role, release)};
    if (base::startsWithName(attribute.transform, kTransformPrefix)) {
        made.origin = Origin::Transform;
        made.tag = attribute.transform.substr(kTransformPrefix.size());
    } else if (base::startsWithName(attribute.transform, "JOB_ROUTER_")) {
        made.origin = Origin::Route;
        made.tag = attribute.transform;
    } else if (attribute.statement && attribute.transform.empty()) {
        made.name = attribute.statement.text();
    }
    return made;
}

/// Moves to `expressions` those of `helpers` that they read, directly or through each other.
void takeHelpers(std::vector<PolicyExpression>& expressions, base::NameMap<PolicyExpression>& helpers) {
    for (std::size_t i = 0; i < expressions.size() && !helpers.empty(); ++i) {
        if (expressions[i].role == Role::Request) continue;
        const grammar::ExpressionPtr expression = expressions[i].expression;
        for (const evaluator::AttributeUse& use : evaluator::attributesIn(expression->root)) {
            const auto helper = helpers.find(use.name);
            if (helper != helpers.end()) expressions.push_back(std::move(helpers.extract(helper).mapped()));
        }
    }
}

}  // namespace

bool PolicyExpression::isReadBy(Daemon reader) const {
    return daemon == reader || (daemon == Daemon::None && (reader == Daemon::Schedd || reader == Daemon::Shadow));
}

base::Location PolicyExpression::locate(base::Span span) const {
    const base::Location written = expression->text.locate(span);
    return written ? written : statement;
}

std::string_view PolicyExpression::textOf(const grammar::Node& node) const {
    return readers::partOf(expression->text.text(), node.span);
}

base::Diagnostic UnparsedKnob::warning() const {
    base::Diagnostic made = error;
    made.severity = base::Severity::Warning;
    return made.note("HTCondor cannot use `" + knob + "`, so it is left out");
}

PolicySet PolicySet::ofJob(const readers::Job& job, const htcondor::Release& release) {
    return PolicySet().withJob(job, release);
}

PolicySet PolicySet::withJob(const readers::Job& queued, const htcondor::Release& release) const {
    PolicySet set = *this;
    set.expressions.clear();
    base::NameMap<PolicyExpression> helpers;
    for (const readers::JobAttribute& attribute : queued.attributes) {
        if (!attribute.statement && !attribute.expression->text.locateAll()) continue;
        if (const auto kind = kindOfJobAttribute(attribute.name)) {
            set.expressions.push_back(expressionOfAttribute(attribute, *kind, release));
        } else if (attribute.expression->root.kind != grammar::Kind::Literal) {
            helpers.emplace(attribute.name, expressionOfAttribute(attribute, {}, release));
        }
    }
    std::ranges::copy_if(expressions, std::back_inserter(set.expressions), [](const PolicyExpression& each) {
        return each.origin == Origin::System || each.origin == Origin::Machine ||
               (each.role == Role::TransformRequirement && each.origin == Origin::Transform && each.isInForce);
    });
    takeHelpers(set.expressions, helpers);
    return set;
}

const PolicyExpression* PolicySet::findKnob(std::string_view knob, Daemon daemon) const {
    for (const auto* list : {&expressions, &background}) {
        const auto found = std::ranges::find_if(*list, [&](const PolicyExpression& each) {
            return (each.origin == Origin::System || each.origin == Origin::Machine) && each.isReadBy(daemon) &&
                   base::sameName(each.attribute, knob);
        });
        if (found != list->end()) return &*found;
    }
    return nullptr;
}

const PolicyExpression* PolicySet::partOf(const PolicyExpression& rule, Part part, Daemon daemon) const {
    return findKnob(rule.attribute + (part == Part::Reason ? "_REASON" : "_SUBCODE"), daemon);
}

std::vector<std::string> PolicySet::attributesSet() const {
    std::vector<std::string> names;
    for (const Transform& transform : transforms) {
        for (const TransformStep& step : transform.steps) {
            if (step.setsAttribute()) names.push_back(step.name);
            if (step.kind == TransformStep::Kind::Copy || step.kind == TransformStep::Kind::Rename)
                names.push_back(step.target);
        }
    }
    return names;
}

std::optional<PolicyKind> kindOfJobAttribute(std::string_view name) {
    static const base::NameMap<PolicyKind> kKinds = kindsOfJobAttributes();
    const auto found = kKinds.find(name);
    return found == kKinds.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace holdcheck::policy
