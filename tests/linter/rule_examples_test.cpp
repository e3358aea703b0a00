#include <algorithm>

#include "linter/lint.h"
#include "linter/rule.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {

TEST_CASE("every rule finds its faulty examples and passes its sound ones") {
    const tests::Workspace empty;
    const base::DiskFiles files;
    for (const LintRule& rule : allRules()) {
        const std::vector<Example> examples = rule.examples();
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
