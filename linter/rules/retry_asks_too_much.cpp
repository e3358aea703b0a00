#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/ladder.h"
#include "linter/analysis/witness.h"
#include "linter/units_of_measure.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using grammar::Op;

/// A job that only gets there after more retries than this must really be that large.
constexpr std::size_t kEarlyRetries = 3;

struct Ceiling {
    base::Location place;
    double amount = 0;  ///< In the unit of the request.
};

bool namesCeiling(std::string_view name) {
    return std::ranges::any_of(wordsOf(name), [](const std::string& word) {
        return isAnyOf(word, {"max", "maximum", "cap", "ceiling"});
    });
}

/// `x < 8000 ? ... : 8000`, where the constant is what a large `x` gets.
std::optional<Ceiling> ceilingOfChoice(const PolicyExpression& request, const Node& choice) {
    const std::optional<ConstantTest> test = isChoice(choice) ? asConstantTest(choice.operands[0]) : std::nullopt;
    if (!test || !isOrdering(test->op)) return std::nullopt;
    const Node& whenLarge = choice.operands[test->op == Op::Greater || test->op == Op::GreaterOrEqual ? 1 : 2];
    if (constantNumber(whenLarge) != test->constant) return std::nullopt;
    return Ceiling{request.locate(whenLarge), test->constant};
}

/// The greatest amount that the author has named as the most to ask for.
std::optional<Ceiling> ceilingOf(PolicyGroup& group, const PolicyExpression& request) {
    std::optional<Ceiling> highest;
    const auto consider = [&](const Ceiling& ceiling) {
        if (!highest || ceiling.amount > highest->amount) highest = ceiling;
    };
    grammar::forEachNode(request.root(), [&](const Node& node) {
        if (const auto ceiling = ceilingOfChoice(request, node)) consider(*ceiling);
        const std::optional<AttributeUse> use = asAttribute(node);
        const readers::JobAttribute* own = use && namesCeiling(use->name) ? group.job().find(use->name) : nullptr;
        if (own != nullptr) consider({own->statement, constantNumber(own->expression->root).value_or(0)});
        for (const base::MappedText::Expansion* macro : macrosSpelling(request, node)) {
            if (namesCeiling(macro->macro)) consider({request.locate(node), constantNumber(node).value_or(0)});
        }
    });
    return highest;
}

void checkLadderHeight(PolicyGroup& group, const Resource& resource, const PolicyExpression& request) {
    const Ladder& ladder = group.ladder(resource);
    if (ladder.rungs.empty() || request.root().hasHole) return;
    std::optional<Ceiling> ceiling = ceilingOf(group, request);
    if (ceiling) ceiling->amount /= static_cast<double>(resource.unitsPerMiB);
    // A smaller number is a count of retries, or an amount in some larger unit.
    if (ceiling && ceiling->amount < static_cast<double>(ladder.rungs.front().mebibytes)) ceiling.reset();
    const simulator::Machine& machine = simulator::Machines::usual().all.front();
    const std::int64_t largest = &resource == &kDiskResource ? machine.disk / resource.unitsPerMiB : machine.memory;
    for (std::size_t retry = 1; retry < ladder.rungs.size(); ++retry) {
        const Rung& rung = ladder.rungs[retry];
        const auto size = static_cast<double>(rung.mebibytes);
        const bool passesCeiling = ceiling && size > ceiling->amount;
        if (!passesCeiling && rung.mebibytes <= largest) continue;
        Diagnostic diagnostic(fmt::format("`{}` comes to {} for retry {}, {}", request.name, describeSize(size), retry,
                                          passesCeiling ? "past its own ceiling" : "more than machines have"));
        diagnostic.label(request.locate(request.root()),
                         "after " + describeSize(static_cast<double>(ladder.rungs[retry - 1].mebibytes)));
        if (passesCeiling) diagnostic.label(ceiling->place, describeSize(ceiling->amount));
        labelChoices(diagnostic, request, rung);
        diagnostic.help("cap the request with `min({..., ceiling})`");
        RuleReport& report = reportCause(group, request, request.root(), std::move(diagnostic),
                                         passesCeiling || retry <= kEarlyRetries ? Severity::Warning : Severity::Note,
                                         witnessOf(group, *ladder.trial));
        if (!passesCeiling) {
            report.finding->assumptions.add(
                {.kind = "largest-machine",
                 .subject = std::string(resource.word),
                 .weight = base::Assumption::Weight::Default,
                 .detail = Diagnostic(fmt::format("no machine was taken to have over {} of {}",
                                                  describeSize(static_cast<double>(largest)), resource.word))});
        }
        return;
    }
}

void checkRetryAsksTooMuch(PolicyGroup& group) {
    if (group.conditions({Role::Release}).empty()) return;
    for (const Resource* resource : {&kMemoryResource, &kDiskResource}) {
        if (const PolicyExpression* request = formulaFor(group, *resource))
            checkLadderHeight(group, *resource, *request);
    }
}

}  // namespace

RuleCheck retryAsksTooMuchCheck() { return {Severity::Warning, Layer::Retry, inEachGroup<checkRetryAsksTooMuch>}; }

}  // namespace holdcheck::linter
