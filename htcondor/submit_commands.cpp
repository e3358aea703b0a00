#include "htcondor/submit_commands.h"

#include "base/text.h"

namespace holdcheck::htcondor {

std::span<const SubmitCommand> submitCommands() {
    using enum SubmitCommand::Kind;
    using enum Behaviour;
    static constexpr SubmitCommand kCommands[] = {
        {"periodic_hold", "PeriodicHold"},
        {"periodic_hold_reason", "PeriodicHoldReason"},
        {"periodic_hold_subcode", "PeriodicHoldSubCode"},
        {"periodic_release", "PeriodicRelease"},
        {"periodic_remove", "PeriodicRemove"},
        {"periodic_vacate", "PeriodicVacate", Expression, PeriodicVacate},
        {"on_exit_hold", "OnExitHold"},
        {"on_exit_hold_reason", "OnExitHoldReason"},
        {"on_exit_hold_subcode", "OnExitHoldSubCode"},
        {"on_exit_remove", "OnExitRemove", Special},
        {"allowed_job_duration", "AllowedJobDuration", Expression, AllowedJobDuration},
        {"allowed_execute_duration", "AllowedExecuteDuration", Expression, AllowedExecuteDuration},
        {"leave_in_queue", "LeaveJobInQueue"},
        {"max_retries", "JobMaxRetries", Special, MaxRetries},
        {"success_exit_code", "JobSuccessExitCode", Special, MaxRetries},
        {"retry_until", "", Special, MaxRetries},

        {"request_cpus", "RequestCpus", Special},
        {"request_memory", "RequestMemory", Special},
        {"request_disk", "RequestDisk", Special},
        {"request_gpus", "RequestGPUs", Special},
        {"retry_request_memory", "", Special, RetryRequestMemory},
        {"retry_request_memory_increase", "", Special, RetryRequestMemory},
        {"retry_request_memory_max", "", Special, RetryRequestMemory},
        {"retry_request_disk", "", Special, RetryRequestDisk},

        {"executable", "Cmd", String},
        {"arguments", "Args", Special},
        {"universe", "JobUniverse", Special},
        {"docker_image", "DockerImage", Special},
        {"container_image", "ContainerImage", Special},
        {"grid_resource", "GridResource", String},
        {"hold", "", Special},
        {"priority", "prio", Special},
        {"nice_user", "NiceUser", Special},
        {"accounting_group", "AcctGroup", Special},
        {"accounting_group_user", "AcctGroupUser", Special},
        {"batch_name", "JobBatchName", Special},
        {"should_transfer_files", "ShouldTransferFiles", Special},
        {"description", "JobDescription", String},
        {"input", "In", String},
        {"output", "Out", String},
        {"error", "Err", String},
        {"requirements", "Requirements"},
        {"rank", "Rank"},
        {"job_max_vacate_time", "JobMaxVacateTime"},
        {"want_graceful_removal", "WantGracefulRemoval"},
        {"max_job_retirement_time", "MaxJobRetirementTime"},
        {"job_lease_duration", "JobLeaseDuration"},
        {"next_job_start_delay", "NextJobStartDelay"},
        {"deferral_time", "DeferralTime"},
        {"deferral_window", "DeferralWindow", Special},
        {"deferral_prep_time", "DeferralPrepTime", Special},
        {"cron_window", "CronWindow", Special},
        {"cron_prep_time", "CronPrepTime", Special},
        {"cron_minute", "CronMinute", String},
        {"cron_hour", "CronHour", String},
        {"cron_day_of_month", "CronDayOfMonth", String},
        {"cron_month", "CronMonth", String},
        {"cron_day_of_week", "CronDayOfWeek", String},
        {"noop_job", "IsNoopJob"},
        {"max_transfer_input_mb", "MaxTransferInputMB"},
        {"max_transfer_output_mb", "MaxTransferOutputMB"},
        {"job_machine_attrs", "JobMachineAttrs", String},
        {"job_machine_attrs_history_length", "JobMachineAttrsHistoryLength", Integer},
        {"checkpoint_exit_code", "SuccessCheckpointExitCode", Integer},
        {"kill_sig", "KillSig", Special},
        {"remove_kill_sig", "RemoveKillSig", Special},
        {"hold_kill_sig", "HoldKillSig", Special},
        {"kill_sig_timeout", "KillSigTimeout", Integer},
        {"stream_output", "StreamOut", Boolean},
        {"stream_error", "StreamErr", Boolean},
    };
    return kCommands;
}

const SubmitCommand* findSubmitCommand(std::string_view name) {
    static const base::NameMap<const SubmitCommand*> byName = [] {
        base::NameMap<const SubmitCommand*> all;
        for (const SubmitCommand& command : submitCommands()) {
            all.emplace(command.name, &command);
            if (!command.attribute.empty()) all.emplace(command.attribute, &command);
        }
        return all;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

}  // namespace holdcheck::htcondor
