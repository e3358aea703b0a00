#include "linter/analysis/states.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "policy/calendar.h"

namespace holdcheck::linter {
namespace {

using evaluator::AbstractAd;
using evaluator::Bounds;
using grammar::Node;

constexpr std::int64_t kSomeDay = 1'800'000'000;
constexpr Clock kAnyDay{1'000'000'000, 4'000'000'000};
constexpr std::string_view kJobPrefix = "TARGET.";

/// A limit of decades means "none". With the clock left open it is not reported as one that no job lives to reach.
bool hasEndlessLimit(const Node& node) {
    if (node.kind == grammar::Kind::Literal) return constantNumber(node) >= static_cast<double>(kAnyDay.low);
    return std::ranges::any_of(node.operands, hasEndlessLimit);
}

/// The abstract domain knows nothing of a target, so the job's attributes become the slot's, under other names.
void foldTargetIntoSlot(Node& copy, const Node& original, std::unordered_map<const Node*, const Node*>& written) {
    written[&copy] = &original;
    const std::optional<AttributeUse> use =
        original.kind == grammar::Kind::Select ? asAttribute(original) : std::nullopt;
    if (use && use->isTarget) {
        copy.kind = grammar::Kind::Name;
        copy.name.insert(0, kJobPrefix);
        copy.operands.clear();
    }
    for (std::size_t i = 0; i < copy.operands.size(); ++i)
        foldTargetIntoSlot(copy.operands[i], original.operands[i], written);
}

Bounds boundsAtStartd(std::string_view name) {
    if (isAnyOf(name, {"Cpus", "Memory", "Disk"})) return Bounds::ofIntegers(1, std::int64_t{1} << 40);
    if (isAnyOf(name, {"State", "Activity"})) return {.anyString = true};
    const htcondor::AttributeInfo* info =
        htcondor::findAttribute(name.starts_with(kJobPrefix) ? name.substr(kJobPrefix.size()) : name);
    return info == nullptr ? Bounds::anything() : join(catalogueBounds(*info), {.undefined = true});
}

/// A pool's policy is judged on vanilla jobs, and on those of any other universe that it asks for by number.
std::vector<const PhaseModel*> modelsFor(PolicyGroup& group) {
    std::set<std::int64_t> numbers;
    const readers::JobAttribute* own = group.job().find("JobUniverse");
    numbers.insert(
        own != nullptr ? std::llround(std::clamp(constantNumber(own->expression->root).value_or(0), 0.0, 99.0)) : 0);
    for (const PolicyExpression* policy : group.policies()) {
        if (group.knowsJob() || !followsPhases(*policy)) continue;
        for (const std::int64_t number : valuesAskedFor(policy->root(), "JobUniverse")) numbers.insert(number);
    }
    std::vector<const PhaseModel*> models;
    evaluator::Ad job = policy::emptyJobAd();
    for (const std::int64_t number : numbers) {
        job.set(slotOf(policy::Attr::JobUniverse), evaluator::Value::ofInteger(number));
        const PhaseModel& model =
            PhaseModel::of(group.subject().release, {simulator::universeOf(job), group.jobCheckpoints()});
        if (std::ranges::count(models, &model) == 0) models.push_back(&model);
    }
    return models;
}

}  // namespace

JobStates::JobStates(PolicyGroup& group) : group_(group), models_(modelsFor(group)), clock_{kSomeDay, kSomeDay} {
    std::vector<const Node*> roots;
    const auto compile = [&](const grammar::ExpressionPtr& expression) {
        roots.push_back(&expression->root);
        return evaluator::Compiled::compile(expression, job_, group.subject().release);
    };
    std::vector<const PolicyExpression*> onJob;
    for (const PolicyExpression* policy : group.policies()) {
        if (!followsPhases(*policy)) {
            compileBesideJob(*policy);
        } else {
            compiled_[policy] = compile(policy->expression);
            onJob.push_back(policy);
        }
    }
    for (const std::string_view name : group.readBy(onJob)) {
        if (base::sameName(name, "CurrentTime")) continue;
        if (isFixed(name)) {
            job_.set(name, compile(group.job().find(name)->expression));
        } else {
            open_.push_back(job_.slot(name));
        }
    }
    policy::Calendar calendar(job_);
    for (const Node* root : roots) {
        if (calendar.tellsTimesApart(*root) || hasEndlessLimit(*root)) clock_ = kAnyDay;
    }
}

void JobStates::compileBesideJob(const PolicyExpression& policy) {
    const auto copy = std::make_shared<grammar::Expression>(*policy.expression);
    foldTargetIntoSlot(copy->root, policy.root(), written_);
    compiled_[&policy] = evaluator::Compiled::compile(copy, slot_, group_.subject().release);
    for (const AttributeUse& use : attributesIn(copy->root)) {
        const evaluator::Slot slot = slot_.slot(use.name);
        if (std::ranges::count(slotNames_, slot) == 0) slotNames_.push_back(slot);
    }
}

evaluator::CompiledPtr JobStates::compile(Node root) {
    return evaluator::Compiled::compile(
        std::make_shared<const grammar::Expression>(grammar::Expression{std::move(root)}), job_,
        group_.subject().release);
}

const Node& JobStates::written(const Node& node) const {
    const auto found = written_.find(&node);
    return found == written_.end() ? node : *found->second;
}

bool JobStates::isFixed(std::string_view attribute) const {
    const readers::JobAttribute* own = group_.job().find(attribute);
    if (own == nullptr || !own->statement) return false;
    const Node& root = own->expression->root;
    if (root.kind == grammar::Kind::Literal && group_.subject().queuedAt.size() > 1) return false;
    if (group_.variesByJob(*own->expression, root) || root.hasHole) return false;
    if (base::startsWithName(attribute, "Request"))
        return root.kind == grammar::Kind::Literal && group_.job().find("TransformOnEvict") == nullptr;
    const htcondor::AttributeInfo* info = htcondor::findAttribute(attribute);
    if (info != nullptr) return describesJob(*info);
    // A job that may use condor_chirp can change any attribute of its own.
    return !base::startsWithName(attribute, "Chirp") && !group_.jobHasTrue("WantIOProxy");
}

Bounds JobStates::boundsOf(std::string_view attribute, Phase phase, Clock now) const {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(attribute);
    if (info == nullptr) {
        if (const StandIn* standIn = group_.standInFor(attribute)) {
            // Far beyond any limit that people set, and far short of what an endless loop reaches.
            const std::int64_t most = standIn->value * 10'000;
            return join(Bounds::ofIntegers(0, most), Bounds::ofReals(0, static_cast<double>(most)));
        }
        Bounds unknown = Bounds::anything();
        unknown.undefined = group_.context().provenanceOf(attribute) != Provenance::Hole;
        return unknown;
    }

    Bounds bounds;
    for (const PhaseModel* model : models_) bounds = join(bounds, model->boundsOf(*info, phase, now));
    const readers::JobAttribute* own = group_.job().find(attribute);
    if (own == nullptr || !own->statement || info->name == "JobStatus" ||
        info->kind == htcondor::AttributeKind::HoldReason)
        return bounds;
    if (!info->existsIn(group_.subject().release)) return Bounds::anything();
    if (!isRequest(*info)) return join(bounds, catalogueBounds(*info));
    // The shadow is given the request's value; the queue keeps the user's expression.
    const bool isPlain = isInShadow(phase) || own->expression->root.kind == grammar::Kind::Literal;
    return isPlain ? catalogueBounds(*info) : Bounds::anything();
}

AbstractAd JobStates::in(Phase phase, Clock now) const {
    AbstractAd state{.ad = &job_, .now = now};
    state.assumed.reserve(open_.size());
    for (const evaluator::Slot slot : open_) state.assumed.emplace_back(slot, boundsOf(job_.name(slot), phase, now));
    return state;
}

AbstractAd JobStates::removed() const {
    AbstractAd state = in(Phase::Completed);
    for (auto& [slot, bounds] : state.assumed) {
        for (const Phase phase : kPhases) bounds = join(bounds, boundsOf(job_.name(slot), phase, clock_));
        const htcondor::AttributeInfo* info = htcondor::findAttribute(job_.name(slot));
        if (info != nullptr && !isDate(*info)) bounds = join(bounds, join(catalogueBounds(*info), {.undefined = true}));
    }
    assume(state, "JobStatus", Bounds::of(evaluator::Value::ofInteger(static_cast<int>(htcondor::JobStatus::Removed))));
    return state;
}

AbstractAd JobStates::besideJob() const {
    AbstractAd state{.ad = &slot_, .now = kAnyDay, .unknownTarget = true};
    for (const evaluator::Slot slot : slotNames_) state.assumed.emplace_back(slot, boundsAtStartd(slot_.name(slot)));
    return state;
}

void JobStates::assume(AbstractAd& state, std::string_view attribute, const Bounds& bounds) const {
    const std::optional<evaluator::Slot> slot = job_.findSlot(attribute);
    for (auto& [assumedSlot, assumed] : state.assumed) {
        if (assumedSlot == slot) assumed = bounds;
    }
}

void JobStates::assume(AbstractAd& state, const HoldCause& cause) const {
    assume(state, "HoldReasonCode", {.integers = cause.codes});
    assume(state, "HoldReasonSubCode", cause.subcodes);
}

bool isEvaluatedIn(const PolicyExpression& policy, Phase phase, const htcondor::Release& release, std::int64_t code) {
    if (policy.role == Role::Helper) return false;
    if (policy.role == Role::LeaveInQueue) return phase == Phase::Completed;
    // A knob with no prefix is written for both daemons, though another setting may replace it in one.
    const bool isForOne = policy.origin == Origin::System && !base::sameName(policy.name, policy.attribute);
    if (isForOne && !policy.isReadBy(isInShadow(phase) ? readers::Daemon::Shadow : readers::Daemon::Schedd))
        return false;
    if (policy.role == Role::Request) return statusIn(phase) == htcondor::JobStatus::Idle;
    thread_local evaluator::Ad job = policy::emptyJobAd();
    job.set(slotOf(policy::Attr::HoldReasonCode), evaluator::Value::ofInteger(code));
    const policy::Rule rule{.role = policy.role};
    const evaluator::Context context{release};
    const policy::Pool pool;
    const auto appliesAt = [&](bool atExit) { return applies(rule, {job, context, pool, statusIn(phase), atExit}); };
    return appliesAt(false) || (isExit(phase) && appliesAt(true));
}

}  // namespace holdcheck::linter
