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
    /// Whether input was left out that may set macros or attributes.
    bool leftSettingsUnread() const { return leftSettingsUnread_; }
    /// Runs `step`, whose input sets nothing but what already has a hole.
    template <class Step>
    auto readingValuesOnly(const Step& step) {
        const bool before = leftSettingsUnread_;
        auto result = step();
        leftSettingsUnread_ = before;
        return result;
    }

private:
    bool tolerant_;
    bool leftSettingsUnread_ = false;
    std::vector<base::Diagnostic> all_;
    std::set<std::tuple<std::string, std::string, std::uint32_t>> seen_;
};

/// An error of the named rule, at `place`.
base::Diagnostic problem(std::string rule, std::string message, const base::Location& place, std::string label = {});

/// A note that something was left out or stood in for.
base::Diagnostic skippedInput(std::string message, const base::Location& place);

}  // namespace holdcheck::readers
