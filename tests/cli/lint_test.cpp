#include "base/limits.h"
#include "cli/render/lint_report.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::cli {

TEST_CASE("lint searches folders, and judges config.d as one configuration") {
    const tests::Workspace repository;
    repository.write("pool/config.d/10-limits", "LIMIT = 10\nSYSTEM_PERIODIC_REMOVE = JobStatus == 5\n");
    repository.write("pool/config.d/20-starts", "SYSTEM_PERIODIC_REMOVE = NumJobStarts > $(LIMIT)\n");
    repository.write("jobs/a.sub.j2", "periodic_remove = NumJobStrats > {{ n }}\n");
    repository.write("web/nginx.conf", "server { listen 80; }\n");
    repository.write("config.sub", "#!/bin/sh\necho x86_64\n");
    const tests::Finished all = repository.run("holdcheck lint . --format line");
    CHECK(all.status == 1);
    CHECK_CONTAINS(all.out, "jobs/a.sub.j2:1:19: warning");
    CHECK_CONTAINS(all.out, "pool/config.d/20-starts:1:1: warning");
    CHECK_CONTAINS(repository.run("holdcheck lint .").out, "2 warnings in 3 files");
    CHECK_CONTAINS(repository.run("holdcheck lint pool/config.d/20-starts").out, "1 warning in 1 file");
    CHECK(repository.run("holdcheck lint . --fail-on error").status == 0);
    CHECK(repository.run("holdcheck lint absent.sub").status == 2);
}

TEST_CASE("lint reads the submit descriptions of a DAG, whose variables are unknown values") {
    const tests::Workspace folder;
    folder.write("node.sub", "executable = a\nperiodic_remove = NumJobStarts > $(starts)\nqueue\n");
    CHECK_CONTAINS(folder.run("holdcheck lint node.sub").out, "error[unknown-macro]");
    folder.write("flow.dag",
                 "JOB A node.sub\nVARS A starts=\"3\"\nJOB B {\n  executable = b\n  periodic_remove = \"true\"\n}\n");
    CHECK(folder.run("holdcheck lint node.sub").status == 0);
    const std::string out = folder.run("holdcheck lint flow.dag").out;
    CHECK_CONTAINS(out, "flow.dag:5:21");
    CHECK_CONTAINS(out, "1 error in 2 files");
}

TEST_CASE("lint takes its release, attributes and severities from the nearest settings file") {
    const tests::Workspace folder;
    folder.write("jobs/a.sub", "allowed_job_duration = 9000\nperiodic_remove = (NumJobStarts > SiteLimit) == true\n");
    folder.write("old/b.sub", "what is this\n");
    folder.write(
        ".holdcheck.yaml",
        "version: 1\nhtcondor: [9.0, 25]\nattributes: [SiteLimit]\nexclude: [old]\nrules:\n  not-in-release: note\n");
    const std::string out = folder.run("holdcheck lint .").out;
    CHECK_CONTAINS(out, "note[not-in-release]");
    CHECK_CONTAINS(out, "found on HTCondor 9.0.");
    CHECK(out.find("unknown-attribute") == std::string::npos);
    CHECK(out.find("b.sub") == std::string::npos);
    CHECK_CONTAINS(folder.run("holdcheck lint jobs --no-settings").out, "warning[unknown-attribute]");

    folder.write(".holdcheck.yaml", "version: 1\nrules:\n  not-in-relase: off\n");
    const tests::Finished refused = folder.run("holdcheck lint jobs");
    CHECK(refused.status == 2);
    CHECK_CONTAINS(refused.err, ".holdcheck.yaml:3");
    CHECK_CONTAINS(refused.err, "did you mean `not-in-release`?");
}

TEST_CASE("lint --fix makes the safe fixes, and --diff shows all") {
    const tests::Workspace folder;
    const std::string text = "# a\nperiodic_remove\xC2\xA0= NumJobStrats > 9\n# b";
    folder.write("a.sub", text);
    CHECK(folder.run("holdcheck lint a.sub --diff").out ==
          "--- a.sub\n+++ a.sub\n@@ -1,3 +1,3 @@\n # a\n-periodic_remove\xC2\xA0= NumJobStrats > 9\n"
          "+periodic_remove = NumJobStarts > 9\n # b\n\\ No newline at end of file\n");
    CHECK(folder.read("a.sub") == text);
    CHECK(folder.run("holdcheck lint a.sub --fix").status == 1);
    CHECK(folder.read("a.sub") == "# a\nperiodic_remove = NumJobStrats > 9\n# b");
    CHECK(folder.run("holdcheck lint - --fix < a.sub").status == 2);
}

TEST_CASE("lint's settings and comments reach what a DAG names, and exclude takes the usual spellings") {
    const tests::Workspace folder;
    folder.write("a.dag", "# holdcheck ignore: missing-file\nJOB a nope.sub\n");
    folder.write("b.dag", "JOB a nope.sub\n");
    CHECK(folder.run("holdcheck lint a.dag --fail-on note").status == 0);
    CHECK(folder.run("holdcheck lint b.dag --fail-on note").status == 1);
    for (const char* path : {"one/a.sub", "two/a.sub", "deep/er/ana.sub", "deep/one/a.sub"})
        folder.write(path, "periodic_remove = \"true\"\n");
    folder.write(".holdcheck.yml", "version: 1\nexclude: [./one, /two, '*/ana.sub']\nrules:\n  missing-file: off\n");
    const std::string out = folder.run("holdcheck lint .").out;
    CHECK_CONTAINS(out, "deep/one/a.sub");
    CHECK_CONTAINS(out, "1 error in 1 file");
}

TEST_CASE("lint goes on after a file that it cannot take") {
    const tests::Workspace folder;
    folder.write("job.log", "000 (012.000.000) 2025-01-01 10:00:00 Job submitted from host: <h>\n...\n");
    folder.write("big.sub", "");
    std::filesystem::resize_file(folder.path() / "big.sub", base::kFileSize.value + 1);
    const tests::Finished both = folder.run("holdcheck lint big.sub job.log");
    CHECK(both.status == 1);
    CHECK_CONTAINS(both.out, "error[limit-exceeded]");
    CHECK_CONTAINS(both.out, "--trace job.log");
    CHECK_CONTAINS(both.out, "2 errors");
}

TEST_CASE("the command that lint shows for a witness can be pasted, however long") {
    const tests::Workspace folder;
    folder.write(std::string(100, 'a') + ".sub",
                 "executable = a\nperiodic_hold = JobStatus == 2 && time() - EnteredCurrentStatus < 60\nqueue\n");
    CHECK_CONTAINS(folder.run("holdcheck lint . | grep '^ *holdcheck simulate' | sh").out, "HELD");
}

TEST_CASE("a patch keeps the file's control characters, unless a terminal gets it") {
    const linter::LintReport result =
        linter::lintSource(base::makeSource("a.sub", "# \x1b[2J\nperiodic_remove = NumJobStrats > 9\n"));
    CHECK_CONTAINS(renderFixDiffs(result, {}, false), "\x1b");
    CHECK(renderFixDiffs(result, {}, true).find('\x1b') == std::string::npos);
}

TEST_CASE("lint takes standard input and bare expressions") {
    const tests::Workspace folder;
    CHECK_CONTAINS(folder.run("echo 'SYSTEM_PERIODIC_HOLD = TARGET.Memory > 1' | holdcheck lint - --format json").out,
                   "\"rule\": \"target-in-job-policy\"");
    CHECK(folder.run("holdcheck lint --expr 'JobStatus == 5' --as periodic_remove").status == 0);
    CHECK(folder.run("holdcheck lint --expr 'JobStatus == 5' --as executable").status == 2);
    CHECK_CONTAINS(folder.run("holdcheck rule quoted-polcy").err, "did you mean `quoted-policy`?");
}

TEST_CASE("expand refuses what HTCondor refuses, and stops a huge queue") {
    const tests::Workspace folder;
    folder.write("none.sub", "queue\n");
    CHECK(folder.run("holdcheck expand none.sub").status == 2);
    folder.write("many.sub", "executable = a\n+N = $(Process)\nqueue 1000000000\n");
    const tests::Finished many = folder.run("holdcheck expand many.sub");
    CHECK_CONTAINS(many.out, "# job 1.9: as 1.0, but for\nN = 9\n");
    CHECK_CONTAINS(many.err, "stopped after 10 jobs");
}

TEST_CASE("an undefined submit requirement refuses jobs even if it is meant to warn") {
    const tests::Workspace workspace;
    for (const std::string warns : {"true", "false"}) {
        workspace.write("pool.conf",
                        "SUBMIT_REQUIREMENT_NAMES = G\nSUBMIT_REQUIREMENT_G = RequestGPUs <= 4\n"
                        "SUBMIT_REQUIREMENT_G_IS_WARNING = " +
                            warns + "\n");
        const tests::Finished linted = workspace.run("holdcheck lint pool.conf");
        CHECK(linted.status == 1);
        CHECK_CONTAINS(linted.out, "refuses every job without `RequestGPUs`");
    }
}

TEST_CASE("lint finds each family of policy knobs in a script") {
    const tests::Workspace workspace;
    for (const std::string knob :
         {"SYSTEM_PERIODIC_HOLD", "SYSTEM_ON_VACATE_COOL_DOWN", "SUBMIT_REQUIREMENT_NAMES = G\nSUBMIT_REQUIREMENT_G"}) {
        INFO(knob);
        workspace.write("repo/set-up.sh", "#!/bin/sh\ncat >pool.conf <<EOF\n" + knob + " = (RequestCpus > 1\nEOF\n");
        CHECK_CONTAINS(workspace.run("holdcheck lint repo").out, "syntax-error");
    }
}

TEST_CASE("a suggested command may read what the command that gave it could") {
    const tests::Workspace workspace;
    workspace.write("outside/limit.conf", "LIMIT = 3600\n");
    const std::string rule = "include : ../outside/limit.conf\nSYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - ";
    workspace.write("repo/old.conf", rule + "JobCurrentStartDate > $(LIMIT)\n");
    workspace.write("repo/new.conf", rule + "QDate > $(LIMIT) / 2\n");
    for (const std::string command : {"lint new.conf", "diff old.conf new.conf"}) {
        INFO(command);
        const std::string out = workspace.run("cd repo && holdcheck " + command + " --allow-path ../outside").out;
        const std::size_t begin = out.find("holdcheck simulate ");
        REQUIRE(begin != std::string::npos);
        const tests::Finished followed =
            workspace.run("cd repo && " + out.substr(begin, out.find('\n', begin) - begin));
        INFO(followed.err);
        CHECK(followed.status == 0);
    }
    workspace.write("old.conf", "SYSTEM_PERIODIC_HOLD = false\n");
    CHECK_CONTAINS(workspace.run("echo 'SYSTEM_PERIODIC_HOLD = RemoteUserCpu > 60' | holdcheck diff old.conf -").out,
                   "holdcheck simulate --config - ");
}

}  // namespace holdcheck::cli
