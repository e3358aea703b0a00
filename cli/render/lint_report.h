#pragma once

#include <string>
#include <vector>

#include "cli/render/terminal.h"
#include "commands/lint.h"
#include "linter/rule.h"

namespace holdcheck::cli {

/// As `text`, `json` or one of the CI formats.
std::string renderLintResult(const commands::LintResult& result, const std::string& format, const Style& style);
/// A line for each file that was checked or passed over.
std::string renderFilesMet(const linter::LintReport& report, const Style& style);
std::string renderFixDiffs(const linter::LintReport& result, const Style& style, bool forTerminal);

std::string renderRuleList(const Style& style);
std::string renderRulePage(const linter::LintRule& rule, const Style& style);
std::string renderRulesAsJson(const std::vector<linter::LintRule>& rules);

}  // namespace holdcheck::cli
