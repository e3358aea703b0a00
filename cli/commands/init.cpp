#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/testing/text.h"
#include "readers/file_kind.h"
#include "tester/files/test_file.h"
#include "tester/first_tests.h"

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

tester::FirstTestsRequest firstTestsRequest(const Arguments& arguments, const base::Files& files) {
    namespace fs = std::filesystem;
    if (!files.exists(arguments.value("POLICY")))
        throw base::InputError(fmt::format("there is no file `{}`", arguments.value("POLICY")));
    fs::path policy = fs::path(arguments.value("POLICY")).lexically_normal();
    if (policy.filename() == "." || policy.filename() == "..") policy = fs::canonical(policy);
    if (!policy.has_filename()) policy = policy.parent_path();

    // Beside a repository's top folder is outside it, and in it HTCondor would read the tests as configuration.
    const bool isRepository = files.exists((policy / ".git").string());
    const fs::path folder =
        isRepository ? (fs::path(arguments.value("POLICY")) / "tests").lexically_normal() : policy.parent_path();
    tester::FirstTestsRequest request{.testFile = (folder / policy.stem()).string().append(tester::kTestFileSuffix),
                                      .releases = releasesOf(arguments)};
    for (const std::string& path : arguments.values("--config"))
        request.config.push_back(fs::relative(fs::absolute(path), fs::absolute(folder / ".")).string());
    const bool isSubmitFile =
        !files.isFolder(policy) && readers::kindOf(*files.read(policy)) == readers::FileKind::Submit;
    (isSubmitFile ? request.submit : request.config.emplace_back()) = isRepository ? ".." : policy.filename().string();
    return request;
}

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
    // `--config` does not widen the root here, because it will not for `holdcheck test`.
    const base::DiskFiles files(arguments.values("--allow-path"));
    const tester::FirstTestsRequest request = firstTestsRequest(arguments, files);
    std::error_code ignored;
    if (std::filesystem::exists(std::filesystem::symlink_status(request.testFile, ignored)))
        throw base::InputError(base::Diagnostic(fmt::format("`{}` is there already", request.testFile))
                                   .help("move it away to start afresh"));

    readers::ReadOptions options = PolicyInputs(arguments).options({});
    options.files = &files;
    const FolderForFile folder(request.testFile);
    const tester::FirstTests tests = tester::writeFirstTests(request, options);
    console.complain(tests.warnings);
    if (tests.count == 0)
        throw base::InputError(
            fmt::format("`{}` has no policy expression to test, so nothing was written", arguments.value("POLICY")));
    writeFile(request.testFile, tests.text);
    const TestScore coverage{
        static_cast<std::size_t>(std::ranges::count_if(tests.conditions, &tester::CoveredCondition::isCovered)),
        tests.conditions.size()};
    console.write(fmt::format("Wrote {}: {}; {}.\n{}", console.style()(Ink::Bold, request.testFile),
                              base::counted(static_cast<long long>(tests.count), "passing test"),
                              coverageSummary(coverage), kCiSetUp));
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
