#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "linter/lint.h"
#include "readers/file_kind.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {
namespace {

LintReport lintOnDisk(const std::vector<std::string>& paths) {
    const base::DiskFiles files;
    return lintPaths(paths, {.read = {.files = &files}, .settings = std::make_shared<Settings>()});
}

/// A line says `finds RULE` of itself, or `above N finds RULE` of an earlier one.
std::set<std::string> findingsMarkedIn(const base::Source& source) {
    std::set<std::string> marked;
    for (std::size_t line = 1; line <= source.lastLine(); ++line) {
        const base::Span span = source.lineSpan(line);
        const std::vector<std::string_view> words =
            base::splitWords(std::string_view(source.text()).substr(span.begin, span.size()));
        const std::size_t count = words.size();
        if (count < 2 || words[count - 2] != "finds") continue;
        const long long above = count >= 4 && words[count - 4] == "above" ? *base::toInteger(words[count - 3]) : 0;
        marked.insert(fmt::format("{} {}", line - static_cast<std::size_t>(above), words.back()));
    }
    return marked;
}

std::set<std::string> placesAndRules(const LintReport& report) {
    std::set<std::string> found;
    for (const Finding& finding : report.findings) {
        const base::Diagnostic& diagnostic = finding.diagnostic;
        if (diagnostic.severity > base::Severity::Note || diagnostic.rule == "skipped-input" ||
            diagnostic.rule == "unused-suppression")
            found.insert(fmt::format("{} {}", diagnostic.location().line(), diagnostic.rule));
    }
    return found;
}

}  // namespace

TEST_CASE("each sample repository gives its one fault and nothing else") {
    for (const auto& folder : std::filesystem::directory_iterator(tests::projectPath("tests/data/repositories"))) {
        const auto wanted = nlohmann::json::parse(tests::readFile(folder.path() / "case.json"));
        INFO(folder.path().filename());
        std::vector<std::string> paths = wanted.value("paths", std::vector<std::string>{"."});
        for (std::string& path : paths) path = (folder.path() / path).string();
        const auto lines = wanted.value("lines", std::set<std::size_t>());
        std::size_t hits = 0;
        for (const Finding& finding : lintOnDisk(paths).findings) {
            if (finding.diagnostic.severity == base::Severity::Note) continue;
            const base::Location place = finding.diagnostic.location();
            INFO(finding.diagnostic.message);
            CHECK(place.source->name().ends_with("/" + wanted.value("file", "")));
            CHECK(lines.contains(place.line()));
            ++hits;
        }
        CHECK((hits > 0) == wanted.contains("file"));
    }
}

TEST_CASE("embedded policies are found on their own lines, however the file is saved") {
    for (const auto& file : std::filesystem::directory_iterator(tests::projectPath("tests/data/embedded"))) {
        const std::string name = file.path().filename().string();
        const std::string text = tests::readFile(file.path());
        // HTCondor and `#!` cannot stand a byte-order mark.
        std::string fromWindows = text.starts_with("#!") || readers::kindOfName(name) ? "" : "\xEF\xBB\xBF";
        for (const char c : text) fromWindows += c == '\n' ? std::string("\r\n") : std::string(1, c);
        INFO(name);
        const std::set<std::string> marked = findingsMarkedIn({name, text});
        REQUIRE_FALSE(marked.empty());
        CHECK(placesAndRules(lintSource(base::makeSource(name, text))) == marked);
        CHECK(placesAndRules(lintSource(base::makeSource(name, fromWindows))) == marked);
    }
}

TEST_CASE("a finding in a string points at the host's columns, past escapes and holes") {
    const LintReport report = lintSource(
        base::makeSource("a.py", "é = f\"periodic_remove = Owner == \\\"{who}\\\" && CommittedTime > 9\\n\"\n"));
    REQUIRE(report.findings.size() == 1);
    const base::Location place = report.findings.front().diagnostic.location();
    CHECK(place.text() == "CommittedTime");
    CHECK(place.column() == 47);
    CHECK(report.findings.front().diagnostic.fixes.empty());
}

TEST_CASE("code past a limit is a note that names it") {
    const auto complains = [](const std::string& name, const std::string& text, const base::Limit& limit) {
        const LintReport report = lintSource(base::makeSource(name, text));
        INFO(limit.name);
        CHECK(std::ranges::any_of(report.findings, [&](const Finding& finding) {
            return finding.diagnostic.severity == base::Severity::Note &&
                   finding.diagnostic.message.ends_with(limit.complaint());
        }));
    };
    std::string arms = "{% if a %}\n";
    for (int i = 0; i < 30; ++i) {
        arms += fmt::format("n = {}\n{{% elif b %}}\n", i);
    }
    complains("a.py", "periodic_hold = " + std::string(300, '(') + std::string(300, ')'), base::kNesting);
    complains("a.py", "periodic_hold" + std::string(base::kHostFileSize.value, ' '), base::kHostFileSize);
    complains("a.sub.j2", arms + "{% endif %}\n", base::kDraftBranches);
}

TEST_CASE("a search follows .gitignore, and says why it passes over a file") {
    const tests::Workspace folder;
    const std::string job = "executable = a\nqueue\n";
    folder.write(".git/HEAD", "");
    folder.write(".gitignore", "out/\r\n*.sub\r\n!keep*.sub\r\n/top\r\na/**/deep\r\n");
    folder.write("a/.gitignore", "!mine.sub\n");
    for (const char* name :
         {"out/job", "made.sub", "keep1.sub", "top", "a/top", "a/b/c/deep", "a/mine.sub", "a/b/other.sub"})
        folder.write(name, job);
    folder.write("image.sub", std::string("queue\n\0", 7));
    folder.write("guide.md", "    periodic_hold = true\n");
    folder.write("job.ad", "ClusterId = 1\nPeriodicHold = false\nOnExitRemove = true\n");

    const std::string root = folder.path().string() + "/";
    const LintReport report = lintOnDisk({folder.path().string()});
    CHECK(report.files == std::vector{root + "a/mine.sub", root + "a/top", root + "keep1.sub"});
    const auto reasonFor = [&](const std::string& name) {
        const auto found = std::ranges::find(report.passedOver, root + name, &PassedOver::path);
        return found == report.passedOver.end() ? "" : std::string(found->reason);
    };
    CHECK(reasonFor("out") == "ignored by git");
    CHECK(reasonFor("image.sub") == "binary");
    CHECK(reasonFor("guide.md").starts_with("documentation"));
    CHECK(lintOnDisk({root + "a/b"}).files.empty());
    CHECK(lintOnDisk({root + "made.sub"}).files.size() == 1);
}

}  // namespace holdcheck::linter
