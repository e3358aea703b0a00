#include <fmt/core.h>

#include <cmath>

#include "linter/analysis/ladder.h"
#include "linter/units_of_measure.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using grammar::Op;

constexpr double kBytesInMiB = 1 << 20;
/// Up to this, a number of MiB is more likely a number of GiB.
constexpr double kMostGibibytesMeant = 64;
constexpr double kFewestImpossibleMiB = 4 << 20;

/// `request_memory = 16`, as opposed to `16MB`, which says that it is meant.
bool isBareNumber(PolicyGroup& group, const PolicyExpression& setting) {
    const auto text = group.subject().isSubmitFile ? group.subject().macros->lookup(setting.name) : std::nullopt;
    const std::optional<double> written = text ? base::toReal(base::trim(text->text())) : std::nullopt;
    return written && std::ceil(*written) == constantNumber(setting.root());
}

void checkRequestSize(PolicyGroup& group, const PolicyExpression& request, double amount) {
    const bool isMemory = base::sameName(request.attribute, "RequestMemory");
    if ((!isMemory && !base::sameName(request.attribute, "RequestDisk")) || amount <= 0) return;
    const double mebibytes = isMemory ? amount : amount / 1024;
    const bool isTiny = isMemory ? amount <= kMostGibibytesMeant : amount <= 10'000;
    if (!isTiny && (!isMemory || amount < kFewestImpossibleMiB)) return;
    const auto asksForMany = [&](const char* attribute, double few) {
        const readers::JobAttribute* own = group.job().find(attribute);
        return own != nullptr && constantNumber(own->expression->root) > few;
    };
    const bool isLargeJob = isMemory && isTiny && (asksForMany("RequestCpus", 1) || asksForMany("RequestGPUs", 0));
    const bool isBare = isBareNumber(group, request);
    if (!isBare && !isLargeJob) return;
    Diagnostic diagnostic(fmt::format("`{}` asks for {}", request.name, describeSize(mebibytes)));
    diagnostic
        .label(request.locate(request.root()), !isBare    ? "for a job with several cores or a GPU"
                                               : isMemory ? "MiB, as it has no unit"
                                                          : "KiB, as it has no unit")
        .help(isTiny
                  ? fmt::format("write the unit, as in `{:g}{}`", amount, amount <= kMostGibibytesMeant ? "GB" : "MB")
                  : "write the unit, as in `4GB`");
    // Few pools hold a job to its disk, and a tiny program may really ask for 1, 10 or 50 MiB.
    const bool isUsualGibibytes = amount != 1 && std::fmod(192, amount) == 0;
    const bool matters = isMemory ? !isTiny || isUsualGibibytes || (isLargeJob && isBare)
                                  : (amount != 1 && amount <= 100) || group.anyReads(isDiskUse);
    reportCause(group, request, request.root(), std::move(diagnostic), matters ? Severity::Warning : Severity::Note);
}

void checkAllowedDuration(PolicyGroup& group, const PolicyExpression& limit, double seconds) {
    constexpr double kMostHoursMeant = 48;
    if (limit.role == Role::TimerRemove || seconds <= 0 || seconds > kMostHoursMeant) return;
    Diagnostic diagnostic(fmt::format("`{}` allows only {:g} seconds", limit.name, seconds));
    diagnostic.help(fmt::format("it is in seconds; for hours, write `{:g} * 3600`", seconds));
    reportCause(group, limit, limit.root(), std::move(diagnostic), Severity::Warning);
}

/// `GPUsAverageUsage < 10` or `CpusUsage > 150`: these count devices.
void checkShareAsPercentage(PolicyGroup& group, const PolicyExpression& policy, const Node& comparison,
                            const ConstantTest& test) {
    const Node* figure = test.subject;
    const bool isPerDevice = figure->op == Op::Divide && findAttributeIn(figure->operands[1], isSlotAmount) != nullptr;
    if (isPerDevice) figure = &figure->operands[0].bare();
    if (evaluator::isElvis(figure->op)) figure = &figure->operands[0].bare();
    const htcondor::AttributeInfo* info = catalogued(*figure);
    if (info == nullptr || isSlotAmount(*info)) return;
    const bool isGpu = info->unit == htcondor::AttributeUnit::Gpus;
    if (!isGpu && info->unit != htcondor::AttributeUnit::Cores) return;
    const readers::JobAttribute* request =
        group.knowsJob() ? group.job().find(isGpu ? "RequestGPUs" : "RequestCpus") : nullptr;
    const std::optional<double> asked = isPerDevice          ? 1.0
                                        : request != nullptr ? constantNumber(request->expression->root)
                                                             : std::nullopt;
    const bool isFloor = test.op == Op::Less || test.op == Op::LessOrEqual;
    // A job can use more cores than it asked for, and a pool may put a high top on that.
    const double most = isFloor || isGpu ? std::max(asked.value_or(4), 1.0) : 64 * asked.value_or(4);
    if (test.constant <= most) return;
    Diagnostic diagnostic(
        fmt::format("`{}` counts busy {}, and is no percentage", info->name, isGpu ? "GPUs" : "cores"));
    diagnostic.label(policy.locate(comparison), isFloor ? "true even for a fully busy job" : "no job gets that high")
        .help(fmt::format("for {:g}% of one, write `{:g}`", test.constant, test.constant / 100));
    reportCause(group, policy, comparison, std::move(diagnostic), Severity::Warning);
}

/// A limit that no job could have in the attribute's unit, but any job could in a neighbouring one.
void checkLimitSize(PolicyGroup& group, const PolicyExpression& policy, const Node& comparison,
                    const ConstantTest& test) {
    const std::optional<Measurement> measure = measureOf(policy, *test.subject);
    if (!measure || measure->scale != measure->unit->size) return;
    const double amount = test.constant * measure->scale;
    const bool isMemory = findAttributeIn(*test.subject, isMemoryUse) != nullptr;
    const bool isAge = measure->unit->isTime && test.subject->op == Op::Subtract;
    const bool isTop = test.op == Op::Greater || test.op == Op::GreaterOrEqual;
    std::string what;
    if (isAge && amount > 400.0 * base::kDay && std::fmod(amount, 1000.0 * 10 * base::kMinute) == 0 &&
        std::fmod(amount, 365.0 * base::kDay) != 0) {
        what = fmt::format("{:.0f} days", amount / base::kDay);
    } else if (isMemory && measure->unit->name == "MiB" && isTop && test.constant >= 2 &&
               test.constant <= kMostGibibytesMeant) {
        what = describeSize(test.constant);
    } else if (isMemory && measure->unit->name == "KiB" && amount >= kFewestImpossibleMiB * kBytesInMiB / 4) {
        what = describeSize(amount / kBytesInMiB);
    } else {
        return;
    }
    Diagnostic diagnostic(fmt::format("this limit comes to {}", what));
    diagnostic.label(policy.locate(comparison)).help(fmt::format("give the limit in {}", measure->unit->name));
    reportCause(group, policy, comparison, std::move(diagnostic), Severity::Warning);
}

void checkImplausibleQuantity(PolicyGroup& group) {
    for (const PolicyExpression* policy : group.policies()) {
        const std::optional<double> amount = constantNumber(policy->root());
        if (amount && policy->role == Role::Request) checkRequestSize(group, *policy, *amount);
        if (amount && isLimit(*policy)) checkAllowedDuration(group, *policy, *amount);
        if (policy->part != Part::Condition) continue;
        grammar::forEachNode(policy->root(), [&](const Node& node) {
            const std::optional<ConstantTest> test = isOrdering(node.op) ? asConstantTest(node) : std::nullopt;
            if (!test) return;
            checkShareAsPercentage(group, *policy, node, *test);
            checkLimitSize(group, *policy, node, *test);
        });
    }
}

}  // namespace

RuleCheck implausibleQuantityCheck() {
    return {Severity::Warning, Layer::Unset, inEachGroup<checkImplausibleQuantity>};
}

}  // namespace holdcheck::linter
