#include "base/diagnostic.h"

#include "base/mapped_text.h"

namespace holdcheck::base {

std::string_view nameOf(Severity severity) {
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

Diagnostic& Diagnostic::as(Severity level, std::string ruleName) {
    severity = level;
    rule = std::move(ruleName);
    return *this;
}

Diagnostic& Diagnostic::label(Location location, std::string text) {
    if (const MappedText* assembly = location ? location.source->assembly() : nullptr) {
        const Location written = assembly->locate(location.span);
        location = written ? written : fileLocation(location.source->name());
    }
    if (location) labels.push_back({std::move(location), std::move(text)});
    return *this;
}

Diagnostic& Diagnostic::note(std::string text) {
    notes.push_back(std::move(text));
    return *this;
}

Diagnostic& Diagnostic::help(std::string text) {
    helps.push_back(std::move(text));
    return *this;
}

Diagnostic& Diagnostic::hint(std::string purpose, std::string option, std::string value) {
    hints.push_back({std::move(purpose), std::move(option), std::move(value)});
    return *this;
}

Diagnostic& Diagnostic::fix(Location location, std::string replacement, FixSafety safety) {
    if (location && location.source->assembly() == nullptr)
        fixes.push_back({std::move(location), std::move(replacement), safety});
    return *this;
}

InputError::InputError(std::string message, Location location) : diagnostic_(std::move(message)) {
    diagnostic_.label(std::move(location));
}

}  // namespace holdcheck::base
