#include "tester/init/sample_job.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"

namespace holdcheck::tester {
namespace {

std::string sampleTime(double seconds) { return base::formatDuration(std::llround(seconds)); }

std::string sizesOfSample(const SampleJob& job, double share) {
    std::string cells = fmt::format(", ResidentSetSize: {}", std::llround(job.memory * share * 1024));
    if (job.disk) cells += fmt::format(", DiskUsage: {}", std::llround(*job.disk * share * 1024));
    return cells;
}

std::string cpuOfSample(const SampleJob& job, double seconds) {
    const double cpu = job.cores * seconds;
    std::string cells =
        fmt::format("time: {}, RemoteUserCpu: {}", sampleTime(seconds), std::llround(cpu * (1 - job.systemShare)));
    return job.systemShare > 0 ? cells + fmt::format(", RemoteSysCpu: {}", std::llround(cpu * job.systemShare)) : cells;
}

std::vector<std::string> rowsOfSample(const SampleJob& job) {
    std::string figures;
    for (const auto& [name, value] : job.figures) figures += fmt::format(", {}: {:.6g}", name, value);
    const auto attempt = [](int number) { return number > 1 ? fmt::format("attempt: {}, ", number) : ""; };
    const std::string stop = job.isRequeued ? fmt::format("ExitCode: {}", job.exitCode)
                             : !job.hold    ? "event: evict"
                                            : fmt::format("event: hold, HoldReasonCode: {}, HoldReasonSubCode: {}",
                                                          job.hold->code, job.hold->subcode);
    std::vector<std::string> rows;
    if (job.restarts > 0) rows.push_back(fmt::format("time: 0{}{}", sizesOfSample(job, job.earlierShare), figures));
    for (int number = 1; number <= job.restarts; ++number)
        rows.push_back(fmt::format("{}{}, {}", attempt(number), cpuOfSample(job, job.earlierDuration), stop));
    const SampleJob small{.disk = job.disk ? std::optional(1.0) : std::nullopt};
    rows.push_back(
        fmt::format("{}time: 0{}{}", attempt(job.restarts + 1), sizesOfSample(job.surges ? small : job, 1), figures));
    const std::string ending = job.isKilled        ? ", ExitSignal: 9"
                               : job.exitCode != 0 ? fmt::format(", ExitCode: {}", job.exitCode)
                                                   : "";
    rows.push_back(cpuOfSample(job, job.duration) + (job.surges ? sizesOfSample(job, 1) : "") + ending);
    return rows;
}

std::vector<std::string> pastOfSample(const SampleJob& job, const SampleJob& plain) {
    std::vector<std::string> deeds;
    if (job.neverStarts) deeds.emplace_back("never starts");
    if (job.restarts == 0) return deeds;
    std::string past = job.hold         ? fmt::format("is held with code {}", job.hold->code)
                       : job.isRequeued ? "is run again"
                                        : "is evicted";
    if (job.hold && job.hold->subcode != 0) past += fmt::format(" and subcode {}", job.hold->subcode);
    if (job.restarts > 1) past += fmt::format(" {} times", job.restarts);
    if (job.earlierDuration != plain.earlierDuration) past += " after " + sampleTime(job.earlierDuration);
    if (job.earlierShare != 1) past += fmt::format(" at {:.4g}% of its size", 100 * job.earlierShare);
    deeds.push_back(past);
    if (job.wait > 0) deeds.push_back("waits " + sampleTime(job.wait));
    return deeds;
}

}  // namespace

std::vector<std::string> SampleJob::settings() const {
    std::vector<std::string> lines;
    std::string job;
    for (const auto& [name, value] : attributes) job += fmt::format("{}{}: {}", job.empty() ? "" : ", ", name, value);
    if (isRequeued && restarts > 0)
        job += fmt::format("{}OnExitRemove: {{expression: NumJobStarts > {}}}", job.empty() ? "" : ", ", restarts);
    if (!job.empty()) lines.push_back("job: {" + job + "}");
    std::vector<std::string_view> macros;
    if (liftsMemoryLimit) macros.emplace_back("CGROUP_MEMORY_LIMIT_POLICY: none");
    if (isSuspended)
        macros.emplace_back("WANT_SUSPEND: true, SUSPEND: time() - JobStart < 60, CONTINUE: time() - JobStart >= 60");
    if (!macros.empty()) lines.push_back(fmt::format("macros: {{{}}}", fmt::join(macros, ", ")));
    if (neverStarts) lines.emplace_back("start-delay: never");
    if (!neverStarts && restarts > 0 && wait > 0)
        lines.push_back(fmt::format("start-delay: [2s, {}]", sampleTime(wait)));
    lines.emplace_back("trace:");
    for (const std::string& row : rowsOfSample(*this)) lines.push_back(fmt::format("  - {{{}}}", row));
    return lines;
}

std::string SampleJob::name(const SampleJob& plain) const {
    std::vector<std::string> with;
    for (const auto& [name, value] : attributes) {
        if (!plain.attributes.contains(name) || plain.attributes.at(name) != value)
            with.push_back(fmt::format("{} {}", name, value));
    }
    if (liftsMemoryLimit != plain.liftsMemoryLimit) with.emplace_back("a memory limit");
    std::vector<std::string> deeds = pastOfSample(*this, plain);
    if (isSuspended) deeds.emplace_back("is suspended for a minute");
    if (cores != plain.cores) deeds.push_back(fmt::format("uses {:.6g} cores", cores));
    if (memory != plain.memory) deeds.push_back(fmt::format("uses {:.0f} MiB of memory", memory));
    if (disk != plain.disk) deeds.push_back(fmt::format("uses {:.0f} MiB of disk", disk.value_or(0)));
    for (const auto& [name, value] : plain.figures) {
        if (!figures.contains(name)) deeds.push_back("reports no " + name);
        if (figures.contains(name) && figures.at(name) != value)
            deeds.push_back(fmt::format("reports {} {:.6g}", name, figures.at(name)));
    }
    if (surges) deeds.emplace_back("grows only as it ends");
    if (duration != plain.duration || deeds.empty()) deeds.push_back("runs for " + sampleTime(duration));
    if (isKilled) deeds.emplace_back("is killed");
    if (!isKilled && exitCode != 0) deeds.push_back(fmt::format("exits with code {}", exitCode));
    return fmt::format("a job {}that {}", with.empty() ? "" : "with " + base::listed(with) + " ", base::listed(deeds));
}

}  // namespace holdcheck::tester
