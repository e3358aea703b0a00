#include "htcondor/knob_defaults.h"

#include "base/text.h"

namespace holdcheck::htcondor {

std::span<const KnobDefault> knobDefaults() {
    using enum KnobDefault::Kind;
    using enum Behaviour;
    // The first row that fits the release counts.
    static constexpr KnobDefault kDefaults[] = {
        {"MINUTE", "60"},
        {"HOUR", "3600"},

        {"PERIODIC_EXPR_INTERVAL", "60", Setting, OneMinutePolicyInterval},
        {"PERIODIC_EXPR_INTERVAL", "300", Setting},
        {"PERIODIC_EXPR_TIMESLICE", "0.01", Setting},
        {"MAX_PERIODIC_EXPR_INTERVAL", "1200", Setting},
        {"STARTER_INITIAL_UPDATE_INTERVAL", "8", Setting},
        {"STARTER_UPDATE_INTERVAL", "300", Internal},
        {"STARTER_UPDATE_INTERVAL_TIMESLICE", "0.1", Internal},
        {"SHADOW_QUEUE_UPDATE_INTERVAL", "900", Internal},
        {"SHADOW_LAZY_QUEUE_UPDATE", "true", Setting},
        {"SCHEDD_INTERVAL", "300", Internal},
        {"NEGOTIATOR_INTERVAL", "60", Setting},
        {"NEGOTIATOR_CYCLE_DELAY", "20", Internal},
        {"POLLING_INTERVAL", "5", Setting},
        {"UPDATE_INTERVAL", "300", Setting},
        {"CGROUP_POLLING_INTERVAL", "5", Setting},

        {"SYSTEM_MAX_RELEASES", "-1", Setting, SystemMaxReleases},
        {"SCHEDULER_UNIVERSE_COOL_DOWN_DURATION", "300", Setting, SchedulerCoolDown},
        {"GRACEFULLY_REMOVE_JOBS", "true", Setting},
        {"SYSTEM_JOB_MACHINE_ATTRS", "Cpus,SlotWeight"},
        {"SYSTEM_JOB_MACHINE_ATTRS_HISTORY_LENGTH", "1", Setting},
        {"SCHEDD_ROUND_ATTR_DiskUsage", "25%"},
        {"SCHEDD_ROUND_ATTR_ExecutableSize", "25%"},
        {"SCHEDD_ROUND_ATTR_ImageSize", "25%"},
        {"SCHEDD_ROUND_ATTR_NumCkpts", "4"},
        {"SCHEDD_ROUND_ATTR_ProportionalSetSizeKb", "25%"},
        {"SCHEDD_ROUND_ATTR_ResidentSetSize", "25%"},

        {"DEFAULT_JOB_MAX_RETRIES", "2", Setting, TwoDefaultRetries},
        {"DEFAULT_JOB_MAX_RETRIES", "10", Setting},
        {"JOB_DEFAULT_LEASE_DURATION", "2400"},
        {"JOB_DEFAULT_REQUESTCPUS", "1"},
        {"JOB_DEFAULT_REQUESTMEMORY", "128", Macro, ConstantDefaultRequests},
        {"JOB_DEFAULT_REQUESTMEMORY", "ifthenelse(MemoryUsage =!= UNDEFINED,MemoryUsage,(ImageSize+1023)/1024)"},
        {"JOB_DEFAULT_REQUESTDISK", "MAX({1024, (TransferInputSizeMB+1) * 1.25}) * 1024", Macro,
         ConstantDefaultRequests},
        {"JOB_DEFAULT_REQUESTDISK", "DiskUsage"},

        {"CGROUP_MEMORY_LIMIT_POLICY", "hard", Macro, HardMemoryLimit},
        {"CGROUP_MEMORY_LIMIT_POLICY", "none"},
        {"BASE_CGROUP", "htcondor"},
        {"STARTD_ENFORCE_DISK_LIMITS", "false", Setting},
        {"MODIFY_REQUEST_EXPR_REQUESTCPUS", "quantize(RequestCpus,{1})"},
        {"MODIFY_REQUEST_EXPR_REQUESTMEMORY", "quantize(RequestMemory,{128})"},
        {"MODIFY_REQUEST_EXPR_REQUESTDISK", "quantize(RequestDisk,{Target.DiskQuantum?:1024})"},
        {"SLOT_WEIGHT", "Cpus"},
        {"START", "True"},
        {"SUSPEND", "False"},
        {"CONTINUE", "True"},
        {"PREEMPT", "False"},
        {"KILL", "False"},
        {"WANT_SUSPEND", "False"},
        {"WANT_VACATE", "True"},
        {"IS_OWNER", "False"},
        {"PREEMPTION_REQUIREMENTS", "False"},
        {"CLAIM_WORKLIFE", "1200"},
        {"KILLING_TIMEOUT", "30", Setting},
        {"MAXJOBRETIREMENTTIME", "0", Internal},
        {"MachineMaxVacateTime", "$(MaxVacateTime)"},
        {"MaxVacateTime", "10 * $(MINUTE)"},
        {"MaxSuspendTime", "10 * $(MINUTE)"},
        {"StartIdleTime", "15 * $(MINUTE)"},
        {"ContinueIdleTime", "5 * $(MINUTE)"},
        {"BackgroundLoad", "0.3"},
        {"HighLoad", "0.5"},
        {"ActivityTimer", "(time() - EnteredCurrentActivity)"},
        {"StateTimer", "(time() - EnteredCurrentState)"},
        {"BenchmarkTimer", "(time() - LastBenchmark)"},
        {"SmallJob", "(TARGET.ImageSize <  (15 * 1024))"},
        {"MediumJob", "(TARGET.ImageSize >= (15 * 1024) && TARGET.ImageSize < (50 * 1024))"},
        {"BigJob", "(TARGET.ImageSize >= (50 * 1024))"},
        {"STANDARD", "1"},
        {"VANILLA", "5"},
        {"MPI", "8"},
        {"VM", "13"},
        {"IsStandard", "(TARGET.JobUniverse == $(STANDARD))"},
        {"IsVanilla", "(TARGET.JobUniverse == $(VANILLA))"},
        {"IsMPI", "(TARGET.JobUniverse == $(MPI))"},
        {"IsVM", "(TARGET.JobUniverse == $(VM))"},

        {"IsWindows", "false"},
        {"LOCAL_CONFIG_DIR_EXCLUDE_REGEXP",
         R"(^((\..*)|(.*\.pl)|(.*\.py)|(.*\.sh)|(.*~)|(#.*)|(.*\.rpmsave)|(.*\.rpmnew)|(.*\.dpkg-old)|(.*\.dpkg-dist)|(.*\.cfsaved))$)"},

        {"ARCH", "X86_64", Machine},
        {"OPSYS", "LINUX", Machine},
        {"OPSYSANDVER", "AlmaLinux9", Machine},
        {"OPSYSMAJORVER", "9", Machine},
        {"OPSYSVER", "900", Machine},
        {"HOSTNAME", "localhost", Machine},
        {"FULL_HOSTNAME", "localhost", Machine},
        {"UID_DOMAIN", "localhost", Machine},
        {"FILESYSTEM_DOMAIN", "localhost", Machine},
        {"IP_ADDRESS", "127.0.0.1", Machine},
        {"USERNAME", "condor", Machine},
        {"DETECTED_CORES", "1", Machine},
        {"DETECTED_CPUS", "1", Machine},
        {"DETECTED_CPUS_LIMIT", "1", Machine},
        {"DETECTED_PHYSICAL_CPUS", "1", Machine},
        {"NUM_CPUS", "1", Machine},
        {"DETECTED_MEMORY", "2048", Machine},
        {"RELEASE_DIR", "/usr", Machine},
        {"BIN", "/usr/bin", Machine},
        {"SBIN", "/usr/sbin", Machine},
        {"LIBEXEC", "/usr/libexec/condor", Machine},
        {"LOCAL_DIR", "/var", Machine},
        {"LOG", "/var/log/condor", Machine},
        {"SPOOL", "/var/lib/condor/spool", Machine},
    };
    return kDefaults;
}

const KnobDefault* findKnobDefault(std::string_view name, const Release& release) {
    static const base::NameMap<std::vector<const KnobDefault*>> byName = [] {
        base::NameMap<std::vector<const KnobDefault*>> all;
        for (const KnobDefault& row : knobDefaults()) all[std::string(row.name)].push_back(&row);
        return all;
    }();
    const auto rows = byName.find(name);
    if (rows == byName.end()) return nullptr;
    for (const KnobDefault* row : rows->second) {
        if (!row->onlyWith || release.has(*row->onlyWith)) return row;
    }
    return nullptr;
}

}  // namespace holdcheck::htcondor
