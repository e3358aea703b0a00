// What it costs to refuse input past each limit.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "bench/harness.h"
#include "bench/process.h"
#include "tests/support/hostile_inputs.h"

namespace holdcheck::bench {
namespace {

constexpr double kMostSeconds = 2;
constexpr int kMostMegabytes = 500;

Usage refusalOf(const tests::HostileInput& input, const Scratch& scratch, const std::string& command) {
    const std::string line = fmt::format(
        R"(ulimit -v {}000; holdcheck() {{ "$0" "$@"; }}; {{ {}; }} 2>&1 | tail -c 100000)", kMostMegabytes, command);
    const Usage usage =
        runProcess({"/bin/bash", "-c", line, holdcheckProgram()}, {scratch.path("output"), scratch.path()});
    if (!tests::namesLimit(scratch.read("output"), *input.limit))
        throw std::runtime_error(fmt::format("`{}` does not name the limit on {}", command, input.limit->name));
    return usage;
}

std::vector<Figure> measureRefusals() {
    const std::vector<tests::HostileInput> inputs = tests::hostileInputs();
    std::vector<Figure> figures;
    double megabytes = 0;
    for (const base::Limit* limit : base::kAllLimits) {
        Figure& slowest =
            figures.emplace_back(Figure{.what = std::string(limit->name), .unit = "CPU s", .ceiling = kMostSeconds});
        for (const tests::HostileInput& input : inputs) {
            if (input.limit != limit) continue;
            const Scratch scratch;
            for (const auto& [name, text] : tests::hostileCompanions()) scratch.write(name, text);
            scratch.write(input.file, input.text());
            for (const std::string& command : input.commands) {
                const Usage usage = refusalOf(input, scratch, command);
                slowest.ours = std::max(slowest.ours, usage.cpuSeconds);
                megabytes = std::max(megabytes, usage.peakMegabytes);
            }
        }
    }
    figures.push_back(
        {.what = "peak memory of any refusal", .unit = "MB", .ours = megabytes, .ceiling = kMostMegabytes});
    return figures;
}

const Benchmark kLimits("limits", "the slowest refusal of input past each limit, under ulimit", measureRefusals);

}  // namespace
}  // namespace holdcheck::bench
