#include "commands/init.h"

#include <fmt/core.h>

#include <filesystem>

#include "readers/file_kind.h"
#include "tester/files/test_file.h"
#include "tester/init/first_tests.h"

namespace holdcheck::commands {
namespace {

/// The configuration does not widen the root here, because it will not when the tests run.
PoolInputs inputsOfInit(PoolRequest pool) {
    pool.configPaths.clear();
    return PoolInputs(std::move(pool));
}

tester::FirstTestsRequest firstTestsRequest(const InitRequest& init, const PoolInputs& pool) {
    namespace fs = std::filesystem;
    const base::Files& files = pool.files();
    if (!files.exists(init.policy)) throw base::InputError(fmt::format("there is no file `{}`", init.policy));
    fs::path policy = fs::path(init.policy).lexically_normal();
    if (policy.filename() == "." || policy.filename() == "..") policy = fs::canonical(policy);
    if (!policy.has_filename()) policy = policy.parent_path();

    // Beside a repository's top folder is outside it, and in it HTCondor would read the tests as configuration.
    const bool isRepository = files.exists((policy / ".git").string());
    const fs::path folder = isRepository ? (fs::path(init.policy) / "tests").lexically_normal() : policy.parent_path();
    tester::FirstTestsRequest request{.testFile = (folder / policy.stem()).string().append(tester::kTestFileSuffix),
                                      .releases = pool.releases()};
    for (const std::string& path : init.pool.configPaths)
        request.config.push_back(fs::relative(fs::absolute(path), fs::absolute(folder / ".")).string());
    const bool isSubmitFile =
        !files.isFolder(policy) && readers::kindOf(*files.read(policy)) == readers::FileKind::Submit;
    (isSubmitFile ? request.submit : request.config.emplace_back()) = isRepository ? ".." : policy.filename().string();
    return request;
}

}  // namespace

std::string testFileOf(const InitRequest& request) {
    return firstTestsRequest(request, inputsOfInit(request.pool)).testFile;
}

InitResult init(const InitRequest& request) {
    PoolInputs pool = inputsOfInit(request.pool);
    const tester::FirstTestsRequest wanted = firstTestsRequest(request, pool);
    std::error_code ignored;
    if (pool.files().exists(wanted.testFile) || std::filesystem::is_symlink(wanted.testFile, ignored))
        throw base::InputError(base::Diagnostic(fmt::format("`{}` is there already", wanted.testFile))
                                   .help("move it away to start afresh"));
    tester::FirstTests tests = tester::writeFirstTests(wanted, pool.options({}));
    pool.say(tests.warnings);
    if (tests.count == 0)
        throw base::InputError(
            fmt::format("`{}` has no policy expression to test, so nothing was written", request.policy));
    InitResult result{wanted.testFile, std::move(tests.text), tests.count, coverageOf(tests.conditions), Assumed()};
    result.assumed.add(tests.assumptions, request.pool.accepted);
    return result;
}

}  // namespace holdcheck::commands
