#pragma once

#include <fmt/core.h>

#include <array>
#include <string>
#include <vector>

#include "readers/traces/building.h"
#include "readers/traces/csv_writer.h"
#include "readers/traces/read_traces.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tests {

struct TracesRead {
    std::vector<readers::Trace> traces;
    std::vector<base::Diagnostic> warnings;
};

inline TracesRead tracesIn(std::string text, const readers::TraceOptions& options = {}) {
    TracesRead read;
    read.warnings = readers::readTraces(base::makeSource("trace", std::move(text)), options,
                                        [&](readers::Trace trace) { read.traces.push_back(std::move(trace)); });
    return read;
}

inline readers::Trace onlyTraceIn(std::string text, std::string job = "") {
    TracesRead read = tracesIn(std::move(text), {.job = std::move(job)});
    REQUIRE(read.traces.size() == 1);
    CHECK(read.warnings.empty());
    return std::move(read.traces.front());
}

inline std::string sampleLog(const std::string& name) { return readFile(projectPath("tests/data/logs/" + name)); }

/// `3: cause`, or just the cause if it has no line.
inline std::string refusalOfTrace(std::string text) {
    try {
        tracesIn(std::move(text));
    } catch (const base::InputError& error) {
        const base::Location place = error.diagnostic().location();
        return place ? fmt::format("{}: {}", place.line(), error.what()) : error.what();
    }
    return "accepted";
}

/// `0=1 30=2`
inline std::string samplesOf(const readers::Attempt& attempt, std::string_view attribute) {
    const readers::Series* series = readers::findSeries(attempt, attribute);
    if (series == nullptr) return "none";
    std::string text;
    for (const readers::Sample& sample : series->samples)
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", sample.time, evaluator::print(sample.value));
    return text;
}

/// `evict@30 | hold(13)@20 release@50 | exit(0)@45`
inline std::string courseOf(const readers::Trace& trace) {
    constexpr std::array<std::string_view, 7> kKinds{"suspend", "resume", "evict",     "hold",
                                                     "release", "remove", "checkpoint"};
    std::string text;
    for (const readers::Attempt& attempt : trace.attempts) {
        if (!text.empty()) text += "| ";
        for (const readers::TraceEvent& event : attempt.events)
            text += fmt::format("{}{}@{} ", kKinds[static_cast<std::size_t>(event.kind)],
                                event.kind == readers::TraceEvent::Kind::Hold ? fmt::format("({})", event.code) : "",
                                event.time);
        if (attempt.ending == readers::Attempt::Ending::Exit)
            text += fmt::format("{}({})@{} ", attempt.exitSignal ? "signal" : "exit",
                                attempt.exitSignal.value_or(attempt.exitCode), attempt.duration);
        else if (attempt.events.empty() || attempt.events.front().time > attempt.duration)
            text += fmt::format("unknown@{} ", attempt.duration);
    }
    if (trace.idleEnd)
        text += fmt::format("{}-idle@{}", trace.idleEnd->isRemoval ? "removed" : "unknown", trace.idleEnd->time);
    return std::string(base::trim(text));
}

inline std::string notesOf(const readers::Trace& trace) { return base::listed(trace.notes); }

inline std::string csvOf(const std::vector<readers::Trace>& traces) {
    readers::CsvTraceWriter writer;
    for (const readers::Trace& trace : traces) writer.add(trace);
    return writer.text();
}

}  // namespace holdcheck::tests
