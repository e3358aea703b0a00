#include "commands/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "backtester/record_findings.h"
#include "policy/policy_loader.h"
#include "prover/settings.h"
#include "readers/file_kind.h"

namespace holdcheck::commands {
namespace {

using base::Diagnostic;
using base::InputError;
using prover::ProofSubject;

constexpr std::size_t kMostJobsCompared = 200;

void checkHoldsNoSubmitFile(const std::string& folder, const base::Files& files) {
    for (const std::string& path : readers::configFilesIn(folder, files)) {
        if (readers::kindOfName(path) != readers::FileKind::Submit) continue;
        throw InputError(Diagnostic(fmt::format("`{}` is read as a config.d folder, but holds the submit file `{}`",
                                                folder, base::fileNameOf(path)))
                             .help("compare its files one at a time"));
    }
}

std::array<DiffResult::Compared, 2> whatIsCompared(const DiffRequest& request, const PoolInputs& pool) {
    const std::vector<htcondor::Release> releases = pool.releases();
    if (releases.size() > 2) throw InputError("at most two releases can be compared");
    if (request.newPath.empty() && releases.size() < 2)
        throw InputError(Diagnostic("there is nothing to compare it with: name a second path, or two releases")
                             .hint("for what an upgrade changes", "htcondor", "23.0,25"));
    std::array<DiffResult::Compared, 2> compared{
        {{request.oldPath, releases.front()},
         {request.newPath.empty() ? request.oldPath : request.newPath, releases.back()}}};
    for (DiffResult::Compared& each : compared) {
        if (pool.files().isFolder(each.path)) checkHoldsNoSubmitFile(each.path, pool.files());
        if (readers::kindOfName(each.path) == readers::FileKind::Dag)
            throw InputError(Diagnostic(fmt::format("`{}` is a DAG, which cannot be compared", each.path))
                                 .help("compare the submit files of its nodes"));
        each.isSubmitFile = policy::isSubmitFile(each.path, pool.files());
    }
    const auto isEmptyFolder = [&](const DiffResult::Compared& each) {
        return pool.files().isFolder(each.path) && readers::configFilesIn(each.path, pool.files()).empty();
    };
    if (std::ranges::all_of(compared, isEmptyFolder))
        throw InputError(
            Diagnostic(fmt::format("`{}` has no config files, so there is nothing to compare", compared[1].path))
                .note("as in HTCondor, the folders inside it are not read"));
    if (compared[0].isSubmitFile != compared[1].isSubmitFile) {
        const std::size_t job = compared[0].isSubmitFile ? 0 : 1;
        throw InputError(fmt::format("`{}` is a submit file and `{}` is not, so they cannot be compared",
                                     compared[job].path, compared[1 - job].path));
    }
    return compared;
}

/// One for a configuration; for a submit file, one for each job up to one past the most that are compared.
std::vector<ProofSubject> subjectsOf(const DiffResult::Compared& compared, PoolInputs& pool) {
    policy::PolicyFiles files{.config = pool.request().configPaths};
    if (compared.isSubmitFile) {
        files.submit = compared.path;
    } else {
        files.config.push_back(compared.path);
    }
    prover::LoadedSubjects loaded = prover::loadSubjects(files, pool.options(compared.release), kMostJobsCompared + 1);
    pool.say(loaded.notes);
    return std::move(loaded.subjects);
}

/// Gives what the records lack, and the counts therefore rest on.
base::Assumptions countRealJobs(const DiffRequest& request, PoolInputs& pool, const ProofSubject& old,
                                const ProofSubject& changed, DiffResult& result) {
    prover::HistoryCounter counter(old, changed, result.comparison.differences, request.pool.accepted);
    backtester::RecordFindings findings;
    pool.say(readers::readTraces(pool.files(), {request.historyFile}, policy::traceOptionsFor(counter.policy()),
                                 [&](const readers::Trace& trace) {
                                     for (const policy::RecordLacks& lacks : counter.add(trace)) findings.add(lacks);
                                 }));
    result.history = counter.count();
    return findings.assumptions();
}

prover::Comparison compareEachJob(const std::array<std::vector<ProofSubject>, 2>& subjects, prover::Solver& solver) {
    prover::Comparison all;
    std::set<std::pair<std::string, std::string>> seen;
    const std::size_t jobs = std::max(subjects[0].size(), subjects[1].size());
    for (std::size_t proc = 0; proc < std::min(jobs, kMostJobsCompared); ++proc) {
        // A job that only one file queues is set beside the other's last.
        const ProofSubject& old = subjects[0][std::min(proc, subjects[0].size() - 1)];
        const ProofSubject& changed = subjects[1][std::min(proc, subjects[1].size() - 1)];
        if (!seen.emplace(policyKeyOf(old), policyKeyOf(changed)).second) continue;
        prover::Comparison one = compare(old, changed, solver);
        for (prover::Difference& difference : one.differences)
            difference.proc = proc > 0 ? std::optional(proc) : std::nullopt;
        all.add(one);
    }
    if (jobs > kMostJobsCompared) {
        all.assumptions.add({.kind = "jobs-not-compared",
                             .detail = Diagnostic(fmt::format("only the first {} jobs of the submit files are compared",
                                                              kMostJobsCompared))});
    }
    return all;
}

}  // namespace

std::string_view nameOf(DiffResult::Verdict verdict) {
    return verdict == DiffResult::Verdict::Same        ? "same"
           : verdict == DiffResult::Verdict::Different ? "different"
                                                       : "unknown";
}

DiffResult diff(const DiffRequest& request) {
    PoolInputs pool(request.pool, {request.oldPath, request.newPath.empty() ? request.oldPath : request.newPath});
    DiffResult result{.compared = whatIsCompared(request, pool)};
    const std::array subjects{subjectsOf(result.compared[0], pool), subjectsOf(result.compared[1], pool)};
    {
        prover::Solver solver(request.timeout);
        result.comparison = compareEachJob(subjects, solver);
    }
    const auto submitFileOf = [&](std::size_t side) {
        return result.compared[side].isSubmitFile ? pool.files().read(result.compared[side].path) : nullptr;
    };
    result.uncompared =
        uncomparedSettings(subjects[0].front(), subjects[1].front(), {submitFileOf(0), submitFileOf(1)});
    if (subjects[0].size() != subjects[1].size()) result.uncompared.emplace_back("queue");
    if (!request.historyFile.empty()) {
        const base::Assumptions lacks = countRealJobs(request, pool, subjects[0].front(), subjects[1].front(), result);
        // A proof does not rest on the history.
        if (!result.comparison.differences.empty()) result.comparison.assumptions.add(lacks);
    }
    result.assumed = Assumed(result.comparison.differences.empty());
    result.assumed.add(result.comparison.assumptions, request.pool.accepted);
    const bool isOpen = !result.comparison.undecided.empty() || result.assumed.blocksGate();
    // A real job that is treated differently refutes a proof, whatever the proof left out.
    const bool isRefuted =
        result.history && result.history->changed > 0 && result.compared[0].release == result.compared[1].release;
    if (isRefuted && result.comparison.differences.empty() && !isOpen)
        result.comparison.undecided.emplace_back(
            "the history has jobs that the two treat differently, for a cause that was not found");
    result.verdict = !result.comparison.differences.empty() ? DiffResult::Verdict::Different
                     : isOpen || isRefuted                  ? DiffResult::Verdict::Unknown
                                                            : DiffResult::Verdict::Same;
    return result;
}

}  // namespace holdcheck::commands
