#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "tests/linter/behaviour_cases.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {
namespace {

std::string rulesOfFindings(const std::vector<Finding>& findings) {
    std::string rules;
    for (const Finding& finding : findings) rules += (rules.empty() ? "" : " ") + finding.diagnostic.rule;
    return rules;
}

/// Runs the witness's command, and checks that it prints the timeline. The search cuts loops short, so their tails
/// differ.
void checkWitnessReproduces(const tests::Workspace& workspace, const Witness& witness) {
    workspace.write("witness.csv", witness.trace);
    const tests::Finished shown = workspace.run(witness.command);
    INFO(witness.command << "\n" << shown.out << shown.err);
    REQUIRE(shown.status == 0);
    const auto squeezed = [](std::string text) {
        std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
        return text;
    };
    REQUIRE(witness.timeline.size() > 1);
    for (const std::string& line : witness.timeline) {
        if (line.find("...") != std::string::npos) break;
        INFO(line);
        CHECK(squeezed(shown.out).find(squeezed(line)) != std::string::npos);
    }
}

}  // namespace

TEST_CASE("each faulty policy draws one finding, whose witness reproduces") {
    const tests::Workspace workspace;
    int witnesses = 0;
    for (const BehaviourCase& each : behaviourCases()) {
        if (each.faulty.empty()) continue;
        INFO(each.release.text() << "\n" << each.faulty);
        const std::vector<Finding> findings =
            seriousFindingsOf(workspace.write(each.fileName, each.faulty), each.release);
        CHECK(rulesOfFindings(findings) == each.rule);
        if (findings.empty() || !findings.front().witness) continue;
        checkWitnessReproduces(workspace, *findings.front().witness);
        ++witnesses;
    }
    CHECK(witnesses > 40);
}

TEST_CASE("sound policies draw no error or warning") {
    const tests::Workspace workspace;
    for (const BehaviourCase& each : behaviourCases()) {
        INFO(each.release.text() << "\n" << each.sound);
        CHECK(rulesOfFindings(seriousFindingsOf(workspace.write(each.fileName, each.sound), each.release)).empty());
    }
}

TEST_CASE("the findings do not depend on the order in which the rules run") {
    std::mt19937 random(1);
    std::vector<LintRule> shuffled = allRules();
    const auto lint = [](const BehaviourCase& each, std::span<const LintRule> rules) {
        const LintOptions options{.releases = {each.release}, .rules = rules};
        std::string text;
        for (const Finding& finding : lintSource(base::makeSource(each.fileName, each.faulty), options).findings) {
            const base::Diagnostic& found = finding.diagnostic;
            text += fmt::format("{} {} {} {}\n", found.location().span.begin, nameOf(found.severity), found.message,
                                finding.witness ? finding.witness->command : "");
        }
        return text;
    };
    for (const BehaviourCase& each : behaviourCases()) {
        // Half of the cases keep the test quick.
        if (each.faulty.empty() || random() % 2 == 0) continue;
        std::ranges::shuffle(shuffled, random);
        INFO(each.faulty);
        CHECK(lint(each, shuffled) == lint(each, allRules()));
    }
}

TEST_CASE("a witness needs no file where simulate could not read it") {
    const tests::Workspace workspace;
    const std::string path = workspace.write("pool.conf",
                                             "SYSTEM_PERIODIC_HOLD_NAMES = Early\nSYSTEM_PERIODIC_HOLD_Early = Owner "
                                             "== \"o'neil\" && NumJobStarts < 5\nLOG = {{ folder }}\n");
    const std::vector<Finding> findings = seriousFindingsOf(path, {});
    REQUIRE(rulesOfFindings(findings) == "fires-at-once");
    CHECK(findings.front().witness.value().command.find("pool.conf") == std::string::npos);
    checkWitnessReproduces(workspace, findings.front().witness.value());
}

TEST_CASE("a hole is an unknown value, not a fault") {
    const tests::Workspace workspace;
    const std::string path = workspace.write(
        "job.sub",
        "executable = job\nperiodic_hold = JobStatus == 2 && time() - EnteredCurrentStatus > {{ limit }}\n"
        "periodic_release = HoldReasonCode == {{ code }} && JobRunCount < {{ tries }}\nqueue\n");
    for (const char* release : {"8.8", "25"})
        CHECK(rulesOfFindings(seriousFindingsOf(path, htcondor::Release::parse(release))).empty());
}

TEST_CASE("a fault is found at its own macro's line among 500 clauses") {
    std::string text = "SYSTEM_PERIODIC_HOLD = $(ODD)";
    for (int i = 0; i < 500; ++i) text += fmt::format(" || (Group == {} && DiskUsage > {})", i, 1000000 + i);
    const tests::Workspace workspace;
    const std::vector<Finding> findings =
        seriousFindingsOf(workspace.write("pool.conf", text + "\nODD = (JobStatus == 5 && NumJobStarts > 9)\n"), {});
    REQUIRE(rulesOfFindings(findings) == "constant-clause");
    CHECK(findings.front().diagnostic.location().line() == 2);
}

TEST_CASE("a policy that is too much work is never called clean") {
    std::string text = "executable = job\n+Step0 = NumJobStarts + 1\n";
    for (int step = 1; step <= 6; ++step) {
        text += fmt::format("+Step{} = Step{}", step, step - 1);
        for (int i = 0; i < 400; ++i) text += " + 1";
        text += "\n";
    }
    const tests::Workspace workspace;
    const std::string rules =
        rulesOfFindings(seriousFindingsOf(workspace.write("job.sub", text + "periodic_hold = Step6 < 0\nqueue\n"), {}));
    CHECK(rules.find("analysis-incomplete") != std::string::npos);
}

}  // namespace holdcheck::linter
