#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <vector>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tests {

TEST_CASE("the library of policies passes its tests, which cover every condition", "[policies]") {
    const Finished tested = runShell(projectPath(""), "holdcheck test policies --min-coverage 100");
    INFO(tested.out << tested.err);
    CHECK(tested.status == 0);
    CHECK(tested.err.empty());
}

// With HOLDCHECK_CASES=all, it tries every policy and the site; otherwise the one with the fewest mutants to spare.
TEST_CASE("init's tests kill 90% of the mutants", "[policies]") {
    const char* const cases = std::getenv("HOLDCHECK_CASES");
    std::vector paths{projectPath("policies/disk-over-request.sub")};
    if (cases != nullptr && std::string_view(cases) == "all") {
        paths = {projectPath("tests/data/site")};
        for (const auto& entry : std::filesystem::directory_iterator(projectPath("policies"))) {
            if (entry.path().extension() == ".conf" || entry.path().extension() == ".sub")
                paths.push_back(entry.path());
        }
    }
    for (const std::filesystem::path& path : paths) {
        const Workspace workspace;
        const Finished tested =
            workspace.run(fmt::format("cp -r '{}' . && holdcheck init {} && holdcheck test --min-killed 90",
                                      path.string(), path.filename().string()));
        INFO(path.string() << tested.out << tested.err);
        CHECK(tested.status == 0);
    }
}

TEST_CASE("the library of policies is lint-clean", "[policies]") {
    // One at a time, as site.conf is an alternative to the other files.
    const Finished linted =
        runShell(projectPath("policies"),
                 "for file in *.sub *.conf; do holdcheck lint $file --htcondor 8.6,9.0,23.0,25 || exit; done");
    INFO(linted.out << linted.err);
    CHECK(linted.status == 0);
}

}  // namespace holdcheck::tests
