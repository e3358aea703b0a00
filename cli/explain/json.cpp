#include <utility>

#include "cli/explain/groups.h"
#include "cli/explain/render.h"
#include "cli/render/assumptions.h"
#include "cli/render/run_json.h"

namespace holdcheck::cli {
namespace {

Json textOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

/// Braces would build each member as a list first, and copy the object whenever it grows; a queue has many jobs.
template <std::size_t size>
Json objectOf(std::pair<const char*, Json> (&&members)[size]) {
    Json::object_t object;
    object.reserve(size);
    for (auto& [key, value] : members) object.emplace_back(key, std::move(value));
    return Json(std::move(object));
}

Json stopJson(const explainer::Stop& stop) {
    return objectOf({{"event", stop.code ? "hold" : "remove"},
                     {"date", orNull(stop.date)},
                     {"code", stop.isCodeKnown ? orNull(stop.code) : Json()},
                     {"subcode", stop.code && stop.isCodeKnown ? Json(stop.subcode) : Json()},
                     {"reason", stop.reason},
                     {"policy", textOrNull(stop.policy)},
                     {"cause", stop.cause},
                     {"reproduced", stop.reproduced},
                     {"reconstructed", stop.reconstructed},
                     {"premature", orNull(stop.premature)},
                     {"premature_kind", textOrNull(stop.prematurity ? nameOf(stop.prematurity->kind) : "")},
                     {"premature_because", textOrNull(stop.prematurity ? stop.prematurity->explanation : "")}});
}

Json outlookJson(const explainer::Outlook& outlook) {
    return objectOf({{"event", textOrNull(outlook.action ? nameOf(*outlook.action) : "")},
                     {"date", orNull(outlook.date)},
                     {"policy", textOrNull(outlook.policy)},
                     {"known", outlook.isKnown},
                     {"summary", outlook.summary}});
}

}  // namespace

Json toJson(const explainer::JobExplanation& explanation) {
    const std::optional<explainer::AfterRelease>& after = explanation.afterRelease;
    Json object =
        objectOf({{"job", textOrNull(explanation.job)},
                  {"htcondor", explanation.release.text()},
                  {"now", orNull(explanation.now)},
                  {"status", textOrNull(explanation.status ? nameOf(*explanation.status) : "")},
                  {"answer", explanation.answer},
                  {"stop", explanation.stop ? stopJson(*explanation.stop) : Json()},
                  {"next", explanation.outlook ? outlookJson(*explanation.outlook) : Json()},
                  {"after_release",
                   after ? objectOf({{"verdict", nameOf(after->verdict)}, {"summary", after->summary}}) : Json()},
                  {"findings", Json::array()},
                  {"figures", Json::array()},
                  {"notes", explanation.notes}});
    for (const base::Assumption& assumption : explanation.assumptions)
        object["notes"].push_back(assumption.detail.message);
    for (const base::Diagnostic& finding : explanation.findings) object["findings"].push_back(toJson(finding));
    for (const explainer::Figure& figure : explanation.figures) {
        object["figures"].push_back({{"name", figure.name},
                                     {"value", plainJson(figure.value)},
                                     {"unit", textOrNull(figure.unit)},
                                     {"meaning", figure.meaning}});
    }
    return object;
}

Json summaryJson(const commands::ExplainResult& result) {
    Json object{{"jobs_in_full", result.jobs.size()},
                {"groups", Json::array()},
                {"passed_over", Json::array()},
                {"notes", result.notes},
                {"assumptions", toJson(result.assumed)}};
    for (const explainer::CauseGroup& group : result.groups) object["groups"].push_back(toJson(group));
    for (const readers::Paste::PassedLine& line : result.passedOver)
        object["passed_over"].push_back({{"line", line.place.line()}, {"text", line.place.text()}});
    return object;
}

}  // namespace holdcheck::cli
