#include "cli/render/run_json.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "policy/job_rules.h"
#include "policy/retry.h"
#include "simulator/report/findings.h"
#include "simulator/report/summary.h"

namespace holdcheck::cli {
namespace {

using simulator::Event;

Json hazardJson(const simulator::Hazard& hazard, const simulator::Run& run) {
    const base::Diagnostic explanation = explainHazard(hazard, run);
    Json object{{"policy", hazard.rule->name}, {"value", nameOf(hazard.kind)}, {"cause", explanation.rule}};
    addPlace(object, explanation.location());
    object["message"] = explanation.message;
    object["from"] = hazard.stretches.front().from;
    object["to"] = orNull(hazard.stretches.front().to);
    object["held_job"] = hazard.heldJob;
    object["stretch_count"] = hazard.stretchCount;
    for (const simulator::Stretch& stretch : hazard.stretches)
        object["stretches"].push_back({{"from", stretch.from}, {"to", orNull(stretch.to)}});
    return object;
}

}  // namespace

Json plainJson(const evaluator::Value& value) {
    switch (value.type()) {
    case evaluator::Type::Undefined: return {};
    case evaluator::Type::Boolean: return value.boolean();
    case evaluator::Type::Integer: return value.integer();
    case evaluator::Type::String: return value.string();
    default: return value.isNumber() && std::isfinite(value.real()) ? Json(value.real()) : Json(print(value));
    }
}

Json attributesJson(const evaluator::Ad& ad, const evaluator::Context& context) {
    std::vector<evaluator::Slot> slots(ad.slotCount());
    std::iota(slots.begin(), slots.end(), 0);
    std::erase_if(slots, [&](evaluator::Slot slot) { return !ad.at(slot).present || policy::isPolicySlot(slot); });
    std::ranges::sort(slots, [&](evaluator::Slot a, evaluator::Slot b) {
        return base::compareIgnoringCase(ad.name(a), ad.name(b)) < 0;
    });
    // Appending is linear, where operator[] would search all the names so far.
    Json::object_t object;
    for (const evaluator::Slot slot : slots)
        object.emplace_back(ad.name(slot), plainJson(policy::valueAt(slot, ad, context)));
    return object;
}

Json toJson(const Event& event) {
    Json object{{"event", nameOf(event.kind)},
                {"time", event.time},
                {"run_time", orNull(event.runTime)},
                {"attempt", event.attempt}};
    if (event.kind == Event::Kind::Hold || event.kind == Event::Kind::Vacate) {
        object["code"] = event.reason.code;
        object["subcode"] = event.reason.subcode;
    }
    if (!event.reason.text.empty()) object["reason"] = event.reason.text;
    if (event.rule) object["policy"] = event.rule->name;
    if (event.beforeExecute) object["before_execute"] = true;
    if (event.exitCode) object["exit_code"] = *event.exitCode;
    if (event.exitSignal) object["exit_signal"] = *event.exitSignal;
    if (event.kind == Event::Kind::Hold || event.kind == Event::Kind::Remove)
        object["premature"] = event.premature.has_value();
    if (event.premature) {
        object["premature_kind"] = nameOf(event.premature->kind);
        object["premature_because"] = event.premature->explanation;
    }
    return object;
}

Json toJson(const simulator::Run& run) {
    Json object{{"htcondor", run.release.text()},
                {"job", run.job},
                {"summary", verdictSentence(run)},
                {"ending", nameOf(run.ending)},
                {"verdicts", verdictsOf(run)},
                {"core_hours", run.coreHours},
                {"core_hours_lost", run.coreHoursLost},
                {"events", Json::array()},
                {"hazards", Json::array()}};
    for (const Event& event : run.events) object["events"].push_back(toJson(event));
    for (const simulator::Hazard& hazard : run.hazards) object["hazards"].push_back(hazardJson(hazard, run));
    object["final"] = attributesJson(run.final, run.last->context);
    object["notes"] = run.notes;
    return object;
}

}  // namespace holdcheck::cli
