// Kinds of false alarm that public repositories showed, each beside the fault that must still be found.

#include <fmt/core.h>

#include "readers/embedded/policy_words.h"
#include "tests/linter/behaviour_cases.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {
namespace {

std::string rulesUnder(const tests::Workspace& workspace) {
    std::string rules;
    for (const Finding& finding : seriousFindingsOf(workspace.path().string(), {}))
        rules += (rules.empty() ? "" : " ") + finding.diagnostic.rule;
    return rules;
}

std::string rulesOfJob(const std::string& lines) {
    return seriousRulesIn("job.sub", "executable = a\n" + lines + "\nqueue\n");
}

}  // namespace

TEST_CASE("an attribute that another file of the search sets is no fault") {
    for (const char* setter : {"ad['SiteStage'] = now", "print('SiteStage = %d' % now)", "job = {'+SiteStage': '1'}",
                               "os.system('condor_qedit 1.0 SiteStage 5')"}) {
        const tests::Workspace workspace;
        workspace.write("pool.conf", "SYSTEM_PERIODIC_REMOVE = JobStatus == 1 && time() - SiteStage > 600\n");
        workspace.write("hook.py", "import classad\nSiteStage = ad['SiteStage']\n");
        CHECK(rulesUnder(workspace) == "unknown-attribute");
        workspace.write("hook.py", fmt::format("import classad\n{}\n", setter));
        CHECK(rulesUnder(workspace).empty());
    }
}

TEST_CASE("a submit file supplies attributes to a pool, but not to another submit file") {
    const tests::Workspace workspace;
    workspace.write("a.sub", "executable = a\n+Stage = 5\nqueue\n");
    workspace.write("pool.conf", "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && Stage > 3\n");
    CHECK(rulesUnder(workspace).empty());
    workspace.write("b.sub", "executable = a\nperiodic_remove = JobStatus == 5 && Stage > 3\nqueue\n");
    CHECK(rulesUnder(workspace) == "unknown-attribute");
}

TEST_CASE("a script supplies macros and replaces placeholders") {
    const tests::Workspace workspace;
    workspace.write("a.sub", "executable = a\nperiodic_remove = JobRunCount > $(tries) || NumHolds > MOST\nqueue\n");
    CHECK_CONTAINS(rulesUnder(workspace), "unknown-macro");
    workspace.write("bin/send.sh", "sed s/MOST/4/ a.sub | condor_submit tries=3\n");
    CHECK(rulesUnder(workspace).empty());
}

TEST_CASE("what a program may still add to a description lowers the findings that rest on its absence") {
    const std::string retry = "job = {'executable': 'a', 'on_exit_remove': 'ExitCode =?= 0'}\n";
    CHECK(seriousRulesIn("a.py", retry + "other = 'max_retries'\n") == "unbounded-loop:1");
    CHECK(seriousRulesIn("a.py", retry + "job.update(options())\n") == "unbounded-loop:1");
    CHECK(seriousRulesIn("a.py", retry + "job.update(options('max_retries'))\n").empty());
    CHECK(seriousRulesIn("a.py", "job = {'executable': 'a', 'periodic_hold': 'time() > EndOfTask'}\n") ==
          "unknown-attribute:1");
    CHECK(seriousRulesIn("a.py", "job['periodic_hold'] = 'time() > EndOfTask'\n").empty());
}

TEST_CASE("a request in a pair goes with the policy beside it") {
    const std::string release = "add.append(('periodic_release', 'HoldReasonCode == 34 && NumHolds < 3'))\n";
    CHECK(seriousRulesIn("a.py", release) == "retry-without-more-memory:1");
    CHECK(seriousRulesIn("a.py", release + "add.append(('request_memory', '2000 * ((NumHolds ?: 0) + 1)'))\n").empty());
}

TEST_CASE("a product of constants in a program is worked out") {
    CHECK(seriousRulesIn("a.py", "job = {'periodic_remove': 'JobStatus == 5', 'allowed_job_duration': 2 * 12}\n") ==
          "implausible-quantity:1");
}

TEST_CASE("quotes that a later step undoes are no syntax error") {
    const auto rulesOf = [](std::string_view line) {
        return seriousRulesIn("a.py", fmt::format("text = '''\nperiodic_remove = JobStatus == 5\n{}\n'''\n", line));
    };
    CHECK(rulesOf(R"(+Sites = ""A,B"")").empty());
    CHECK(rulesOf(R"(periodic_hold = Owner == ""me"" && NumJobStarts > 3)").empty());
    CHECK(rulesOf(R"(+Sites = "A" "B" C)") == "syntax-error:3");
}

TEST_CASE("a job with a proxy has its date of expiry") {
    const std::string policy =
        "periodic_remove = JobStatus == 2 && time() - EnteredCurrentStatus > 7200\n"
        "+PeriodicRemoveReason = time() > X509UserProxyExpiration ? \"proxy\" : \"time\"";
    CHECK(rulesOfJob(policy) == "undefined-value:3");
    CHECK(rulesOfJob(policy + "\nuse_x509userproxy = true").empty());
}

TEST_CASE("a loop that is meant, or that a deadline ends, is a note") {
    const std::string release = "periodic_release = HoldReasonCode == 13\n";
    CHECK(rulesOfJob(release) == "unbounded-loop:2");
    CHECK(rulesOfJob(release + "on_exit_remove = false").empty());
    CHECK(rulesOfJob(release + "+End = {{ date }}\nperiodic_remove = time() > End").empty());
    CHECK(rulesOfJob("on_exit_hold = ExitCode =?= 77\nperiodic_release = HoldReasonCode == 3").empty());
    CHECK(rulesOfJob("on_exit_hold = ExitCode =!= 0\nperiodic_release = HoldReasonCode == 3") == "unbounded-loop:3");
}

TEST_CASE("blanks, Terraform directives and lists that the command line names are no errors") {
    CHECK(seriousRulesIn("job.sub", "universe = ??\nexecutable = a\n+Image = ???\nqueue ??\n").empty());
    CHECK(rulesOfJob("periodic_hold = NumHolds ?? 0") == "syntax-error:2");
    CHECK(seriousRulesIn("job.sub", "executable = a\nrequirements = $(b) == 0\nqueue a, b from $(LIST)\n").empty());
    CHECK(seriousRulesIn("pool.conf.tftpl",
                         "%{ if short ~}\nSYSTEM_PERIODIC_HOLD = CommittedTime > ${limit}\n%{else}\n"
                         "SYSTEM_PERIODIC_HOLD = NumJobStarts > 9\n%{ endif ~}\n") == "frozen-attribute:2");
}

TEST_CASE("a hole in a setting of the pool leaves the simulator its default") {
    CHECK(seriousRulesIn("pool.conf",
                         "PERIODIC_EXPR_INTERVAL = {{ interval }}\n"
                         "SYSTEM_PERIODIC_HOLD = time() - JobCurrentStartDate > 7200\n"
                         "SYSTEM_PERIODIC_RELEASE = HoldReasonCode == 26 && JobRunCount < 3\n")
              .starts_with("stale-attribute"));
}

TEST_CASE("the policy of a grid job's remote copy is judged apart from its own") {
    const std::string grid = "universe = grid\ngrid_resource = condor a b\nperiodic_remove = JobStatus == 5\n";
    CHECK(rulesOfJob(grid + "+remote_PeriodicRemove = CommittedTime > 3600") == "frozen-attribute:5");
    CHECK(rulesOfJob(grid + "+remote_PeriodicRemove = JobStatus == 5").empty());
}

TEST_CASE("a search knows a file whose lines end in bare carriage returns") {
    const tests::Workspace workspace;
    workspace.write("send", "# A job\rexecutable = a\rperiodic_remove = JobStatus == 5\rqueue\r");
    CHECK(rulesUnder(workspace) == "odd-character");
    CHECK(seriousRulesIn("w.dag", "JOB A a.sub\rRETRY A 3\r").starts_with("odd-character"));
    CHECK(seriousRulesIn("a.py", "# A job\rjob = {'periodic_hold': 'CommittedTime > 99'}\r") == "frozen-attribute:2");
}

TEST_CASE("a comment after the value of a key is no part of it") {
    CHECK(seriousRulesIn("a.toml", "[job]\nperiodic_hold = \"CommittedTime > 99\"  # long\n") == "frozen-attribute:2");
    CHECK(seriousRulesIn("a.ini", "[job]\nperiodic_hold = CommittedTime > 99 ; long\n") == "frozen-attribute:2");
}

TEST_CASE("calls and subscripts with nothing in them are read") {
    CHECK(seriousRulesIn("a.py", "text = 'periodic_hold = CommittedTime > 99'.format()\n") == "frozen-attribute:1");
    CHECK(seriousRulesIn("a.pl", "->{periodic_hold} = 'CommittedTime > 99';\n") == "frozen-attribute:1");
}

TEST_CASE("the missing files of a DAG are one note") {
    const tests::Workspace workspace;
    workspace.write("w.dag", "JOB A a.sub\nJOB B b.sub\nJOB C c.sub\n");
    const std::string shown = workspace.run("holdcheck lint w.dag").out;
    CHECK_CONTAINS(shown, "3 of the files that this DAG names were not read");
    CHECK_CONTAINS(shown, "1 note");
}

TEST_CASE("a table of another tool with many headings is no configuration") {
    std::string table = "[Limits]\nSYSTEM_PERIODIC_HOLD = NumJobStarts > 9\n";
    for (const char* name : {"a", "b", "c", "d"}) table += fmt::format("[{}]\nkind = int\nvalue = 1\nobsolete\n", name);
    const tests::Workspace workspace;
    workspace.write("knobs.table", table);
    CHECK(rulesUnder(workspace).empty());
    workspace.write("knobs.table", "[Limits]\nSYSTEM_PERIODIC_HOLD = NumJobStarts > 9\nA = 1\nobsolete\n");
    CHECK(rulesUnder(workspace) == "invalid-statement");
}

TEST_CASE("a section of an INI file may inherit its request from another") {
    const std::string section = "[fit]\ncondor|periodic_release = HoldReasonCode == 34 && NumHolds < 3\n";
    CHECK(seriousRulesIn("a.ini", section) == "retry-without-more-memory:2");
    CHECK(seriousRulesIn("a.ini", section + "[all]\ncondor|request_memory = 900 * (NumJobStarts + 1)\n").empty());
}

TEST_CASE("retries that each ask for more memory need no count") {
    const std::string release = "periodic_release = HoldReasonCode == 26\n";
    CHECK(rulesOfJob(release) == "unbounded-loop:2");
    CHECK(rulesOfJob(release + "request_memory = 2000 * (NumJobStarts + 1)").empty());
}

TEST_CASE("a job's release of any hold is a note if every hold counts towards its limit") {
    CHECK(rulesOfJob("periodic_release = NumHolds < 4").empty());
    CHECK(rulesOfJob("periodic_release = NumJobStarts < 4") == "release-of-every-hold:2");
    CHECK(seriousRulesIn("pool.conf", "SYSTEM_PERIODIC_RELEASE = NumHolds < 4\n") == "release-of-every-hold:1");
}

TEST_CASE("the policies of a unit test are notes unless the file is named") {
    const std::string job = "job = {'periodic_hold': 'CommittedTime > 99'}\n";
    const tests::Workspace workspace;
    workspace.write("test_job.py", job + "assert render(job)\n");
    CHECK(rulesUnder(workspace).empty());
    CHECK(workspace.run("holdcheck lint test_job.py").status == 1);
    workspace.write("test_job.py", job + "submit(job)\n");
    CHECK(rulesUnder(workspace) == "frozen-attribute");
}

TEST_CASE("a stray line is a note in a file that only its lines make a submit file, and that has no policy") {
    const tests::Workspace workspace;
    workspace.write("sample.txt", "universe = vanilla\nexecutable = a\n/more/\nqueue\n");
    CHECK(rulesUnder(workspace).empty());
    workspace.write("sample.txt", "executable = a\n/more/\nperiodic_remove = JobStatus == 5\nqueue\n");
    CHECK(rulesUnder(workspace) == "invalid-statement");
}

TEST_CASE("a submit file may demand a macro of its command line") {
    CHECK(rulesOfJob("if ! defined image\nerror : give an image\nendif").empty());
    CHECK(rulesOfJob("error : give an image") == "invalid-statement:2");
}

TEST_CASE("text that a Jinja block keeps for later is no line of the file") {
    CHECK(rulesOfJob("{% set stem %}run.$(Cluster){% endset %}\nlog = {{ stem }}.log").empty());
    CHECK(rulesOfJob("{% macro site(name) %}\nat {{ name }}\n{% endmacro %}\nperiodic_hold = CommittedTime > 99") ==
          "frozen-attribute:5");
}

TEST_CASE("a file with a queue line for each of very many jobs is checked in part, and says so") {
    std::string text = "executable = a\n";
    for (int job = 0; job < 2100; ++job) text += "queue\n";
    const tests::Workspace workspace;
    workspace.write("job.sub", text);
    CHECK_CONTAINS(workspace.run("holdcheck lint job.sub").out, "only the first 2000 `queue` lines");
}

TEST_CASE("policies are read in C++, Go and other languages, and from a Perl print whose result is kept") {
    const std::vector<std::pair<const char*, const char*>> programs{
        {"a.cc",
         "void f(int n) {\n  out << \"periodic_hold = CommittedTime > \"\n      << n << std::endl;\n"
         "  out << \"periodic_remove = \";\n  out << \"JobStatus == 5\\n\";\n}\n"},
        {"a.c", "#include <stdio.h>\nvoid f(int n) { fprintf(to, \"periodic_hold = (CommittedTime > %d)\\n\", n); }\n"},
        {"a.go", "func f() { text := `executable = a\nperiodic_hold = CommittedTime > {{.Limit}}\nqueue\n`\n}\n"},
        {"a.go", "func f(n int) {\n\tfmt.Fprintf(&b, \"periodic_hold = CommittedTime > %d\\n\", n)\n}\n"},
        {"a.go", "job := map[string]string{\n\t\"periodic_hold\": \"CommittedTime > 99\",\n}\n"},
        {"a.rb", "require 'x'\nout.write(\"periodic_hold = CommittedTime > #{limit}\\n\")\n"},
        {"Makefile", "job.sub:\n\techo \"periodic_hold = CommittedTime > $(LIMIT)\" >> $@\n"},
        {"send",
         "#!/usr/bin/env node\nload(name, function (job) { job.periodic_hold = 'CommittedTime > ' + limit; });\n"},
        {"a.js", "const job = {\n  periodic_hold: `CommittedTime > ${limit}`,\n};\n"},
        {"a.m",
         "function f(n)\nfprintf(to, 'periodic_hold = CommittedTime > %d\\n', n);\n"
         "% fprintf(to, 'periodic_remove = (JobStatus == 5\\n');\n"},
        {"a.pl", "use strict;\n$ok = print JOB \"periodic_hold = (CommittedTime > \" . $limit . \")\\n\";\n"}};
    for (const auto& [name, text] : programs) {
        INFO(text);
        CHECK(seriousRulesIn(name, text) == "frozen-attribute:2");
    }
}

TEST_CASE("a template may fill in the names of user maps") {
    CHECK(seriousRulesIn("pool.conf",
                         "SCHEDD_CLASSAD_USER_MAP_NAMES = {{ maps }}\nSYSTEM_PERIODIC_HOLD = CommittedTime > 99\n") ==
          "frozen-attribute:2");
}

TEST_CASE("a marked word where a value is due is a hole") {
    for (const char* field : {"<<limit>>", "<limit>", "<%- limit %>", "#LIMIT#", "[LIMIT]", "__LIMIT__"}) {
        INFO(field);
        CHECK(rulesOfJob(fmt::format("request_memory = {0}\nperiodic_hold = CommittedTime > {0}", field)) ==
              "frozen-attribute:3");
    }
}

TEST_CASE("a usage note supplies the macros of its command line") {
    const std::string job = "executable = a\nperiodic_remove = JobRunCount > $(tries)\nqueue\n";
    CHECK(seriousRulesIn("a.sub", "# Run: condor_submit a.sub tries=3\n" + job).empty());
    const tests::Workspace workspace;
    workspace.write("a.sub", job);
    CHECK(rulesUnder(workspace) == "unknown-macro");
    workspace.write("README.md", "Run `condor_submit a.sub tries=3`.\n");
    CHECK(rulesUnder(workspace).empty());
}

TEST_CASE("a job that has no retries may say so twice") {
    CHECK(rulesOfJob("max_retries = 0\non_exit_remove = true").empty());
    CHECK_FALSE(rulesOfJob("max_retries = 3\non_exit_remove = true").empty());
}

TEST_CASE("a later number under another name is a note, and an earlier one that wins is not") {
    CHECK(rulesOfJob("request_memory = 2GB\n+RequestMemory = 2000").empty());
    CHECK(rulesOfJob("+RequestMemory = 2000\nrequest_memory = 8GB") == "overridden-definition:3");
}

TEST_CASE("leave_in_queue and a policy template are read in a program that sets nothing else") {
    CHECK(seriousRulesIn("a.py", "job.add('LeaveJobInQueue', '(JobStatus == 4))')\n") == "syntax-error:1");
    const auto rulesOf = [](std::string_view reason) {
        return seriousRulesIn("a.sh", fmt::format("cat > pool.conf <<END\nBIG = (MemoryUsage ?: 0) > Memory\n"
                                                  "use POLICY : WANT_HOLD_IF(BIG, 7, {})\nEND\n",
                                                  reason));
    };
    CHECK(rulesOf("too big").empty());
    CHECK_FALSE(rulesOf("\"too big\"").empty());
}

TEST_CASE("the body of a template that takes arguments is left alone") {
    CHECK(seriousRulesIn("a.py", "body = 'MOST = $(1:2*8)\\nSYSTEM_PERIODIC_HOLD = NumJobStarts > $(MOST)'\n").empty());
}

TEST_CASE("a limit on cores is found with a grace period after it") {
    const std::string hold =
        "periodic_hold = JobStatus == 2 && RemoteUserCpu > 1.5 * (time() - EnteredCurrentStatus) && "
        "time() - EnteredCurrentStatus > 600";
    CHECK_CONTAINS(rulesOfJob(hold + "\nrequest_cpus = 8"), "cpu-limit-ignores-cores");
    CHECK(rulesOfJob(hold).empty());
}

TEST_CASE("a define with a short name fills a program's hole without complaint") {
    const tests::Workspace workspace;
    workspace.write("a.py", "job = {'periodic_hold': f'NumJobStarts > {n}'}\n");
    CHECK(workspace.run("holdcheck simulate a.py -D n=3 --workload busy 2>&1").out.find("warning") ==
          std::string::npos);
}

TEST_CASE("a policy word is found at any offset, in any case") {
    for (std::size_t offset = 0; offset < 9; ++offset) {
        const std::string before(offset, 'p');
        for (const char* word : {"Periodic_Re", "periodic-ho", "OnExitHo", "WANT_HOLD", "job_router_"})
            CHECK(readers::mentionsPolicy(before + word));
        CHECK_FALSE(readers::mentionsPolicy(before + "periodically on_exit_or_evict"));
    }
}

}  // namespace holdcheck::linter
