#include "prover/diff.h"

#include <fmt/core.h>

#include <algorithm>

#include "evaluator/references.h"
#include "grammar/printer.h"
#include "prover/differences.h"
#include "prover/runs.h"
#include "prover/settings.h"

namespace holdcheck::prover {
namespace {

using policy::PolicyExpression;

std::string textOfJob(const readers::Job& job) {
    std::string text;
    for (const readers::JobAttribute& attribute : job.attributes)
        text += fmt::format("{}={}\n", attribute.name, grammar::print(attribute.expression->root));
    return text;
}

class Comparer {
public:
    Comparer(const ProofSubject& old, const ProofSubject& changed, Solver& solver)
        : old_(old), changed_(changed), solver_(solver), isUpgrade_(old.release() != changed.release()) {}

    Comparison compareJobs() {
        ask(*checkQuestion());
        ask(*submissionQuestion());
        for (const std::string& name : attributesToCompare()) ask(*attributeQuestion(name));
        for (const PolicyExpression* knob : knobsToCompare()) ask(*knobQuestion(*knob));
        constexpr auto kChained = htcondor::Behaviour::TransformsSeeChainedAd;
        if ((old_.queueKey() != changed_.queueKey() ||
             old_.release().has(kChained) != changed_.release().has(kChained)) &&
            (transformsUnnamedAttributes(old_) || transformsUnnamedAttributes(changed_)))
            comparison_.undecided.emplace_back(
                "the attributes that a transform picks by a pattern or a macro: such a step has no formula");
        return std::move(comparison_);
    }

private:
    void ask(const Question& question) { findDifferences(question, old_, changed_, solver_, comparison_); }

    bool isMentioned(std::string_view name) const { return old_.mentions(name) || changed_.mentions(name); }

    /// Whether a rule reads what the schedd records of this attribute of the machine.
    bool isReadFromHistory(const std::string& name) const {
        return std::ranges::any_of(std::string_view("0123456789"),
                                   [&](char ago) { return isMentioned(fmt::format("MachineAttr{}{}", name, ago)); });
    }

    std::vector<const PolicyExpression*> knobsToCompare() const {
        std::vector<const PolicyExpression*> knobs;
        base::NameMap<bool> seen;
        for (const ProofSubject* subject : {&old_, &changed_}) {
            for (const auto* list : {&subject->pool().expressions, &subject->pool().background}) {
                for (const PolicyExpression& knob : *list) {
                    const bool isKnob = knob.origin == policy::Origin::Machine || knob.role == policy::Role::CoolDown;
                    const bool isWhole = knob.part == policy::Part::Condition || knob.part == policy::Part::Amount;
                    const bool counts = knob.role == policy::Role::Helper ? isReadFromHistory(knob.attribute)
                                                                          : list == &subject->pool().expressions;
                    if (isKnob && isWhole && counts && seen.emplace(knob.attribute, true).second)
                        knobs.push_back(&knob);
                }
            }
        }
        return knobs;
    }

    std::vector<std::string> attributesToCompare() const {
        std::vector<std::string> names;
        base::NameMap<bool> seen;
        const auto add = [&](const std::string& name) {
            const std::optional<policy::PolicyKind> kind = policy::kindOfJobAttribute(name);
            if ((!kind || kind->role == policy::Role::Request) && seen.emplace(name, true).second)
                names.push_back(name);
        };
        for (const ProofSubject* subject : {&old_, &changed_}) {
            std::ranges::for_each(attributesTransformed(*subject), add);
            if (!subject->hasOneJob()) continue;
            for (const readers::JobAttribute& attribute : subject->job().attributes) {
                const std::string& name = attribute.name;
                // Later on it may be anything, so the rules would not show that it starts out otherwise.
                const bool startsFigure = isKeptByHtcondor(name) && (isMentioned(name) || isMentioned(name + "_RAW"));
                // A release's own defaults are no part of this policy, unless it reads them.
                if ((steersJob(name) || startsFigure) && (!isUpgrade_ || attribute.statement || isMentioned(name)))
                    add(name);
            }
        }
        return names;
    }

    const ProofSubject& old_;
    const ProofSubject& changed_;
    Solver& solver_;
    bool isUpgrade_;
    Comparison comparison_;
};

std::string holdDescriptionsOf(const ProofSubject& subject) {
    std::string all;
    for (const policy::RulePtr& rule : subject.policy().allRules()) {
        if (actionOf(rule->role) == Action::Hold && !rule->reason) all += rule->description + '\n';
    }
    return all;
}

/// The text of a hold is compared as wording, which is safe only while no rule reads it.
void checkThatReasonsAreUnread(const ProofSubject& old, const ProofSubject& changed, Comparison& comparison) {
    const auto isOfHold = [](const Difference& each) {
        return severityOf(each.treatments[0].action) == severityOf(Action::Hold);
    };
    if (!changed.mentions("HoldReason") && !changed.mentions("LastHoldReason")) return;
    if (std::ranges::none_of(comparison.wordings, isOfHold) && holdDescriptionsOf(old) == holdDescriptionsOf(changed))
        return;
    for (const Difference& wording : comparison.wordings) {
        if (!comparison.differences.empty() || old.release() != changed.release() || !isOfHold(wording)) continue;
        if (std::optional<Difference> later = differenceAfter(wording, old, changed))
            comparison.differences.push_back(std::move(*later));
    }
    comparison.assumptions.add(
        {.kind = "reason-read-by-rule",
         .detail =
             base::Diagnostic("the text of a hold changes, and a rule reads `HoldReason`")
                 .note("the rules are compared for any one text, so that rule is taken to read both texts alike")});
}

void checkThatRoutesAreEqual(const ProofSubject& old, const ProofSubject& changed, Comparison& comparison) {
    const auto routesOf = [](const ProofSubject& subject) {
        std::string all;
        for (const policy::Transform& each : subject.pool().transforms) {
            if (each.kind != policy::Transform::Kind::Schedd && each.state == policy::Transform::State::InForce)
                all += fmt::format("{} {}", static_cast<int>(each.kind), keyOf(each));
        }
        return all;
    };
    if (routesOf(old) == routesOf(changed)) return;
    comparison.assumptions.add(
        {.kind = "routes-not-compared",
         .detail = base::Diagnostic("the job router's routes differ, and routed jobs are not compared")});
}

/// The text of a knob or an attribute of the job, and of all those that it names.
std::string textBehind(const std::string& name, const ProofSubject& subject) {
    std::string all;
    base::NameMap<bool> seen{{name, true}};
    for (std::vector waiting{name}; !waiting.empty();) {
        const std::string next = std::move(waiting.back());
        waiting.pop_back();
        const readers::JobAttribute* attribute = subject.job().find(next);
        std::string text = attribute != nullptr ? grammar::print(attribute->expression->root) : "";
        using enum readers::Daemon;
        for (const readers::Daemon daemon : {Schedd, Shadow, Startd, Starter})
            text += '\n' + subject.config().lookup(next, daemon).value_or(base::MappedText()).text();
        base::NameMap<bool> words;
        addWordsOf(text, words);
        for (const auto& [word, isThere] : words) {
            if (seen.emplace(word, true).second) waiting.push_back(word);
        }
        all += text;
    }
    return all;
}

/// A setting that is not applied cannot make two policies differ that both have it, unless it changes what they mean.
bool isLeftOutOfBoth(const base::Assumption& assumption, const ProofSubject& old, const ProofSubject& changed) {
    return (assumption.kind == "unapplied-knob" || assumption.kind == "unapplied-command") &&
           !base::sameName(assumption.subject, "STRICT_CLASSAD_EVALUATION") && old.release() == changed.release() &&
           textBehind(assumption.subject, old) == textBehind(assumption.subject, changed);
}

bool isOfOneKind(const Difference& left, const Difference& right) {
    return left.kind == right.kind && left.policy == right.policy &&
           std::ranges::equal(left.treatments, right.treatments, [](const Treatment& one, const Treatment& other) {
               return one.action == other.action && one.rule == other.rule && one.code == other.code &&
                      one.subcode == other.subcode;
           });
}

void addNewKinds(std::vector<Difference>& known, const std::vector<Difference>& more) {
    for (const Difference& each : more) {
        if (std::ranges::none_of(known, [&](const Difference& old) { return isOfOneKind(old, each); }))
            known.push_back(each);
    }
}

}  // namespace

std::string_view nameOf(Direction direction) {
    return direction == Direction::Stricter ? "stricter" : direction == Direction::Looser ? "looser" : "neither";
}

std::string_view nameOf(Difference::Kind kind) {
    constexpr std::array kNames{"action", "value", "setting", "run", "wording"};
    return kNames.at(static_cast<std::size_t>(kind));
}

Direction Difference::direction() const {
    const int change = severityOf(treatments[1].action) - severityOf(treatments[0].action);
    return change > 0 ? Direction::Stricter : change < 0 ? Direction::Looser : Direction::Neither;
}

Direction Comparison::direction() const {
    const auto goes = [&](Direction way) { return std::ranges::count(differences, way, &Difference::direction) > 0; };
    // Another code or subcode for the same action makes it neither harder nor kinder; another value may do either.
    const bool changesValue = std::ranges::any_of(
        differences, [](const Difference& each) { return each.treatments[0].action == Action::Sets; });
    if (changesValue || !undecided.empty() || goes(Direction::Stricter) == goes(Direction::Looser))
        return Direction::Neither;
    return goes(Direction::Stricter) ? Direction::Stricter : Direction::Looser;
}

void Comparison::add(const Comparison& more) {
    addNewKinds(differences, more.differences);
    addNewKinds(wordings, more.wordings);
    for (const std::string& each : more.undecided) {
        if (std::ranges::count(undecided, each) == 0) undecided.push_back(each);
    }
    hasMore = hasMore || more.hasMore;
    idealised.add(more.idealised);
    assumptions.add(more.assumptions);
}

std::string policyKeyOf(const ProofSubject& subject) {
    readers::Job relevant = subject.job();
    base::NameMap<bool> read;
    for (const readers::JobAttribute& each : relevant.attributes) {
        for (const evaluator::AttributeUse& use : evaluator::attributesIn(each.expression->root))
            read.emplace(use.name, true);
    }
    std::erase_if(relevant.attributes, [&](const readers::JobAttribute& each) {
        return !subject.isPartOfPolicy(each.name) && !read.contains(each.name);
    });
    return textOfJob(relevant);
}

Comparison compare(const ProofSubject& old, const ProofSubject& changed, Solver& solver) {
    Comparison comparison = Comparer(old, changed, solver).compareJobs();
    // What a pool gives a job that asks for nothing is part of its policy too.
    if (!old.hasOneJob() && textOfJob(old.job()) != textOfJob(changed.job())) {
        const ProofSubject oldDefault(old.config(), old.readOptions(), old.job());
        const ProofSubject newDefault(changed.config(), changed.readOptions(), changed.job());
        comparison.add(Comparer(oldDefault, newDefault, solver).compareJobs());
    }
    for (Difference& difference : comparison.differences) difference.showing = showingOf(difference, old, changed);
    std::ranges::copy(differentSettings(old, changed), std::back_inserter(comparison.differences));
    if (old.release() != changed.release()) compareReleases(old, changed, comparison);
    checkThatReasonsAreUnread(old, changed, comparison);
    checkThatRoutesAreEqual(old, changed, comparison);
    for (const ProofSubject* subject : {&old, &changed}) {
        for (const base::Assumption& each : subject->assumptions()) {
            if (!isLeftOutOfBoth(each, old, changed)) comparison.assumptions.add(each);
        }
    }
    return comparison;
}

}  // namespace holdcheck::prover
