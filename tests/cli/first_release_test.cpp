// What scripts and stored files may rely on since the first release. Its binary wrote interface.json, job.csv and
// limit.test.yaml in tests/data/first-release/, so they are never regenerated.
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck::tests;
using holdcheck::base::splitWords;

namespace {

nlohmann::json firstInterface() {
    return nlohmann::json::parse(readFile(projectPath("tests/data/first-release/interface.json")));
}

Finished runOnFirstFiles(const std::string& arguments) {
    return runShell(projectPath("tests/data/first-release"), "holdcheck " + arguments);
}

/// Adds the path of each key, such as `.runs[].events`.
void collectKeyPaths(const nlohmann::json& value, const std::string& path, std::set<std::string, std::less<>>& paths) {
    paths.insert(path);
    if (!value.is_structured()) return;
    for (const auto& item : value.items())
        collectKeyPaths(item.value(), path + (value.is_array() ? "[]" : "." + item.key()), paths);
}

}  // namespace

TEST_CASE("the first release's flags and formats are still offered") {
    const nlohmann::json help = firstInterface()["help"];
    for (const auto& command : help.items()) {
        const std::string text = runOnFirstFiles(command.key() + " --help").out;
        const std::vector<std::string_view> offered = splitWords(text, " ,\n");
        for (const std::string_view word : splitWords(command.value().get_ref<const std::string&>(), " ")) {
            INFO(command.key() << " " << word);
            CHECK(std::set(offered.begin(), offered.end()).contains(word));
        }
    }
}

TEST_CASE("the first release's rule names are still known") {
    const std::string names = firstInterface()["rules"];
    const std::string rules = runOnFirstFiles("rule --format json").out;
    for (const std::string_view name : splitWords(names, " "))
        CHECK_CONTAINS(rules, "\"name\": \"" + std::string(name) + "\"");
}

TEST_CASE("the first release's stored files still give its exit status and JSON keys") {
    const nlohmann::json runs = firstInterface()["runs"];
    for (const nlohmann::json& run : runs) {
        const Finished finished = runOnFirstFiles(run["command"].get<std::string>() + " --format json");
        INFO(run["command"] << "\n" << finished.err);
        CHECK(finished.status == run["status"].get<int>());
        std::set<std::string, std::less<>> paths;
        collectKeyPaths(nlohmann::json::parse(finished.out), "", paths);
        for (const std::string_view key : splitWords(run["keys"].get_ref<const std::string&>(), " ")) {
            INFO(key);
            CHECK(paths.contains(key));
        }
    }
}
