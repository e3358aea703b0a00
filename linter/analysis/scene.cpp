#include "linter/analysis/scene.h"

#include <deque>
#include <set>

#include "base/limits.h"
#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"
#include "readers/macros/holes.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

bool isGivenToJobs(Scope scope) { return scope == Scope::Transform || scope == Scope::Route; }

struct SubjectScenes {
    explicit SubjectScenes(Context& context) {
        std::set<std::pair<Scope, std::string>> keys;
        std::size_t given = 0;
        for (const Policy& policy : context.policies()) {
            if (!isGivenToJobs(policy.scope)) {
                keys.emplace(Scope::Job, std::string());
            } else if (keys.emplace(policy.scope, policy.tag).second) {
                base::kPolicySets.check(++given, policy.statement);
            }
        }
        for (const auto& [scope, tag] : keys) all.emplace_back(context, scope, tag);
    }

    std::deque<Scene> all;
};

bool readsWithoutGuesses(const Subject& subject) {
    const auto isError = [](const base::Diagnostic& problem) { return problem.severity == base::Severity::Error; };
    return !subject.isIncomplete && std::ranges::none_of(subject.macros->problems().all(), isError);
}

}  // namespace

Scene::Scene(Context& context, Scope scope, const std::string& tag)
    : context_(context),
      job_(subject().job),
      isReadable_(readsWithoutGuesses(subject())),
      knowsJob_(subject().isSubmitFile && !subject().queuedAt.empty()) {
    for (const Policy& policy : context.policies()) {
        const bool belongs =
            isGivenToJobs(scope) ? policy.scope == scope && policy.tag == tag : !isGivenToJobs(policy.scope);
        // What `EVALSET` leaves in the job is a value, and no longer this expression.
        if (!belongs || policy.isEvaluatedOnce) continue;
        policies_.push_back(&policy);
        if (isGivenToJobs(scope)) job_.set({policy.attribute, policy.expression, policy.statement});
    }
}

Scene::~Scene() = default;

std::vector<const Policy*> Scene::conditions(std::initializer_list<Action> actions) const {
    std::vector<const Policy*> found;
    std::ranges::copy_if(policies_, std::back_inserter(found), [&](const Policy* policy) {
        return policy->role == Role::Condition && policy->scope != Scope::Startd &&
               std::ranges::count(actions, policy->action) > 0;
    });
    return found;
}

const Policy* Scene::companionOf(const Policy& condition, Role role) const {
    const auto found = std::ranges::find_if(policies_, [&](const Policy* policy) {
        return policy->role == role && policy->action == condition.action && policy->scope == condition.scope &&
               policy->tag == condition.tag;
    });
    return found == policies_.end() ? nullptr : *found;
}

const Policy* Scene::find(std::string_view attribute) const {
    const auto found = std::ranges::find_if(
        policies_, [&](const Policy* policy) { return base::sameName(policy->attribute, attribute); });
    return found == policies_.end() ? nullptr : *found;
}

bool Scene::jobHasTrue(std::string_view attribute) const {
    const readers::JobAttribute* found = job_.find(attribute);
    return found != nullptr && found->expression->root.literal == grammar::Literal(true);
}

bool Scene::jobCheckpoints() const {
    return std::ranges::any_of(job_.attributes, [](const readers::JobAttribute& attribute) {
        return base::startsWithName(attribute.name, "SuccessCheckpointExit") ||
               base::sameName(attribute.name, "TransferCheckpoint");
    });
}

bool Scene::variesByJob(const grammar::Expression& expression, const grammar::Node& node) const {
    return std::ranges::any_of(expression.text.expansions(), [&](const base::MappedText::Expansion& expansion) {
        if (expansion.span.end <= node.span.begin || expansion.span.begin >= node.span.end) return false;
        using Origin = readers::Definition::Origin;
        const readers::Definition* definition = subject().macros->definitionOf(expansion.macro);
        if (definition == nullptr) return subject().isSubmitFile;
        return definition->origin == Origin::QueueItem || definition->origin == Origin::Alternative;
    });
}

std::vector<std::string_view> Scene::readBy(std::span<const Policy* const> policies) const {
    std::vector<std::string_view> names;
    base::NameMap<bool> seen;
    const auto add = [&](const grammar::Node& root) {
        for (const AttributeUse& use : attributesIn(root)) {
            if (seen.emplace(use.name, true).second) names.push_back(use.name);
        }
    };
    for (const Policy* policy : policies) add(policy->root());
    // add() makes the list longer as it is read.
    for (std::size_t next = 0; next < names.size();) {
        const readers::JobAttribute* own = job_.find(names[next++]);
        if (own != nullptr && !base::startsWithName(own->name, "Request")) add(own->expression->root);
    }
    return names;
}

const std::vector<std::string_view>& Scene::reads(const Policy& policy) {
    const auto [entry, isNew] = reads_.try_emplace(&policy);
    if (isNew) entry->second = readBy(std::array{&policy});
    return entry->second;
}

bool Scene::reads(const Policy& policy, AttributeTest test) {
    return std::ranges::any_of(reads(policy), [&](std::string_view name) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
        return info != nullptr && test(*info);
    });
}

bool Scene::anyReads(AttributeTest test) {
    const auto does = [&](const Policy& policy) { return policy.role == Role::Condition && reads(policy, test); };
    return std::ranges::any_of(policies_, [&](const Policy* policy) { return does(*policy); }) ||
           std::ranges::any_of(subject().poolPolicies, does);
}

Reach& Scene::reach() {
    if (!reach_) reach_ = std::make_unique<Reach>(*this);
    return *reach_;
}

Search& Scene::search() {
    if (!search_) search_ = std::make_unique<Search>(*this);
    return *search_;
}

void forEachScene(Context& context, void (*check)(Scene&)) {
    for (Scene& scene : context.shared<SubjectScenes>().all) check(scene);
}

void reportCause(Scene& scene, const Policy& policy, const grammar::Node& cause, base::Diagnostic diagnostic,
                 base::Severity severity, std::optional<Witness> witness) {
    if (diagnostic.labels.empty()) diagnostic.label(policy.locate(cause));
    scene.context().report(std::move(diagnostic), severity, std::move(witness));
    if (severity != base::Severity::Note) scene.context().blame(policy, cause);
}

std::string quoted(const Policy& policy, const grammar::Node& node) {
    return "`" + simulator::asWritten({.expression = policy.expression, .node = &node}) + "`";
}

}  // namespace holdcheck::linter
