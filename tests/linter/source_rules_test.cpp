
#include "linter/fixes.h"
#include "linter/lint.h"
#include "linter/rule.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {
namespace {

/// `rule:line` for each error and warning of the rules that look at the source alone.
std::string sourceFaultsOf(const LintReport& result) {
    std::string text;
    for (const Finding& finding : result.findings) {
        const base::Diagnostic& diagnostic = finding.diagnostic;
        if (diagnostic.severity == base::Severity::Note || findRule(diagnostic.rule)->check().layer > Layer::Unset)
            continue;
        text += (text.empty() ? "" : " ") + diagnostic.rule + ":" + std::to_string(diagnostic.location().line());
    }
    return text;
}

std::string inSubmitFile(const std::string& text) {
    return sourceFaultsOf(lintSource(base::makeSource("job.sub", text)));
}

std::string inConfigFile(const std::string& text) {
    return sourceFaultsOf(lintSource(base::makeSource("pool.conf", text)));
}

std::string afterFixes(const std::string& text, base::FixSafety allowed) {
    const auto fixes = collectFixes(lintSource(base::makeSource("job.sub", text)).findings, allowed);
    return fixes.empty() ? text : fixes.front().fixedText();
}

}  // namespace

TEST_CASE("faults in the source are found for their cause, and their twins pass") {
    const std::pair<std::string, std::string> cases[] = {
        {"comparison-subtracted-from-clock", "operator-precedence:10"},
        {"continuation-without-backslash", "lost-continuation:10"},
        {"defined-is-not-a-keyword", "unknown-attribute:2"},
        {"empty-reason-macro", "empty-macro:7"},
        {"expression-inside-macro-brackets", "malformed-macro:4"},
        {"gigabytes-without-a-unit", "implausible-quantity:9"},
        {"hold-command-given-a-job-expression", "invalid-value:12"},
        {"limit-attribute-never-set", "unknown-attribute:11"},
        {"macro-used-as-attribute", "macro-without-dollar:5"},
        {"minutes-compared-with-seconds", "unit-mismatch:4"},
        {"reason-missing-bracket", "syntax-error:12"},
        {"regexp-arguments-swapped", "swapped-arguments:11"},
        {"request-grows-from-kibibytes", "unit-mismatch:9"},
        {"size-suffix-in-expression", "syntax-error:10"},
        {"second-release-replaces-first", "overridden-definition:15"},
        {"startd-missing-operator", "syntax-error:2"},
        {"submit-keyword-as-attribute", "target-in-job-policy:2"},
        {"ternary-swallows-comparison", "operator-precedence:4"},
        {"transform-freezes-policy", "evaluated-too-early:5"},
    };
    const base::DiskFiles files;
    for (const auto& [name, wanted] : cases) {
        INFO(name);
        const std::string folder = tests::projectPath("tests/data/faults/" + name).string();
        const std::string extension = files.exists(folder + "/bad.sub") ? ".sub" : ".conf";
        const auto faultsIn = [&](std::string stem) {
            return sourceFaultsOf(lintSource(files.read((folder + '/') += stem += extension)));
        };
        CHECK(faultsIn("bad") == wanted);
        CHECK(faultsIn("good").empty());
    }
}

TEST_CASE("what is right draws no warning about its source") {
    for (const std::string text : {
             "on_exit_hold = (ExitBySignal == True) || (ExitCode != 0)",
             "on_exit_remove = (ExitSignal =?= 11 || (ExitCode =!= UNDEFINED && ExitCode >=0 && ExitCode <= 2))",
             "PeriodicRelease = CurrentTime - EnteredCurrentStatus > 600",
             "periodic_remove = !isUndefined(SiteLimit) && NumJobStarts > SiteLimit",
             "periodic_remove = ResidentSetSize > 1000 * RequestMemory || DiskUsage / 1024 > 4 * RequestMemory",
             "periodic_remove = JobStatus == 2 && MemoryUsage =!= undefined ? MemoryUsage > 4096 : false",
             "+MaxHours = 3\nperiodic_remove = time() - QDate > MaxHours * 60 * 60",
             "TWO_HOURS = 7200\nperiodic_remove = time() - QDate > $(TWO_HOURS)",
             "a = NumJobStarts > 1 || NumHolds > 1\nperiodic_remove = JobStatus == 5 || $(a)",
             "extra = || NumHolds > 1\nperiodic_remove = JobStatus == 5 && NumJobStarts > 1 $(extra)",
             "request_memory = ifThenElse(TARGET.Memory > 4096, 4096, Memory)\nrequest_licences = 1",
             "executable = a\nperiodic_remove = NumJobStarts > 1\nqueue\nperiodic_remove = NumJobStarts > 2\nqueue",
             "description = \xE2\x80\x9Cquoted\xE2\x80\x9D # not an expression",
         }) {
        INFO(text);
        CHECK(inSubmitFile(text + "\n").empty());
    }
    for (const std::string text : {
             ("SYSTEM_PERIODIC_REMOVE = JobStatus == 5\n"
              "SYSTEM_PERIODIC_REMOVE = $(SYSTEM_PERIODIC_REMOVE) || NumHolds > 9"),
             "SYSTEM_PERIODIC_REMOVE = IsPilot == true && RoutedBy is null",
             "SYSTEM_PERIODIC_REMOVE_OLD = JobStatus == 5\nSYSTEM_PERIODIC_REMOVE = $(SYSTEM_PERIODIC_REMOVE_OLD)",
             "use POLICY : DESKTOP, HOLD_IF_MEMORY_EXCEEDED, HOLD_IF_CPUS_EXCEEDED, HOLD_IF_RUNTIME_EXCEEDS",
             "include command : limits\nSYSTEM_PERIODIC_REMOVE = NumJobStarts > $(LIMIT)",
             "PERIODIC_CHECKPOINT = false\nPERIODIC_EXPR_TIMESLICE = 0.1\nPREEMPT_VM = false",
         }) {
        INFO(text);
        CHECK(inConfigFile(text + "\n").empty());
    }
}

TEST_CASE("holes are unknown values, not errors") {
    CHECK(
        inSubmitFile(
            "executable = {{ program }}\n{% if big %}\nperiodic_remove = MemoryUsage > {{ limit | int }}\n{% else %}\n"
            "periodic_remove = MemoryUsage > <%= @limit %>\n{% endif %}\nrequest_memory = {memory}GB\n{{ more }}\n"
            "max_retries = $ENV(TRIES)\nqueue {count}\n")
            .empty());
    CHECK(inSubmitFile("periodic_remove = MemoryUsge > {{ limit }}\n") == "unknown-attribute:1");
}

TEST_CASE("one fault does not hide the next") {
    CHECK(inSubmitFile(
              "what is this\nperiodic_hold = (NumJobStarts > 1\nperiodic_remove = NumHolds == undefined # why\n") ==
          "invalid-statement:1 syntax-error:2 undefined-comparison:3 trailing-comment:3");
    CHECK(inSubmitFile("periodic_remove\xC2\xA0\xC3\x82= NumJobStrats > 1 && \\\xC2\xA0\n\xC2\xA0 true\n") ==
          "odd-character:1 unknown-attribute:1 odd-character:1 odd-character:2");
}

TEST_CASE("odd characters all over a file make one finding, after the others") {
    std::string text;
    for (const char* name : {"request_cpus", "request_gpus", "max_retries", "priority"})
        text += std::string(name) + "\xC2\xA0= 1\n";
    CHECK(inSubmitFile(text + "periodic_remove = NumHolds == undefined\n") == "undefined-comparison:5 odd-character:1");
    CHECK(afterFixes(text, base::FixSafety::KeepsBehaviour).find('\xA0') == std::string::npos);
}

TEST_CASE("a fault in a macro is reported once, at the macro") {
    CHECK(inSubmitFile("bad = NumHolds == undefined\nperiodic_hold = $(bad)\nperiodic_remove = $(bad)\n") ==
          "undefined-comparison:1");
}

TEST_CASE("fixes keep every other byte") {
    const std::string text =
        "\xEF\xBB\xBFperiodic_hold_reason\xC2\xA0= \xE2\x80\x9Cno\xC2\xA0go\xE2\x80\x9D  \r\n"
        "periodic_remove = NumHolds != undefined # held\r\n";
    CHECK(afterFixes(text, base::FixSafety::KeepsBehaviour) ==
          "periodic_hold_reason = \"no\xC2\xA0go\"  \r\nperiodic_remove = NumHolds != undefined # held\r\n");
    CHECK_CONTAINS(afterFixes(text, base::FixSafety::ChangesBehaviour), "NumHolds =!= undefined\r\n# held\r\n");
}

TEST_CASE("a comment suppresses a rule for the next statement or the file") {
    const std::string twice =
        "periodic_hold = true && \\\n  NumHolds == undefined\nperiodic_remove = NumHolds == undefined\n";
    CHECK(inSubmitFile("# holdcheck ignore: quoted-policy, undefined-comparison -- why\n" + twice) ==
          "undefined-comparison:4");
    CHECK(inSubmitFile(twice + "# holdcheck ignore-file: undefined-comparison\n").empty());
}

TEST_CASE("the index of rules is up to date") {
    std::string page =
        "# Rules\n\n`holdcheck rule NAME` shows the same pages.\n\n| Rule | Severity | Finds |\n|---|---|---|\n";
    for (const LintRule& rule : allRules()) {
        const std::string name(rule.name());
        page.append("| [").append(name).append("](").append(name).append(".md) | ").append(nameOf(rule.severity()));
        page.append(" | ").append(rule.summary()).append(" |\n");
    }
    tests::checkGenerated("docs/rules/README.md", page);
}

}  // namespace holdcheck::linter
