#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "explainer/explain.h"
#include "explainer/reason_pattern.h"

namespace holdcheck::explainer {

/// Jobs that are in one status for one cause.
struct CauseGroup {
    /// What happens next to some of them.
    struct Next {
        std::optional<simulator::Event::Kind> action;
        std::string policy;
        bool isKnown = true;
        std::size_t jobs = 0;
        std::optional<std::int64_t> first;
        std::optional<std::int64_t> last;
    };
    using Counts = std::map<std::string, std::size_t>;

    std::optional<htcondor::JobStatus> status;
    std::optional<int> code;
    bool isCodeKnown = true;
    int subcode = 0;
    std::string reason;  ///< With `*` for each word that varies.
    std::size_t jobs = 0;
    Counts owners;
    Counts policies;                    ///< The rules that stopped them, where that is known.
    Counts premature;                   ///< By kind.
    std::size_t unjudged = 0;           ///< The ad does not tell whether it was premature.
    std::optional<std::int64_t> since;  ///< The earliest hold.
    std::vector<Next> next;             ///< Commonest first.
    std::array<std::size_t, AfterRelease::kVerdicts> afterRelease{};
    std::string example;  ///< A job's id; one that looks premature, if any does.
    std::string exampleReason;
    std::string constraint;  ///< Of all the ads that were added, it selects exactly these.

    std::size_t prematureJobs() const;
};

/// Largest first.
std::vector<std::pair<std::string, std::size_t>> ranked(const CauseGroup::Counts& counts);

/// Sorts jobs by status, hold code, subcode and the wording of the reason. Its memory grows with the causes and the
/// owners, not with the jobs.
class Triage {
public:
    /// Throws LimitError.
    void add(const QueuedJob& job, const JobExplanation& explanation);
    /// Largest first. `scope` is a constraint that every job meets and that each group's must include; may be empty.
    std::vector<CauseGroup> groups(const std::string& scope) const;

private:
    struct Wording {
        std::optional<ReasonPattern> pattern;  ///< Nothing for jobs that have no reason.
        CauseGroup group;
    };
    /// The jobs that one status, code and subcode select.
    struct Family {
        std::map<std::string, Wording> wordings;  ///< By shape.
        bool isMixed = false;                     ///< It had too many wordings, so all are under one.
    };

    std::map<std::vector<std::string>, Family> families_;  ///< By the clauses on status, code and subcode.
    /// Which of the last two some ad gives. What every ad merely leaves out, the real queue has all the same.
    std::set<std::size_t> givenClauses_;
    std::size_t wordings_ = 0;
};

}  // namespace holdcheck::explainer
