#include <fmt/core.h>

#include <algorithm>

#include "htcondor/attributes.h"
#include "linter/attribute_guess.h"
#include "linter/context.h"
#include "linter/nodes.h"
#include "linter/units_of_measure.h"

namespace holdcheck::linter {
namespace {

/// Whether the attribute is worked with as a quantity, rather than tested like a flag or a label.
bool isUsedAsQuantity(std::string_view name, const grammar::Node& root) {
    bool found = false;
    grammar::forEachNode(root, [&](const grammar::Node& node) {
        if (!isOrdering(node.op) && !evaluator::isArithmetic(node.op)) return;
        for (const grammar::Node& operand : node.operands) {
            const auto use = asAttribute(operand);
            found = found || (use && base::sameName(use->name, name));
        }
    });
    return found;
}

/// Whether two names differ in a whole word, as `SiteProvisionState` and `SiteProvisionType` do, which no slip does.
bool isSibling(std::string_view name, std::string_view other) {
    const std::vector<std::string> words = wordsOf(name);
    const std::vector<std::string> others = wordsOf(other);
    if (words.size() < 2 || words.size() != others.size() || htcondor::findAttribute(other) != nullptr) return false;
    const auto [word, otherWord] = std::ranges::mismatch(words, others);
    return word != words.end() && (base::isDigit(word->front()) || !base::closestName(*word, {*otherWord}));
}

/// Help for names that come from other languages or from the machine.
std::optional<std::string> adviceOnForeignName(const PolicyExpression& policy, const AttributeUse& use) {
    const std::string name = base::lower(use.name);
    if (policy.textOf(*use.node).starts_with('\''))
        return "single quotes make an attribute name; a string takes double quotes";
    if (name == "defined")
        return "`defined` is no keyword, so `x isnt defined` means `x isnt undefined`; test with `isUndefined(x)`";
    if (name == "yes" || name == "no") return "the booleans are `true` and `false`";
    for (const std::string_view status : {"idle", "running", "held", "completed", "removed"}) {
        if (name == status) return "`JobStatus` is a number: 1 idle, 2 running, 3 removed, 4 completed, 5 held";
    }
    return std::nullopt;
}

class UnknownAttributes {
public:
    explicit UnknownAttributes(LintContext& context) : context_(context), subject_(context.subject()) {
        for (const PolicyExpression& policy : context.policies()) addGuardedAttributes(policy.root(), guarded_);
    }

    void check(const PolicyExpression& policy, const AttributeUse& use) {
        if (!isSuspect(policy, use)) return;
        const auto [earlier, isNew] = judged_.try_emplace(std::string(use.name), nullptr);
        if (isNew) earlier->second = judge(policy, use);
        if (earlier->second == nullptr) return;
        if (isNew) earlier->second->restsOn(policy, *use.node);
        earlier->second->blames(policy, *use.node);
    }

private:
    bool isSuspect(const PolicyExpression& policy, const AttributeUse& use) const {
        // `x is null` is an idiom, which works because nothing sets `null`.
        if (base::sameName(use.name, "null") || (policy.role == Role::Request && use.isTarget)) return false;
        if (seesMachine(policy) && isSlotAttribute(use.name, subject_)) return false;
        const Provenance provenance = context_.provenanceOf(use.name);
        if (provenance != Provenance::HTCondor) return provenance == Provenance::Unknown;
        // `RequestMemroy` fits the pattern of a custom resource.
        return htcondor::findAttribute(use.name) == nullptr && subject_.job.find(use.name) == nullptr &&
               base::startsWithName(use.name, "Request") && guessAttribute(use.name, subject_);
    }

    static bool seesMachine(const PolicyExpression& policy) {
        return !followsPhases(policy) || policy.role == Role::Request;
    }

    /// Null if there is nothing to say of the name.
    RuleReport* judge(const PolicyExpression& policy, const AttributeUse& use) {
        base::Diagnostic diagnostic(fmt::format("nothing sets the attribute `{}`", use.name));
        diagnostic.label(policy.locate(*use.node), "undefined");
        if (const auto advice = adviceOnForeignName(policy, use)) {
            diagnostic.help(*advice);
        } else if (const auto meant = guessAttribute(use.name, subject_); meant && !isSibling(use.name, *meant)) {
            offerFix(diagnostic.help(fmt::format("did you mean `{}`?", *meant)), policy, use.node->tokenSpan, *meant);
        } else if (seesMachine(policy) || guarded_.contains(use.name)) {
            return nullptr;
        } else {
            return &reportUnguarded(policy, use, std::move(diagnostic));
        }
        return &context_.report(std::move(diagnostic));
    }

    RuleReport& reportUnguarded(const PolicyExpression& policy, const AttributeUse& use, base::Diagnostic diagnostic) {
        // A pool's policy may well test a flag that only some jobs bring.
        const bool isOfSlot = isSlotAttribute(use.name, subject_);
        const bool mayBeAdded = subject_.isOpen && !isOfSlot;
        const bool isFault = !subject_.isIncomplete && !mayBeAdded &&
                             (subject_.isSubmitFile || isUsedAsQuantity(use.name, policy.root()));
        if (isOfSlot) diagnostic.note("it belongs to the machine, which job policy cannot see");
        diagnostic.help(subject_.isSubmitFile ? fmt::format("set it with `+{} = ...`", use.name)
                                              : fmt::format("give jobs without it a default: `({} ?: ...)`", use.name));
        diagnostic.help("if your site sets it, list it under `attributes` in `.holdcheck.yaml`");
        RuleReport& report =
            context_.report(std::move(diagnostic), isFault ? base::Severity::Warning : base::Severity::Note);
        // If a program may yet set it, what follows from its absence is no fault either.
        return mayBeAdded ? context_.reportSilently() : report;
    }

    LintContext& context_;
    const Subject& subject_;
    base::NameMap<bool> guarded_;
    base::NameMap<RuleReport*> judged_;
};

void checkUnknownAttribute(LintContext& context) {
    UnknownAttributes attributes(context);
    for (const PolicyExpression& policy : context.policies()) {
        for (const AttributeUse& use : attributesIn(policy.root())) attributes.check(policy, use);
    }
}

}  // namespace

RuleCheck unknownAttributeCheck() { return {base::Severity::Warning, Layer::Unset, checkUnknownAttribute}; }

}  // namespace holdcheck::linter
