#include "linter/analysis/policy_group.h"

#include <algorithm>
#include <deque>
#include <set>

#include "base/limits.h"
#include "htcondor/hold_codes.h"
#include "linter/analysis/ladder.h"
#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"
#include "readers/macros/statement.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

bool isGivenToJobs(Origin origin) { return origin == Origin::Transform || origin == Origin::Route; }

struct SubjectGroups {
    explicit SubjectGroups(LintContext& context) {
        std::set<std::pair<Origin, std::string>> keys;
        std::size_t given = 0;
        for (const PolicyExpression& policy : context.policies()) {
            if (!isGivenToJobs(policy.origin)) {
                keys.emplace(Origin::Job, std::string());
            } else if (keys.emplace(policy.origin, policy.tag).second) {
                base::kPolicySets.check(++given, policy.statement);
            }
        }
        for (const auto& [origin, tag] : keys) all.emplace_back(context, origin, tag);
    }

    std::deque<PolicyGroup> all;
};

bool readsWithoutGuesses(const Subject& subject) {
    const auto isError = [](const base::Diagnostic& problem) { return problem.severity == base::Severity::Error; };
    return !subject.isIncomplete && std::ranges::none_of(subject.macros->problems().all(), isError);
}

}  // namespace

PolicyGroup::PolicyGroup(LintContext& context, Origin origin, const std::string& tag)
    : context_(context),
      job_(subject().job),
      isReadable_(readsWithoutGuesses(subject())),
      knowsJob_(subject().isSubmitFile && !subject().queuedAt.empty()) {
    for (const PolicyExpression& policy : context.policies()) {
        const bool belongs =
            isGivenToJobs(origin) ? policy.origin == origin && policy.tag == tag : !isGivenToJobs(policy.origin);
        // What `EVALSET` leaves in the job is a value, and no longer this expression.
        if (!belongs || policy.isEvaluatedOnce) continue;
        policies_.push_back(&policy);
        if (isGivenToJobs(origin) && policy.role != Role::TransformRequirement)
            job_.set({policy.attribute, policy.expression, policy.statement});
    }
    standIns_ = standInsFor(policies_);
}

PolicyGroup::~PolicyGroup() = default;

std::vector<const PolicyExpression*> PolicyGroup::conditions(std::initializer_list<Role> roles) const {
    std::vector<const PolicyExpression*> found;
    std::ranges::copy_if(policies_, std::back_inserter(found), [&](const PolicyExpression* policy) {
        return policy->part == Part::Condition && std::ranges::count(roles, policy->role) > 0;
    });
    return found;
}

const PolicyExpression* PolicyGroup::companionOf(const PolicyExpression& condition, Part part) const {
    const auto found = std::ranges::find_if(policies_, [&](const PolicyExpression* policy) {
        return policy->part == part && policy->role == condition.role && policy->origin == condition.origin &&
               policy->tag == condition.tag;
    });
    return found == policies_.end() ? nullptr : *found;
}

const PolicyExpression* PolicyGroup::find(std::string_view attribute) const {
    const auto found = std::ranges::find_if(
        policies_, [&](const PolicyExpression* policy) { return base::sameName(policy->attribute, attribute); });
    return found == policies_.end() ? nullptr : *found;
}

bool PolicyGroup::jobHasTrue(std::string_view attribute) const {
    const readers::JobAttribute* found = job_.find(attribute);
    return found != nullptr && found->expression->root.literal == grammar::Literal(true);
}

bool PolicyGroup::jobCheckpoints() const {
    return std::ranges::any_of(job_.attributes, [](const readers::JobAttribute& attribute) {
        return base::startsWithName(attribute.name, "SuccessCheckpointExit") ||
               base::sameName(attribute.name, "TransferCheckpoint");
    });
}

bool PolicyGroup::jobIsService() const {
    const PolicyExpression* leaves = find("OnExitRemove");
    return leaves != nullptr && leaves->root().bare().literal == grammar::Literal(false);
}

bool PolicyGroup::variesByJob(const grammar::Expression& expression, const grammar::Node& node) const {
    return std::ranges::any_of(expression.text.expansions(), [&](const base::MappedText::Expansion& expansion) {
        if (expansion.span.end <= node.span.begin || expansion.span.begin >= node.span.end) return false;
        // A hole is unknown to the proofs as it is, and what `condor_submit` generates is the same for every job.
        const std::string_view text = readers::partOf(expression.text.text(), expansion.span);
        if (text.starts_with(grammar::kHoleMark) || !expansion.reference ||
            !expansion.reference.text().starts_with('$'))
            return false;
        using Origin = readers::Definition::Origin;
        const readers::Definition* definition = subject().macros->definitionOf(expansion.macro);
        if (definition == nullptr) return subject().isSubmitFile;
        return definition->origin == Origin::QueueItem || definition->origin == Origin::Alternative;
    });
}

std::vector<std::string_view> PolicyGroup::readBy(std::span<const PolicyExpression* const> policies) const {
    std::vector<std::string_view> names;
    base::NameMap<bool> seen;
    const auto add = [&](const grammar::Node& root) {
        for (const AttributeUse& use : attributesIn(root)) {
            if (seen.emplace(use.name, true).second) names.push_back(use.name);
        }
    };
    for (const PolicyExpression* policy : policies) add(policy->root());
    // add() makes the list longer as it is read.
    for (std::size_t next = 0; next < names.size();) {
        const readers::JobAttribute* own = job_.find(names[next++]);
        if (own != nullptr && !base::startsWithName(own->name, "Request")) add(own->expression->root);
    }
    return names;
}

const std::vector<std::string_view>& PolicyGroup::reads(const PolicyExpression& policy) {
    const auto [entry, isNew] = reads_.try_emplace(&policy);
    if (isNew) entry->second = readBy(std::array{&policy});
    return entry->second;
}

bool PolicyGroup::reads(const PolicyExpression& policy, AttributeTest test) {
    return std::ranges::any_of(reads(policy), [&](std::string_view name) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
        return info != nullptr && test(*info);
    });
}

bool PolicyGroup::anyReads(AttributeTest test) {
    const auto does = [&](const PolicyExpression& policy) {
        return policy.part == Part::Condition && policy.role != Role::Start && reads(policy, test);
    };
    return std::ranges::any_of(policies_, [&](const PolicyExpression* policy) { return does(*policy); }) ||
           (subject().isSubmitFile && std::ranges::any_of(*subject().pool, does));
}

Reachability& PolicyGroup::reach() {
    if (!reach_) reach_ = std::make_unique<Reachability>(*this);
    return *reach_;
}

Search& PolicyGroup::search() {
    if (!search_) search_ = std::make_unique<Search>(*this);
    return *search_;
}

const Ladder& PolicyGroup::ladder(const Resource& resource) {
    constexpr std::size_t kMostRungs = 8;
    std::unique_ptr<Ladder>& ladder = ladders_[&resource];
    if (!ladder)
        ladder = std::make_unique<Ladder>(climb(*this, resource, htcondor::hold_code::kOutOfResources, kMostRungs));
    return *ladder;
}

const StandIn* PolicyGroup::standInFor(std::string_view name) const {
    const auto found = std::ranges::find(standIns_, name, &StandIn::hole);
    return found == standIns_.end() ? nullptr : &*found;
}

void forEachGroup(LintContext& context, void (*check)(PolicyGroup&)) {
    for (PolicyGroup& group : context.shared<SubjectGroups>().all) check(group);
}

RuleReport& reportCause(PolicyGroup& group, const PolicyExpression& policy, const grammar::Node& cause,
                        base::Diagnostic diagnostic, base::Severity severity, std::optional<Witness> witness) {
    if (diagnostic.labels.empty()) diagnostic.label(policy.locate(cause));
    RuleReport& report = group.context().report(std::move(diagnostic), severity, std::move(witness));
    // What a hold's reason or subcode is taken to be depends on the setting that gives it.
    for (const auto& [attribute, part] :
         {std::pair("HoldReason", Part::Reason), {"HoldReasonSubCode", Part::Subcode}}) {
        if (findAttributeIn(cause, attribute) == nullptr) continue;
        for (const PolicyExpression* other : group.policies()) {
            if (other->part == part) report.restsOn(*other);
        }
    }
    return report.blames(policy, cause).restsOn(policy, cause);
}

std::string quoted(const PolicyExpression& policy, const grammar::Node& node) {
    return "`" + simulator::asWritten({.expression = policy.expression, .node = &node}) + "`";
}

}  // namespace holdcheck::linter
