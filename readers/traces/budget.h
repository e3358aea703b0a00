#pragma once

#include <cstddef>
#include <string>

#include "base/limits.h"

namespace holdcheck::readers {

/// Counts what a reader keeps in memory against the limit on trace size, in units of one sample.
class TraceBudget {
public:
    explicit TraceBudget(std::string fileName) : fileName_(std::move(fileName)) {}

    void spendSamples(std::size_t count) {
        spent_ += count;
        if (spent_ > base::kTraceSize.value) base::kTraceSize.refuse(base::fileLocation(fileName_));
    }
    void spendText(std::size_t bytes) { spendSamples(4 + bytes / kSampleBytes); }
    void spendAttempt(std::size_t series) { spendSamples(8 + 4 * series); }
    void spendJob() { spendSamples(50); }
    /// Each costs a parse, and a tree.
    void spendExpression(std::size_t bytes) { spendSamples(200 + 10 * bytes); }

private:
    static constexpr std::size_t kSampleBytes = 16;

    std::string fileName_;
    std::size_t spent_ = 0;
};

}  // namespace holdcheck::readers
