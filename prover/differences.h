#pragma once

#include "prover/diff.h"
#include "prover/questions/question.h"

namespace holdcheck::prover {

/// Adds to `comparison` each kind of job that the two subjects answer the question differently for.
void findDifferences(const Question& question, const ProofSubject& old, const ProofSubject& changed, Solver& solver,
                     Comparison& comparison);

/// Labels on the clauses that decided a rule's value.
std::vector<base::Label> linesOf(const evaluator::Step& step);

}  // namespace holdcheck::prover
