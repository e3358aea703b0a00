#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/assumption.h"
#include "base/diagnostic.h"

namespace holdcheck::linter {

/// A job that the fault harms, as the simulator ran it.
struct Witness {
    std::string job;                    ///< What kind of job, as in "a job that keeps one core busy".
    std::vector<std::string> timeline;  ///< A few lines, such as "0:00:10  held  code 5".
    std::string command;                ///< The `holdcheck simulate` line that shows it again.
    std::string trace;                  ///< The CSV for the command to read; empty if it needs none.
};

struct Finding {
    base::Diagnostic diagnostic;
    std::optional<Witness> witness;
    std::vector<std::string> releases;  ///< Those that it was found on.
    base::Assumptions assumptions;      ///< What the verdict rests on.
};

}  // namespace holdcheck::linter
