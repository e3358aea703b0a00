#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "htcondor/release.h"

namespace holdcheck::linter {

// A rule is a page, docs/rules/some-name.md, which gives its summary, severity, explanation and examples.
// Its code, unless the readers raise it, is linter/rules/some_name.cpp, which defines `RuleCheck someNameCheck()`.

class LintContext;

/// Checks run stage by stage, so that a cause is blamed before its effects are looked for.
enum class Stage {
    Names,      ///< What is written: misspellings, scopes, macros.
    Shape,      ///< How it groups, and in what units.
    Values,     ///< What one sub-expression comes to.
    Outcomes,   ///< What a whole policy comes to.
    Lifecycle,  ///< What policies do to a job together.
    Leftovers,  ///< What goes wrong in a run, and no check so far has explained.
    Last,       ///< Whether the other checks could do their work.
};

struct RuleCheck {
    Stage stage = Stage::Names;
    void (*run)(LintContext&) = nullptr;             ///< Called once for each job, configuration and release.
    void (*runOnLeftovers)(LintContext&) = nullptr;  ///< Likewise, at Stage::Leftovers.
};

/// A fenced block of a rule's page, marked `submit` or `config` and perhaps with a release, as in `submit 8.8`.
struct Example {
    bool isFaulty = false;  ///< Under the heading "Faulty"; those under "Sound" must draw no error or warning at all.
    std::string fileName;
    htcondor::Release release;
    std::string text;
};

class LintRule {
public:
    /// The page starts `# name`, a paragraph of summary, then `Severity: error`, `warning` or `note`.
    LintRule(std::string_view name, std::string_view page, RuleCheck check) : name_(name), page_(page), check_(check) {}

    std::string_view name() const { return name_; }
    std::string_view page() const { return page_; }
    const RuleCheck& check() const { return check_; }
    /// On one line.
    std::string summary() const;
    /// That of its findings, unless the check says otherwise.
    base::Severity severity() const;
    std::vector<Example> examples() const;

private:
    std::string_view name_;
    std::string_view page_;
    RuleCheck check_;
};

/// In order of name.
const std::vector<LintRule>& allRules();
/// Null if there is none.
const LintRule* findRule(std::string_view name);
/// The complaint about a name that is no rule's, with a suggestion.
base::Diagnostic noSuchRule(std::string_view name);

std::optional<base::Severity> parseSeverity(std::string_view word);

}  // namespace holdcheck::linter
