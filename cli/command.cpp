#include "cli/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "base/diagnostic.h"
#include "base/text.h"
#include "readers/streams/timestamp.h"

namespace holdcheck::cli {

#define HOLDCHECK_COMMAND(function) Command function();
#include "command_list.inc"
#undef HOLDCHECK_COMMAND

std::vector<Command> allCommands() {
    std::vector<Command> commands{
#define HOLDCHECK_COMMAND(function) function(),
#include "command_list.inc"
#undef HOLDCHECK_COMMAND
    };
    for (Command& command : commands) {
        if (std::ranges::count(command.options, "--output", &Option::name) == 0)
            command.options.push_back({"--output", "FILE", "Write the result to FILE, whole or not at all"});
        command.options.push_back({"--color", "WHEN", "When to use colour", false, false, {"auto", "always", "never"}});
    }
    return commands;
}

std::string version() { return HOLDCHECK_VERSION; }

const std::vector<std::string>& Arguments::values(const std::string& name) const {
    static const std::vector<std::string> none;
    const auto found = values_.find(name);
    return found == values_.end() ? none : found->second;
}

std::vector<std::string> Arguments::list(const std::string& name) const {
    std::vector<std::string> items;
    for (const std::string& text : values(name)) {
        const std::vector<std::string_view> words = base::splitWords(text, ", ");
        if (words.empty()) throw base::InputError(fmt::format("`{}` needs a value", name));
        items.insert(items.end(), words.begin(), words.end());
    }
    return items;
}

std::vector<std::pair<std::string, std::string>> Arguments::assignments(const std::string& name) const {
    std::vector<std::pair<std::string, std::string>> pairs;
    for (const std::string_view text : values(name)) {
        const std::size_t equals = text.find('=');
        if (equals == std::string_view::npos || base::trim(text.substr(0, equals)).empty())
            throw base::InputError(fmt::format("`{}` takes NAME=VALUE, not `{}`", name, text));
        pairs.emplace_back(base::trim(text.substr(0, equals)), base::trim(text.substr(equals + 1)));
    }
    return pairs;
}

base::Seconds durationArgument(const std::string& name, const std::string& text) {
    if (const std::optional<base::Seconds> seconds = base::parseDuration(text)) return *seconds;
    throw base::InputError(fmt::format("`{}` takes a duration such as 90, 5m, 1h30m or 2d, not `{}`", name, text));
}

std::optional<base::Seconds> Arguments::duration(const std::string& name) const {
    return has(name) ? std::optional(durationArgument(name, value(name))) : std::nullopt;
}

std::string Option::fullHelp() const {
    if (choices.empty()) return help;
    std::vector<std::string> named = choices;
    named.front() += " (default)";
    return help + ": " + base::listed(named, "or");
}

std::optional<std::int64_t> Arguments::date(const std::string& name) const {
    if (!has(name)) return std::nullopt;
    const std::string text = value(name);
    if (text == "now") return std::time(nullptr);
    if (base::toInteger(text)) return integer(name, 0, 10 * base::kLongestDuration);
    if (const std::optional<std::int64_t> iso = readers::readIsoDate(text)) return iso;
    const std::optional<readers::Timestamp> written = readers::readTimestamp(text);
    if (written && written->year && !written->mayBeDayFirst && written->unixTime()) return written->unixTime();
    throw base::InputError(fmt::format(
        "`{}` takes seconds since 1970, a date such as 2025-03-01T12:00:00, or `now`, not `{}`", name, text));
}

std::optional<long long> Arguments::integer(const std::string& name, long long lowest, long long highest) const {
    if (!has(name)) return std::nullopt;
    const std::optional<long long> number = base::toInteger(value(name));
    if (number && *number >= lowest && *number <= highest) return number;
    throw base::InputError(
        fmt::format("`{}` takes a whole number from {} to {}, not `{}`", name, lowest, highest, value(name)));
}

}  // namespace holdcheck::cli
