#include "cli/testing/machine_formats.h"

#include <fmt/core.h>

#include <array>

#include "base/files.h"
#include "cli/render/assumptions.h"
#include "cli/render/run_json.h"
#include "cli/testing/text.h"
#include "tester/policy_parts.h"

namespace holdcheck::cli {
namespace {

using commands::TestOutcome;
using commands::TestResult;
using commands::TestScore;
using commands::TestStatus;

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
    if (outcome.failure->hasRun) object["run"] = toJson(outcome.failure->run);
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

std::string renderTestJson(const TestResult& result) {
    Json json;
    for (std::size_t status = 0; status < kTestStatusNames.size(); ++status)
        json[kTestStatusNames.at(status)] = result.count(static_cast<TestStatus>(status));
    for (const TestOutcome& outcome : result.outcomes) json["tests"].push_back(testOutcomeJson(outcome));
    if (result.coverage) json["coverage"] = testScoreJson(*result.coverage, "covered", "conditions");
    for (const tester::CoveredCondition& condition : result.conditions) {
        json["coverage"]["conditions"].push_back(
            placedJson(condition.place, {{"text", tester::oneLineAt(condition.place)},
                                         {"true", condition.seenTrue},
                                         {"false", condition.seenFalse},
                                         {"undefined", condition.seenUndefined},
                                         {"error", condition.seenError}}));
    }
    if (result.mutation) json["mutation"] = testScoreJson(*result.mutation, "killed", "survivors");
    for (const tester::Mutant& mutant : result.survivors) {
        json["mutation"]["survivors"].push_back(
            placedJson(mutant.place, {{"text", tester::oneLineAt(mutant.place)}, {"replacement", mutant.replacement}}));
    }
    for (const tester::RenewedFile& file : result.renewed) {
        for (const tester::RenewedFile::Change& change : file.changes)
            json["updated"].push_back({{"file", file.path},
                                       {"line", change.line},
                                       {"name", change.test},
                                       {"expected", change.expected},
                                       {"actual", change.actual}});
    }
    json["assumptions"] = toJson(result.assumed);
    return renderJson(json);
}

std::vector<TestReport> testReportsOf(const TestResult& result) {
    std::vector<TestReport> reports;
    reports.reserve(result.outcomes.size());
    for (const TestOutcome& outcome : result.outcomes) {
        base::Location place = outcome.failure ? outcome.failure->mismatches.front().place : outcome.place;
        if (outcome.error && outcome.error->location()) place = outcome.error->location();
        reports.push_back({outcome.file, testTitle(outcome), place, outcome.status, testMessage(outcome),
                           renderTestDetail(outcome, {})});
    }
    const auto addGap = [&](const char* kind, const base::Location& place, std::string message, std::string detail) {
        reports.push_back({base::normalPath(place.source->name()), kind, place, TestStatus::Failed, std::move(message),
                           std::move(detail)});
    };
    for (const tester::CoveredCondition& condition : result.conditions) {
        if (result.coverage->fallsShort() && !condition.isCovered())
            addGap("coverage", condition.place,
                   fmt::format("`{}` is {}", tester::oneLineAt(condition.place), coverageGapOf(condition)),
                   coverageSummary(*result.coverage));
    }
    for (const tester::Mutant& mutant : result.survivors) {
        if (result.mutation->fallsShort())
            addGap("mutation", mutant.place, "no test notices if " + mutant.describe(),
                   mutationSummary(*result.mutation));
    }
    return reports;
}

}  // namespace holdcheck::cli
