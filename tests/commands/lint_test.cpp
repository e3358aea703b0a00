#include "commands/lint.h"

#include "commands/overlay_files.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::commands {

TEST_CASE("lint reads unsaved text in place of the disk's") {
    const tests::Workspace folder;
    const std::string path = folder.write("job.sub", "executable = a\nqueue\n");
    CHECK_FALSE(lint({.paths = {path}}).fails);

    const auto files = std::make_shared<OverlayFiles>(std::make_shared<base::DiskFiles>());
    files->put(path, "executable = a\nperiodic_remove = CommittedTime > 14400\nqueue\n");
    const LintResult result = lint({{.files = files}, {folder.path().string()}});
    CHECK(result.fails);
    REQUIRE(result.report.findings.size() == 1);
    CHECK(result.report.findings.front().diagnostic.rule == "frozen-attribute");
}

TEST_CASE("lint needs no disk") {
    const auto files = std::make_shared<OverlayFiles>();
    files->put("site/config.d/1.conf", "LIMIT = 14400\n");
    files->put("site/config.d/2.conf", "SYSTEM_PERIODIC_REMOVE = CommittedTime > $(LIMIT)\n");
    const LintResult result = lint({.pool = {.files = files}, .paths = {"site"}, .failOn = std::nullopt});
    CHECK(result.report.files == std::vector<std::string>{"site/config.d/1.conf", "site/config.d/2.conf"});
    CHECK(result.report.findings.size() == 1);
    CHECK_FALSE(result.fails);
}

}  // namespace holdcheck::commands
