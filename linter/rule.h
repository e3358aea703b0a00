#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace holdcheck::linter {

// A rule is a page, docs/rules/some-name.md, which gives its summary, explanation and examples.
// Its code, unless the readers raise it, is linter/rules/some_name.cpp, which defines `RuleCheck someNameCheck()`.

class LintContext;

/// How far a fault lies from what was written. A fault of one layer explains what follows from it in those after.
enum class Layer {
    Spelling,    ///< Misspellings, scopes and macros.
    Grouping,    ///< How the text groups, and in what units.
    Unset,       ///< A name that nothing sets.
    Arithmetic,  ///< An operation that goes wrong.
    Operand,     ///< An operand that is not what its author took it for.
    Result,      ///< A value that the daemon cannot use.
    Tautology,   ///< A policy that does not depend on the job.
    Clause,      ///< A clause that does not test what it seems to.
    Outcome,     ///< What a whole policy does to a job.
    Release,     ///< Which holds are retried.
    Retry,       ///< What the retry asks for.
    Carryover,   ///< What one attempt leaves to the next.
    Loop,        ///< Whether the retries end, and how.
    Symptom,     ///< What goes wrong in a run, and nothing above explains.
    Unchecked,   ///< Whether the other checks could do their work; so these run after them.
};

struct RuleCheck {
    base::Severity severity = base::Severity::Error;  ///< Of its findings, unless it says otherwise.
    Layer layer = Layer::Spelling;
    void (*run)(LintContext&) = nullptr;  ///< Called once for each job, configuration and release.
};

class LintRule {
public:
    /// The page starts with `# name` and a paragraph of summary.
    LintRule(std::string_view name, std::string_view page, RuleCheck check) : name_(name), page_(page), check_(check) {}

    std::string_view name() const { return name_; }
    std::string_view page() const { return page_; }
    const RuleCheck& check() const { return check_; }
    /// On one line.
    std::string summary() const;
    base::Severity severity() const { return check_.severity; }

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
