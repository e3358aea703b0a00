#pragma once

#include <memory>
#include <string>
#include <vector>

namespace holdcheck::readers {

/// What the record of a real job leaves out.
struct RecordGaps {
    /// This decides whether an attribute that the record lacks was undefined, or is not known.
    enum class Source {
        Whole,    ///< An ad as HTCondor wrote it, or a trace that somebody made up.
        Excerpt,  ///< Some of an ad's attributes.
        Table,
        Log,
    };

    Source source = Source::Whole;
    std::shared_ptr<const std::vector<std::string>> columns;  ///< A table's; a job may leave any of them undefined.
    int averagedAttempts = 0;        ///< So many of the first attempts are equal shares of the job's totals.
    int attemptsLeftOut = 0;         ///< At least so many attempts executed, and are not in the trace.
    bool hidesPolicyAction = false;  ///< A policy stopped the real job at a point that the trace does not have.
    bool timesMemory = false;        ///< The record says when memory reached each peak.

    bool hidesAttempts() const { return attemptsLeftOut > 0 || hidesPolicyAction; }
};

}  // namespace holdcheck::readers
