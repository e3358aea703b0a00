#pragma once

#include "cli/render/ci_formats.h"

// The formats behind ci_formats.h, and what they share.
namespace holdcheck::cli {

std::string renderSarif(const Diagnostics& findings, const std::vector<RuleDescription>& rules);
std::string renderJunit(const std::vector<TestReport>& tests);
std::string renderGithub(const Diagnostics& findings);
std::string renderGitlab(const Diagnostics& findings);

/// The finding's rule; a plain complaint counts as `holdcheck`.
std::string ruleNameOf(const base::Diagnostic& finding);
/// The message, then a line for the first label, each note and each help. Printable but for the line breaks.
std::string fullMessageOf(const base::Diagnostic& finding);
/// Each line made printable.
std::string printableLines(std::string_view text);
/// The file as a CI service knows it: relative to the working directory if it lies there.
std::string checkoutPathOf(const base::Location& location);

}  // namespace holdcheck::cli
