#pragma once

#include <cstddef>

#include "base/limits.h"

namespace holdcheck::evaluator {

/// The work done by one evaluation. Throws LimitError past kEvaluationSteps.
class Budget {
public:
    Budget() = default;
    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;
    ~Budget() { spentOnThread_ += spent_; }

    /// All that this thread's finished evaluations have spent, so that a caller can bound many of them together.
    static std::size_t spentOnThread() { return spentOnThread_; }

    void spend(std::size_t steps) {
        spent_ += steps;
        if (spent_ > base::kEvaluationSteps.value) base::kEvaluationSteps.refuse();
    }
    /// For text that is read or written, so that long strings cannot make few steps slow or large.
    void spendBytes(std::size_t bytes) { spend(bytes / kBytesPerStep); }
    std::size_t spent() const { return spent_; }

private:
    static constexpr std::size_t kBytesPerStep = 16;
    static inline thread_local std::size_t spentOnThread_ = 0;
    std::size_t spent_ = 0;
};

}  // namespace holdcheck::evaluator
