#pragma once

#include <cstdlib>
#include <string>

#include "base/text.h"
#include "prover/diff.h"
#include "readers/submit/submit.h"

namespace holdcheck::prover {

/// A generous allowance, so that a busy machine decides nothing.
inline constexpr base::Seconds kTestAllowance = 1800;

/// `usual`, times the number in HOLDCHECK_CASES.
inline std::size_t casesWanted(std::size_t usual) {
    const char* const factor = std::getenv("HOLDCHECK_CASES");
    return usual * static_cast<std::size_t>(base::toInteger(factor != nullptr ? factor : "").value_or(1));
}

inline ProofSubject poolSubject(const std::string& config, const std::string& release = "25.7.2") {
    static const base::DiskFiles files;
    const readers::ReadOptions options{&files, htcondor::Release::parse(release)};
    return {readers::Config::read({base::makeSource("pool.conf", config)}, options), options};
}

inline ProofSubject jobSubject(const std::string& lines, const std::string& release = "25.7.2",
                               const std::string& config = "") {
    const ProofSubject pool = poolSubject(config, release);
    std::optional<readers::Job> job;
    readers::readSubmitFile(base::makeSource("job.sub", "executable = x\n" + lines + "\nqueue\n"), pool.config(),
                            pool.readOptions(), [&](readers::Job queued) {
                                job = std::move(queued);
                                return false;
                            });
    return {pool.config(), pool.readOptions(), std::move(job)};
}

inline Solver& sharedSolver() {
    static Solver solver(kTestAllowance);
    return solver;
}

inline std::string verdictOf(const Comparison& comparison) {
    return !comparison.differences.empty() ? "different" : comparison.undecided.empty() ? "same" : "unknown";
}

}  // namespace holdcheck::prover
