#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/assumption.h"
#include "prover/jobs/example.h"
#include "prover/language/theory.h"
#include "prover/logic/solver.h"
#include "prover/treatment.h"

namespace holdcheck::prover {

/// How the new policy treats jobs, beside the old.
enum class Direction { Stricter, Looser, Neither };

/// `stricter`, `looser` or `neither`.
std::string_view nameOf(Direction direction);

/// A made-up job whose run shows a difference.
struct Showing {
    std::string workload;
    std::vector<std::pair<std::string, std::string>> settings;  ///< Attributes, each with the text of its value.
    bool liftsMemoryLimit = false;  ///< With the limit, the machine would stop the job before the rule does.
};

/// One kind of difference. The real evaluator has confirmed its example.
struct Difference {
    enum class Kind {
        Action,   ///< What is done to the job, its code or its subcode.
        Value,    ///< A request, another attribute of the queued job, or an amount of the machine.
        Setting,  ///< A timer or a limit of the pool.
        Run,      ///< The two take a job through its life differently, and no single check shows it.
        Wording,  ///< Only the reason that is given.
    };

    Kind kind = Kind::Action;
    std::string policy;                             ///< The rule, attribute or knob.
    std::array<Treatment, 2> treatments;            ///< Old and new.
    std::array<std::vector<base::Label>, 2> lines;  ///< What each says there, with its values.
    std::optional<ProofJob> example;                ///< For all but a setting and a run.
    std::optional<Showing> showing;
    std::array<std::optional<base::Seconds>, 2> times;  ///< For a run: when each acts, since submission.
    std::optional<std::size_t> proc;                    ///< Which job of a submit file that queues several.
    std::optional<std::size_t> realJobs;                ///< Of a history, if one was replayed and can show it.

    Direction direction() const;
};

/// `action`, `value`, `setting`, `run` or `wording`.
std::string_view nameOf(Difference::Kind kind);

struct Comparison {
    std::vector<Difference> differences;
    std::vector<Difference> wordings;
    std::vector<std::string> undecided;  ///< A sentence for each question that has no answer.
    bool hasMore = false;                ///< There are kinds of difference beyond those listed.
    Idealised idealised;                 ///< What the proofs take for granted.
    base::Assumptions assumptions;

    /// Stricter or looser only if that is proved of every job.
    Direction direction() const;
    /// Leaves out the differences of a kind that it has already.
    void add(const Comparison& more);
};

/// Equal for two jobs of one pool that compare() cannot tell apart.
std::string policyKeyOf(const ProofSubject& subject);

/// Proves that the two treat every job alike, or finds each kind of difference. Throws LimitError.
Comparison compare(const ProofSubject& old, const ProofSubject& changed, Solver& solver);

}  // namespace holdcheck::prover
