#pragma once

#include <string>

#include "cli/render/json.h"
#include "cli/render/terminal.h"
#include "explainer/explain.h"

namespace holdcheck::cli {

std::string renderJobExplanation(const explainer::JobExplanation& explanation, const Style& style);
Json toJson(const explainer::JobExplanation& explanation);

}  // namespace holdcheck::cli
