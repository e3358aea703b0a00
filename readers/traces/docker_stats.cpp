#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "readers/streams/lines.h"
#include "readers/streams/timestamp.h"
#include "readers/traces/building.h"
#include "readers/traces/formats.h"

namespace holdcheck::readers {
namespace {

using evaluator::Value;

constexpr std::string_view kDockerStatsSign = "docker stats reports ";
constexpr Seconds kFirstDockerPoll = 2;

struct DockerPoll {
    std::int64_t time = 0;
    long long memoryBytes = 0;
    long long receivedBytes = 0;
    long long sentBytes = 0;
    long long userNanoseconds = 0;
    long long systemNanoseconds = 0;
};

/// Reads `... max_usage is 1 rx_bytes is 2 tx_bytes is 3 usage_in_usermode is 4 usage_in-sysmode is 5`.
std::optional<DockerPoll> readDockerPoll(std::string_view line, LogClock& clock) {
    const std::size_t figuresAt = line.find(kDockerStatsSign) + kDockerStatsSign.size();
    std::string_view start = base::trim(line.substr(0, figuresAt));
    const std::optional<Timestamp> stamp = takeTimestamp(start);
    const std::optional<std::int64_t> time = stamp ? clock.read(*stamp) : std::nullopt;
    const std::vector<std::string_view> words = base::splitWords(line.substr(figuresAt), " \t");
    std::array<long long, 5> figures{};
    if (!time || words.size() < 3 * figures.size()) return std::nullopt;
    for (std::size_t at = 0; at < figures.size(); ++at) {
        figures[at] = base::toInteger(words[3 * at + 2]).value_or(-1);
        if (figures[at] < 0) return std::nullopt;
    }
    return DockerPoll{*time, figures[0], figures[1], figures[2], figures[3], figures[4]};
}

Trace traceOfContainer(const std::vector<DockerPoll>& polls, std::string job) {
    Trace trace{.job = std::move(job), .attempts = {{.ending = Attempt::Ending::Unknown}}};
    trace.attributes.set("WantDocker", Value::ofBoolean(true));
    Attempt& attempt = trace.attempts.front();
    for (const DockerPoll& poll : polls) {
        const Seconds time = attempt.duration =
            std::max(attempt.duration, poll.time - polls.front().time + kFirstDockerPoll);
        addCpuSample(attempt, kUserCpu, time, static_cast<double>(poll.userNanoseconds) / 1e9);
        addCpuSample(attempt, kSystemCpu, time, static_cast<double>(poll.systemNanoseconds) / 1e9);
        addSample(seriesOf(attempt, "ResidentSetSize"), time, Value::ofInteger(poll.memoryBytes / 1024));
        addSample(seriesOf(attempt, "NetworkInputMb"), time,
                  Value::ofReal(static_cast<double>(poll.receivedBytes) / 1e6));
        addSample(seriesOf(attempt, "NetworkOutputMb"), time, Value::ofReal(static_cast<double>(poll.sentBytes) / 1e6));
    }
    addNote(trace, fmt::format("from {} of Docker, the first taken to be {} s into the run",
                               base::counted(std::ssize(polls), "poll"), kFirstDockerPoll));
    noteEndOfRecord(trace, "that is the last poll in the log");
    return trace;
}

}  // namespace

bool isDaemonLog(const std::vector<std::string_view>& firstLines) {
    const auto isStamped = [](std::string_view line) {
        line = trimPasted(line);
        return takeTimestamp(line) && line.starts_with(' ') && std::ranges::any_of(line, base::isLetter);
    };
    const auto first =
        std::ranges::find_if(firstLines, [](std::string_view line) { return !trimPasted(line).empty(); });
    return (first != firstLines.end() && isStamped(*first)) ||
           std::ranges::any_of(
               firstLines, [](std::string_view line) { return line.find(kDockerStatsSign) != std::string_view::npos; });
}

void readDockerStats(TraceReading& reading) {
    LogClock clock;
    std::vector<DockerPoll> polls;
    std::size_t containers = 0;
    const auto finishContainer = [&] {
        // The lines name no job, so containers are numbered.
        if (std::string job = std::to_string(++containers); isWantedJob(job, reading.options.job))
            reading.take(traceOfContainer(polls, std::move(job)));
        polls.clear();
    };
    for (InputLines lines(reading.input); lines.next();) {
        const std::string line = withPlainSpaces(lines.text());
        if (line.find(kDockerStatsSign) == std::string::npos) continue;
        const std::optional<DockerPoll> poll = readDockerPoll(line, clock);
        if (!poll)
            reading.skip(
                base::Diagnostic("this line lacks a time or one of Docker's five figures").label(lines.location()));
        // Docker gives zeros for a container that has not started or has gone.
        if (!poll || poll->memoryBytes == 0) continue;
        if (!polls.empty() && (poll->userNanoseconds < polls.back().userNanoseconds ||
                               poll->systemNanoseconds < polls.back().systemNanoseconds))
            finishContainer();
        reading.budget.spendSamples(7);
        polls.push_back(*poll);
    }
    if (!polls.empty()) finishContainer();
    if (containers == 0 && reading.skipped == 0)
        throw base::InputError(
            base::Diagnostic(fmt::format("`{}` has no `docker stats` lines with any usage", reading.input.name()))
                .note("a StarterLog has them only with `STARTER_DEBUG = D_FULLDEBUG`"));
}

}  // namespace holdcheck::readers
