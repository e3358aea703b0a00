#include "simulator/workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/unknown_name.h"
#include "simulator/lifecycle/transitions.h"

namespace holdcheck::simulator {
namespace {

using base::kHour;
using base::kMinute;
using evaluator::Value;
using Shape = WorkloadShape;

constexpr std::array<WorkloadInfo, 10> kWorkloads{{
    {"busy", "Keeps its cores busy for 4 hours, within its requests", true, [](Shape&) {}},
    {"sleeping", "Uses no CPU for 4 hours", false, [](Shape& s) { s.cores = 0; }},
    {"stalls", "Busy for 2 hours, then uses no CPU for 2 more", false, [](Shape& s) { s.stalls = true; }},
    {"memory-leak", "Memory grows steadily to twice the slot's", false, [](Shape& s) { s.leaks = true; }},
    {"memory-spike", "Uses twice the slot's memory for one minute, half-way", false, [](Shape& s) { s.spikes = true; }},
    {"short", "Busy for 5 seconds, so it ends before the first update", true, [](Shape& s) { s.duration = 5; }},
    {"multi-core", "Uses four times the cores that it asked for", false, [](Shape& s) { s.cores *= 4; }},
    {"crashes", "Exits with code 1 after 10 minutes, every time", false,
     [](Shape& s) {
         s.duration = 10 * kMinute;
         s.exitCode = 1;
     }},
    {"killed", "Dies on signal 9 after 10 minutes, every time", false,
     [](Shape& s) {
         s.duration = 10 * kMinute;
         s.signal = 9;
     }},
    {"long-wait", "Waits 12 hours in the queue, then runs as `busy` does", true, [](Shape& s) { s.wait = 12 * kHour; }},
}};

template <class Member>
bool setShapeDuration(Member& member, std::string_view text) {
    const std::optional<Seconds> seconds = base::parseDuration(text);
    if (seconds) member = *seconds;
    return seconds.has_value();
}

bool setShapeAmount(double& member, std::string_view text, double most = 1e9, double unit = 1) {
    const std::optional<double> amount = base::toReal(text);
    if (amount) member = *amount * unit;
    return amount && *amount >= 0 && member <= most;
}

bool setShapeSize(double& member, std::string_view text) {
    if (base::endsWithName(text, "B")) text.remove_suffix(1);
    const std::size_t power =
        text.empty() ? std::string_view::npos : std::string_view("kmgt").find(base::lower(text.back()));
    if (power == std::string_view::npos) return setShapeAmount(member, text);
    return setShapeAmount(member, text.substr(0, text.size() - 1), 1e9,
                          std::pow(1024.0, static_cast<double>(power) - 1));
}

template <class Member>
bool setShapeByte(Member& member, std::string_view text) {
    const long long number = base::toInteger(text).value_or(-1);
    if (number < 0 || number > 255) return false;
    member = static_cast<int>(number);
    return true;
}

using Text = std::string_view;
constexpr std::array<WorkloadParameter, 10> kWorkloadParameters{{
    {"duration", "a duration", "How long an attempt runs",
     [](Shape& s, Text t) { return setShapeDuration(s.duration, t); }},
    {"at", "a duration", "When the job stalls or spikes", [](Shape& s, Text t) { return setShapeDuration(s.at, t); }},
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
    {"exit-code", "a number from 0 to 255", "The exit code",
     [](Shape& s, Text t) {
         s.signal.reset();
         return setShapeByte(s.exitCode, t);
     }},
    {"signal", "a number from 0 to 255", "The signal that ends it",
     [](Shape& s, Text t) { return setShapeByte(s.signal, t); }},
}};

Shape shapeWithinRequests(const policy::Policy& policy) {
    const evaluator::Ad& job = policy.original();
    const SlotSize slot = slotFor(job, {policy.release()}).value_or(SlotSize{});
    // An old release's default request is the size of the executable, which no program keeps to.
    constexpr std::int64_t kSmallestRealRequest = 2;
    const std::int64_t memory = slot.requestMemory < kSmallestRealRequest ? slot.memory() : slot.requestMemory;
    return {.cores = static_cast<double>(slot.cpus()),
            .memory = static_cast<double>(memory) / 2,
            .peak = 2 * static_cast<double>(slot.memory()),
            .disk = std::min(100.0, static_cast<double>(slot.requestDisk) / 1024 / 2)};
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

readers::Attempt attemptOf(const Shape& shape) {
    const Seconds turn = std::min(shape.at.value_or(shape.duration / 2), shape.duration);
    const Seconds busyUntil = shape.stalls ? turn : shape.duration;
    return {.series = {cpuSeriesOf("RemoteUserCpu", shape, 1 - shape.systemShare, busyUntil),
                       cpuSeriesOf("RemoteSysCpu", shape, shape.systemShare, busyUntil),
                       memorySeriesOf(shape, turn),
                       {"DiskUsage", {{0, Value::ofInteger(std::llround(shape.disk * 1024))}}}},
            .duration = shape.duration,
            .wait = shape.wait,
            .exitCode = shape.exitCode,
            .exitSignal = shape.signal};
}

}  // namespace

std::span<const WorkloadInfo> allWorkloads() { return kWorkloads; }

std::span<const WorkloadParameter> workloadParameters() { return kWorkloadParameters; }

readers::Trace makeWorkload(std::string_view description, const policy::Policy& policy) {
    const std::string_view name = description.substr(0, description.find(':'));
    Shape shape = shapeWithinRequests(policy);
    base::findNamed(allWorkloads(), name, "workload").shape(shape);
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
    return {.job = std::string(description), .attempts = {attemptOf(shape)}};
}

}  // namespace holdcheck::simulator
