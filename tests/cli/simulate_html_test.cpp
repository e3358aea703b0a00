#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/render/json.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::cli {
namespace {

const std::string kZeroDivisorPolicy =
    "executable = job\n"
    "age = (time() - JobCurrentStartDate)\n"
    "periodic_hold = RemoteUserCpu / ifThenElse(JobStatus == 2 && $(age) > 600, $(age), 0) < 0.2\n";

std::string pageFor(const tests::Workspace& workspace, const std::string& policy, const std::string& flags) {
    workspace.write("job.sub", policy + "queue\n");
    const tests::Finished run = workspace.run("holdcheck simulate job.sub --format html --output report.html " + flags);
    INFO(run.err);
    REQUIRE(run.status == 0);
    return workspace.read("report.html");
}

std::size_t timesIn(const std::string& page, const std::string& part) {
    std::size_t times = 0;
    for (std::size_t at = page.find(part); at != std::string::npos; at = page.find(part, at + 1)) ++times;
    return times;
}

/// What tests/data/browser/inspect.html finds in the workspace's report.
Json inspectInBrowser(const tests::Workspace& workspace) {
    workspace.write("inspect.html", tests::readFile(tests::projectPath("tests/data/browser/inspect.html")));
    const tests::Finished run = workspace.run(fmt::format(
        "timeout 300 \"$(command -v chromium || command -v chromium-browser || echo chromium)\" --headless "
        "--disable-gpu "
        "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync "
        "--user-data-dir=profile --allow-file-access-from-files {} --dump-dom \"file://$PWD/inspect.html\"",
        geteuid() == 0 ? "--no-sandbox" : ""));
    INFO(run.err);
    REQUIRE(run.status == 0);
    const std::size_t begin = run.out.find("{\"elements\"");
    REQUIRE(begin != std::string::npos);
    return Json::parse(run.out.substr(begin, run.out.find("</pre>", begin) - begin));
}

bool listHolds(const Json& list, const char* name) { return std::find(list.begin(), list.end(), name) != list.end(); }

}  // namespace

TEST_CASE("The page shows a rule's values in order, and true beside reported usage") {
    const tests::Workspace workspace;
    const std::string page =
        pageFor(workspace, kZeroDivisorPolicy + "request_memory = 1000\n", "--workload busy:memory=500");
    CHECK_CONTAINS(page, R"(aria-label="idle, then running")");
    CHECK_CONTAINS(page, R"(aria-label="NaN, then ERROR, then false")");
    CHECK_CONTAINS(page, "peak: true 500, reported 500");
    CHECK_CONTAINS(page, R"(class="limit")");
    CHECK(timesIn(page, "checked=") == 1);
    CHECK(timesIn(page, "<script") + timesIn(page, "http:") + timesIn(page, "https:") == 0);
    CHECK(page == pageFor(workspace, kZeroDivisorPolicy + "request_memory = 1000\n", "--workload busy:memory=500"));
}

TEST_CASE("The page breaks a rule's name only between words") {
    const tests::Workspace workspace;
    const std::string page = pageFor(workspace, "",
                                     "--workload busy -D SYSTEM_PERIODIC_HOLD_NAMES=MemoryOverTheRequest "
                                     "-D 'SYSTEM_PERIODIC_HOLD_MemoryOverTheRequest=JobStatus == 2'");
    CHECK_CONTAINS(page, R"(HOLD_<span class="break"></span>Memory<span class="break"></span>Over<)");
}

TEST_CASE("A peak that lasts an instant is on the page") {
    const tests::Workspace workspace;
    workspace.write("spike.csv", "time,MemoryUsage\n0,100\n40000,900\n40001,100\n86400,100\n");
    CHECK_CONTAINS(pageFor(workspace, "executable = job\nrequest_memory = 1000\n", "--trace spike.csv"),
                   "peak: true 900, reported 100");
    // This job is held, and the queue rounds its last reading up.
    CHECK_CONTAINS(pageFor(workspace, "executable = job\nrequest_memory = 256\n", "--trace spike.csv"),
                   "peak: true 900, reported 123");
}

TEST_CASE("A page does not grow with simulated time or with the turns of a loop") {
    constexpr std::size_t kLargestPage = 80'000;
    const tests::Workspace workspace;
    CHECK(pageFor(workspace, kZeroDivisorPolicy, "--workload busy:duration=10d").size() < kLargestPage);
    const std::string loop = pageFor(
        workspace,
        "executable = job\nperiodic_hold = JobStatus == 2 && RemoteUserCpu > 0\nperiodic_release = JobRunCount < 300\n",
        "--workload busy");
    CHECK(loop.size() < kLargestPage);
    CHECK_CONTAINS(loop, "The first 10 of 899 events");
    CHECK_CONTAINS(loop, "300 attempts, 300 holds");
    CHECK_CONTAINS(loop, "The last 5");
    CHECK_CONTAINS(loop, "true: 299 &lt; 300");
}

TEST_CASE("Of many runs, the gravest are drawn and all are listed") {
    const tests::Workspace workspace;
    std::string trace = "job,time,RemoteUserCpu\n";
    for (int job = 1; job <= 50; ++job) trace += fmt::format("{0}.0,0,0\n{0}.0,20,{1}\n", job, job == 50 ? 20 : 0);
    workspace.write("jobs.csv", trace);
    const std::string page = pageFor(workspace, kZeroDivisorPolicy, "--trace jobs.csv --htcondor 9.0");
    CHECK(timesIn(page, "data-heading=\"Job\"") == 50);
    CHECK(timesIn(page, "<section id") == 36);
    CHECK_CONTAINS(page, R"(<section id="run50">)");
}

TEST_CASE("In a browser, a report fits a phone, explains what is picked and keeps text as text", "[.][browser]") {
    const tests::Workspace workspace;
    const std::string hostile = "</style></svg><img src=x onerror=alert(1)><script>alert(2)</script>";
    const std::string policy = fmt::format(
        "{}periodic_remove = Owner == \"{}{}\"\nperiodic_hold_reason = \"{}\"\nperiodic_release = JobRunCount < 9\n",
        kZeroDivisorPolicy, hostile, std::string(150, 'w'), hostile);
    pageFor(workspace, policy, "--workload busy --workload sleeping --htcondor 9.0,25");
    const Json found = inspectInBrowser(workspace);

    CHECK(found["overflow"] == 0);
    CHECK(found["outside"] == 0);
    CHECK(found["requests"] == 0);
    CHECK_FALSE(listHolds(found["elements"], "img"));
    CHECK_FALSE(listHolds(found["elements"], "script"));
    CHECK_CONTAINS(found["text"].get<std::string>(), hostile);
    for (const char* fill : {"solid", "stripes", "dots", "crosshatch", "strong"})
        CHECK(listHolds(found["fills"], fill));
    CHECK(found["panels"] == found["charts"]);
    CHECK_CONTAINS(found["panelAtFirst"].get<std::string>(), "divides 8.0 by zero");
    CHECK(found["panelAfterClick"] != found["panelAtFirst"]);
}

}  // namespace holdcheck::cli
