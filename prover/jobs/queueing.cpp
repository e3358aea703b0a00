#include "prover/jobs/queueing.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"
#include "prover/language/operators.h"
#include "readers/macros/holes.h"

namespace holdcheck::prover {
namespace {

using policy::TransformStep;
using StepKind = TransformStep::Kind;

bool copiesAttribute(const TransformStep& step) { return step.kind == StepKind::Copy || step.kind == StepKind::Rename; }

bool writesUnnamed(const TransformStep& step) { return step.isPattern || (copiesAttribute(step) && step.dependsOnJob); }

std::vector<std::string> attributesWrittenBy(const TransformStep& step) {
    return writesUnnamed(step) ? std::vector<std::string>() : step.attributesWritten();
}

/// How the text that `$(MY.name)` pastes is read.
enum class Pasting {
    Exact,   ///< Only a policy, and only in parentheses, where it keeps its meaning.
    Likely,  ///< Any attribute that stands for an operand, as its value.
};

bool holesAreOperands(const grammar::Node& node, const base::NameMap<Contents>& pasted, Pasting pasting) {
    if (!node.hasHole) return true;
    const bool isBracketed = node.kind == grammar::Kind::Parentheses;
    if (const grammar::Node& inside = isBracketed ? node.operands[0] : node; inside.kind == grammar::Kind::Name)
        return pasted.contains(inside.name) && (isBracketed || pasting == Pasting::Likely);
    return !node.isHole && !node.operands.empty() && std::ranges::all_of(node.operands, [&](const grammar::Node& each) {
        return holesAreOperands(each, pasted, pasting);
    });
}

class Queueing {
public:
    Queueing(Theory& theory, const Surroundings& surroundings, const ProofSubject& subject, SymbolicAd& job)
        : theory_(theory), surroundings_(surroundings), subject_(subject), release_(subject.release()), job_(job) {}

    /// Gives where it fails.
    Fact apply(const policy::Transform& transform) {
        isOwnTarget_ = transform.isClassAd;
        const Fact applies =
            transform.requirements ? valueNow({.expression = transform.requirements}).isTrue() : Fact(true);
        Fact fails;
        for (const TransformStep& step : transform.steps) {
            const bool mayFail = step.kind == StepKind::Invalid || step.kind == StepKind::Condition ||
                                 step.dependsOnJob || (step.syntax() == grammar::Syntax::New && !step.expression);
            if (step.kind == StepKind::Invalid && !step.isConditional) return applies;
            if (step.kind == StepKind::Macro || (!step.isConditional && applyExactly(step, applies))) continue;
            if (mayFail) fails = fails || (applies && unknownFact(transform.name));
            applyRoughly(step, applies);
        }
        return fails;
    }

    /// Brings back what `RENAME` only hid from the later steps.
    void finish() {
        for (const LeftBehind& each : leftBehind_)
            job_.set(each.name, choose(each.where && !isEdited(each.name), each.contents, job_.at(each.name)));
        if (leavesUnnamedBehind_) blurAll("left behind " + key());
    }

private:
    struct LeftBehind {
        std::string name;
        Fact where;
        Contents contents;
    };

    bool seesChainedAd() const { return release_.has(htcondor::Behaviour::TransformsSeeChainedAd); }

    Fact isEdited(const std::string& name) {
        const Fact unnamed = editsUnnamed_ ? unknownFact("to leave " + base::lower(name)) : Fact(false);
        return edited_[name] || unnamed;
    }

    /// Whether the job has the attribute apart from its cluster, as only a later job of a cluster can.
    Fact isJobsOwn(const std::string& name) {
        if (!subject_.hasOneJob()) return unknownFact(theory_, "own " + base::lower(name));
        const readers::JobAttribute* attribute = subject_.job().find(name);
        return attribute != nullptr && attribute->isOwn;
    }

    void write(const std::string& name, Fact where, Contents contents) {
        job_.set(name, choose(where, std::move(contents), job_.at(name)));
        edited_[name] = edited_[name] || where;
    }

    /// As policy::Transformer::remove() does it.
    void remove(const TransformStep& step, Fact where) {
        const Fact isUntouched = !isEdited(step.name);
        if (seesChainedAd()) {
            write(step.name, where, {{.applies = isUntouched && !isJobsOwn(step.name)}});
            return;
        }
        const Fact onlyHides = where && isUntouched && Fact(step.kind == StepKind::Rename);
        if (!onlyHides.isFalse()) leftBehind_.push_back({step.name, onlyHides, job_.at(step.name)});
        job_.set(step.name, choose(where, Contents(), job_.at(step.name)));
        edited_[step.name] = edited_[step.name] || (where && !onlyHides);
    }

    void blurAll(const std::string& key) {
        job_.blur([&theory = theory_, key](std::string_view name, const Contents& old) {
            return blurred(theory, key, name, old);
        });
    }

    void applyRoughly(const TransformStep& step, Fact applies) {
        const bool mayLeaveBehind = step.kind == StepKind::Rename && !seesChainedAd();
        if (mayLeaveBehind && !writesUnnamed(step))
            leftBehind_.push_back({step.name, unknownFact("to rename " + base::lower(step.name)), job_.at(step.name)});
        for (const std::string& name : attributesWrittenBy(step)) {
            job_.set(name, blurred(theory_, key(), name, likelyResult(step, name, applies)));
            edited_[name] = edited_[name] || unknownFact("to leave " + base::lower(name));
        }
        if (!writesUnnamed(step)) return;
        blurAll(key());
        editsUnnamed_ = true;
        leavesUnnamedBehind_ = leavesUnnamedBehind_ || mayLeaveBehind;
    }

    std::string key() const {
        return fmt::format("{}\n{}\n{}", release_.text(), surroundings_.adsKey, surroundings_.mapsKey());
    }

    static Fact unknownFact(Theory& theory, const std::string& key) {
        const Fact fact = theory.call({key, evaluator::Type::Boolean}, {}).boolean;
        theory.hopeFor(!fact);
        return fact;
    }
    Fact unknownFact(std::string_view about) { return unknownFact(theory_, fmt::format("fails {} {}", about, key())); }

    static Contents blurred(Theory& theory, const std::string& key, std::string_view name, const Contents& old) {
        const std::string about = fmt::format("{} {}", base::lower(name), key);
        const Symbolic value = theory.call({"value of " + about, kAnyType}, {});
        return choose(unknownFact(theory, "writes " + about),
                      {{.applies = unknownFact(theory, "has " + about), .value = value}}, old);
    }

    /// What a step without a formula most likely leaves in the attribute. It leads to examples, and proves nothing.
    Contents likelyResult(const TransformStep& step, const std::string& name, Fact applies) {
        Contents old = job_.at(name);
        if (step.kind != StepKind::Set || step.isConditional) return old;
        std::optional<Content> content = withPasted(step, Pasting::Likely);
        if (!content) return old;
        const Fact where = applies && std::exchange(content->applies, true);
        const Fact strays = unknownFact(theory_, fmt::format("strays {} {}", base::lower(name), key()));
        return choose(where && !strays, {std::move(*content)}, std::move(old));
    }

    Symbolic valueNow(const Content& content) {
        Surroundings now = surroundings_;
        now.adsKey += fmt::format("step {}", evaluations_++);
        return Translator(theory_, now, job_, isOwnTarget_ ? &job_ : nullptr).translate(content);
    }

    /// The step's expression, if it takes only attributes from the job, as `($(MY.PeriodicHold:false)) || x` does.
    std::optional<Content> withPasted(const TransformStep& step, Pasting pasting) {
        constexpr std::string_view kOpening = "$(my.";
        const auto pasted = std::make_shared<base::NameMap<Contents>>();
        Content content{.expression = step.expression, .pasted = pasted};
        const std::string& text = step.value.text();
        const std::string lower = base::lower(text);
        for (std::size_t at = 0; (at = lower.find(kOpening, at)) != std::string::npos;) {
            at += kOpening.size();
            const std::string inside = text.substr(at, text.find(')', at) - at);
            const std::string name = inside.substr(0, inside.find(':'));
            const std::optional<policy::PolicyKind> kind = policy::kindOfJobAttribute(name);
            const std::string hole = readers::holeFor("MY." + name);
            const bool isPolicy = kind && kind->part != policy::Part::Reason;
            if ((pasting == Pasting::Exact && !isPolicy) || pasted->contains(hole)) return std::nullopt;
            Contents old = job_.at(name);
            if (name == inside) {
                // With nothing pasted the line does not parse, and is skipped.
                content.applies = content.applies && isPresent(old);
            } else {
                const auto fallback =
                    grammar::parse(base::MappedText::generated(inside.substr(name.size() + 1)), release_);
                if (!fallback.expression) return std::nullopt;
                old.push_back({.applies = !isPresent(old), .expression = fallback.expression});
            }
            pasted->emplace(hole, std::move(old));
        }
        if (!step.expression || !holesAreOperands(step.expression->root, *pasted, pasting)) return std::nullopt;
        return content;
    }

    bool applyExactly(const TransformStep& step, Fact applies) {
        if (writesUnnamed(step) || step.kind == StepKind::Condition) return false;
        if (step.kind == StepKind::Delete || (copiesAttribute(step) && base::isName(step.target))) {
            const Contents moved = job_.at(step.name);
            const Fact where = applies && isPresent(moved);
            if (step.kind != StepKind::Copy) remove(step, where);
            if (step.kind != StepKind::Delete) write(step.target, where, moved);
        }
        if (!step.setsAttribute()) return step.kind != StepKind::EvalMacro || (step.expression && !step.dependsOnJob);

        std::optional<Content> content =
            step.dependsOnJob ? withPasted(step, Pasting::Exact) : Content{.expression = step.expression};
        if (!content || (step.kind == StepKind::EvalSet && !(content->expression && content->applies.isTrue())))
            return false;
        if (!content->expression) return true;
        Fact where = std::exchange(content->applies, true);
        if (step.kind == StepKind::Default) where = where && !isPresent(job_.at(step.name));
        write(step.name, applies && where,
              {step.kind == StepKind::EvalSet ? Content{.value = valueNow(*content)} : *content});
        return true;
    }

    Theory& theory_;
    const Surroundings& surroundings_;
    const ProofSubject& subject_;
    const htcondor::Release& release_;
    SymbolicAd& job_;
    base::NameMap<Fact> edited_;
    std::vector<LeftBehind> leftBehind_;
    bool editsUnnamed_ = false;
    bool leavesUnnamedBehind_ = false;
    bool isOwnTarget_ = false;  ///< In the ClassAd syntax, `TARGET` is the job too.
    std::size_t evaluations_ = 0;
};

}  // namespace

std::vector<FailingTransform> applyTransforms(Theory& theory, const Surroundings& surroundings,
                                              const ProofSubject& subject, SymbolicAd& job) {
    Queueing queueing(theory, surroundings, subject, job);
    std::vector<FailingTransform> failing;
    for (const policy::Transform* transform : subject.transforms()) {
        const Fact fails = queueing.apply(*transform);
        if (!fails.isFalse()) failing.push_back({transform->knob, fails});
    }
    queueing.finish();
    return failing;
}

std::vector<std::string> attributesTransformed(const ProofSubject& subject) {
    std::vector<std::string> names;
    for (const policy::Transform* transform : subject.transforms()) {
        for (const TransformStep& step : transform->steps)
            std::ranges::copy(attributesWrittenBy(step), std::back_inserter(names));
    }
    return names;
}

bool transformsUnnamedAttributes(const ProofSubject& subject) {
    return std::ranges::any_of(subject.transforms(), [](const policy::Transform* transform) {
        return std::ranges::any_of(transform->steps, writesUnnamed);
    });
}

}  // namespace holdcheck::prover
