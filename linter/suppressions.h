#pragma once

#include <vector>

#include "linter/finding.h"

namespace holdcheck::linter {

/// Drops the findings that a `# holdcheck ignore:` or `ignore-file:` comment covers, and adds one for each comment in
/// `texts` that is malformed or covers nothing.
void applySuppressions(std::vector<Finding>& findings, const std::vector<base::Location>& texts);

}  // namespace holdcheck::linter
