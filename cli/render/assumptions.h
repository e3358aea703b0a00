#pragma once

#include "cli/render/html.h"
#include "cli/render/json.h"
#include "cli/render/terminal.h"
#include "commands/assumed.h"

// CI formats take an Assumed in ci_formats.h. Beside a format with no room for them, such as CSV, they go to
// Console::complain().
namespace holdcheck::cli {

/// To end a report with; empty if nothing was assumed. Those that are open are shown in full, the others in a line.
std::string renderAssumptions(const commands::Assumed& assumed, const Style& style);

/// The value of the key `assumptions`: an array, even when empty.
Json toJson(const commands::Assumed& assumed);

/// A section of a page; empty if nothing was assumed.
Html assumptionsHtml(const commands::Assumed& assumed);

}  // namespace holdcheck::cli
