#include "simulator/workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.h"
#include "base/unknown_name.h"
#include "htcondor/hold_codes.h"
#include "simulator/machine/limits.h"

namespace holdcheck::simulator {
namespace {

using base::kHour;
using base::kMinute;
using evaluator::Value;
using Shape = WorkloadShape;

constexpr std::size_t kUsualWorkloads = 10;
constexpr std::array<WorkloadInfo, 16> kWorkloads{{
    {"busy", "Keeps its cores busy for 4 hours, within its requests", [](Shape&) {}},
    {"sleeping", "Uses no CPU for 4 hours", [](Shape& s) { s.cores = 0; }},
    {"stalls", "Busy for 2 hours, then uses no CPU for 2 more", [](Shape& s) { s.stalls = true; }},
    {"memory-leak", "Memory grows steadily to twice the slot's", [](Shape& s) { s.leaks = true; }},
    {"memory-spike", "Uses twice the slot's memory for one minute, half-way", [](Shape& s) { s.spikes = true; }},
    {"short", "Busy for 5 seconds, so it ends before the first update", [](Shape& s) { s.duration = 5; }},
    {"multi-core", "Uses four times the cores that it asked for", [](Shape& s) { s.cores *= 4; }},
    {"crashes", "Exits with code 1 after 10 minutes, every time",
     [](Shape& s) {
         s.duration = 10 * kMinute;
         s.exitCode = 1;
     }},
    {"killed", "Dies on signal 9 after 10 minutes, every time",
     [](Shape& s) {
         s.duration = 10 * kMinute;
         s.signal = 9;
     }},
    {"long-wait", "Waits 12 hours in the queue, then runs as `busy` does", [](Shape& s) { s.wait = 12 * kHour; }},
    {"idle-gpu", "Busy on its cores, but leaves its GPU idle",
     [](Shape& s) {
         s.gpus = std::max(s.gpus, 1.0);
         s.gpuShare = 0;
     }},
    {"checkpoints", "Runs as `busy` does, and saves a checkpoint every hour",
     [](Shape& s) { s.checkpointInterval = kHour; }},
    {"evicted", "Loses its machine once, half-way, then runs as `busy` does", [](Shape& s) { s.isEvicted = true; }},
    {"missing-input", "Its input transfer fails, every time",
     [](Shape& s) { s.failure = htcondor::hold_code::kTransferInputError; }},
    {"missing-output", "Runs as `busy` does, then its output transfer fails, every time",
     [](Shape& s) { s.failure = htcondor::hold_code::kTransferOutputError; }},
    {"cannot-execute", "Its program cannot be started, every time",
     [](Shape& s) { s.failure = htcondor::hold_code::kFailedToExecute; }},
}};

template <class Member>
bool setShapeDuration(Member& member, std::string_view text) {
    const std::optional<Seconds> seconds = base::parseDuration(text);
    if (seconds) member = *seconds;
    return seconds.has_value();
}

bool setShapeAmount(double& member, std::string_view text, double most) {
    const std::optional<double> amount = base::toReal(text);
    if (amount) member = *amount;
    return amount && *amount >= 0 && member <= most;
}

bool setShapeSize(double& member, std::string_view text) {
    const double size = parseMebibytes(text).value_or(-1);
    member = size;
    return size >= 0 && size <= 1e9;
}

template <class Member>
bool setShapeByte(Member& member, std::string_view text) {
    const long long number = base::toInteger(text).value_or(-1);
    if (number < 0 || number > 255) return false;
    member = static_cast<int>(number);
    return true;
}

using Text = std::string_view;
constexpr std::array<WorkloadParameter, 12> kWorkloadParameters{{
    {"duration", "a duration", "How long an attempt runs",
     [](Shape& s, Text t) { return setShapeDuration(s.duration, t); }},
    {"at", "a duration", "When the job stalls, spikes or is evicted",
     [](Shape& s, Text t) { return setShapeDuration(s.at, t); }},
    {"wait", "a duration", "The wait in the queue before each start",
     [](Shape& s, Text t) { return setShapeDuration(s.wait, t); }},
    {"cores", "a number", "Cores kept busy; default: as requested",
     [](Shape& s, Text t) { return setShapeAmount(s.cores, t, 1e5); }},
    {"system", "a share from 0 to 1", "The part of CPU time that is system time; default 0",
     [](Shape& s, Text t) { return setShapeAmount(s.systemShare, t, 1); }},
    {"memory", "MiB, or a size such as 2G", "Memory in use; default: half the request",
     [](Shape& s, Text t) { return setShapeSize(s.memory, t); }},
    {"peak", "MiB, or a size such as 2G", "The top of a leak or spike",
     [](Shape& s, Text t) { return setShapeSize(s.peak, t); }},
    {"disk", "MiB, or a size such as 2G", "Disk in use; default: half the request, at most 100 MiB",
     [](Shape& s, Text t) { return setShapeSize(s.disk, t); }},
    {"gpu", "a share from 0 to 1", "How busy it keeps the GPUs that it asked for; default 0.9",
     [](Shape& s, Text t) { return setShapeAmount(s.gpuShare, t, 1); }},
    {"checkpoint", "a duration of a minute or more", "The time between checkpoints",
     [](Shape& s, Text t) { return setShapeDuration(s.checkpointInterval, t) && s.checkpointInterval >= kMinute; }},
    {"exit-code", "a number from 0 to 255", "The exit code",
     [](Shape& s, Text t) {
         s.signal.reset();
         return setShapeByte(s.exitCode, t);
     }},
    {"signal", "a number from 0 to 255", "The signal that ends it",
     [](Shape& s, Text t) { return setShapeByte(s.signal, t); }},
}};

/// An old release's default request is the size of the executable, which no program keeps to.
constexpr std::int64_t kSmallestRealRequest = 2;

Shape shapeWithinRequests(const policy::Policy& policy) {
    const evaluator::Ad& job = policy.original();
    const SlotSize slot = slotFor(job, {policy.release()}, &policy.machine()).value_or(SlotSize{});
    const std::int64_t memory = slot.requestMemory < kSmallestRealRequest ? slot.memory() : slot.requestMemory;
    return {.cores = static_cast<double>(slot.cpus()),
            .memory = static_cast<double>(memory) / 2,
            .peak = 2 * static_cast<double>(slot.memory()),
            .disk = std::min(100.0, static_cast<double>(slot.requestDisk) / 1024 / 2),
            .gpus = static_cast<double>(slot.gpus),
            .gpuReport = policy.pool().slotRefreshInterval};
}

readers::Series cpuSeriesOf(std::string attribute, const Shape& shape, double share, Seconds stop) {
    return {std::move(attribute),
            {{0, Value::ofReal(0)}, {stop, Value::ofReal(shape.cores * share * static_cast<double>(stop))}}};
}

readers::Series memorySeriesOf(const Shape& shape, Seconds turn) {
    readers::Series series{"ResidentSetSize"};
    const auto add = [&](Seconds time, double mebibytes) {
        series.samples.push_back({time, Value::ofInteger(std::llround(mebibytes * 1024))});
    };
    add(0, shape.memory);
    if (shape.spikes) {
        add(turn, shape.peak);
        add(turn + kMinute, shape.memory);
    }
    const Seconds steps = shape.leaks ? std::min<Seconds>(shape.duration, 48) : 0;
    for (Seconds step = 1; step <= steps; ++step)
        add(shape.duration * step / steps,
            std::lerp(shape.memory, shape.peak, static_cast<double>(step) / static_cast<double>(steps)));
    return series;
}

readers::TraceEvent failureOf(const Shape& shape) {
    constexpr int kNoSuchFile = 2;
    constexpr std::string_view kCause = "(errno 2) No such file or directory";
    readers::TraceEvent failure{readers::TraceEvent::Kind::Hold, 0, shape.failure, kNoSuchFile};
    if (shape.failure == htcondor::hold_code::kFailedToExecute) {
        failure.reason = errorFromSlot("Failed to execute '/home/user/job': (errno=2: 'No such file or directory')");
    } else if (shape.failure == htcondor::hold_code::kTransferInputError) {
        failure.reason = fmt::format(
            "Transfer input files failure at access point ap while sending files to execution "
            "point {}. Details: reading from file /home/user/input: {}",
            kExecuteHost, kCause);
    } else {
        failure.time = shape.duration;
        failure.reason = fmt::format(
            "Transfer output files failure at execution point {} while sending files to access "
            "point ap. Details: reading from file output: {}",
            kExecuteHost, kCause);
    }
    return failure;
}

/// Ends the attempt at the event.
void cutShort(readers::Attempt& attempt, readers::TraceEvent event) {
    std::erase_if(attempt.events, [&](const readers::TraceEvent& other) { return other.time >= event.time; });
    attempt.duration = event.time;
    attempt.ending = readers::Attempt::Ending::Unknown;
    attempt.events.push_back(std::move(event));
}

readers::Attempt attemptOf(const Shape& shape) {
    const Seconds turn = std::min(shape.at.value_or(shape.duration / 2), shape.duration);
    const Seconds busyUntil = shape.stalls ? turn : shape.duration;
    readers::Attempt attempt{.series = {cpuSeriesOf("RemoteUserCpu", shape, 1 - shape.systemShare, busyUntil),
                                        cpuSeriesOf("RemoteSysCpu", shape, shape.systemShare, busyUntil),
                                        memorySeriesOf(shape, turn),
                                        {"DiskUsage", {{0, Value::ofInteger(std::llround(shape.disk * 1024))}}}},
                             .duration = shape.duration,
                             .wait = shape.wait,
                             .exitCode = shape.exitCode,
                             .exitSignal = shape.signal};
    if (shape.gpus > 0) {
        constexpr double kGpuMemory = 4000;
        attempt.series.push_back({"GPUsAverageUsage", {{shape.gpuReport, Value::ofReal(shape.gpus * shape.gpuShare)}}});
        attempt.series.push_back({"GPUsMemoryUsage", {{shape.gpuReport, Value::ofReal(kGpuMemory * shape.gpuShare)}}});
    }
    if (const std::optional<Seconds> interval = shape.checkpointInterval) {
        base::kSimulatedEvents.check(shape.duration / *interval);
        for (Seconds time = *interval; time < shape.duration; time += *interval)
            attempt.events.push_back({.kind = readers::TraceEvent::Kind::Checkpoint, .time = time});
    }
    if (shape.failure != 0) cutShort(attempt, failureOf(shape));
    return attempt;
}

}  // namespace

std::span<const WorkloadInfo> allWorkloads() { return namedWorkloads().first(kUsualWorkloads); }

std::span<const WorkloadInfo> namedWorkloads() { return kWorkloads; }

std::span<const WorkloadParameter> workloadParameters() { return kWorkloadParameters; }

readers::Trace makeWorkload(std::string_view description, const policy::Policy& policy) {
    const std::string_view name = description.substr(0, description.find(':'));
    Shape shape = shapeWithinRequests(policy);
    base::findNamed(namedWorkloads(), name, "workload").shape(shape);
    for (const std::string_view setting : base::splitWords(description.substr(name.size()), ",")) {
        const std::string_view key =
            base::trim(setting.substr(0, setting.find('=')).substr(setting.starts_with(':') ? 1 : 0));
        const WorkloadParameter& parameter = base::findNamed(workloadParameters(), key, "workload parameter");
        const std::size_t equals = setting.find('=');
        const std::string_view value = equals == std::string_view::npos ? "" : base::trim(setting.substr(equals + 1));
        if (!parameter.set(shape, value))
            throw base::InputError(
                fmt::format("the workload parameter `{}` takes {}, not `{}`", key, parameter.value, value));
    }
    readers::Trace trace{.job = std::string(description), .attempts = {attemptOf(shape)}};
    if (shape.isEvicted) {
        readers::Attempt first = trace.attempts.front();
        cutShort(first, {.kind = readers::TraceEvent::Kind::Evict,
                         .time = std::min(shape.at.value_or(shape.duration / 2), first.duration)});
        trace.attempts.insert(trace.attempts.begin(), std::move(first));
    }
    // The made-up job asks for what it uses, unless a submit file or the user says what it asks for.
    const evaluator::Ad& job = policy.original();
    if (shape.gpus > 0 && job.find("RequestGPUs") == nullptr) trace.attributes.set("RequestGPUs", Value::ofInteger(1));
    if (!policy.hasSubmitFile() &&
        slotFor(job, {policy.release()}).value_or(SlotSize{}).requestMemory < kSmallestRealRequest)
        trace.attributes.set("RequestMemory", Value::ofInteger(SlotSize{}.memory()));
    return trace;
}

}  // namespace holdcheck::simulator
