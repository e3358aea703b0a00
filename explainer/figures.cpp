// What an ad's usage figures and counters do and do not say.
#include <fmt/core.h>

#include <algorithm>

#include "explainer/explain.h"
#include "htcondor/attributes.h"

namespace holdcheck::explainer {
namespace {

using evaluator::Value;
using htcondor::JobStatus;
using policy::Attr;
using policy::slotOf;

/// The attribute with the catalogue's unit, and its note unless there is something better to say.
Figure catalogueFigure(const QueuedJob& job, Attr attr, std::string meaning = {}) {
    const htcondor::AttributeInfo& info = *htcondor::findAttribute(job.ad().name(slotOf(attr)));
    if (!info.existsIn(job.release())) meaning = fmt::format("HTCondor has it only since {}", info.since->text());
    const Value value = job.value(attr);
    return {std::string(info.name), value,
            std::string(value.isNumber() && info.unit != htcondor::AttributeUnit::Count ? nameOf(info.unit) : ""),
            meaning.empty() ? std::string(info.note) : std::move(meaning)};
}

std::optional<double> numberIn(const QueuedJob& job, Attr attr) {
    return job.integer(attr) ? std::optional(job.value(attr).number()) : std::nullopt;
}

/// The time that `RemoteUserCpu` covers, which is one attempt, and how to write it.
std::optional<std::pair<double, std::string>> attemptLength(const QueuedJob& job) {
    const auto start = job.date(Attr::JobCurrentStartDate);
    if (job.status() == JobStatus::Running || job.status() == JobStatus::Suspended) {
        if (!start || job.now() <= start) return std::nullopt;
        return std::pair(static_cast<double>(*job.now() - *start), "(time() - JobCurrentStartDate)");
    }
    const bool ranOnce = job.integer(Attr::JobRunCount).value_or(1) <= 1;
    for (const Attr attr : {ranOnce ? Attr::CommittedTime : Attr::LastRemoteWallClockTime,
                            ranOnce ? Attr::RemoteWallClockTime : Attr::CommittedTime}) {
        if (numberIn(job, attr) > 0) return std::pair(*numberIn(job, attr), job.ad().name(slotOf(attr)));
    }
    return std::nullopt;
}

std::string shareOfRequest(double used, std::optional<double> request, std::string_view name) {
    if (!(request > 0)) return {};
    if (used <= *request) return fmt::format("{:.0f}% of `{}`", 100 * used / *request, name);
    return fmt::format("{:.3g} times `{}`", used / *request, name);
}

std::string withShare(const std::string& amount, const std::string& share) {
    return share.empty() ? amount : fmt::format("{} ({})", amount, share);
}

std::string joinedMeanings(const std::vector<std::string>& parts) {
    std::string text;
    for (const std::string& part : parts) text += (text.empty() || part.empty() ? "" : "; ") + part;
    return text;
}

void addCpuFigures(const QueuedJob& job, std::vector<Figure>& figures) {
    if (!job.integer(Attr::RemoteUserCpu) && !job.integer(Attr::RemoteSysCpu)) return;
    const double seconds =
        numberIn(job, Attr::RemoteUserCpu).value_or(0) + numberIn(job, Attr::RemoteSysCpu).value_or(0);
    std::vector<std::string> meaning{"CPU time of the latest attempt alone"};
    if (job.looksUnmeasured()) {
        meaning = {
            fmt::format("{} job may go unmeasured, so this need not mean idle: a hold for low CPU would be premature",
                        job.integer(Attr::InteractiveJob) > 0 ? "an interactive" : "a Docker")};
    } else if (job.integer(Attr::WantDocker) > 0 && !job.release().has(htcondor::Behaviour::DockerSystemCpu)) {
        meaning.emplace_back("this release loses a Docker job's system time");
    } else if (seconds == 0) {
        meaning.emplace_back("it is counted in whole seconds, and a short job may report none");
    }
    for (const std::string_view part : {"RemoteUserCpu", "RemoteSysCpu"}) {
        if (job.leavesOut(part)) meaning.push_back(fmt::format("without `{}`, which this partial ad leaves out", part));
    }
    figures.push_back({"RemoteSysCpu + RemoteUserCpu", Value::ofReal(seconds), "s", joinedMeanings(meaning)});
    if (seconds == 0) {
        figures.back().gist = "no CPU time (which may only mean that none was measured)";
    } else if (!attemptLength(job)) {
        figures.back().gist = fmt::format("{:.0f} s of CPU time", seconds);
    }

    const std::optional<double> request = numberIn(job, Attr::RequestCpus);
    if (const auto length = attemptLength(job)) {
        const double cores = seconds / length->first;
        figures.push_back(
            {"(RemoteSysCpu + RemoteUserCpu) / " + length->second, Value::ofReal(cores), "cores",
             joinedMeanings(
                 {"the average over that attempt, file transfer included",
                  shareOfRequest(cores, request, "RequestCpus"),
                  job.status() == JobStatus::Running ? "too low, since CPU time reaches the queue late" : ""})});
        if (seconds > 0)
            figures.back().gist =
                withShare(fmt::format("{:.2f} cores in use", cores), shareOfRequest(cores, request, "RequestCpus"));
    }
    if (request) figures.push_back(catalogueFigure(job, Attr::RequestCpus));
    figures.push_back(catalogueFigure(job, Attr::CpusUsage));
}

/// The least value that the schedd would round up to `rounded`; nothing if it is not a rounded figure.
std::optional<std::int64_t> leastBehind(const policy::Rounding& rounding, std::int64_t rounded) {
    if (rounded <= 0) return std::nullopt;
    std::int64_t low = 1;
    for (std::int64_t high = rounded; low < high;) {
        const std::int64_t middle = low + (high - low) / 2;
        if (rounding.apply(middle) >= rounded) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low < rounded && rounding.apply(low) == rounded ? std::optional(low) : std::nullopt;
}

std::string roundingMeaning(const QueuedJob& job, Attr attr) {
    const auto rounding = std::ranges::find(job.pool().roundings, attr, &policy::Rounding::attr);
    if (rounding == job.pool().roundings.end()) return {};
    const std::int64_t size = *job.integer(attr);
    const auto mebibytes = [](std::int64_t kib) { return (kib + 1023) / 1024; };
    if (const std::optional<std::int64_t> exact = job.integer(rounding->raw))
        return *exact == size
                   ? ""
                   : fmt::format("rounded up by the schedd from {} KiB, which is {} MiB", *exact, mebibytes(*exact));
    const std::optional<std::int64_t> least = leastBehind(*rounding, size);
    return least ? fmt::format("rounded up by the schedd: the true peak is anywhere from {} to {} MiB",
                               mebibytes(*least), mebibytes(size))
                 : "";
}

void addMemoryFigures(const QueuedJob& job, std::vector<Figure>& figures) {
    const std::optional<double> used = numberIn(job, Attr::MemoryUsage);
    const std::optional<double> request = numberIn(job, Attr::RequestMemory);
    if (used) {
        const bool isDerived = job.ad().at(slotOf(Attr::MemoryUsage)).expression != nullptr;
        figures.push_back(catalogueFigure(
            job, Attr::MemoryUsage,
            joinedMeanings({"the peak of all attempts",
                            isDerived ? "an integer worked out from `ResidentSetSize`, and rounded with it" : "",
                            shareOfRequest(*used, request, "RequestMemory")})));
        figures.back().gist = withShare(fmt::format("a peak of {:.0f} MiB of memory", *used),
                                        shareOfRequest(*used, request, "RequestMemory"));
    } else if (job.looksUnmeasured()) {
        figures.push_back(catalogueFigure(job, Attr::MemoryUsage,
                                          job.leavesOut("MemoryUsage")
                                              ? "if the whole ad lacks it too, a policy on memory is blind to this job"
                                              : "not measured, so a policy on memory is blind to this job"));
    } else if (job.ad().at(slotOf(Attr::MemoryUsage)).present || (job.status() && !job.isPartial())) {
        figures.push_back(
            catalogueFigure(job, Attr::MemoryUsage,
                            "no usage update has reached the queue, so a policy on memory is blind to this job"));
        figures.back().gist = "no figure for memory";
    }
    if (job.integer(Attr::ResidentSetSize))
        figures.push_back(catalogueFigure(job, Attr::ResidentSetSize, roundingMeaning(job, Attr::ResidentSetSize)));
    if (!request) return;
    const bool isExpression = job.ad().at(slotOf(Attr::RequestMemory)).expression != nullptr;
    figures.push_back(catalogueFigure(
        job, Attr::RequestMemory,
        isExpression ? "an expression, shown as it is now; each attempt keeps the value that it was matched with"
                     : "a request is not a cap, unless the execute machine enforces it"));
}

void addHistoryFigures(const QueuedJob& job, std::vector<Figure>& figures) {
    if (job.integer(Attr::DiskUsage) > job.integer(Attr::RequestDisk) && job.integer(Attr::RequestDisk))
        figures.push_back(catalogueFigure(
            job, Attr::DiskUsage, joinedMeanings({"more than `RequestDisk`", roundingMeaning(job, Attr::DiskUsage)})));
    if (job.integer(Attr::JobRunCount) > 1) {
        figures.push_back(
            catalogueFigure(job, Attr::JobRunCount, "attempts, whether or not they got as far as executing"));
        if (job.integer(Attr::NumJobStarts) != job.integer(Attr::JobRunCount))
            figures.push_back(catalogueFigure(job, Attr::NumJobStarts));
        figures.push_back(catalogueFigure(job, Attr::RemoteWallClockTime));
    }
    if (job.integer(Attr::NumHolds) > 1) figures.push_back(catalogueFigure(job, Attr::NumHolds));
    const bool bySignal = job.integer(Attr::ExitBySignal) > 0;
    if (job.integer(Attr::ExitCode)) {
        const bool isCurrent = job.status() == JobStatus::Completed && !bySignal;
        figures.push_back(catalogueFigure(job, Attr::ExitCode, isCurrent ? "how the job ended" : ""));
    }
    if (bySignal) figures.push_back(catalogueFigure(job, Attr::ExitSignal));
}

}  // namespace

std::vector<Figure> figuresOf(const QueuedJob& job) {
    std::vector<Figure> figures;
    const bool hasNotRun = job.integer(Attr::NumJobStarts) == 0 && !job.date(Attr::JobCurrentStartDate);
    if (hasNotRun) return figures;
    addCpuFigures(job, figures);
    addMemoryFigures(job, figures);
    addHistoryFigures(job, figures);
    for (Figure& figure : figures) figure.isLeftOut = figure.value.isUndefined() && job.leavesOut(figure.name);
    return figures;
}

}  // namespace holdcheck::explainer
