#pragma once

#include <string>

#include "base/diagnostic.h"
#include "cli/render/terminal.h"

namespace holdcheck::cli {

/// The headline, the source lines with their labels, then notes and help. A `command` that shows the finding follows
/// the notes on one line, so that it can be pasted.
std::string renderDiagnostic(const base::Diagnostic& diagnostic, const Style& style, std::string_view command = {});
/// The source lines alone.
std::string renderExcerpts(const base::Diagnostic& diagnostic, const Style& style);

/// `file:line:column`, or just the file if the location is the file as a whole.
std::string placeOf(const base::Location& location);

}  // namespace holdcheck::cli
