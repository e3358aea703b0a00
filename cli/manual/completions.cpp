// The command table as completion scripts for bash, zsh and fish.
#include <fmt/core.h>

#include <algorithm>

#include "cli/manual/escaping.h"
#include "cli/manual/manual.h"

namespace holdcheck::cli {
namespace {

/// Judged by what stands for the value in help: `FILE`, `AD_FILE`, `PATH`, `JOB.sub`.
bool completesToPath(const Option& option) {
    const std::string& value = option.isPositional() ? option.name : option.value;
    const auto shows = [&](const char* word) { return value.find(word) != std::string::npos; };
    return std::ranges::any_of(std::initializer_list<const char*>{"FILE", "PATH", "DIR", "POLICY", "LOG", ".sub"},
                               shows);
}

bool takesPathArguments(const Command& command) {
    return std::ranges::any_of(command.options,
                               [](const Option& option) { return option.isPositional() && completesToPath(option); });
}

std::string spacedChoices(const Option& option) {
    std::string text;
    for (const std::string& choice : option.choices) text += (text.empty() ? "" : " ") + choice;
    return text;
}

std::string bashBranch(const Command& command) {
    std::string flags;
    std::string values;
    for (const Option& option : command.options) {
        if (option.isPositional()) continue;
        flags += option.name + " ";
        if (option.value.empty()) continue;
        const std::string action = completesToPath(option) ? "paths=1" : "words='" + spacedChoices(option) + "'";
        values += fmt::format("        {}) {} ;;\n", option.name, action);
    }
    return fmt::format(R"(    {})
        case $previous in
{}        *) if [[ $word == -* ]]; then words='{}--help'; else paths={:d}; fi ;;
        esac
        ;;
)",
                       command.name, values, flags, takesPathArguments(command));
}

/// For the inside of single quotes, in a specification of `_arguments` or `_describe`.
std::string zshText(std::string_view text) {
    return withEscapes(text, {{'\'', "'\\''"}, {'\\', "\\\\"}, {'[', "\\["}, {']', "\\]"}, {':', "\\:"}});
}

std::string zshSpecification(const Option& option) {
    const std::string action = !option.choices.empty()   ? "(" + spacedChoices(option) + ")"
                               : completesToPath(option) ? "_files"
                                                         : " ";
    const std::string_view repeats = option.repeatable ? "*" : "";
    if (option.isPositional()) return fmt::format("{}:{}:{}", repeats, zshText(option.name), action);
    if (option.value.empty()) return fmt::format("{}{}[{}]", repeats, option.name, zshText(option.help));
    return fmt::format("{}{}{}[{}]:{}:{}", repeats, option.name, option.name.starts_with("--") ? "=" : "+",
                       zshText(option.help), zshText(option.value), action);
}

std::string fishString(std::string_view text) { return "'" + withEscapes(text, {{'\'', "\\'"}, {'\\', "\\\\"}}) + "'"; }

std::string fishFlag(const Option& option) {
    std::string text = option.name.starts_with("--") ? "-l " + option.name.substr(2) : "-s " + option.name.substr(1);
    if (!option.value.empty()) text += completesToPath(option) ? " -r -F" : " -x";
    if (!option.choices.empty()) text += " -a " + fishString(spacedChoices(option));
    return text + " -d " + fishString(option.help);
}

}  // namespace

std::string bashCompletions(const std::vector<Command>& commands) {
    std::string names;
    std::string branches;
    for (const Command& command : commands) {
        names += command.name + " ";
        branches += bashBranch(command);
    }
    return fmt::format(R"sh(# shellcheck shell=bash
_holdcheck() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words='' paths=0
    # Bash makes three words of --flag=value.
    [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    [[ $word == = ]] && word=''
    case ${{COMP_WORDS[1]}} in
{}    esac
    ((COMP_CWORD == 1)) && words='{}--help --version' paths=0
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
    ((paths == 0)) || compopt -o default
}}
complete -F _holdcheck holdcheck
)sh",
                       branches, names);
}

std::string zshCompletions(const std::vector<Command>& commands) {
    std::string names;
    std::string branches;
    for (const Command& command : commands) {
        names += fmt::format("        '{}:{}'\n", command.name, zshText(command.summary));
        branches += command.name + ")\n    _arguments";
        for (const Option& option : command.options) branches += " \\\n        '" + zshSpecification(option) + "'";
        branches += " \\\n        '--help[Show help]'\n    ;;\n";
    }
    return fmt::format(R"sh(#compdef holdcheck
if ((CURRENT == 2)); then
    local -a subcommands=(
{}        '--help:Show help'
        '--version:Show the version'
    )
    _describe command subcommands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                       names, branches);
}

std::string fishCompletions(const std::vector<Command>& commands) {
    std::string text =
        "complete -c holdcheck -f -l help -d 'Show help'\n"
        "complete -c holdcheck -f\n"
        "complete -c holdcheck -n __fish_use_subcommand -l version -d 'Show the version'\n";
    for (const Command& command : commands) {
        text += fmt::format("complete -c holdcheck -n __fish_use_subcommand -a {} -d {}\n", command.name,
                            fishString(command.summary));
        const std::string inCommand = "complete -c holdcheck -n '__fish_seen_subcommand_from " + command.name + "' ";
        if (takesPathArguments(command)) text += inCommand + "-F\n";
        for (const Option& option : command.options)
            if (!option.isPositional()) text += inCommand + fishFlag(option) + "\n";
    }
    return text;
}

}  // namespace holdcheck::cli
