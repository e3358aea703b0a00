// The library of policies, as `diff` sees it. With HOLDCHECK_CASES=all, every mutant is tried.
#include "commands/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "commands/overlay_files.h"
#include "commands/test.h"
#include "policy/policy_loader.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::commands {
namespace {

std::vector<std::filesystem::path> policiesToDiff() {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(tests::projectPath("policies"))) {
        if (entry.path().extension() == ".conf" || entry.path().extension() == ".sub") paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    return paths;
}

/// A job asks for several cores and GPUs, as in the library's tests; with one, to divide by them is to multiply.
std::string_view verdictOnCopy(const std::filesystem::path& path, std::string copy,
                               const std::string& release = "25.7.2") {
    const auto files = std::make_shared<OverlayFiles>();
    const std::string extension = path.extension().string();
    files->put("old" + extension, tests::readFile(path));
    files->put("new" + extension, std::move(copy));
    return nameOf(diff({.pool = {.releases = {htcondor::Release::parse(release)},
                                 .macros = {{"request_cpus", "4"}, {"request_gpus", "4"}},
                                 .files = files},
                        .oldPath = "old" + extension,
                        .newPath = "new" + extension,
                        .timeout = base::kHour})
                      .verdict);
}

/// Without its comments and continuations, and with other spacing and case.
std::string reformatted(const std::string& text) {
    std::string made;
    for (const std::string_view line : base::splitWords(text, "\n")) {
        if (!line.starts_with('#')) made += fmt::format("{}\n", line);
    }
    for (const auto& [from, to] : {std::pair("\\\n", " "),
                                   {" && ", "&&"},
                                   {" || ", "  ||\\\n"},
                                   {"JobStatus", "MY.JOBSTATUS"},
                                   {"time()", "(CurrentTime)"}}) {
        const std::string_view wanted = from;
        for (std::size_t at = 0; (at = made.find(wanted, at)) != std::string::npos; at += std::string_view(to).size())
            made.replace(at, wanted.size(), to);
    }
    return made;
}

TEST_CASE("every library policy is the same as itself reformatted", "[diff]") {
    for (const std::filesystem::path& path : policiesToDiff()) {
        INFO(path.string());
        CHECK(verdictOnCopy(path, reformatted(tests::readFile(path))) == "same");
    }
}

TEST_CASE("a mutant that the library's tests kill is called different", "[diff]") {
    const char* const cases = std::getenv("HOLDCHECK_CASES");
    const bool triesAll = cases != nullptr && std::string_view(cases) == "all";
    const base::DiskFiles disk;
    std::size_t killed = 0;
    for (const std::filesystem::path& path : policiesToDiff()) {
        if (!triesAll && path.stem() != "remove-long-held") continue;
        const std::string testFile = std::filesystem::path(path).replace_extension(".test.yaml").string();
        const TestResult tested = test({.paths = {testFile}, .mutation = TestScore()});
        REQUIRE(tested.mutation);
        policy::PolicyFiles files;
        (path.extension() == ".sub" ? files.submit : files.config.emplace_back()) = path.string();
        policy::PolicyLoader loader(files, {&disk});
        for (const tester::Mutant& mutant : tester::mutantsOf(loader.policyOf(loader.job()))) {
            const auto isThisOne = [&](const tester::Mutant& survivor) {
                return survivor.place.source->text() == mutant.place.source->text() &&
                       survivor.place.span == mutant.place.span && survivor.replacement == mutant.replacement;
            };
            if (std::ranges::any_of(tested.survivors, isThisOne)) continue;
            const std::string copy =
                tests::readFile(path).replace(mutant.place.span.begin, mutant.place.span.size(), mutant.replacement);
            INFO(fmt::format("{}:{}: {}", path.string(), mutant.place.line(), mutant.describe()));
            // Some are killed only on an old release, where a rule that is not a number holds the job.
            CHECK((verdictOnCopy(path, copy) == "different" || verdictOnCopy(path, copy, "8.6") == "different"));
            ++killed;
        }
    }
    CHECK(killed > 10);
}

}  // namespace
}  // namespace holdcheck::commands
