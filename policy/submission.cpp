#include "policy/submission.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <ranges>
#include <set>

#include "evaluator/references.h"
#include "grammar/parser.h"
#include "htcondor/attributes.h"
#include "policy/decision.h"
#include "readers/macros/constants.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::policy {
namespace {

constexpr int kGridUniverse = 9;

std::vector<Transform> inForce(const PolicySet& pool, Transform::Kind kind) {
    std::vector<Transform> found;
    std::ranges::copy_if(pool.transforms, std::back_inserter(found), [&](const Transform& transform) {
        return transform.kind == kind && transform.state == Transform::State::InForce;
    });
    return found;
}

Transform routeNamed(const PolicySet& pool, const std::string& name) {
    std::vector<std::string> names;
    for (const Transform& route : pool.transforms) {
        if (route.kind != Transform::Kind::Route) continue;
        names.push_back(fmt::format("`{}`", route.name));
        if (!base::sameName(route.name, name)) continue;
        if (route.state == Transform::State::InForce) return route;
        throw base::InputError(base::Diagnostic(fmt::format("HTCondor does not use the route `{}`", name))
                                   .label(route.statement, std::string(describe(route.state))));
    }
    throw base::InputError(base::Diagnostic(fmt::format("the configuration has no route `{}`", name))
                               .note(names.empty() ? "it has no routes at all" : "it has " + base::listed(names)));
}

/// A route in the ClassAd syntax is one ad with the defaults, whose fields it may replace.
void addRouteDefaults(Transform& route, const PolicySet& pool) {
    const std::vector<Transform> defaults = inForce(pool, Transform::Kind::RouteDefaults);
    for (const auto& each : std::views::reverse(defaults)) {
        if (!route.requirements) route.requirements = each.requirements;
        if (!route.universe) route.universe = each.universe;
        for (const TransformStep& step : each.steps) {
            const auto replaces = [&](const TransformStep& own) {
                return own.kind == step.kind && base::sameName(own.name, step.name);
            };
            if (std::ranges::none_of(route.steps, replaces)) route.steps.push_back(step);
        }
    }
    using enum TransformStep::Kind;
    std::ranges::stable_sort(route.steps, {}, [](const TransformStep& step) {
        return step.kind == Copy ? 0 : step.kind == Delete ? 1 : step.kind == Set ? 2 : 3;
    });
}

/// What the router does to every job, as a transform of its own.
Transform routerCopy(const Transform& route) {
    Transform copy{
        .kind = Transform::Kind::BeforeRoute, .name = route.name, .knob = route.knob, .statement = route.statement};
    copy.steps = {{.kind = TransformStep::Kind::Delete, .name = "TimerRemove", .statement = route.statement},
                  {.kind = TransformStep::Kind::Set,
                   .name = "JobUniverse",
                   .statement = route.statement,
                   .expression = readers::literalExpression(std::int64_t{route.universe.value_or(kGridUniverse)})}};
    return copy;
}

std::optional<Transform> chosenRoute(const PolicySet& pool, const std::string& name) {
    if (name.empty()) return std::nullopt;
    Transform route = routeNamed(pool, name);
    if (route.isClassAd) addRouteDefaults(route, pool);
    return route;
}

std::vector<Transform> chainOf(const std::optional<Transform>& route, const PolicySet& pool) {
    if (!route) return {};
    std::vector<Transform> chain{routerCopy(*route)};
    // Routes in the ClassAd syntax came before the router's transforms, and go without them.
    const auto add = [&](Transform::Kind kind) {
        if (!route->isClassAd) std::ranges::move(inForce(pool, kind), std::back_inserter(chain));
    };
    add(Transform::Kind::BeforeRoute);
    chain.emplace_back(*route).requirements = nullptr;
    add(Transform::Kind::AfterRoute);
    return chain;
}

/// The name of something in the schedd's own ad that the expression reads; empty if nothing.
std::string scheddAttributeIn(const grammar::Node& root) {
    constexpr std::array<std::string_view, 5> kPrefixes{"Total", "Recent", "Schedd", "MaxJobs", "NumUsers"};
    for (const grammar::Node* node : evaluator::readsOf(root).references) {
        const std::string_view scope =
            node->kind == grammar::Kind::Select ? std::string_view(node->operands[0].name) : "";
        const bool mayBeOfSchedd =
            scope.empty()
                ? node->kind == grammar::Kind::Name && !base::sameName(node->name, "SCHEDD") &&
                      std::ranges::any_of(
                          kPrefixes, [&](std::string_view prefix) { return base::startsWithName(node->name, prefix); })
                : base::sameName(scope, "SCHEDD") || base::sameName(scope, "MY");
        if (mayBeOfSchedd && htcondor::findAttribute(node->name) == nullptr) return node->name;
    }
    return {};
}

bool isMadeUp(std::string_view attribute) {
    return base::sameName(attribute, "Owner") || base::sameName(attribute, "User") || base::sameName(attribute, "Iwd");
}

}  // namespace

Submission::Submission(const PolicySet& pool, const readers::Config& config, const std::string& route,
                       evaluator::Ad& prototype, const htcondor::Release& release)
    : route_(chosenRoute(pool, route)),
      router_(chainOf(route_, pool), config, prototype, release),
      schedd_(inForce(pool, Transform::Kind::Schedd), config, prototype, release) {
    if (route_ && route_->requirements) {
        routeRequirements_ = evaluator::Compiled::compile(route_->requirements, prototype, release);
        addReads(*route_, prototype);
    }
    for (const Transform& transform : chainOf(route_, pool)) addReads(transform, prototype);
    for (const Transform& transform : inForce(pool, Transform::Kind::Schedd)) addReads(transform, prototype);
    for (const PolicyExpression& knob : pool) {
        if (knob.role != Role::SubmitRequirement) continue;
        if (knob.part == Part::Condition) addRequirement(knob, pool, config, release);
        for (const grammar::Node* node : evaluator::readsOf(knob.root()).references)
            addRead(node->name, knob.attribute, knob.statement, prototype);
    }
    if (!requirements_.empty())
        scheddAd_.set("JOB", grammar::parseOrThrow(base::MappedText::generated("TARGET"), release));
}

bool onlyWarns(const PolicyExpression& requirement, const readers::Config& config, const htcondor::Release& release) {
    const auto text = config.lookup(requirement.attribute + "_IS_WARNING", readers::Daemon::Schedd);
    return text && readers::constantBoolean(text->text(), release).value_or(false);
}

void Submission::addRequirement(const PolicyExpression& knob, const PolicySet& pool, const readers::Config& config,
                                const htcondor::Release& release) {
    const PolicyExpression* reason = pool.partOf(knob, Part::Reason, readers::Daemon::Schedd);
    changesNothing_ = false;
    requirements_.push_back(
        {knob.attribute, knob.statement, evaluator::Compiled::compile(knob.expression, scheddAd_, release),
         reason != nullptr ? evaluator::Compiled::compile(reason->expression, scheddAd_, release) : nullptr,
         onlyWarns(knob, config, release), scheddAttributeIn(knob.root())});
}

void Submission::addReads(const Transform& transform, evaluator::Ad& prototype) {
    changesNothing_ = false;
    if (transform.requirements) {
        for (const evaluator::AttributeUse& use : evaluator::attributesIn(transform.requirements->root))
            addRead(use.name, transform.knob, transform.requirements->text.locateAll(), prototype);
    }
    for (const TransformStep& step : transform.steps) {
        takesAnyAttribute_ = takesAnyAttribute_ || step.isPattern;
        for (const std::string& name : step.attributesRead()) addRead(name, transform.knob, step.statement, prototype);
        std::ranges::move(step.attributesWritten(), std::back_inserter(attributes_));
        if (!step.expression) continue;
        for (const evaluator::AttributeUse& use : evaluator::attributesIn(step.expression->root))
            attributes_.emplace_back(use.name);
    }
}

void Submission::addRead(std::string_view name, const std::string& knob, const base::Location& statement,
                         evaluator::Ad& prototype) {
    attributes_.emplace_back(name);
    if (!isMadeUp(name)) return;
    const evaluator::Slot slot = prototype.slot(name);
    if (std::ranges::count(standIns_, slot, &StandIn::slot) == 0) standIns_.push_back({slot, knob, statement});
}

void Submission::forget() {
    router_.forget();
    schedd_.forget();
}

std::optional<Refusal> Submission::admit(Arrival& job) {
    sayStandIns(job);
    if (std::optional<Refusal> refusal = route_ ? route(job) : std::nullopt) return refusal;
    if (std::optional<Refusal> refusal = schedd_.apply(job)) return refusal;
    for (const Requirement& requirement : requirements_) {
        if (std::optional<Refusal> refusal = check(requirement, job)) return refusal;
    }
    return std::nullopt;
}

void Submission::sayStandIns(Arrival& job) const {
    for (const StandIn& standIn : standIns_) {
        if (job.isKnown(standIn.slot)) continue;
        const std::string& name = job.ad.name(standIn.slot);
        job.assumptions.add(
            {.kind = "made-up-attribute",
             .subject = name,
             .weight = base::Assumption::Weight::Default,
             .detail = base::Diagnostic(fmt::format("`{}` reads `{}`, which is taken to be {}", standIn.knob, name,
                                                    print(job.ad.at(standIn.slot).value)))
                           .label(standIn.statement)
                           .help(fmt::format("to try another, give the job the attribute `{}`", name))});
    }
}

std::optional<Refusal> Submission::route(Arrival& job) {
    const evaluator::Value value = routeRequirements_
                                       ? job.valueOf(*routeRequirements_, job.ad, route_->isClassAd ? &job.ad : nullptr)
                                       : evaluator::Value::ofBoolean(true);
    if (readCondition(Role::TransformRequirement, value) != Reading::Fires) {
        return Refusal{route_->knob,
                       base::Diagnostic(fmt::format("the route `{}` does not take this job", route_->name))
                           .label(route_->requirements->text.locateAll(), "this is " + print(value))};
    }
    if (route_->isClassAd &&
        std::ranges::count(route_->steps, TransformStep::Kind::EvalSet, &TransformStep::kind) > 0) {
        job.assumptions.add(
            {.kind = "unsure-transform",
             .subject = route_->name,
             .detail =
                 base::Diagnostic(
                     fmt::format("the `eval_set_` fields of the route `{}` are evaluated without its other fields",
                                 route_->name))
                     .label(route_->statement)});
    }
    return router_.apply(job);
}

std::optional<Refusal> Submission::check(const Requirement& requirement, Arrival& job) const {
    const evaluator::Value value = job.valueOf(*requirement.condition, scheddAd_, &job.ad);
    if (readCondition(Role::SubmitRequirement, value) == Reading::Quiet) return std::nullopt;
    if (value.isNumber() && requirement.isWarning) return std::nullopt;
    if (!value.isNumber() && !requirement.scheddAttribute.empty()) {
        job.assumptions.add(
            {.kind = "unchecked-requirement",
             .subject = requirement.knob,
             .detail = base::Diagnostic(fmt::format("`{}` is taken to be met, since only a running schedd knows `{}`",
                                                    requirement.knob, requirement.scheddAttribute))
                           .label(requirement.statement)});
        return std::nullopt;
    }
    base::Diagnostic detail(fmt::format("the schedd refuses the job, since it does not meet `{}`", requirement.knob));
    const grammar::Expression& condition = *requirement.condition->expression();
    const base::Location written = condition.text.locateAll();
    detail.label(written ? written : requirement.statement, "this is " + print(value));
    const evaluator::Value reason = requirement.reason && value.isNumber()
                                        ? job.valueOf(*requirement.reason, scheddAd_, &job.ad)
                                        : evaluator::Value();
    if (reason.isString()) detail.note("its reason: " + reason.string());
    if (!value.isNumber())
        detail.note("a requirement that is neither true nor false refuses the job, even if it is only a warning");
    std::set<std::string> shown;
    for (const grammar::Node* node : evaluator::readsOf(condition.root).references) {
        const evaluator::Ad::Attribute* attribute = job.ad.find(node->name);
        if (attribute != nullptr && !attribute->expression && shown.insert(base::lower(node->name)).second)
            detail.note(fmt::format("the job has `{} = {}`", node->name, print(attribute->value)));
    }
    return Refusal{requirement.knob, std::move(detail), reason.isString() ? reason.string() : ""};
}

}  // namespace holdcheck::policy
