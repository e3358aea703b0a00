#include "commands/simulate.h"

#include <algorithm>

#include "commands/overlay_files.h"
#include "tests/support/catch.h"

namespace holdcheck::commands {
namespace {

SimulateRequest requestForText(const std::string& submit) {
    const auto files = std::make_shared<OverlayFiles>();
    files->put("job.sub", submit);
    files->put("site/config.d/10-limit", "include : ../limit.inc\nSYSTEM_PERIODIC_HOLD = RemoteUserCpu > $(LIMIT)\n");
    files->put("site/limit.inc", "LIMIT = 100\n");
    files->put("job.csv", "time,RemoteUserCpu\n0,0\n3000,3000\n");
    return {.pool = {.files = files}, .job = {.submit = "job.sub"}, .workloads = {"busy"}};
}

bool assumesTiming(const SimulateRequest& request) {
    return std::ranges::any_of(simulate(request).assumed.entries(),
                               [](const Assumed::Entry& entry) { return entry.assumption.kind == "timing"; });
}

TEST_CASE("simulate reads every input from the files of its request") {
    SimulateRequest request = requestForText("executable = x\nqueue\n");
    request.traceFile = "job.csv";
    request.failOn = {"hold"};
    CHECK_FALSE(simulate(request).failed);
    request.pool.configPaths = {"site/config.d"};
    CHECK(simulate(request).failed);
    request.pool.configPaths = {"/etc/passwd"};
    CHECK_THROWS_AS(simulate(request), base::InputError);
}

TEST_CASE("simulate says when the outcome depends on timing, and only then") {
    SimulateRequest request =
        requestForText("executable = x\nperiodic_remove = JobStatus == 1 && time() - QDate > 120\nqueue\n");
    CHECK(assumesTiming(request));
    request.failOn = {"hold"};
    CHECK_FALSE(simulate(request).failed);
    request.conditions.startDelays = {2};
    CHECK_FALSE(assumesTiming(request));
    CHECK_FALSE(assumesTiming(requestForText("executable = x\nperiodic_hold = RemoteUserCpu > 600\nqueue\n")));
}

TEST_CASE("simulate refuses an empty file, unless the policy comes from elsewhere") {
    SimulateRequest request = requestForText("\n# to do\n");
    CHECK_THROWS_AS(simulate(request), base::InputError);
    request.pool.configPaths = {"site/config.d"};
    CHECK(simulate(request).jobs.size() == 1);
}

}  // namespace
}  // namespace holdcheck::commands
