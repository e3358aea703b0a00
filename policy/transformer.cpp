#include "policy/transformer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "evaluator/user_maps.h"
#include "grammar/parser.h"
#include "policy/decision.h"
#include "policy/job_rules.h"
#include "policy/transform_macros.h"
#include "readers/macros/holes.h"

namespace holdcheck::policy {
namespace {

using evaluator::Slot;
using EditKind = TransformStep::Kind;

/// What a parse or a new attribute costs, in the steps of an evaluation.
constexpr std::size_t kCostlyStep = 1000;

void takeNewSlots(Arrival& job) {
    while (job.ad.slotCount() < job.prototype.slotCount()) job.ad.slot(job.prototype.name(job.ad.slotCount()));
}

/// Less all that printing an expression may change.
std::string squeezed(std::string_view text) {
    std::string result = base::lower(text);
    std::erase_if(result, [](char c) { return base::isSpace(c) || c == '(' || c == ')'; });
    return result;
}

/// The stretches of a step's value between its holes.
std::vector<std::string> fixedPieces(std::string_view text) {
    const std::string mark = readers::holeFor("");
    std::vector<std::string> pieces;
    while (!text.empty()) {
        std::size_t at = std::min(text.find(mark), text.size());
        if (std::string piece = squeezed(text.substr(0, at)); !piece.empty()) pieces.push_back(std::move(piece));
        while (at < text.size() && base::isNameCharacter(text[at])) ++at;
        text.remove_prefix(at);
    }
    return pieces;
}

/// Whether the schedd keeps the attribute in the cluster's ad, behind the job's own.
bool isInClusterAd(Slot slot, const Transform& transform, const Arrival& job) {
    return transform.kind == Transform::Kind::Schedd &&
           job.context.release.has(htcondor::Behaviour::TransformsSeeChainedAd) &&
           std::ranges::count(job.own, slot) == 0 && std::ranges::count(job.edits, slot, &Arrival::Edit::slot) == 0;
}

Refusal failureOf(const Transform& transform, const TransformStep& step) {
    return {transform.knob, base::Diagnostic(fmt::format("`{}` fails, so the job is refused", transform.knob))
                                .label(step.statement, step.value.text())};
}

}  // namespace

bool Arrival::isKnown(Slot slot) const {
    return (slot < isStated.size() && isStated[slot] != 0) || std::ranges::find(recorded, slot) != recorded.end();
}

evaluator::Value Arrival::valueOf(const evaluator::Compiled& expression, const evaluator::Ad& own,
                                  const evaluator::Ad* target) const {
    evaluator::Context with = context;
    with.target = target;
    if (listener != nullptr) listener->evaluated(expression.expression(), own, with);
    return expression.run(own, with).value;
}

Transformer::Transformer(std::vector<Transform> transforms, readers::Config config, evaluator::Ad& prototype,
                         const htcondor::Release& release)
    : config_(std::move(config)) {
    const auto compile = [&](const grammar::ExpressionPtr& expression) {
        return expression ? evaluator::Compiled::compile(expression, prototype, release) : nullptr;
    };
    std::vector<Stage> stages(transforms.size());
    std::set<Slot> writtenLater;
    for (std::size_t at = stages.size(); at-- > 0;) {
        Stage& stage = stages[at];
        stage.transform = std::move(transforms[at]);
        stage.requirements = compile(stage.transform.requirements);
        stage.steps.resize(stage.transform.steps.size());
        for (std::size_t index = stage.steps.size(); index-- > 0;) {
            const TransformStep& step = stage.transform.steps[index];
            Prepared& prepared = stage.steps[index];
            needsMacros_ = needsMacros_ || step.dependsOnJob || step.kind == EditKind::Condition;
            if (!step.dependsOnJob) prepared.value = compile(step.expression);
            if (step.isPattern)
                prepared.pattern = std::make_shared<evaluator::Regex>(step.name, "i", evaluator::Regex::Use::Once);
            if (step.editsAttribute() && !step.isPattern) prepared.slot = prototype.slot(step.name);
            for (const std::string& name : step.attributesWritten()) writtenLater.insert(prototype.slot(name));
            for (const std::string& name : step.attributesRead()) {
                if (const Slot slot = prototype.slot(name); writtenLater.contains(slot)) stage.buildsOn.push_back(slot);
            }
        }
    }
    stages_ = std::make_shared<const std::vector<Stage>>(std::move(stages));
}

std::optional<Refusal> Transformer::apply(Arrival& job) {
    leftBehind_.clear();
    std::optional<Refusal> refusal = applyStages(job);
    for (const auto& [slot, attribute] : leftBehind_) {
        if (std::ranges::count(job.edits, slot, &Arrival::Edit::slot) == 0) job.ad.set(slot, attribute);
    }
    return refusal;
}

std::optional<Refusal> Transformer::applyStages(Arrival& job) {
    work_ = 0;
    evaluatedBefore_ = evaluator::Budget::spentOnThread();
    const std::unique_ptr<TransformMacros> macros =
        needsMacros_ ? std::make_unique<TransformMacros>(config_, job.ad, job.context.release) : nullptr;
    for (const Stage& stage : *stages_) {
        const Transform& transform = stage.transform;
        if (stage.requirements) {
            const evaluator::Value value =
                job.valueOf(*stage.requirements, job.ad, transform.isClassAd ? &job.ad : nullptr);
            base::kTransformWork.check(evaluator::Budget::spentOnThread() - evaluatedBefore_, transform.statement);
            if (readCondition(Role::TransformRequirement, value) != Reading::Fires) continue;
        }
        if (isInRecord(stage, job)) continue;
        for (std::size_t index = 0; index < transform.steps.size(); ++index) {
            const TransformStep& step = transform.steps[index];
            if (macros && !macros->reaches(step)) continue;
            if (step.kind == EditKind::Invalid) return failureOf(transform, step);
            applyStep(stage, index, job, macros.get());
        }
        if (const std::optional<base::Diagnostic> doubt = macros ? macros->endTransform() : std::nullopt) {
            base::Diagnostic detail(fmt::format("`{}` may not be applied as HTCondor applies it", transform.knob));
            job.assumptions.add({.kind = "unsure-transform",
                                 .subject = transform.name,
                                 .detail = detail.label(doubt->location(), doubt->message)});
        }
    }
    return std::nullopt;
}

// A second pass would double what such a transform adds. It is new to the job if the record lacks a mark that it
// leaves.
bool Transformer::isInRecord(const Stage& stage, Arrival& job) {
    if (std::ranges::find_first_of(stage.buildsOn, job.recorded) == stage.buildsOn.end()) return false;
    bool isProven = false;
    for (std::size_t index = 0; index < stage.steps.size(); ++index) {
        const TransformStep& step = stage.transform.steps[index];
        if (step.isConditional || step.isPattern || !step.editsAttribute()) continue;
        const evaluator::Ad::Attribute& attribute = job.ad.at(stage.steps[index].slot);
        const bool keepsCopy = step.kind == EditKind::Copy || step.kind == EditKind::Rename;
        if (keepsCopy && attribute.present && !step.dependsOnJob && job.ad.find(step.target) == nullptr) return false;
        if (step.setsAttribute() && !attribute.present) return false;
        if (step.kind != EditKind::Set) continue;
        const std::string text =
            squeezed(attribute.expression ? attribute.expression->text.text() : print(attribute.value));
        for (const std::string& piece : fixedPieces(step.target)) {
            if (text.find(piece) == std::string::npos) return false;
            isProven = isProven || step.dependsOnJob || attribute.expression;
        }
    }
    if (isProven) return true;
    job.assumptions.add(
        {.kind = "transform-already-applied",
         .subject = stage.transform.name,
         .detail = base::Diagnostic(fmt::format("`{}` is not applied to recorded jobs again", stage.transform.knob))
                       .label(stage.transform.statement)
                       .note(fmt::format("it builds on `{}`, and a record does not show whether it has done so",
                                         job.ad.name(stage.buildsOn.front())))
                       .help("if it is new, let it also `SET` an attribute that the old jobs lack")});
    return true;
}

void Transformer::applyStep(const Stage& stage, std::size_t index, Arrival& job, TransformMacros* macros) {
    const TransformStep& step = stage.transform.steps[index];
    const Prepared& prepared = stage.steps[index];
    const Arrival::Edit edit{prepared.slot, &stage.transform, &step};
    spend(1, step);
    if (step.kind == EditKind::Macro) {
        if (macros != nullptr) macros->define(step, step.value);
        return;
    }
    if (step.kind == EditKind::Default && job.ad.at(prepared.slot).present) return;
    if (step.editsAttribute() && !step.setsAttribute())
        return moveAttributes(edit, prepared, step.dependsOnJob ? macros->expand(step).text() : step.target, job);

    // HTCondor skips a step whose value does not parse.
    const evaluator::CompiledPtr value =
        step.dependsOnJob ? compileFor(step, macros->expand(step), step.syntax(), job) : prepared.value;
    if (!value) return;
    if (step.kind == EditKind::Set || step.kind == EditKind::Default)
        return store(edit, {true, {}, value->expression(), value}, job);
    evaluator::Value result = job.valueOf(*value, job.ad, stage.transform.isClassAd ? &job.ad : nullptr);
    if (step.kind == EditKind::EvalSet) return store(edit, {true, std::move(result)}, job);
    if (macros != nullptr)
        macros->define(step, base::MappedText::generated(result.isString() ? result.string() : print(result)));
}

void Transformer::moveAttributes(const Arrival::Edit& edit, const Prepared& prepared, const std::string& target,
                                 Arrival& job) {
    const TransformStep& step = *edit.step;
    std::vector<std::pair<Slot, std::string>> moves;
    if (!prepared.pattern && job.ad.at(prepared.slot).present) moves.emplace_back(prepared.slot, target);
    for (Slot slot = 0; prepared.pattern && prepared.pattern->problem().empty() && slot < job.ad.slotCount(); ++slot) {
        if (!job.ad.at(slot).present) continue;
        spend(job.edits.size() / 8, step);
        if (isInClusterAd(slot, *edit.transform, job)) continue;
        evaluator::Budget budget;
        const auto groups = prepared.pattern->find(job.ad.name(slot), 0, evaluator::Regex::Start::Anywhere, budget);
        if (groups && !groups->empty()) moves.emplace_back(slot, evaluator::withGroups(target, *groups));
        spend(1, step);
    }
    for (const auto& [from, name] : moves) {
        if (step.kind != EditKind::Delete && !base::isName(name)) continue;
        spend(kCostlyStep + name.size(), step);
        evaluator::Ad::Attribute attribute = job.ad.at(from);
        if (step.kind != EditKind::Copy) remove({from, edit.transform, &step}, job);
        if (step.kind == EditKind::Delete) continue;
        const Slot to = job.prototype.slot(name);
        takeNewSlots(job);
        store({to, edit.transform, &step}, std::move(attribute), job);
    }
}

void Transformer::remove(const Arrival::Edit& edit, Arrival& job) {
    const bool isChained = job.context.release.has(htcondor::Behaviour::TransformsSeeChainedAd);
    const bool isEdited = std::ranges::count(job.edits, edit.slot, &Arrival::Edit::slot) > 0;
    if (edit.step->kind == EditKind::Rename && edit.transform->kind == Transform::Kind::Schedd && !isChained &&
        !isEdited) {
        leftBehind_.emplace_back(edit.slot, job.ad.at(edit.slot));
        job.ad.erase(edit.slot);
        return;
    }
    // The job's own ad hides the cluster's attribute behind an `undefined`, which a later `DEFAULT` takes for a value.
    job.ad.set(edit.slot, evaluator::Ad::Attribute{isInClusterAd(edit.slot, *edit.transform, job)});
    job.edits.push_back(edit);
}

void Transformer::store(const Arrival::Edit& edit, evaluator::Ad::Attribute attribute, Arrival& job) {
    // A policy stays an expression even if it is a literal, to keep its place in the file.
    const bool isPolicy = edit.slot < slotOf(Attr::Count) && isPolicySlot(edit.slot);
    if (isPolicy && attribute.present && !attribute.expression) {
        base::MappedText text;
        text.appendExpansion(base::MappedText::generated(print(attribute.value)), edit.step->statement, {});
        if (const evaluator::CompiledPtr literal = compileFor(*edit.step, text, grammar::Syntax::Old, job))
            attribute = {true, {}, literal->expression(), literal};
    } else if (!isPolicy && attribute.expression && attribute.expression->root.kind == grammar::Kind::Literal) {
        attribute = {true, evaluator::Value::ofLiteral(attribute.expression->root.literal)};
    }
    job.ad.set(edit.slot, attribute);
    job.edits.push_back(edit);
}

evaluator::CompiledPtr Transformer::compileFor(const TransformStep& step, const base::MappedText& text,
                                               grammar::Syntax syntax, Arrival& job) {
    spend(kCostlyStep + 20 * text.text().size(), step);
    const auto [entry, isNew] = remembered_.try_emplace({&step, text.text()});
    const grammar::ExpressionPtr expression =
        isNew ? grammar::parse(text, job.context.release, syntax).expression : nullptr;
    if (expression) {
        entry->second = evaluator::Compiled::compile(expression, job.prototype, job.context.release);
        takeNewSlots(job);
    }
    return entry->second;
}

void Transformer::spend(std::size_t work, const TransformStep& step) {
    work_ += work;
    base::kTransformWork.check(work_ + evaluator::Budget::spentOnThread() - evaluatedBefore_, step.statement);
}

}  // namespace holdcheck::policy
