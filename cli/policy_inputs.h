#pragma once

#include <vector>

#include "cli/command.h"
#include "commands/pool_request.h"

namespace holdcheck::cli {

Option releaseOption();
/// `--htcondor` as a comma list.
Option releasesOption();
Option formatOption(std::vector<std::string> formats);
/// `options`, followed by `--config`, `-D`, `--allow-path`, `--allow-env` and `--assume`.
std::vector<Option> withPolicyOptions(std::vector<Option> options);

/// What `--htcondor` and withPolicyOptions() ask for. Remarks about the inputs go to standard error.
commands::PoolRequest poolRequestOf(const Arguments& arguments, Console& console);

htcondor::Release releaseOf(const Arguments& arguments);
std::vector<htcondor::Release> releasesOf(const Arguments& arguments);

/// `--set NAME=EXPR`. Throws InputError for a name that no attribute can have.
std::vector<std::pair<std::string, std::string>> attributeSettingsOf(const Arguments& arguments);
commands::AttributeTexts attributeTextsOf(const Arguments& arguments);

}  // namespace holdcheck::cli
