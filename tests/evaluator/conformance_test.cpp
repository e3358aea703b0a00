#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/catch.h"
#include "tests/support/expression_case.h"
#include "tests/support/workspace.h"

namespace holdcheck::evaluator {
namespace {

void checkConformanceFile(std::string_view path, int atLeast) {
    std::istringstream lines(tests::readFile(tests::projectPath(path)));
    int count = 0;
    for (std::string line; std::getline(lines, line); ++count) {
        const nlohmann::json row = nlohmann::json::parse(line);
        tests::ExpressionCase question{row.value("expr", ""), row.value("ad", "[]")};
        if (row.contains("target")) question.target = row.value("target", "");
        const std::string answer = answerTo(question, htcondor::Release::parse(row.value("htcondor", "25.7.2")));
        if (answer != row.value("type", "") + ' ' + row.value("value", "")) FAIL_CHECK(line << "\ngave " << answer);
    }
    CHECK(count >= atLeast);
}

}  // namespace

TEST_CASE("expressions give HTCondor's own answers") { checkConformanceFile("tests/data/expressions.jsonl", 6000); }

TEST_CASE("what the differential tester found stays fixed") {
    checkConformanceFile("tests/data/expressions-found.jsonl", 50);
}

}  // namespace holdcheck::evaluator
