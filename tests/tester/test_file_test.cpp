#include "tester/files/test_file.h"

#include <fmt/core.h>

#include "readers/traces/building.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tester {
namespace {

std::vector<TestCase> casesIn(const std::string& text) {
    const tests::Workspace workspace;
    workspace.write("inside/p.conf", "");
    workspace.write("outside.conf", "");
    const base::DiskFiles files;
    return readTestFile(files.read(workspace.write("inside/p.test.yaml", text)), files);
}

/// `line:column: message; help`.
std::string testFileError(const std::string& text) {
    try {
        casesIn(text);
    } catch (const base::InputError& error) {
        const base::Diagnostic& found = error.diagnostic();
        REQUIRE(found.location());
        return fmt::format("{}:{}: {}; {}", found.location().line(), found.location().column(), found.message,
                           found.helps.empty() ? "" : found.helps.front());
    }
    return "accepted";
}

/// A whole file, in which `lines` begin at line 6.
std::string testFileWith(const std::string& lines) {
    return "config: p.conf\nworkload: busy\nexpect: {held: never}\ntests:\n  - name: t\n    " + lines + "\n";
}

}  // namespace

TEST_CASE("cases inherit settings and multiply by workload and release", "[test-file]") {
    const std::vector<TestCase> cases = casesIn(R"(version: 1
config: p.conf
htcondor: [9.0, 25]
job: {RequestCpus: 2, Owner: alice}
expect: {held: never, loop: never}
cases: [{name: form}]
tests:
  - name: t
    job: {requestcpus: 4}
    cases:
      - {workload: [busy, short], expect: {held: true}}
      - name: rows
        htcondor: 8.6
        start-delay: [5m, never]
        submit-time: 2026-01-03
        trace:
          - {time: 0, ResidentSetSize: 10}
          - {time: 1h, RemoteUserCpu: 5, ExitCode: 2}
)");
    REQUIRE(cases.size() == 5);
    CHECK(cases[0].name == "t / case 1 / form / busy");
    CHECK(cases[0].release == htcondor::Release::parse("9.0"));
    CHECK(cases[3].workload->text == "short");
    CHECK(cases[0].job.at("requestcpus")->expression.text() == "4");
    CHECK(cases[0].job.at("owner")->expression.text() == "\"alice\"");
    REQUIRE(cases[0].expectations.size() == 2);
    CHECK(std::get<EventExpectation>(cases[0].expectations[1]->of).times.low == 1);

    const TestCase& rows = cases[4];
    CHECK(rows.place.line() == 12);
    CHECK(rows.startDelays == std::vector<std::optional<base::Seconds>>{300, std::nullopt});
    CHECK(rows.submitTime == 1767398400);
    const readers::Attempt& attempt = rows.rows->trace.attempts.at(0);
    CHECK(attempt.duration == 3600);
    CHECK(attempt.exitCode == 2);
    CHECK(readers::findSeries(attempt, "ResidentSetSize")->samples.size() == 1);
}

TEST_CASE("a faulty test file is refused at the place of the fault", "[test-file]") {
    const auto [lines, error] = GENERATE(table<std::string, std::string>({
        {"worklod: busy", "6:5: unknown key `worklod`; did you mean `workload`?"},
        {"expect: {hold: true}", "6:14: unknown key `hold`; did you mean `held`?"},
        {"expect: {released: {code: 3}}", "6:25: unknown key `code`"},
        {"held: true", "6:5: `held` belongs under `expect`"},
        {"name: again", "6:5: `name` is given twice"},
        {"job: {A: 1, a: 2}", "6:17: `a` is given twice"},
        {"expect: {at: {1m: {status: idle}, 60: {status: held}}}", "6:39: this time is given twice"},
        {"expect:", "6:5: expected keys with values, but found nothing"},
        {"expect: {held: {}}", "expected something to check"},
        {"expect: {held: {times: 0..}}", "so it checks nothing"},
        {"expect: {held: {times: 0, code: 3}}", "has no details to check"},
        {"expect: {held: {at: 6m..5m}}", "6:25: the range `6m..5m` ends before it begins"},
        {"expect: {held: {at: soon}}", "6:25: expected a duration or a range"},
        {"expect: {at: {1m: {A +: 1}}}", "6:"},
        {"until: 1m\n    expect: {at: {2m: {status: idle}}}", "7:24: this cannot be seen before `until`"},
        {"until: 1m\n    expect: {stranded: never}", "7:14: this cannot be seen before `until`"},
        {"job: {RequestMemory: 2GB}", "6:26: expected a number of MiB, but found `2GB`"},
        {"htcondor: 7.0", "6:15: "},
        {"submit-time: 01/02/2026 10:00:00", "6:18: expected a date"},
        {"submit: absent.sub", "6:13: there is no file `absent.sub`"},
        {"config: ../outside.conf", "6:13: `../outside.conf` lies outside"},
        {"trace:\n      - {time: 5m}\n      - {time: 1m}", "8:9: `time` goes back"},
        {"trace: [{RemoteUserCpu: 1}]", "6:13: this row has no `time`"},
        {"trace: [{time: 1}]\n    workload: busy", "6:5: give `trace` or `workload`, not both"},
        {"cases: [{workload: busy:cores=1,duration=2h}]", "put quotes around text that holds a comma"},
        {"cases: []", "6:5: expected a list of cases"},
        {"job: {A: !B}", "6:14: YAML tags have no meaning here"},
        {"sweep:\u00a0true", "6:11: this is a no-break space"},
        {"job: [1", "this is not valid YAML"},
        {"job: &j {A: *j}", "6:17: this alias stands inside what it names"},
        {"workload: \"busy\n  - name: swallowed", "6:15: this quote is never closed"},
        {"sweep: true\n---\ntests: []", "7:1: a test file holds one YAML document"},
    }));
    CHECK_CONTAINS(testFileError(testFileWith(lines)), error);
}

TEST_CASE("a test must have a policy, a job and an expectation", "[test-file]") {
    CHECK_CONTAINS(testFileError("config: p.conf\ntests: [{name: t, workload: busy}]"),
                   "2:16: this test expects nothing");
    CHECK_CONTAINS(testFileError("tests: [{name: t, workload: busy}]"), "this test has no policy");
    CHECK_CONTAINS(testFileError("config: p.conf\ntests: [{name: t}]"), "does not say what the job does");
    CHECK_CONTAINS(testFileError("config: p.conf"), "this file has no `tests`");
    CHECK_CONTAINS(testFileError(""), "expected a policy and a list of `tests`");
    CHECK_CONTAINS(testFileError("version: 2\nnews: 1"), "1:10: expected version 1");
}

TEST_CASE("a test file reads the same with a byte-order mark and CRLF", "[test-file]") {
    CHECK_CONTAINS(testFileError("\xEF\xBB\xBF"
                                 "config: p.conf\r\ntests:\r\n  - nmae: t\r\n"),
                   "3:5: unknown key `nmae`");
}

TEST_CASE("a test file that several paths reach is found once", "[test-file]") {
    const tests::Workspace workspace;
    const std::string file = workspace.write("a/p.test.yml", "");
    workspace.write("a/other.yaml", "");
    CHECK(findTestFiles({workspace.path(), workspace.path() / "a/", file}, base::DiskFiles()) == std::vector{file});
}

TEST_CASE("a test file cannot grow past the limits", "[test-file]") {
    std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
    for (int i = 1; i < 30; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
    CHECK_CONTAINS(testFileError(bomb), "YAML size");
    CHECK_CONTAINS(testFileError("a: " + std::string(100, '[') + std::string(100, ']')), "YAML nesting");
    CHECK_CONTAINS(testFileError("# " + std::string(1 << 20, 'x')), "test file size");

    std::string wide;
    for (int i = 0; i <= 1000; ++i) wide += fmt::format("a{}: 1\n", i);
    CHECK_CONTAINS(testFileError(wide), "YAML map size");

    std::string many = "25";
    for (int i = 0; i < 100; ++i) many += ", 25";
    CHECK_CONTAINS(testFileError(testFileWith(fmt::format("htcondor: [{0}]\n    workload: [{0}]", many))), "test case");
}

}  // namespace holdcheck::tester
