#pragma once

#include "linter/inputs/targets.h"

namespace holdcheck::linter {

/// What a file in another language embeds; nothing if that is no policy.
std::optional<LintTarget> embeddedTarget(const base::SourcePtr& source, readers::Host host,
                                         const readers::ReadOptions& options);

/// If any of the target's `files` is a template, has the target judged as its renderings.
void addRenderings(LintTarget& target, const std::vector<base::SourcePtr>& files, const readers::ReadOptions& options);

}  // namespace holdcheck::linter
