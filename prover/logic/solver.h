#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"
#include "prover/logic/smtlib.h"
#include "prover/logic/z3_process.h"

namespace holdcheck::prover {

inline constexpr base::Seconds kDefaultSolverTime = 60;

struct Solution {
    bool isImpossible = false;
    std::optional<Assignment> assignment;  ///< With neither, the solver did not find out.
};

/// Puts questions to Z3, within one allowance of time for them all.
class Solver {
public:
    /// Throws InputError if there is no `z3`.
    explicit Solver(base::Seconds allowance = kDefaultSolverTime);

    /// Values that meet the formula's requirements and `goal`, and as many of `wishes` as is easy. Of wishes that
    /// conflict, the later is given up.
    Solution solve(const Formula& formula, Fact goal, const std::vector<Fact>& wishes = {});
    bool isOutOfTime() const;

private:
    enum class Answer { Possible, Impossible, Unknown };

    std::optional<std::string> ask(std::string_view commands, std::chrono::milliseconds patience);
    Answer check(std::string_view command, std::chrono::milliseconds patience);
    bool load(const SolverScript& script);
    std::optional<Assignment> readAssignment(const Formula& formula, const SolverScript& script);
    bool grantWishes(std::size_t count);

    std::chrono::milliseconds allowance_;
    Deadline deadline_;
    std::unique_ptr<Z3Process> process_;
    bool holdsScript_ = false;
};

}  // namespace holdcheck::prover
