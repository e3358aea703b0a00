#include "commands/init.h"

#include <fmt/core.h>

#include <filesystem>

#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/render/assumptions.h"
#include "cli/testing/text.h"

namespace holdcheck::cli {
namespace {

constexpr std::string_view kCiSetUp = R"(
Next:
  holdcheck test --coverage    shows the conditions that still need a test
  holdcheck test --mutate      shows the changes that no test would notice

To run this in CI, install holdcheck in the job (the manual's docs/ci.md has an action that does) and add:

  # .github/workflows/policies.yml, under `steps`
  - run: holdcheck lint . --format github
  - run: holdcheck test --format github

  # .gitlab-ci.yml
  holdcheck:
    script:
      - holdcheck lint .
      - holdcheck test --format junit --output holdcheck.xml
    artifacts: {when: always, reports: {junit: holdcheck.xml}}

  # .pre-commit-config.yaml, under `repos`
  - repo: local
    hooks:
      - {id: holdcheck-test, name: holdcheck test, language: system, entry: holdcheck test, pass_filenames: false}
)";

/// Makes the folder of a file, and takes it away again if nothing was put in it.
class FolderForFile {
public:
    explicit FolderForFile(const std::string& file) : path_(base::folderOf(file)) {
        std::error_code ignored;
        isNew_ = std::filesystem::create_directory(path_, ignored);
    }
    FolderForFile(const FolderForFile&) = delete;
    FolderForFile& operator=(const FolderForFile&) = delete;
    ~FolderForFile() {
        std::error_code ignored;
        if (isNew_) std::filesystem::remove(path_, ignored);
    }

private:
    std::filesystem::path path_;
    bool isNew_ = false;
};

int runInitCommand(const Arguments& arguments, Console& console) {
    const commands::InitRequest request{poolRequestOf(arguments, console), arguments.value("POLICY")};
    const FolderForFile folder(commands::testFileOf(request));
    const commands::InitResult result = commands::init(request);
    writeFile(result.path, result.text);
    console.write(fmt::format("Wrote {}: {}; {}.\n{}{}", console.style()(Ink::Bold, result.path),
                              base::counted(static_cast<long long>(result.tests), "passing test"),
                              coverageSummary(result.coverage), renderAssumptions(result.assumed, console.style()),
                              kCiSetUp));
    return kExitFine;
}

}  // namespace

Command initCommand() {
    return {
        "init",
        "Write a first test file from what a policy does today",
        withPolicyOptions({{"POLICY", "", "A submit file, a config file or a config.d folder", false, true},
                           releasesOption(),
                           {"--output", "FILE", "Write the summary to FILE; the tests always go beside the policy"}}),
        {"holdcheck init memory.conf", "holdcheck init job.sub --config pool.conf --htcondor 23.0,25"},
        runInitCommand};
}

}  // namespace holdcheck::cli
