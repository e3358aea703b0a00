#include "prover/describe.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/duration.h"
#include "htcondor/attributes.h"

namespace holdcheck::prover {
namespace {

/// Less what the job had at submission and HTCondor has rewritten since.
std::vector<const ExampleAttribute*> currentAttributes(const ProofJob& example) {
    std::vector<const ExampleAttribute*> current;
    for (const ExampleAttribute& attribute : example.attributes) {
        const bool isRewritten = attribute.holder == Holder::Submission &&
                                 std::ranges::any_of(example.attributes, [&](const ExampleAttribute& later) {
                                     return later.holder == Holder::Job && base::sameName(later.name, attribute.name);
                                 });
        if (!isRewritten) current.push_back(&attribute);
    }
    return current;
}

std::string remarkOn(const ExampleAttribute& attribute, const ProofJob& example) {
    const std::int64_t now = example.now;
    const evaluator::Value& value = attribute.values[1];
    if (print(attribute.values[0]) != print(value))
        return fmt::format("{} on the old release", print(attribute.values[0]));
    if (value.type() != evaluator::Type::Integer || value.integer() == 0) return "";
    if (attribute.isPastDate)
        return value.integer() == now ? "just now" : base::formatDuration(now - value.integer()) + " ago";
    const htcondor::AttributeInfo* info = htcondor::findAttribute(attribute.name);
    if (info == nullptr || !isSize(*info)) return "";
    for (const ExampleAttribute& first : example.attributes) {
        if (isRequest(*info) && first.holder == Holder::Submission && base::sameName(first.name, attribute.name) &&
            print(first.values[1]) != print(value))
            return fmt::format("{}, submitted as {}", nameOf(info->unit), print(first.values[1]));
    }
    return std::string(nameOf(info->unit));
}

}  // namespace

std::vector<ShownAttribute> shownAttributes(const ProofJob& example) {
    std::vector<const ExampleAttribute*> attributes = currentAttributes(example);
    std::ranges::stable_sort(attributes, {}, [](const ExampleAttribute* each) {
        return std::pair(each->values[1].isUndefined(), each->holder == Holder::Machine);
    });
    std::vector<ShownAttribute> shown;
    for (const ExampleAttribute* each : attributes) {
        const bool isOfMachine = each->holder == Holder::Machine;
        const bool isSaidByStage = base::sameName(each->name, "JobStatus") && each->values[1].isNumber() &&
                                   each->values[1].number() == static_cast<int>(statusAt(example.stage));
        if (isOfMachine ? each->values[1].isUndefined() : isSaidByStage) continue;
        shown.push_back({isOfMachine ? "machine's " + each->name : each->name, print(each->values[1]),
                         remarkOn(*each, example), each->values[0].isUndefined() && each->values[1].isUndefined()});
    }
    return shown;
}

std::string describe(const ProofJob& example) {
    std::vector<std::string> parts;
    std::vector<std::string> absent;
    for (const ShownAttribute& each : shownAttributes(example)) {
        if (each.isAbsent) {
            absent.push_back(each.name);
        } else {
            parts.push_back(fmt::format("{} = {}{}", each.name, each.value,
                                        each.remark.empty() ? "" : fmt::format(" ({})", each.remark)));
        }
    }
    if (!absent.empty()) parts.push_back("no " + base::listed(absent, "or"));
    return fmt::format("a job that is {}{}{}{}", phraseFor(example.stage), parts.empty() ? "" : ", with ",
                       base::listed(parts),
                       example.doubts.empty() ? "" : "; possibly unreachable, since " + base::listed(example.doubts));
}

std::vector<std::pair<std::string, std::string>> printedAd(const ProofJob& example, bool ofMachine) {
    std::vector<std::pair<std::string, std::string>> ad;
    for (const ExampleAttribute* each : currentAttributes(example)) {
        if ((each->holder == Holder::Machine) == ofMachine && !each->values[1].isUndefined())
            ad.emplace_back(each->name, print(each->values[1]));
    }
    return ad;
}

std::vector<std::string> describe(const Idealised& idealised) {
    std::vector<std::string> sentences;
    if (idealised.rounding)
        sentences.emplace_back(
            "the proof takes reals to be exact, so rounding may still decide a job that lies right on a threshold");
    if (idealised.overflow)
        sentences.emplace_back(
            "the proof takes attributes to stay within very wide bounds, and no integer to pass 64 bits, as extreme "
            "values could");
    return sentences;
}

}  // namespace holdcheck::prover
