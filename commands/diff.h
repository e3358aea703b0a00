#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "commands/assumed.h"
#include "commands/pool_request.h"
#include "prover/diff.h"
#include "prover/history.h"

namespace holdcheck::commands {

struct DiffRequest {
    /// With two releases, the first is the old one. Its configuration is read before either path's.
    PoolRequest pool;
    std::string oldPath;      ///< A submit file, a config file or a config.d folder.
    std::string newPath;      ///< Of the same kind; empty to compare `oldPath` on two releases.
    std::string historyFile;  ///< Real jobs to count each difference on; may be empty.
    base::Seconds timeout = prover::kDefaultSolverTime;
};

struct DiffResult {
    enum class Verdict { Same, Different, Unknown };

    /// One of the two things compared.
    struct Compared {
        std::string path;
        htcondor::Release release;
        bool isSubmitFile = false;
    };

    Verdict verdict = Verdict::Same;
    std::array<Compared, 2> compared;  ///< Old and new.
    prover::Comparison comparison;
    std::vector<std::string> uncompared;  ///< Knobs and commands that changed, and have no part in the verdict.
    std::optional<prover::HistoryCount> history;
    Assumed assumed = Assumed();  ///< An open one keeps the verdict from being Same.
};

/// `same`, `different` or `unknown`.
std::string_view nameOf(DiffResult::Verdict verdict);

/// Throws InputError, also if there is no `z3`.
DiffResult diff(const DiffRequest& request);

}  // namespace holdcheck::commands
