#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/testing/machine_formats.h"
#include "cli/testing/text.h"

namespace holdcheck::cli {
namespace {

std::optional<commands::TestScore> scoreAskedFor(const Arguments& arguments, const std::string& flag,
                                                 const std::string& thresholdFlag) {
    const commands::TestScore score{.threshold = arguments.integer(thresholdFlag, 0, 100)};
    return arguments.has(flag) || score.threshold ? std::optional(score) : std::nullopt;
}

int runTestCommand(const Arguments& arguments, Console& console) {
    const commands::TestResult result =
        commands::test({.pool = poolRequestOf(arguments, console),
                        .paths = arguments.values("PATH"),
                        .filter = arguments.values("--run"),
                        .coverage = scoreAskedFor(arguments, "--coverage", "--min-coverage"),
                        .mutation = scoreAskedFor(arguments, "--mutate", "--min-killed"),
                        .updates = arguments.has("--update"),
                        .onProgress = [&](const std::string& step) { console.progress(step); }});
    for (const tester::RenewedFile& file : result.renewed) writeFile(file.path, file.text);
    const std::string format = arguments.value("--format");
    console.write(format == "text"   ? renderTestResult(result, arguments.has("--verbose"), console.style())
                  : format == "json" ? renderTestJson(result)
                                     : renderTestsForCi(format, testReportsOf(result), result.assumed));
    if (result.count(commands::TestStatus::Errored) > 0) return kExitCannotRun;
    return result.fails() ? kExitFindings : kExitFine;
}

}  // namespace

Command testCommand() {
    std::vector<std::string> formats{"text", "json"};
    formats.insert(formats.end(), ciFormatNames().begin(), ciFormatNames().end());
    std::vector<Option> options = withPolicyOptions({
        {"PATH", "", "Test files, or folders to search for *.test.yaml; default: this folder", true},
        {"--run", "TEXT", "Run only the tests with TEXT in their name; repeatable", true},
        {"--verbose", "", "List the tests that pass too"},
        {"--update", "", "Rewrite the expectations that are no longer met, after a change that was meant"},
        {"--coverage", "", "Show which conditions were seen true, false, undefined or error"},
        {"--min-coverage", "PERCENT", "The same, and fail if fewer were seen both true and false"},
        {"--mutate", "", "Show which small changes to the policy no test notices"},
        {"--min-killed", "PERCENT", "The same, and fail if fewer of the changes are noticed"},
        formatOption(formats),
    });
    // A test names its own configuration and macros, so that it gives the same result for everyone.
    std::erase_if(options, [](const Option& option) { return option.name == "--config" || option.name == "-D"; });
    return {"test",
            "Run the unit tests of policies",
            options,
            {"holdcheck test policies", "holdcheck test --min-coverage 100 --format junit --output tests.xml",
             "holdcheck test memory.test.yaml --run leak --mutate"},
            runTestCommand};
}

}  // namespace holdcheck::cli
