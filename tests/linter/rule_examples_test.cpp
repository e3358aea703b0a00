#include <algorithm>

#include "linter/lint.h"
#include "linter/rule.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {
namespace {

/// A fenced block of a rule's page, marked `submit`, `config` or `dag` and perhaps with a release, as in `submit 8.8`.
struct Example {
    bool isFaulty = false;  ///< Under the heading "Faulty"; those under "Sound" must draw no error or warning at all.
    std::string fileName;
    htcondor::Release release;
    std::string text;
};

std::vector<Example> examplesIn(std::string_view page) {
    std::vector<Example> examples;
    for (std::size_t open = page.find("\n```"); open != std::string_view::npos;) {
        const std::size_t body = page.find('\n', open + 1) + 1;
        const std::size_t close = page.find("\n```", body - 1);
        const std::vector<std::string_view> marks = base::splitWords(page.substr(open, body - open), "` \n");
        if (!marks.empty() && (marks[0] == "submit" || marks[0] == "config" || marks[0] == "dag")) {
            examples.push_back({page.substr(page.rfind("\n## ", open)).starts_with("\n## Faulty"),
                                marks[0] == "submit" ? "example.sub"
                                : marks[0] == "dag"  ? "example.dag"
                                                     : "example.conf",
                                marks.size() > 1 ? htcondor::Release::parse(marks[1]) : htcondor::Release(),
                                std::string(page.substr(body, close + 1 - body))});
        }
        open = page.find("\n```", close + 1);
    }
    return examples;
}

}  // namespace

TEST_CASE("every rule finds its faulty examples and passes its sound ones") {
    const tests::Workspace empty;
    const base::DiskFiles files;
    for (const LintRule& rule : allRules()) {
        const std::vector<Example> examples = examplesIn(rule.page());
        INFO(rule.name());
        CHECK(rule.page().starts_with("# " + std::string(rule.name()) + "\n\n"));
        CHECK_CONTAINS(std::string(rule.page()), "\nSeverity: " + std::string(nameOf(rule.severity())) + "\n");
        CHECK(std::ranges::count(examples, true, &Example::isFaulty) > 0);
        CHECK(std::ranges::count(examples, false, &Example::isFaulty) > 0);
        for (const Example& example : examples) {
            const LintOptions options{
                .read = {.files = &files}, .releases = {example.release}, .settings = std::make_shared<Settings>()};
            const auto source = base::makeSource((empty.path() / example.fileName).string(), example.text);
            std::string found;
            bool hasOwn = false;
            bool hasSerious = false;
            for (const Finding& finding : lintSource(source, options).findings) {
                found += finding.diagnostic.rule + ": " + finding.diagnostic.message + "\n";
                hasOwn = hasOwn || finding.diagnostic.rule == rule.name();
                hasSerious = hasSerious || finding.diagnostic.severity > base::Severity::Note;
                CHECK(findRule(finding.diagnostic.rule) != nullptr);
            }
            INFO(example.text << "gave:\n" << found);
            CHECK(hasOwn == example.isFaulty);
            CHECK((example.isFaulty || !hasSerious));
        }
    }
}

}  // namespace holdcheck::linter
