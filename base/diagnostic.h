#pragma once

#include <exception>
#include <string>
#include <vector>

#include "base/source.h"

namespace holdcheck::base {

enum class Severity { Note, Warning, Error };

std::string_view nameOf(Severity severity);

struct Label {
    Location location;
    std::string text;
};

enum class FixSafety { KeepsBehaviour, ChangesBehaviour };

struct Fix {
    Location location;
    std::string replacement;
    FixSafety safety = FixSafety::ChangesBehaviour;
};

/// Advice to give a command one more input. Each front end says how that is done there.
struct Hint {
    std::string purpose;  ///< Such as `to let holdcheck read it`.
    std::string option;   ///< As the command line names it, less the dashes; `define` for a macro.
    std::string value;    ///< Empty if the user must choose, or if it takes none.
};

/// Something to tell the user, as data; cli/render/ gives it layout and colour.
struct Diagnostic {
    Severity severity = Severity::Error;
    std::string rule;           ///< Kebab-case; empty for a plain complaint.
    std::string message;        ///< Lower case, no full stop, code in backticks.
    std::vector<Label> labels;  ///< The first is the place reported; the others give context.
    std::vector<std::string> notes;
    std::vector<std::string> helps;
    std::vector<Hint> hints;
    std::vector<Fix> fixes;

    Diagnostic() = default;
    explicit Diagnostic(std::string headline) : message(std::move(headline)) {}

    Diagnostic& as(Severity level, std::string ruleName = {});
    /// Ignored if the location is empty.
    Diagnostic& label(Location location, std::string text = {});
    Diagnostic& note(std::string text);
    Diagnostic& help(std::string text);
    Diagnostic& hint(std::string purpose, std::string option, std::string value = {});
    Diagnostic& fix(Location location, std::string replacement, FixSafety safety);

    Location location() const { return labels.empty() ? Location{} : labels.front().location; }
};

/// Input that the command cannot work with. Ends in exit status 2 unless caught.
class InputError : public std::exception {
public:
    explicit InputError(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
    explicit InputError(std::string message, Location location = {});

    const Diagnostic& diagnostic() const { return diagnostic_; }
    const char* what() const noexcept override { return diagnostic_.message.c_str(); }

private:
    Diagnostic diagnostic_;
};

}  // namespace holdcheck::base
