#pragma once

#include <string>

#include "cli/render/json.h"
#include "cli/render/terminal.h"
#include "commands/explain.h"

// The jobs of `explain`, sorted by cause.
namespace holdcheck::cli {

/// One screen, unless `listsAll`.
std::string renderCauseGroups(const commands::ExplainResult& result, bool listsAll, const Style& style);
std::string renderCauseGroupsCsv(const commands::ExplainResult& result);
std::string renderCauseGroupsHtml(const commands::ExplainResult& result);
Json toJson(const explainer::CauseGroup& group);

}  // namespace holdcheck::cli
