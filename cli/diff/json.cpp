#include "cli/render/json.h"

#include "cli/diff/render.h"
#include "cli/render/assumptions.h"
#include "prover/describe.h"

namespace holdcheck::cli {
namespace {

using prover::Difference;

Json exampleAdJson(const Difference& difference, bool ofMachine) {
    Json ad = Json::object();
    if (!difference.example) return ad;
    for (const auto& [name, value] : printedAd(*difference.example, ofMachine)) ad[name] = value;
    return ad;
}

Json differenceJson(const commands::DiffRequest& request, const commands::DiffResult& result,
                    const Difference& difference) {
    const auto textOrNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json json{{"kind", nameOf(difference.kind)},
              {"policy", difference.policy},
              {"direction", nameOf(difference.direction())}};
    for (const std::size_t side : {0, 1}) {
        const prover::Treatment& treatment = difference.treatments[side];
        Json lines = Json::array();
        for (const base::Label& label : difference.lines[side]) {
            Json& line = lines.emplace_back(Json::object());
            addPlace(line, label.location);
            line["text"] = label.location.text();
            line["value"] = label.text;
        }
        json[side == 0 ? "old" : "new"] = {
            {"action", nameOf(treatment.action)},
            {"rule", textOrNull(treatment.rule)},
            {"code", treatment.code},
            {"subcode", treatment.subcode},
            {"reason", textOrNull(treatment.reason)},
            {"value", treatment.action == prover::Action::Sets ? Json(print(treatment.value)) : Json()},
            {"time", orNull(difference.times[side])},
            {"lines", std::move(lines)},
            {"command", textOrNull(commandShowing(request, result, difference, side))}};
    }
    json["stage"] = difference.example ? Json(nameOf(difference.example->stage)) : Json();
    json["now"] = difference.example ? difference.example->now : evaluator::kDefaultDate;
    json["ad"] = exampleAdJson(difference, false);
    json["machine"] = exampleAdJson(difference, true);
    json["doubts"] = difference.example ? difference.example->doubts : std::vector<std::string>();
    json["proc"] = difference.proc.value_or(0);
    json["jobs"] = orNull(difference.realJobs);
    return json;
}

}  // namespace

std::string renderDiffJson(const commands::DiffRequest& request, const commands::DiffResult& result) {
    const prover::Comparison& comparison = result.comparison;
    const auto listOf = [&](const std::vector<Difference>& differences) {
        Json list = Json::array();
        for (const Difference& each : differences) list.push_back(differenceJson(request, result, each));
        return list;
    };
    Json ignored = Json::array();
    if (comparison.idealised.rounding) ignored.push_back("rounding");
    if (comparison.idealised.overflow) ignored.push_back("overflow");
    const auto comparedJson = [](const commands::DiffResult::Compared& each) {
        return Json{{"path", each.path}, {"htcondor", each.release.text()}};
    };
    return renderJson({{"verdict", nameOf(result.verdict)},
                       {"direction", comparison.differences.empty() ? Json() : Json(nameOf(comparison.direction()))},
                       {"old", comparedJson(result.compared[0])},
                       {"new", comparedJson(result.compared[1])},
                       {"differences", listOf(comparison.differences)},
                       {"more", comparison.hasMore},
                       {"wording", listOf(comparison.wordings)},
                       {"undecided", comparison.undecided},
                       {"uncompared", result.uncompared},
                       {"ignored", std::move(ignored)},
                       {"history", result.history ? Json{{"jobs", result.history->jobs},
                                                         {"changed", result.history->changed},
                                                         {"uncertain", result.history->uncertain}}
                                                  : Json()},
                       {"assumptions", toJson(result.assumed)}});
}

}  // namespace holdcheck::cli
