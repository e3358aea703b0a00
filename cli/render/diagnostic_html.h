#pragma once

#include "base/diagnostic.h"
#include "cli/render/html.h"

namespace holdcheck::cli {

/// The headline, the source lines with each label under the text that it is about, then notes and help.
Html diagnosticHtml(const base::Diagnostic& diagnostic);

}  // namespace holdcheck::cli
