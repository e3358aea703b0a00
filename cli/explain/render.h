#pragma once

#include <string>

#include "cli/render/json.h"
#include "cli/render/terminal.h"
#include "commands/explain.h"

namespace holdcheck::cli {

/// Each job if all were explained in full; else the groups, which fill one screen unless `listsAllGroups`.
std::string renderExplainResult(const commands::ExplainResult& result, bool listsAllGroups, const Style& style);
/// What was passed over, and what was not read as written.
std::vector<std::string> notesOnInput(const commands::ExplainResult& result);

/// All but `jobs`.
Json summaryJson(const commands::ExplainResult& result);
Json toJson(const explainer::JobExplanation& explanation);

}  // namespace holdcheck::cli
