#pragma once

#include <array>
#include <optional>

#include "readers/traces/budget.h"
#include "readers/traces/log_event.h"
#include "readers/traces/trace.h"

namespace holdcheck::readers {

/// Puts the figures in one job's events into its latest attempt. Times are since that began executing.
class LoggedUsage {
public:
    explicit LoggedUsage(TraceBudget& budget) : budget_(budget) {}

    void addSlot(const LogEvent& execute, Trace& trace);
    /// From a hold reason such as `... memory limit of 2048 megabytes`, unless the slot's size is known.
    static void addMemoryLimit(std::string_view reason, Trace& trace);
    void addImageSize(const LogEvent& event, Seconds time, Trace& trace);
    /// From an event that ends the attempt.
    void addFinalFigures(const LogEvent& event, Trace& trace);
    static void addRequests(const LogEvent& event, Trace& trace);
    void addSubmitAttributes(const LogEvent& information, Trace& trace);
    void addInformation(const LogEvent& information, Seconds time, Trace& trace);
    /// Fills gaps from the job's totals, and notes what is still assumed.
    void finish(Trace& trace) const;

private:
    void addStep(Attempt& attempt, std::string_view attribute, Seconds time, const evaluator::Value& value);

    TraceBudget& budget_;
    /// ResidentSetSize, ImageSize and ProportionalSetSizeKb, over all attempts.
    std::array<double, 3> peaks_{};
    std::optional<std::array<double, 2>> totalCpu_;
};

}  // namespace holdcheck::readers
