// The commands that say when a job starts and how it is stopped.

#include <algorithm>
#include <array>

#include "readers/submit/job_attributes.h"

namespace holdcheck::readers {
namespace {

/// Those that HTCondor has names for, with their numbers on Linux.
constexpr std::array<std::pair<std::string_view, long long>, 28> kSignals{{
    {"SIGHUP", 1},   {"SIGINT", 2},    {"SIGQUIT", 3},  {"SIGILL", 4},   {"SIGTRAP", 5},  {"SIGABRT", 6},
    {"SIGBUS", 7},   {"SIGFPE", 8},    {"SIGKILL", 9},  {"SIGUSR1", 10}, {"SIGSEGV", 11}, {"SIGUSR2", 12},
    {"SIGPIPE", 13}, {"SIGALRM", 14},  {"SIGTERM", 15}, {"SIGCHLD", 17}, {"SIGCONT", 18}, {"SIGSTOP", 19},
    {"SIGTSTP", 20}, {"SIGTTIN", 21},  {"SIGTTOU", 22}, {"SIGURG", 23},  {"SIGXCPU", 24}, {"SIGXFSZ", 25},
    {"SIGPROF", 27}, {"SIGWINCH", 28}, {"SIGIO", 29},   {"SIGSYS", 31},
}};

std::optional<std::int64_t> literalInteger(const JobDraft& draft, std::string_view name) {
    const JobAttribute* attribute = draft.job.find(name);
    const auto* value =
        attribute != nullptr ? std::get_if<std::int64_t>(&attribute->expression->root.literal) : nullptr;
    return value != nullptr ? std::optional(*value) : std::nullopt;
}

void applySignals(JobDraft& draft) {
    constexpr std::int64_t kVanilla = 5;
    for (const std::string_view command : {"kill_sig", "remove_kill_sig", "hold_kill_sig"}) {
        const auto setting = draft.command(command);
        if (!setting) continue;
        const auto* signal = std::ranges::find_if(kSignals, [&](const auto& each) {
            return base::sameName(each.first, setting->text()) || base::toInteger(setting->text()) == each.second;
        });
        if (signal == kSignals.end()) {
            draft.reject(*setting, "a signal, such as `SIGTERM` or 15");
        } else {
            draft.setLiteral(htcondor::findSubmitCommand(command)->attribute, std::string(signal->first),
                             setting->place);
        }
    }
    if (literalInteger(draft, "JobUniverse").value_or(kVanilla) != kVanilla)
        draft.setDefault("KillSig", std::string("SIGTERM"));
}

void applyDeferral(JobDraft& draft) {
    constexpr std::int64_t kUsualPreparation = 300;
    const std::array starts{"DeferralTime", "CronMinute", "CronHour", "CronDayOfMonth", "CronMonth", "CronDayOfWeek"};
    if (std::ranges::none_of(starts, [&](const char* name) { return draft.job.find(name) != nullptr; })) return;
    const auto apply = [&](std::string_view ofCron, std::string_view own, std::int64_t usual) {
        const std::string_view attribute = htcondor::findSubmitCommand(own)->attribute;
        auto setting = draft.command(ofCron);
        if (!setting) setting = draft.command(own);
        if (setting) {
            draft.setExpression(attribute, *setting);
        } else {
            draft.setLiteral(attribute, usual);
        }
    };
    apply("cron_window", "deferral_window", 0);
    apply("cron_prep_time", "deferral_prep_time", kUsualPreparation);
}

void applyLease(JobDraft& draft) {
    constexpr std::int64_t kShortestLease = 20;
    // The built-in default is among those that every job has.
    const auto usual =
        draft.job.find("JobLeaseDuration") == nullptr ? draft.knob("JOB_DEFAULT_LEASE_DURATION") : std::nullopt;
    if (usual && usual->value.locateAll()) draft.setExpression("JobLeaseDuration", *usual);
    const std::int64_t lease = literalInteger(draft, "JobLeaseDuration").value_or(0);
    if (lease > 0 && lease < kShortestLease)
        draft.setLiteral("JobLeaseDuration", kShortestLease, draft.job.find("JobLeaseDuration")->statement);
}

}  // namespace

void applyTiming(JobDraft& draft) {
    applySignals(draft);
    applyDeferral(draft);
    applyLease(draft);
    if (const JobAttribute* code = draft.job.find("SuccessCheckpointExitCode"))
        draft.setLiteral("WantFTOnCheckpoint", true, code->statement);
}

}  // namespace holdcheck::readers
