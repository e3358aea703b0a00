#include "prover/jobs/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "evaluator/references.h"
#include "prover/language/operators.h"
#include "readers/macros/constants.h"

namespace holdcheck::prover {
namespace {

using evaluator::Type;
using readers::Daemon;

/// Whether the pool names this attribute of a job's own rule or, for a condition, the reason or subcode that goes with
/// it.
bool looksAtOwnRule(const ProofSubject& subject, std::string_view name, policy::Part part) {
    return subject.poolMentions(name) ||
           (part == policy::Part::Condition && (subject.poolMentions(fmt::format("{}Reason", name)) ||
                                                subject.poolMentions(fmt::format("{}SubCode", name))));
}

bool readsAttributes(const grammar::ExpressionPtr& expression) {
    return expression && !evaluator::readsOf(expression->root).references.empty();
}

bool mayComputeRequest(const ProofSubject& subject, std::string_view name) {
    const readers::JobAttribute* own = subject.job().find(name);
    if (subject.hasOneJob() && own != nullptr && readsAttributes(own->expression)) return true;
    return std::ranges::any_of(subject.transforms(), [&](const policy::Transform* transform) {
        return std::ranges::any_of(transform->steps, [&](const policy::TransformStep& step) {
            return base::sameName(step.name, name) && step.kind != policy::TransformStep::Kind::EvalSet &&
                   readsAttributes(step.expression);
        });
    });
}

/// Whether anything looks at a job as it is submitted.
bool readsSubmission(const ProofSubject& subject) {
    return !subject.transforms().empty() ||
           std::ranges::count(subject.pool(), policy::Role::SubmitRequirement, &policy::PolicyExpression::role) > 0;
}

/// The knobs that the configuration puts in the schedd's own ad, by their lower case.
std::map<std::string, std::string> attributesOfSchedd(const ProofSubject& subject) {
    std::map<std::string, std::string> attributes;
    const auto textOf = [&](std::string_view knob) {
        return subject.config().lookup(knob, Daemon::Schedd).value_or(base::MappedText()).text();
    };
    const std::string names =
        textOf("SCHEDD_ATTRS") + ' ' + textOf("SCHEDD_EXPRS") + ' ' + textOf("SYSTEM_SCHEDD_ATTRS");
    for (const std::string_view name : base::splitWords(names)) attributes.emplace(base::lower(name), textOf(name));
    return attributes;
}

/// HTCondor keeps so little of a grid job that it counts only where a submit file asks for one, or a pool names them.
std::vector<simulator::Universe> universesOf(const ProofSubject& old, const ProofSubject& changed) {
    using simulator::Universe;
    if (changed.hasOneJob()) return {simulator::universeOf(changed.policy().original())};
    std::vector universes{Universe::Vanilla, Universe::Scheduler, Universe::Local};
    const auto namesGrid = [](const ProofSubject& each) {
        return each.poolMentions("JobUniverse") && each.poolMentions("9");
    };
    if (namesGrid(old) || namesGrid(changed)) universes.push_back(Universe::Grid);
    return universes;
}

}  // namespace

Side::Side(Theory& theory, JobSpace& space, Stage stage, std::size_t index, const ProofSubject& subject,
           const ProofSubject& other)
    : theory_(theory),
      space_(space),
      stage_(stage),
      index_(index),
      subject_(subject),
      other_(other),
      queued_([this](std::string_view name) { return asSubmitted(name); }),
      job_([this](std::string_view name) { return atStage(name); }),
      machine_([this](std::string_view name) { return ofMachine(name); }) {
    if (subject.config().isSet("MEMORY_USAGE_METRIC", Daemon::Starter)) space.untieMemoryUsage();
    if (!subject.hasOneJob()) space.takeAnySubmission();
    failing_ = applyTransforms(theory, surroundings(Daemon::Schedd, space.submissionDate()), subject, queued_);
}

Surroundings Side::surroundings(Daemon daemon, Number now) const {
    Surroundings made{{subject_.release()}, now, &subject_.config().maps(daemon), subject_.queueKey()};
    made.context.maps = &made.maps->loaded;
    return made;
}

Translator Side::translator(Daemon daemon, SymbolicAd& my, SymbolicAd* target) {
    Surroundings made = surroundings(daemon, now());
    made.adsKey += &my == &job_ ? "job" : "machine";
    if (target != nullptr) {
        for (const policy::PolicyExpression& knob : subject_.pool()) {
            if (knob.daemon == Daemon::Startd)
                made.adsKey += fmt::format("\n{}={}", knob.attribute, knob.expression->text.text());
        }
    }
    return {theory_, std::move(made), my, target};
}

Contents Side::asSubmitted(std::string_view name) {
    if (evaluator::specialMeaning(name) != evaluator::Special::None) return {};
    const std::optional<policy::PolicyKind> kind = policy::kindOfJobAttribute(name);
    const bool isOwnPolicy = kind && kind->role != policy::Role::Request;
    // A job's own rules come before the pool's, so they need be thought of only if the pool looks at them.
    if (isOwnPolicy && !subject_.hasOneJob() &&
        (looksAtOwnRule(subject_, name, kind->part) || looksAtOwnRule(other_, name, kind->part))) {
        const Type type = kind->part == policy::Part::Condition ? Type::Boolean
                          : kind->part == policy::Part::Reason  ? Type::String
                                                                : Type::Integer;
        return space_.anyOf(Holder::Submission, name, type);
    }
    const readers::JobAttribute* own = subject_.job().find(name);
    if (own != nullptr && (subject_.hasOneJob() || isOwnPolicy)) return {{.expression = own->expression}};
    const bool isStatedByOther = other_.hasOneJob() && other_.job().find(name) != nullptr;
    const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
    if (isOwnPolicy || (isStatedByOther && (info == nullptr || info->definedFrom != htcondor::DefinedFrom::Submit)))
        return {};
    return space_.attribute(Holder::Submission, name, index_);
}

/// The shadow has the value that a request had at the match, and a retry raises it.
bool Side::isRequestInFlux(std::string_view name) const {
    const std::optional<policy::PolicyKind> kind = policy::kindOfJobAttribute(name);
    if (!kind || kind->role != policy::Role::Request) return false;
    return std::ranges::any_of(std::array{&subject_, &other_}, [&](const ProofSubject* each) {
        const bool isRetried = !each->policy().retries().empty() && !base::sameName(name, "RequestCpus");
        return isRetried || (daemonAt(stage_) == Daemon::Shadow && mayComputeRequest(*each, name));
    });
}

/// Among all jobs are those that retry with more. Only what has seen the first request can tell them from the others.
bool Side::mayChangeRequest(std::string_view name) const {
    return stage_ != Stage::Submission && !subject_.hasOneJob() &&
           (base::sameName(name, "RequestMemory") || base::sameName(name, "RequestDisk")) &&
           (readsSubmission(subject_) || readsSubmission(other_));
}

Contents Side::atStage(std::string_view name) {
    if (evaluator::specialMeaning(name) != evaluator::Special::None) return {};
    if (stage_ != Stage::Submission && (isKeptByHtcondor(name) || isRequestInFlux(name)))
        return space_.attribute(Holder::Job, name, index_);
    if (!mayChangeRequest(name)) return queued_.at(name);
    Contents later = space_.laterRequest(name);
    const Fact isChanged = isPresent(later);
    return choose(isChanged, std::move(later), queued_.at(name));
}

Contents Side::ofMachine(std::string_view name) {
    if (evaluator::specialMeaning(name) != evaluator::Special::None) return {};
    if (const policy::PolicyExpression* knob = subject_.pool().findKnob(name, Daemon::Startd))
        return {{.expression = knob->expression}};
    const bool isOfJob =
        subject_.hasOneJob() && subject_.job().find(name) != nullptr && htcondor::findAttribute(name) == nullptr;
    return isOfJob || other_.pool().findKnob(name, Daemon::Startd) != nullptr
               ? Contents()
               : space_.attribute(Holder::Machine, name, index_);
}

std::vector<std::pair<const policy::PolicyExpression*, Symbolic>> Side::submitRequirements(policy::Part part) {
    // The real evaluator has no such ad, so its values are only known to be the same for the same settings.
    const std::map<std::string, std::string> attributes = attributesOfSchedd(subject_);
    std::string key = "schedd";
    for (const auto& [name, text] : attributes) key += fmt::format("\n{}={}", name, text);
    SymbolicAd schedd([&](std::string_view name) {
        if (!attributes.contains(base::lower(name))) return Contents();
        return Contents{{.value = theory_.call({base::lower(name) + " of " + key, kAnyType}, {})}};
    });
    Surroundings made = surroundings(Daemon::Schedd, space_.submissionDate());
    made.adsKey += key;
    Translator translator(theory_, std::move(made), schedd, &queued_);
    std::vector<std::pair<const policy::PolicyExpression*, Symbolic>> requirements;
    for (const policy::PolicyExpression& each : subject_.pool()) {
        if (each.role == policy::Role::SubmitRequirement && each.part == part && each.isInForce)
            requirements.emplace_back(&each, translator.translate(withJobAsTarget(*each.expression)));
    }
    return requirements;
}

Fact Side::isQueued() {
    Fact isTaken = true;
    for (const FailingTransform& transform : failing_) isTaken = isTaken && !transform.fails;
    for (const auto& [requirement, value] : submitRequirements(policy::Part::Condition))
        isTaken = isTaken &&
                  (onlyWarns(*requirement, subject_.config(), subject_.release()) ? value.isNumber() : value.isTrue());
    return isTaken;
}

JobWorld::JobWorld(const ProofSubject& old, const ProofSubject& changed, Stage stage)
    : space(theory, stage, {old.release(), changed.release()}, universesOf(old, changed)),
      sides{Side(theory, space, stage, 0, old, changed), Side(theory, space, stage, 1, changed, old)} {}

bool isKeptByHtcondor(std::string_view name) {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
    if (info == nullptr || !info->isDescribed() || policy::kindOfJobAttribute(name)) return false;
    const bool isGiven = info->definedFrom == htcondor::DefinedFrom::Submit ||
                         info->definedFrom == htcondor::DefinedFrom::NeverGuaranteed;
    return !isGiven || info->lifetime != htcondor::Lifetime::Constant || info->name == "QDate";
}

grammar::ExpressionPtr withJobAsTarget(const grammar::Expression& expression) {
    const auto copy = std::make_shared<grammar::Expression>(expression);
    std::vector<grammar::Node*> waiting{&copy->root};
    while (!waiting.empty()) {
        grammar::Node& node = *waiting.back();
        waiting.pop_back();
        if (node.kind == grammar::Kind::Name && base::sameName(node.name, "JOB")) node.name = "TARGET";
        // Nothing is known of the schedd's own ad, and this name has no formula.
        if (node.kind == grammar::Kind::Name && base::sameName(node.name, "MY")) node.name = "SCHEDD";
        for (grammar::Node& operand : node.operands) waiting.push_back(&operand);
    }
    return copy;
}

}  // namespace holdcheck::prover
