#include "cli/testing/machine_formats.h"

#include <fmt/core.h>

#include <array>

#include "cli/render/run_json.h"
#include "cli/testing/text.h"
#include "tester/policy_parts.h"

namespace holdcheck::cli {
namespace {

constexpr std::array kTestStatusNames{"passed", "failed", "errored", "skipped"};

Json placedJson(const base::Location& place, const Json& members) {
    Json object;
    addPlace(object, place);
    object.update(members);
    return object;
}

Json testOutcomeJson(const TestOutcome& outcome) {
    Json object =
        placedJson(outcome.place, {{"name", outcome.name},
                                   {"htcondor", outcome.release ? Json(outcome.release->text()) : Json()},
                                   {"status", kTestStatusNames.at(static_cast<std::size_t>(outcome.status))}});
    if (outcome.error) object["error"] = toJson(*outcome.error);
    if (!outcome.failure) return object;
    for (const tester::Mismatch& mismatch : outcome.failure->mismatches)
        object["failures"].push_back(
            placedJson(mismatch.place, {{"expected", mismatch.expected}, {"actual", mismatch.actual}}));
    if (!outcome.failure->timing.empty()) object["timing"] = outcome.failure->timing;
    object["run"] = toJson(outcome.failure->run);
    object["findings"] = Json::array();
    for (const base::Diagnostic& finding : outcome.failure->evidence) object["findings"].push_back(toJson(finding));
    return object;
}

Json testScoreJson(const TestScore& score, const char* reached, const char* list) {
    return {{reached, score.reached},
            {"total", score.total},
            {"percent", score.percent()},
            {"threshold", score.threshold ? Json(*score.threshold) : Json()},
            {list, Json::array()}};
}

}  // namespace

std::string renderTestJson(const TestSession& session) {
    Json result;
    for (std::size_t status = 0; status < kTestStatusNames.size(); ++status)
        result[kTestStatusNames.at(status)] = session.count(static_cast<TestReport::Status>(status));
    for (const TestOutcome& outcome : session.outcomes) result["tests"].push_back(testOutcomeJson(outcome));
    if (session.coverage) result["coverage"] = testScoreJson(*session.coverage, "covered", "conditions");
    for (const tester::CoveredCondition& condition : session.conditions) {
        result["coverage"]["conditions"].push_back(
            placedJson(condition.place, {{"text", tester::oneLineAt(condition.place)},
                                         {"true", condition.seenTrue},
                                         {"false", condition.seenFalse},
                                         {"undefined", condition.seenUndefined},
                                         {"error", condition.seenError}}));
    }
    if (session.mutation) result["mutation"] = testScoreJson(*session.mutation, "killed", "survivors");
    for (const tester::Mutant& mutant : session.survivors) {
        result["mutation"]["survivors"].push_back(
            placedJson(mutant.place, {{"text", tester::oneLineAt(mutant.place)}, {"replacement", mutant.replacement}}));
    }
    return renderJson(result);
}

std::vector<TestReport> testReportsOf(const TestSession& session) {
    std::vector<TestReport> reports;
    reports.reserve(session.outcomes.size());
    for (const TestOutcome& outcome : session.outcomes) {
        base::Location place = outcome.failure ? outcome.failure->mismatches.front().place : outcome.place;
        if (outcome.error && outcome.error->location()) place = outcome.error->location();
        reports.push_back({outcome.file, testTitle(outcome), place, outcome.status, testMessage(outcome),
                           renderTestDetail(outcome, {})});
    }
    const auto addGap = [&](const char* kind, const base::Location& place, std::string message, std::string detail) {
        reports.push_back({tester::normalPath(place.source->name()), kind, place, TestReport::Status::Failed,
                           std::move(message), std::move(detail)});
    };
    for (const tester::CoveredCondition& condition : session.conditions) {
        if (session.coverage->fallsShort() && !condition.isCovered())
            addGap("coverage", condition.place,
                   fmt::format("`{}` is {}", tester::oneLineAt(condition.place), coverageGapOf(condition)),
                   coverageSummary(*session.coverage));
    }
    for (const tester::Mutant& mutant : session.survivors) {
        if (session.mutation->fallsShort())
            addGap("mutation", mutant.place, "no test notices if " + mutant.describe(),
                   mutationSummary(*session.mutation));
    }
    return reports;
}

}  // namespace holdcheck::cli
