// The only file that sees CLI11.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"

namespace holdcheck::cli {
namespace {

using Values = std::map<std::string, std::vector<std::string>>;

void declareOption(CLI::App& app, const Option& option, Values& values) {
    std::vector<std::string>& given = values[option.name];
    if (!option.isPositional() && option.value.empty()) {
        app.add_flag_callback(
            option.name, [&given] { given.emplace_back("true"); }, option.help);
        return;
    }
    if (!option.choices.empty()) given = {option.choices.front()};
    // A callback, because CLI11 would take `[a,b]` for a list of two values.
    const CLI::callback_t store = [&given](const CLI::results_t& results) {
        given = results;
        return true;
    };
    CLI::Option* declared = app.add_option(option.name, store, option.fullHelp())->required(option.required);
    declared->option_text(option.isPositional() ? (option.repeatable ? "..." : " ") : option.value);
    if (!option.choices.empty()) declared->check(CLI::IsMember(option.choices));
    if (option.repeatable) declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    // CLI11 fills a positional up to its least count, and TakeAll then does not insist on it.
    constexpr int kAnyNumber = 1 << 24;
    if (option.repeatable && option.isPositional()) declared->expected(kAnyNumber);
}

base::Diagnostic usageError(const CLI::App& app, const CLI::ParseError& error, const std::vector<Command>& commands,
                            const std::vector<std::string_view>& words) {
    const auto chosen = app.get_subcommands();
    std::vector<std::string_view> known;
    for (const Command& command : commands) {
        if (chosen.empty()) known.push_back(command.name);
        if (chosen.empty() || chosen.front()->get_name() != command.name) continue;
        for (const Option& option : command.options) known.push_back(option.name);
    }
    base::Diagnostic diagnostic(error.what());
    if (!diagnostic.message.empty() && diagnostic.message.starts_with("The ")) diagnostic.message[0] = 't';
    if (chosen.empty()) diagnostic.message = fmt::format("`{}` is not a command", words.front());
    for (const std::string_view word : words) {
        if (word == "--") break;
        if (!chosen.empty() && !word.starts_with("--")) continue;
        const std::string_view name = word.substr(0, word.find('='));
        if (const auto meant = base::closestName(name, known); meant && *meant != name)
            diagnostic.help(fmt::format("did you mean `{}`?", *meant));
    }
    const std::vector<std::string> extra = app.remaining(true);
    if (!extra.empty() && !extra.front().starts_with('-') && std::ranges::count(known, "--trace") > 0)
        diagnostic.help("give a job's log or history with `--trace`, and a pool's configuration with `--config`");
    return diagnostic.help(
        fmt::format("see `holdcheck {}--help`", chosen.empty() ? "" : chosen.front()->get_name() + " "));
}

int parseAndRun(int argc, const char* const* argv, Console& console) {
    const std::vector<Command> commands = allCommands();
    const std::vector<std::string_view> words(argv + 1, argv + argc);
    CLI::App app("Predicts what HTCondor will do with a job policy, before real jobs pay for it.", "holdcheck");
    app.set_version_flag("--version", "holdcheck " + version());
    app.require_subcommand(1);
    app.get_formatter()->column_width(28);

    Values values;
    const Command* chosen = nullptr;
    std::string examples = "Examples:";
    for (const Command& command : commands) {
        CLI::App& sub = *app.add_subcommand(command.name, command.summary);
        if (!command.examples.empty()) examples += "\n  " + command.examples.front();
        if (words.empty() || words.front() != command.name) continue;
        chosen = &command;
        for (const Option& option : command.options) declareOption(sub, option, values);
        std::string footer = "Examples:";
        for (const std::string& example : command.examples) footer += "\n  " + example;
        sub.footer(footer);
    }
    app.footer(examples +
               "\n\nExit status: 0 fine; 1 findings, failed tests or a --fail-on condition; 2 could not run.");

    try {
        if (words.empty()) throw CLI::CallForHelp();
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text, text);
        console.write(text.str());
        return words.empty() ? kExitCannotRun : kExitFine;
    } catch (const CLI::ParseError& error) {
        throw base::InputError(usageError(app, error, commands, words));
    }
    if (chosen == nullptr) throw base::InputError("the command must come first");
    const Arguments arguments(std::move(values));
    console.configure(arguments.value("--output"), arguments.value("--color"));
    return chosen->run(arguments, console);
}

}  // namespace

int runCommandLine(int argc, const char* const* argv) {
    Console console;
    try {
        const int status = parseAndRun(argc, argv, console);
        console.finish();
        return status;
    } catch (const base::InputError& error) {
        console.complain(error.diagnostic());
    } catch (const std::bad_alloc&) {
        console.complain(base::Diagnostic("out of memory"));
    } catch (const std::exception& error) {
        console.complain(base::Diagnostic(error.what()).note("this is a fault in holdcheck; please report it"));
    }
    return kExitCannotRun;
}

}  // namespace holdcheck::cli
