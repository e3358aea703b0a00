#include "readers/macros/problems.h"

#include "base/limits.h"

namespace holdcheck::readers {

void Problems::reject(base::Diagnostic diagnostic) {
    if (!tolerant_) throw base::InputError(std::move(diagnostic));
    add(std::move(diagnostic));
}

void Problems::add(base::Diagnostic diagnostic) {
    for (const std::string_view rule : {"skipped-input", "missing-file", "outside-root"})
        leftSettingsUnread_ = leftSettingsUnread_ || diagnostic.rule == rule;
    const base::Location place = diagnostic.location();
    if (!seen_
             .emplace(diagnostic.rule == "skipped-input" ? diagnostic.message : diagnostic.rule,
                      place ? place.source->name() : diagnostic.message, place.span.begin)
             .second)
        return;
    base::kProblemsPerFile.check(seen_.size(), place);
    all_.push_back(std::move(diagnostic));
}

base::Diagnostic problem(std::string rule, std::string message, const base::Location& place, std::string label) {
    base::Diagnostic diagnostic(std::move(message));
    diagnostic.as(base::Severity::Error, std::move(rule)).label(place, std::move(label));
    return diagnostic;
}

base::Diagnostic skippedInput(std::string message, const base::Location& place) {
    base::Diagnostic diagnostic(std::move(message));
    diagnostic.as(base::Severity::Note, "skipped-input").label(place);
    return diagnostic;
}

}  // namespace holdcheck::readers
