#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/diagnostic.h"

namespace holdcheck::readers {

/// What is wrong with a file, each thing once however many jobs meet it.
class Problems {
public:
    explicit Problems(bool tolerant) : tolerant_(tolerant) {}

    bool tolerant() const { return tolerant_; }
    /// HTCondor would refuse the file. Throws InputError, unless reading is tolerant.
    void reject(base::Diagnostic diagnostic);
    /// Reading can go on. Keeps the diagnostic's own severity.
    void add(base::Diagnostic diagnostic);
    const std::vector<base::Diagnostic>& all() const { return all_; }

private:
    bool tolerant_;
    std::vector<base::Diagnostic> all_;
    std::set<std::tuple<std::string, std::string, std::uint32_t>> seen_;
};

/// An error of the named rule, at `place`.
base::Diagnostic problem(std::string rule, std::string message, const base::Location& place, std::string label = {});

/// A note that something was left out or stood in for.
base::Diagnostic skippedInput(std::string message, const base::Location& place);

}  // namespace holdcheck::readers
