#pragma once

#include <string>
#include <vector>

#include "linter/lint.h"

namespace holdcheck::linter {

/// One case of tests/data/lint/behaviour.txt.
struct BehaviourCase {
    std::string rule;
    std::string fileName;
    htcondor::Release release;
    std::string faulty;  ///< Empty if the case is of a sound file alone.
    std::string sound;
};

const std::vector<BehaviourCase>& behaviourCases();

/// The errors and warnings of the file at `path`.
std::vector<Finding> seriousFindingsOf(const std::string& path, const htcondor::Release& release);

/// `rule:line` for each error and warning of a file that is in memory.
std::string seriousRulesIn(const std::string& name, const std::string& text, const htcondor::Release& release = {});

}  // namespace holdcheck::linter
