#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explainer/queued_job.h"
#include "simulator/run.h"

namespace holdcheck::explainer {

/// The hold or remove that put a job where it is.
struct Stop {
    std::optional<std::int64_t> date;
    std::optional<int> code;  ///< None for a remove.
    bool isCodeKnown = true;  ///< False, with code 0, if a partial ad leaves it out and the reason does not tell.
    int subcode = 0;
    std::string reason;
    std::string policy;             ///< The rule that did it, if that is known.
    std::string cause;              ///< Who did it and where, in a phrase.
    bool reproduced = false;        ///< The rule does the same on the reconstructed ad.
    std::optional<bool> premature;  ///< Nothing if the ad does not tell.
    std::optional<simulator::Prematurity> prematurity;
    std::string fault;                       ///< Where a rule that was not a number went wrong, in a phrase.
    std::vector<std::string> reconstructed;  ///< How what the rule saw is taken to differ from the ad.
};

/// What policy will do next, if nobody steps in.
struct Outlook {
    std::string summary;
    std::optional<simulator::Event::Kind> action;
    std::optional<std::int64_t> date;  ///< From which the rule is true; it acts at the next check.
    std::string policy;
    bool isKnown = true;  ///< False if it depends on a rule or an attribute that is not at hand.
};

/// What a release of a held job would lead to.
struct AfterRelease {
    enum class Verdict {
        HeldAtOnce,  ///< Before it can do any work.
        HeldLater,   ///< If it does what it did last time.
        Runs,        ///< Policy lets it get further than last time.
        Unknown,
    };
    static constexpr std::size_t kVerdicts = 4;

    Verdict verdict = Verdict::Unknown;
    std::string summary;
};

/// `held-at-once`, `held-later`, `runs` or `unknown`.
std::string_view nameOf(AfterRelease::Verdict verdict);

struct Figure {
    std::string name;  ///< An attribute, or an expression of attributes.
    evaluator::Value value;
    std::string unit;
    std::string meaning;
    std::string gist;        ///< Such as "2.50 cores on average", for those that an answer gives.
    bool isLeftOut = false;  ///< The value is unknown, and not undefined.
};

struct JobExplanation {
    std::string job;  ///< Such as `18.0`; empty if the ad does not say.
    std::string owner;
    htcondor::Release release;
    std::optional<std::int64_t> now;
    std::optional<htcondor::JobStatus> status;
    std::string answer;  ///< All in one sentence.
    std::optional<Stop> stop;
    std::optional<Outlook> outlook;
    std::optional<AfterRelease> afterRelease;
    std::vector<base::Diagnostic> findings;
    std::vector<Figure> figures;
    std::vector<std::string> notes;
    base::Assumptions assumptions;

    /// Adds an assumption that is a stated default.
    void assume(std::string kind, base::Diagnostic detail);
    /// Adds one for each attribute that a partial ad leaves out, and gives the words "reads `A`, which ...".
    std::string lacks(const std::vector<std::string>& attributes);
};

/// Throws LimitError.
JobExplanation explainJob(const QueuedJob& job);

// The parts of explainJob().
void explainStop(const QueuedJob& job, JobExplanation& explanation);
void explainOutlook(const QueuedJob& job, JobExplanation& explanation);
/// For a held job that is released at `date`.
void explainRelease(const QueuedJob& job, std::int64_t date, JobExplanation& explanation);
std::vector<Figure> figuresOf(const QueuedJob& job);

/// Whether a rule of the job or of the pool's schedd leaves this hold code.
bool isPolicyCode(int code);

/// For a job that outgrew its slot: whether it was the disk, and not the memory.
bool ranOutOfDisk(const Stop& stop);

/// `2026-01-01 00:00:11 UTC`.
std::string dateText(std::int64_t date);

}  // namespace holdcheck::explainer
