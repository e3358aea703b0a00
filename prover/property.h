#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prover/jobs/example.h"
#include "prover/language/theory.h"
#include "prover/logic/solver.h"
#include "prover/treatment.h"

namespace holdcheck::prover {

/// Something that a policy is to do, or not to do, for every job.
struct Property {
    enum class Outcome { Held, Released, Removed, Evicted, Requeued, Refused, Error, Undefined };

    grammar::ExpressionPtr where;  ///< The jobs that it is about; null for all.
    Outcome outcome = Outcome::Held;
    bool isAlways = false;  ///< Otherwise never.
    std::string rule;       ///< Only what this rule does; empty for any.
};

/// `held`, `released` and so on, in the order of Property::Outcome.
const std::vector<std::string_view>& outcomeNames();

struct PropertyResult {
    enum class Verdict {
        Proved,
        Broken,
        Empty,  ///< No job is one that it is about, or there is no such rule; so it could never fail.
        Undecided,
    };

    Verdict verdict = Verdict::Proved;
    std::string why;  ///< A phrase, for all but Proved.
    std::optional<ProofJob> example;
    std::vector<base::Label> lines;
    Idealised idealised;
};

/// Throws LimitError.
PropertyResult prove(const Property& property, const ProofSubject& subject, Solver& solver);

}  // namespace holdcheck::prover
