#pragma once

#include <string>
#include <vector>

#include "linter/finding.h"
#include "linter/settings.h"

namespace holdcheck::linter {

/// Sorts by file and place, and makes one of the findings that a rule gave for one place: the most severe.
void mergeFindings(std::vector<Finding>& findings);

/// Makes one of the odd characters that a file has again and again, and puts it after the file's other findings.
void foldRepeatedCharacters(std::vector<Finding>& findings);

/// Adds a note to the findings that only some of `releaseCount` releases gave.
void noteReleases(std::vector<Finding>& findings, std::size_t releaseCount);

void applySeverities(std::vector<Finding>& findings, const Settings& settings);

/// Drops the findings that touch none of `files`.
void keepFindingsIn(std::vector<Finding>& findings, const std::vector<std::string>& files);

}  // namespace holdcheck::linter
