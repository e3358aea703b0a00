// The command table as a man page and as Markdown.
#include <fmt/core.h>

#include "base/text.h"
#include "cli/manual/escaping.h"
#include "cli/manual/manual.h"

namespace holdcheck::cli {
namespace {

constexpr std::string_view kConventions =
    "Results go to standard output, progress and complaints to standard error. A file named `-` is standard input. "
    "A duration is seconds, or written as `90s`, `5m`, `1h30m` or `2d`.";

constexpr std::string_view kStatusMeanings[] = {
    "All is well.",
    "There are errors or warnings, a test failed, or a `--fail-on` condition holds.",
    "The command could not do its job.",
};

std::string optionUsage(const Option& option) {
    if (option.isPositional()) return option.name + (option.repeatable ? "..." : "");
    return option.value.empty() ? option.name : option.name + " " + option.value;
}

std::string synopsisOf(const Command& command) {
    std::string text = "holdcheck " + command.name;
    for (const Option& option : command.options) {
        if (option.required) {
            text += " " + optionUsage(option);
        } else if (option.isPositional()) {
            text += " [" + optionUsage(option) + "]";
        }
    }
    return text + " [OPTIONS]";
}

std::string roffText(std::string_view text) {
    return "\\&" + withEscapes(text, {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'~', "\\(ti"}, {'^', "\\(ha"}});
}

/// Code in backticks becomes bold.
std::string roffProse(std::string_view text) {
    std::string result;
    bool inCode = false;
    for (const char c : roffText(text)) {
        if (c == '`') inCode = !inCode;
        result += c != '`' ? std::string(1, c) : inCode ? "\\fB" : "\\fR";
    }
    return result;
}

std::string manSection(const Command& command) {
    std::string text = fmt::format(".SS {}\n{}.\n", roffText(synopsisOf(command)), roffProse(command.summary));
    for (const Option& option : command.options)
        text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roffText(optionUsage(option)), roffProse(option.fullHelp()));
    if (command.examples.empty()) return text;
    text += ".PP\nExamples:\n.RS\n.EX\n";
    for (const std::string& example : command.examples) text += roffText(example) + "\n";
    return text + ".EE\n.RE\n";
}

std::string markdownCell(std::string_view text) { return withEscapes(text, {{'|', "\\|"}}); }

std::string markdownSection(const Command& command) {
    std::string text = fmt::format("\n## {}\n\n{}.\n\n```text\n{}\n```\n\n| Argument | Meaning |\n|---|---|\n",
                                   command.name, command.summary, synopsisOf(command));
    for (const Option& option : command.options)
        text += fmt::format("| `{}` | {} |\n", markdownCell(optionUsage(option)), markdownCell(option.fullHelp()));
    if (command.examples.empty()) return text;
    text += "\n```sh\n";
    for (const std::string& example : command.examples) text += example + "\n";
    return text + "```\n";
}

}  // namespace

std::string manPage(const std::vector<Command>& commands) {
    std::string text = fmt::format(R"(.TH HOLDCHECK 1 "" "holdcheck {}" "User Commands"
.nh
.ad l
.SH NAME
holdcheck \- predict what HTCondor will do with a job policy
.SH SYNOPSIS
.B holdcheck
.I COMMAND
.RI [ ARGUMENTS ]
.br
.B holdcheck
.RI [ COMMAND ]
.B \-\-help
.br
.B holdcheck \-\-version
.SH DESCRIPTION
holdcheck reads submit files and pool configuration, and says what their hold, release and remove policies do to a job.
It needs no pool and no HTCondor installation.
.PP
{}
.SH COMMANDS
)",
                                   version(), roffProse(kConventions));
    for (const Command& command : commands) text += manSection(command);
    text += ".SH EXIT STATUS\n";
    for (std::size_t status = 0; status < std::size(kStatusMeanings); ++status)
        text += fmt::format(".TP\n.B {}\n{}\n", status, roffProse(kStatusMeanings[status]));
    return text + R"(.SH FILES
.TP
.IB PREFIX /share/holdcheck/docs
The manual.
.TP
.IB PREFIX /share/holdcheck/policies
Ready-made policies with their tests.
.SH SEE ALSO
.BR condor_submit (1),
.BR condor_history (1)
)";
}

std::string commandReference(const std::vector<Command>& commands) {
    std::string text = "<!-- Generated from cli/commands/; run the tests with HOLDCHECK_UPDATE=1 to refresh it. -->\n";
    text += "# Commands\n\n| Command | Purpose |\n|---|---|\n";
    for (const Command& command : commands)
        text += fmt::format("| [`{0}`](#{0}) | {1} |\n", command.name, markdownCell(command.summary));
    text += fmt::format("\n{}\n\n| Exit status | Meaning |\n|---|---|\n", kConventions);
    for (std::size_t status = 0; status < std::size(kStatusMeanings); ++status)
        text += fmt::format("| {} | {} |\n", status, kStatusMeanings[status]);
    for (const Command& command : commands) text += markdownSection(command);
    return text;
}

}  // namespace holdcheck::cli
