// `request_*`, and the rules by which the schedd raises a request when a job outgrows it.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "evaluator/interpreter.h"
#include "grammar/printer.h"
#include "htcondor/hold_codes.h"
#include "readers/macros/constants.h"
#include "readers/macros/expression_reader.h"
#include "readers/macros/holes.h"
#include "readers/submit/job_attributes.h"

namespace holdcheck::readers {
namespace {

struct SizedResource {
    std::string_view command;
    std::string_view attribute;
    long long unit;
    int subcode;
};

constexpr SizedResource kMemoryRequest{"request_memory", "RequestMemory", 1 << 20, htcondor::hold_code::kMemorySubcode};
constexpr SizedResource kDiskRequest{"request_disk", "RequestDisk", 1 << 10, htcondor::hold_code::kDiskSubcode};

/// Between the statements of a `TransformBody_` attribute.
constexpr std::string_view kRecordSeparator = "\x1E";

/// The command, else the pool's default for a job that inherits nothing. `undefined` asks for no attribute.
std::optional<Setting> requestSetting(JobDraft& draft, std::string_view command, std::string_view attribute) {
    auto setting = draft.command(command);
    if (!setting && draft.job.find(attribute) == nullptr) setting = draft.knob("JOB_DEFAULT_" + base::upper(attribute));
    return setting && base::sameName(setting->text(), "undefined") ? std::nullopt : setting;
}

std::vector<Setting> requestSteps(const Setting& setting) {
    std::vector<Setting> steps;
    for (const std::string_view step : splitAtCommas(setting.text())) {
        if (!step.empty()) steps.push_back(setting.part(step));
    }
    return steps;
}

class SizedRequest {
public:
    SizedRequest(JobDraft& draft, const SizedResource& resource)
        : draft_(draft), resource_(resource), name_(resource.attribute) {}

    void apply() {
        const auto setting = requestSetting(draft_, resource_.command, name_);
        if (!setting) return;
        std::vector<Setting> steps = requestSteps(*setting);
        const auto size = steps.empty() ? std::nullopt : sizeOf(steps.front());
        const bool takesList = draft_.release().has(htcondor::Behaviour::RetryRequestMemory);
        if (!size || (!takesList && setting->text().find(',') != std::string::npos)) {
            draft_.setExpression(name_, *setting);
            return;
        }
        checkUnit(steps.front());
        draft_.setLiteral(name_, std::int64_t{*size}, setting->place);
        steps.erase(steps.begin());
        if (const auto listed = steps.empty() ? retryCommand("") : std::nullopt) steps = requestSteps(*listed);
        if (steps.empty()) {
            applyIncrease(*size);
        } else {
            applySteps(steps);
        }
    }

private:
    std::optional<long long> sizeOf(const Setting& setting) const { return readSize(setting.text(), resource_.unit); }

    std::optional<Setting> retryCommand(std::string_view suffix) {
        const auto* command = htcondor::findSubmitCommand(fmt::format("retry_{}{}", resource_.command, suffix));
        return command != nullptr ? draft_.command(*command) : std::nullopt;
    }

    void checkUnit(const Setting& size) {
        const bool mayCheck = draft_.release().has(htcondor::Behaviour::MissingUnitsKnob);
        const auto wanted = mayCheck && !base::isLetter(size.text().back())
                                ? draft_.knob("SUBMIT_REQUEST_MISSING_UNITS")
                                : std::nullopt;
        if (!wanted || !base::sameName(wanted->text(), "error")) return;
        draft_.expander().problems().reject(
            problem("invalid-value",
                    fmt::format("`{} = {}` has no unit, which this pool refuses", resource_.command, size.text()),
                    size.value.locateAll())
                .label(wanted->value.locateAll(), "`SUBMIT_REQUEST_MISSING_UNITS` says so here")
                .help("add `K`, `M`, `G` or `T`"));
    }

    /// A size in the attribute's unit, or an expression as the job ad prints it.
    std::string printed(const Setting& setting) {
        if (const auto size = sizeOf(setting)) return std::to_string(*size);
        const grammar::ExpressionPtr expression = draft_.expression(setting);
        return expression ? grammar::print(expression->root, draft_.release()) : holeFor(setting.name);
    }

    void setGenerated(const std::string& attribute, const std::string& text, const Setting& cause) {
        Setting setting{attribute, {}, cause.place};
        setting.value.appendExpansion(base::MappedText::generated(text), cause.place, {});
        draft_.setExpression(attribute, setting);
    }

    void applySteps(const std::vector<Setting>& steps) {
        const Setting& first = steps.front();
        if (steps.size() == 1) {
            setRule(fmt::format("{} {} {}", sizeOf(first) ? "SET" : "EVALSET", name_, printed(first)), first.place);
            return;
        }
        std::string list;
        long long highest = 0;
        for (const Setting& step : steps) {
            list += (list.empty() ? "" : ",") + printed(step);
            const auto size = sizeOf(step);
            if (size && *size <= highest) draft_.reject(step, "larger at each step");
            highest = size.value_or(highest);
        }
        setGenerated("Retry" + name_, "{" + list + "}", first);
        setRule(fmt::format("EVALSET {0} Retry{0}[Retry{0}Index?:0]{1}EVALSET Retry{0}Index MIN({{size(Retry{0})-1, "
                            "(Retry{0}Index?:0)+1}})",
                            name_, kRecordSeparator),
                first.place);
    }

    void applyIncrease(long long size) {
        const auto increase = retryCommand("_increase");
        const auto most = retryCommand("_max");
        if (!increase) {
            if (most) applySteps({*most});
            return;
        }
        const std::string next = sizeOf(*increase) ? name_ + " + " + printed(*increase) : printed(*increase);
        setGenerated("Next" + name_, next, *increase);
        evaluator::Ad request;
        request.set(name_, evaluator::Value::ofInteger(size));
        const evaluator::Value grown =
            evaluator::evaluate(draft_.job.find("Next" + name_)->expression, request, {.release = draft_.release()});
        const bool buildsOnRequest = base::lower(next).find(base::lower(name_)) != std::string::npos;
        const bool isUsable = buildsOnRequest && sizeOf(*increase).value_or(1) > 0 && (most || grown.isNumber());
        if (!isUsable) draft_.reject(*increase, fmt::format("a size above 0, or an expression of `{}`", name_));
        if (most) {
            setGenerated("Max" + name_, printed(*most), *most);
            setRule(fmt::format("EVALSET {0} MIN({{Next{0}, Max{0}}})", name_), increase->place);
            return;
        }
        std::erase_if(draft_.job.attributes,
                      [&](const JobAttribute& attribute) { return attribute.name == "Next" + name_; });
        if (isUsable) setRule(fmt::format("SET {} {:.0f}", name_, std::trunc(grown.number())), increase->place);
    }

    void setRule(const std::string& statements, const base::Location& place) {
        const auto own = draft_.knob(fmt::format("ON_EVICT_CHECK_{}_REQUIREMENTS", name_));
        const std::string condition =
            own ? "REQUIREMENTS " + own->text()
                : fmt::format(
                      "REQUIREMENTS (VacateReasonCode=={} || VacateReasonCode == {}) && VacateReasonSubCode == {}",
                      htcondor::hold_code::kStartdHeldJob, htcondor::hold_code::kOutOfResources, resource_.subcode);
        draft_.setLiteral("TransformBody_" + name_, condition + std::string(kRecordSeparator) + statements, place);
        const bool hasBoth = draft_.job.find("TransformBody_RequestDisk") != nullptr &&
                             draft_.job.find("TransformBody_RequestMemory") != nullptr;
        draft_.setLiteral("TransformOnEvict", hasBoth ? "RequestDisk RequestMemory" : name_, place);
    }

    JobDraft& draft_;
    const SizedResource& resource_;
    std::string name_;
};

void applyCustomRequests(JobDraft& draft) {
    constexpr std::string_view kPrefix = "request_";
    for (const Definition* definition : draft.expander().table().inForce()) {
        if (!base::startsWithName(definition->name, kPrefix) ||
            htcondor::findSubmitCommand(definition->name) != nullptr)
            continue;
        const std::string resource = definition->name.substr(kPrefix.size());
        if (resource.size() < 2 || resource.starts_with('_') || base::sameName(resource, "cpu") ||
            base::sameName(resource, "gpu"))
            continue;
        if (const auto setting = draft.macro(definition->name)) draft.setExpression("Request" + resource, *setting);
    }
}

}  // namespace

void applyRequests(JobDraft& draft) {
    if (const auto cpus = requestSetting(draft, "request_cpus", "RequestCpus"))
        draft.setExpression("RequestCpus", *cpus);
    SizedRequest(draft, kMemoryRequest).apply();
    SizedRequest(draft, kDiskRequest).apply();
    if (const auto gpus = requestSetting(draft, "request_gpus", "RequestGPUs"))
        draft.setExpression("RequestGPUs", *gpus);
    applyCustomRequests(draft);
}

}  // namespace holdcheck::readers
