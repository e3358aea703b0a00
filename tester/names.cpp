#include "tester/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/unknown_name.h"
#include "evaluator/references.h"
#include "htcondor/attributes.h"
#include "simulator/run.h"
#include "tester/policy_parts.h"

namespace holdcheck::tester {
namespace {

using base::Diagnostic;
using base::InputError;
using policy::Policy;
using NameList = std::vector<std::string_view>;

template <class Kind>
void checkIsOneOf(const Written& name, std::string_view noun, std::initializer_list<Kind> kinds, NameList known = {}) {
    for (const Kind kind : kinds) known.push_back(nameOf(kind));
    if (std::ranges::count(known, name.text) == 0)
        throw InputError(Diagnostic(base::unknownName(name.text, noun, known).diagnostic()).label(name.place));
}

void checkVerdictKind(const VerdictExpectation& expected) {
    if (!expected.kind) return;
    if (expected.verdict == "hazard") {
        using enum simulator::Hazard::Kind;
        checkIsOneOf(*expected.kind, "kind of hazard", {Undefined, Error, NaN, WrongType}, {"true", "never"});
    } else {
        using enum simulator::Prematurity::Kind;
        checkIsOneOf(*expected.kind, "kind of premature action", {NotANumber, Leftover, Misreported, TurnedTrue},
                     {"true", "never"});
    }
}

bool isHtcondorAttribute(std::string_view name) { return htcondor::findAttributeOrPattern(name) != nullptr; }

/// The attributes that any expression of the job or the pool names.
NameList attributesMentionedBy(const Policy& policy) {
    NameList names;
    const auto addFrom = [&](const grammar::ExpressionPtr& expression) {
        if (!expression) return;
        for (const grammar::Node* node : evaluator::readsOf(expression->root).references) names.push_back(node->name);
    };
    for (evaluator::Slot slot = 0; slot < policy.original().slotCount(); ++slot)
        addFrom(policy.original().at(slot).expression);
    for (const policy::PolicyExpression& part : policy.set()) addFrom(part.expression);
    for (const policy::Transform& transform : policy.set().transforms) {
        for (const policy::TransformStep& step : transform.steps) {
            names.push_back(step.name);
            addFrom(step.expression);
        }
    }
    return names;
}

void checkExpectedNames(const grammar::Expression& expression, const Policy& policy, const readers::Trace& trace) {
    NameList known;
    for (const evaluator::Ad* ad : {&policy.original(), &trace.attributes}) {
        for (evaluator::Slot slot = 0; slot < ad->slotCount(); ++slot) known.push_back(ad->name(slot));
    }
    for (const readers::Attempt& attempt : trace.attempts) {
        for (const readers::Series& series : attempt.series) known.push_back(series.attribute);
    }
    for (const evaluator::AttributeUse& use : evaluator::attributesIn(expression.root)) {
        const grammar::Node& node = *use.node;
        if (use.isTarget || isHtcondorAttribute(node.name) || base::isAnyOf(node.name, known)) continue;
        Diagnostic error(fmt::format("the job can never have an attribute `{}`", node.name));
        known.emplace_back("status");
        std::ranges::copy(htcondor::attributeNames(), std::back_inserter(known));
        if (const std::optional<std::string> meant = base::closestName(node.name, known))
            error.help(fmt::format("did you mean `{}`?", *meant));
        throw InputError(error.label(expression.locate(node)));
    }
}

void refuseMisspelt(std::optional<Diagnostic> misspelling, const Written& name) {
    if (misspelling) throw InputError(misspelling->label(name.place));
}

Diagnostic misspeltName(std::string message, std::string_view meant) {
    return Diagnostic(std::move(message)).help(fmt::format("did you mean `{}`?", meant));
}

}  // namespace

std::optional<Diagnostic> misspeltAttribute(const std::string& name, const Policy& policy) {
    if (htcondor::findAttribute(name) != nullptr) return std::nullopt;
    NameList known = attributesMentionedBy(policy);
    if (base::isAnyOf(name, known)) return std::nullopt;
    if (!isHtcondorAttribute(name)) std::ranges::copy(htcondor::attributeNames(), std::back_inserter(known));
    // A submit command such as `request_memory` fits the pattern of a custom resource.
    std::string letters = name;
    std::erase(letters, '_');
    const htcondor::AttributeInfo* ofCommand = htcondor::findAttribute(letters);
    const auto meant = ofCommand != nullptr ? std::string(ofCommand->name) : base::closestName(name, known);
    if (!meant) return std::nullopt;
    return misspeltName(fmt::format("neither HTCondor nor the policy knows `{}`", name), *meant);
}

std::optional<Diagnostic> misspeltMacro(const std::string& name, const Policy& policy) {
    NameList used;
    std::vector<base::SourcePtr> sources;
    for (const policy::PolicyExpression& part : policyParts(policy)) {
        for (const base::MappedText::Expansion& expansion : part.expression->text.expansions()) {
            if (!expansion.macro.empty()) used.push_back(expansion.macro);
            if (isInPolicyFile(expansion.reference) && std::ranges::count(sources, expansion.reference.source) == 0)
                sources.push_back(expansion.reference.source);
        }
    }
    if (base::isAnyOf(name, used)) return std::nullopt;
    const std::optional<std::string> meant = base::closestName(name, used);
    const auto mentionsIt = [&](const base::SourcePtr& source) {
        return base::isAnyOf(name, base::splitWords(source->text(), " \t\r\n=():,"));
    };
    if (!meant || std::ranges::any_of(sources, mentionsIt)) return std::nullopt;
    return misspeltName(fmt::format("the policy uses no macro `{}`", name), *meant);
}

void checkTestNames(const TestCase& test, const Policy& policy, const readers::Trace& trace) {
    const auto checkAttribute = [&](const Written& name) {
        refuseMisspelt(misspeltAttribute(name.text, policy), name);
    };
    for (const auto& [key, macro] : test.macros) refuseMisspelt(misspeltMacro(macro->name.text, policy), macro->name);
    for (const auto& [key, attribute] : test.job) checkAttribute(attribute->name);
    if (test.rows) std::ranges::for_each(test.rows->attributes, checkAttribute);
    for (const auto& expectation : test.expectations) {
        if (const auto* verdict = std::get_if<VerdictExpectation>(&expectation->of)) checkVerdictKind(*verdict);
        const auto* state = std::get_if<StateExpectation>(&expectation->of);
        if (state == nullptr) continue;
        if (state->expression) {
            checkExpectedNames(*state->expression, policy, trace);
        } else {
            using enum htcondor::JobStatus;
            checkIsOneOf(state->wanted, "job status", {Idle, Running, Suspended, Held, Completed, Removed});
        }
    }
}

}  // namespace holdcheck::tester
