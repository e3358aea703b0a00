#pragma once

#include <set>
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

using commands::checkRoomInReport;

/// Why `--fail-on` fails, whatever the runs show, if a knob does not parse.
base::Diagnostic ruleLeftOutError();

/// Passes on notes about inputs that are read several times, as for each release, but not those of an earlier reading.
class Complainer {
public:
    explicit Complainer(Console& console) : console_(console) {}

    void complain(const std::vector<base::Diagnostic>& notes);

private:
    Console& console_;
    std::set<std::string> said_;
};

/// What withPolicyOptions() asked for, ready to read files with.
class PolicyInputs : public commands::PoolInputs {
public:
    explicit PolicyInputs(const Arguments& arguments, const std::vector<std::string>& paths = {});
};

}  // namespace holdcheck::cli
