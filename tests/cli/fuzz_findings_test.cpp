#include "base/unknown_name.h"
#include "tests/fuzz/targets.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck;

TEST_CASE("every input that a fuzzer once broke on is now handled") {
    int inputs = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(tests::projectPath("tests/data/fuzz"))) {
        if (!entry.is_regular_file()) continue;
        const std::string target = entry.path().parent_path().filename().string();
        INFO(entry.path().string());
        CHECK_NOTHROW(
            base::findNamed<fuzz::Target>(fuzz::kTargets, target, "fuzz target").run(tests::readFile(entry.path())));
        ++inputs;
    }
    CHECK(inputs > 0);
}
