#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "base/text.h"
#include "bench/harness.h"
#include "bench/policy_generator.h"
#include "bench/process.h"

namespace holdcheck::bench {
namespace {

/// Wall time, since the solver is another process.
double secondsToDecide(const Scratch& scratch, const std::string& old, const std::string& changed,
                       std::string_view verdict) {
    const Trial trial = [&] {
        return runProcess({holdcheckProgram(), "diff", old, changed, "--format", "json"},
                          {scratch.path("diff.json"), scratch.path(), 1})
            .wallSeconds;
    };
    const double seconds = interleaved({trial}, 3).front();
    const std::string json = scratch.read("diff.json");
    if (json.find(fmt::format("\"verdict\": \"{}\"", verdict)) == std::string::npos ||
        json.find("\"undecided\": []") == std::string::npos)
        throw std::runtime_error(fmt::format("{} was not wholly decided to be {}", old, verdict));
    return seconds;
}

std::string textOfPolicyFile(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

/// With a 1 before the first number that a line sets, or else with its last `!=` or `=!=` turned round.
std::string withOneChange(std::string text) {
    for (const std::string_view line : base::splitWords(text, "\n")) {
        const std::size_t value = line.find("= ") + 2;
        if (line.starts_with('#') || value < 2 || !base::toReal(base::trim(line.substr(value))) ||
            line.find("subcode") != std::string::npos)
            continue;
        return text.insert(static_cast<std::size_t>(line.data() - text.data()) + value, "1");
    }
    const std::size_t at = text.rfind("!=");
    text[at] = text[at - 1] == '=' ? '?' : '=';
    return text;
}

Figure measureLibraryDiffs() {
    const Scratch scratch;
    double slowest = 0;
    for (const auto& entry : std::filesystem::directory_iterator(projectFile("policies"))) {
        const std::filesystem::path& path = entry.path();
        if (path.extension() != ".conf" && path.extension() != ".sub") continue;
        const std::string changed = scratch.write(path.filename().string(), withOneChange(textOfPolicyFile(path)));
        slowest = std::max(slowest, secondsToDecide(scratch, path.string(), changed, "different"));
    }
    return {
        .what = "diff the slowest library policy against a changed copy", .unit = "s", .ours = slowest, .ceiling = 2};
}

Figure measureSiteDiff() {
    const Scratch scratch;
    const std::string site = projectFile("tests/data/site");
    for (const auto& entry : std::filesystem::directory_iterator(site)) {
        const std::string name = entry.path().filename().string();
        const std::string text = textOfPolicyFile(entry.path());
        scratch.write("config.d/" + name,
                      name.find("periodic") != std::string::npos ? text + "MEM_FACTOR = 1.2\n" : text);
    }
    return {.what = "diff a site's config.d against a changed copy",
            .unit = "s",
            .ours = secondsToDecide(scratch, site, "config.d", "different"),
            .ceiling = 2};
}

/// `from` becomes `to` in one clause.
Figure measureLongDiff(std::string_view from, std::string_view to, std::string_view verdict) {
    const Scratch scratch;
    std::string policy = poolPolicyOf(100);
    scratch.write("old.conf", policy);
    scratch.write("new.conf", policy.replace(policy.find(from), from.size(), to));
    return {
        .what = fmt::format("diff two policies of 100 clauses that are {}", verdict == "same" ? "the same" : verdict),
        .unit = "s",
        .ours = secondsToDecide(scratch, "old.conf", "new.conf", verdict),
        .ceiling = 20};
}

const Benchmark kDiff("diff", "deciding a change, examples included", [] {
    return std::vector{measureLibraryDiffs(), measureSiteDiff(), measureLongDiff("> 4146", "> 4000", "different"),
                       measureLongDiff("> 4146", ">= 4147", "same")};
});

}  // namespace
}  // namespace holdcheck::bench
