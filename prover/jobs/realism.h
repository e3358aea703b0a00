#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "htcondor/attributes.h"
#include "prover/language/theory.h"

// What makes an example look like a real job. Only Weight::Certain has any part in a proof.
namespace holdcheck::prover {

enum class Weight {
    Certain,  ///< HTCondor sees to it.
    Likely,   ///< An example without it is odd.
    Modest,   ///< It keeps a figure small.
    Typical,  ///< It is what most jobs have.
};

struct Wish {
    Fact fact;
    Weight weight = Weight::Typical;
    std::string doubt;  ///< What to say of an example without it; empty if real jobs are known to be so.
};

/// A variable of an example, and round values to try for it, the best first.
struct Dial {
    Number variable;
    std::vector<double> values;
    bool comesLast = false;
};

std::vector<double> roundDurations();

/// For an attribute of the catalogue.
void wishForUsualValue(Theory& theory, const htcondor::AttributeInfo& info, const Symbolic& value,
                       std::vector<Wish>& wishes, std::vector<Dial>& dials);
/// For one of which only the name is known.
void wishForPlainValue(Theory& theory, std::string_view name, const Symbolic& value, std::vector<Wish>& wishes,
                       std::vector<Dial>& dials);
/// Counts and CPU time that fit the job's age and attempts.
void wishForOneHistory(const std::function<Symbolic(std::string_view)>& valueOf, Number now, Fact isFirstAttempt,
                       std::vector<Wish>& wishes);

/// How sure it is that the first attribute is never greater than the second; nothing if they are unrelated.
std::optional<Weight> orderOf(std::string_view lower, std::string_view higher);

}  // namespace holdcheck::prover
