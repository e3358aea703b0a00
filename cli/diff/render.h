#pragma once

#include <string>
#include <vector>

#include "cli/render/terminal.h"
#include "commands/diff.h"

namespace holdcheck::cli {

std::string renderDiffText(const commands::DiffRequest& request, const commands::DiffResult& result,
                           const Style& style);
std::string renderDiffJson(const commands::DiffRequest& request, const commands::DiffResult& result);
/// A comment for a pull request.
std::string renderDiffMarkdown(const commands::DiffRequest& request, const commands::DiffResult& result);

// The parts that the formats share.

/// `old` and `new`, or the two releases if only they differ.
std::string sideName(const commands::DiffResult& result, std::size_t side);
/// What follows the verdict, such as "the new policy is stricter".
std::string diffHeadline(const commands::DiffResult& result);
/// Such as "hold, code 26, subcode 102".
std::string treatmentPhrase(const prover::Difference& difference, std::size_t side);
/// The job, each side's lines with their values, and the commands that show it.
std::string renderDifferenceBody(const commands::DiffRequest& request, const commands::DiffResult& result,
                                 const prover::Difference& difference, const Style& style);
/// The `simulate` command for one side; empty if no workload shows the difference.
std::string commandShowing(const commands::DiffRequest& request, const commands::DiffResult& result,
                           const prover::Difference& difference, std::size_t side);
/// Sentences to end with.
std::vector<std::string> diffNotes(const commands::DiffResult& result);

}  // namespace holdcheck::cli
