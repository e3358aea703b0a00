#pragma once

#include <string>
#include <vector>

#include "commands/explain.h"

// What text and HTML say of the groups. Code stands in backticks, and each is empty if it does not apply.
namespace holdcheck::cli {

std::string triageHeadline(const commands::ExplainResult& result);

/// "held by `periodic_hold` (code 3, subcode 7)".
std::string causePhrase(const explainer::CauseGroup& group);
/// The most telling part of the reason, in about so many characters.
std::string reasonPhrase(const explainer::CauseGroup& group, std::size_t width);
std::string ownersPhrase(const explainer::CauseGroup& group, std::size_t mostNames);
std::string verdictPhrase(const explainer::CauseGroup& group);
std::string nextPhrase(const explainer::CauseGroup& group, std::optional<std::int64_t> now);
std::string releasePhrase(const explainer::CauseGroup& group);
/// Lists the group's jobs.
std::string queryFor(const explainer::CauseGroup& group);

}  // namespace holdcheck::cli
