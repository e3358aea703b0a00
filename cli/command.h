#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"

namespace holdcheck::cli {

class Console;

inline constexpr int kExitFine = 0;
inline constexpr int kExitFindings = 1;
inline constexpr int kExitCannotRun = 2;

/// One flag or positional argument. Help, the manual page and shell completions are all made from these.
struct Option {
    std::string name;   ///< `--trace`, or `FILE` for a positional argument.
    std::string value;  ///< What stands for a flag's value in help; empty if it takes none.
    std::string help;
    bool repeatable = false;
    bool required = false;
    std::vector<std::string> choices;  ///< The first is the default.

    /// With the choices, if it has any.
    std::string fullHelp() const;
    bool isPositional() const { return !name.starts_with('-'); }
};

/// What the user typed, by option name. A value of the wrong form is thrown as InputError.
class Arguments {
public:
    explicit Arguments(std::map<std::string, std::vector<std::string>> values) : values_(std::move(values)) {}

    bool has(const std::string& name) const { return !values(name).empty(); }
    /// Empty if the option was not given.
    std::string value(const std::string& name) const { return has(name) ? values(name).back() : ""; }
    const std::vector<std::string>& values(const std::string& name) const;
    /// All values, each split at commas.
    std::vector<std::string> list(const std::string& name) const;
    /// All values, each split at its first `=`.
    std::vector<std::pair<std::string, std::string>> assignments(const std::string& name) const;
    std::optional<base::Seconds> duration(const std::string& name) const;
    /// Seconds since 1970, given as such, as a date, or as `now` for the real clock.
    std::optional<std::int64_t> date(const std::string& name) const;
    std::optional<long long> integer(const std::string& name, long long lowest, long long highest) const;

private:
    std::map<std::string, std::vector<std::string>> values_;
};

/// Reads a duration given to the option `name`.
base::Seconds durationArgument(const std::string& name, const std::string& text);

struct Command {
    std::string name;
    std::string summary;
    std::vector<Option> options;        ///< `--color` and `--output` are added to every command.
    std::vector<std::string> examples;  ///< Whole command lines.
    std::function<int(const Arguments&, Console&)> run;
};

/// Every command, with the options that all share.
std::vector<Command> allCommands();

std::string version();

/// Runs a whole command line and gives the exit status.
int runCommandLine(int argc, const char* const* argv);

}  // namespace holdcheck::cli
