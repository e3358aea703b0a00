#include <fmt/core.h>

#include <stdexcept>

#include "bench/harness.h"
#include "bench/policy_generator.h"
#include "bench/process.h"

namespace holdcheck::bench {
namespace {

constexpr int kLintedFiles = 1000;
/// Each costs tens of milliseconds, whatever it holds.
constexpr int kFilesForReference = 20;

double lintCpuSeconds(const Scratch& scratch, const std::string& path) {
    return runProcess({holdcheckProgram(), "lint", path, "--format", "json"},
                      {scratch.path("findings.json"), scratch.path(), 1})
        .cpuSeconds;
}

Figure measureManyFiles() {
    const Scratch scratch;
    writeSubmitFiles(scratch, kLintedFiles);
    const Trial ours = [&] { return lintCpuSeconds(scratch, "jobs") * 1e3 / kLintedFiles; };
    const Trial reference = [&] {
        double seconds = 0;
        for (int i = 0; i < kFilesForReference; ++i)
            seconds +=
                runProcess({referenceProgram("condor_submit"), "-dry-run", "/dev/null", fmt::format("jobs/{}.sub", i)},
                           {.folder = scratch.path()})
                    .cpuSeconds;
        return seconds * 1e3 / kFilesForReference;
    };
    const std::vector<double> costs = interleaved({ours, reference}, 3);
    if (scratch.read("findings.json").find("holdcheck simulate") == std::string::npos)
        throw std::runtime_error("lint found no witness");
    return {"lint one of 1,000 files, against condor_submit -dry-run", "CPU ms", costs[0], costs[1], 10};
}

Figure measureLongPolicy() {
    const Scratch scratch;
    scratch.write("pool.conf", poolPolicyOf(500));
    return {.what = "lint a policy of 500 clauses",
            .unit = "CPU s",
            .ours = interleaved({[&] { return lintCpuSeconds(scratch, "pool.conf"); }}, 3).front(),
            .ceiling = 1};
}

/// Sources of 2 to 40 KB in many languages, with binaries among them, and a policy in one file of 250.
void writeForeignCheckout(const Scratch& scratch, int files) {
    const std::vector<std::pair<std::string_view, std::string>> kinds{
        {".py", "def step(self, count):\n    return [periodic(item) for item in self.items[:count]]  # on exit\n"},
        {".cpp", "for (int i = 0; i < count; ++i) total += weights[i] * values[i];\n"},
        {".h", "double weightOf(const Track& track, int layer);\n"},
        {".sh", "if [ -f \"$input\" ]; then cp \"$input\" \"$out\"; fi\n"},
        {".yaml", "- name: sample\n  events: 100000\n"},
        {".json", "{\"run\": 316187, \"lumis\": [[1, 1091], [1093, 1100]]},\n"},
        {".md", "Run the analysis, and then merge its output.\n"},
        {".txt", "0.125 0.250 0.375 0.500 0.625\n"},
        {".cfg", "threshold = 0.25\n"},
        {".root", std::string("root\0\0\1", 7)}};
    scratch.write("checkout/.gitignore", "*.o\n*.pyc\nbuild/\n/out\n**/cache\n");
    for (int i = 0; i < files; ++i) {
        const auto& [ending, line] = kinds[static_cast<std::size_t>(i) % kinds.size()];
        const std::size_t size = i % 13 == 0 ? 40'000 : 2000 + static_cast<std::size_t>(i % 7) * 2000;
        std::string text;
        while (text.size() < size) text += line;
        if (i % 250 == 0) text += fmt::format("job = {{'periodic_remove': 'CommittedTime > {}'}}\n", 3600 + i);
        scratch.write(fmt::format("checkout/{}/{}/{}{}", i / 500, i / 20, i, ending), text);
    }
}

Figure measureForeignCheckout() {
    const Scratch scratch;
    writeForeignCheckout(scratch, 25'000);
    const double seconds = interleaved({[&] { return lintCpuSeconds(scratch, "checkout"); }}, 3).front();
    if (scratch.read("findings.json").find("frozen-attribute") == std::string::npos)
        throw std::runtime_error("lint found no embedded policy");
    return {.what = "lint a checkout of 25,000 mostly foreign files", .unit = "CPU s", .ours = seconds, .ceiling = 2};
}

const Benchmark kLint("lint", "policy files, witnesses included", [] {
    return std::vector{measureManyFiles(), measureLongPolicy(), measureForeignCheckout()};
});

}  // namespace
}  // namespace holdcheck::bench
