#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::cli {

TEST_CASE("a baseline hides old findings wherever they move, and only those") {
    const tests::Workspace folder;
    const std::string fault = "periodic_remove = CommittedTime > 14400\n";
    folder.write("jobs/a.sub", "executable = a\n" + fault + "queue\n");
    folder.write("jobs/b.sub", "executable = b\n" + fault + "queue\n");
    CHECK(folder.run("holdcheck lint . --baseline known.json").status == 2);
    CHECK(folder.run("holdcheck lint . --baseline known.json --write-baseline").status == 0);
    const std::string both = folder.read("known.json");

    folder.write("jobs/a.sub",
                 "# moved\r\nexecutable = a\r\n\r\nperiodic_remove   = CommittedTime > 14400\r\nqueue\r\n");
    CHECK(folder.run("cd jobs && holdcheck lint . --baseline ../known.json").status == 0);
    CHECK(folder.run("holdcheck lint jobs/a.sub --baseline known.json --prune-baseline").status == 0);
    CHECK(folder.read("known.json") == both);

    folder.write("jobs/b.sub", "executable = b\nperiodic_remove = CommittedTime > 7200\nqueue\n");
    const tests::Finished changed = folder.run("holdcheck lint . --baseline known.json");
    CHECK(changed.status == 1);
    CHECK_CONTAINS(changed.out, "jobs/b.sub:2");
    CHECK(changed.out.find("a.sub:") == std::string::npos);
    CHECK_CONTAINS(changed.out, "lists 1 finding no longer");
    CHECK(folder.run("holdcheck lint . --baseline known.json --prune-baseline").status == 1);
    CHECK_CONTAINS(folder.read("known.json"), "jobs/a.sub");
    CHECK(folder.read("known.json").find("jobs/b.sub") == std::string::npos);

    for (const char* text :
         {R"({"version": 2, "findings": []})", "<<<<<<< HEAD", "[]", R"({"version": 1, "findings": [3]})"}) {
        folder.write("known.json", text);
        CHECK(folder.run("holdcheck lint . --baseline known.json --write-baseline").status == 2);
        CHECK(folder.read("known.json") == text);
    }
}

TEST_CASE("--detect leaves other programs' files alone") {
    const tests::Workspace folder;
    folder.write("nginx.conf", "server {\n  listen 80;\n}\n");
    folder.write("job.site", "executable = a\nperiodic_remove = CommittedTime > 14400\nqueue\n");
    const tests::Finished done = folder.run("holdcheck lint --detect --verbose nginx.conf job.site");
    CHECK(done.status == 1);
    CHECK(done.out.starts_with("checked job.site\npassed over nginx.conf: no policy\n"));
}

TEST_CASE("the witness of a file named like a flag runs") {
    const tests::Workspace folder;
    folder.write("-x.sub", "executable = a\nperiodic_remove = JobStatus == 2 && time() - QDate > 14400\nqueue\n");
    CHECK(folder.run("holdcheck lint -- -x.sub | grep -o 'holdcheck simulate ./-x.sub.*' > again && sh again").status ==
          0);
}

TEST_CASE("expand and simulate take a program, once its holes are filled") {
    const tests::Workspace folder;
    folder.write("make.py",
                 "def job(program, limit):\n    return {'executable': program,\n"
                 "            'periodic_hold': f'JobStatus == 2 && time() - EnteredCurrentStatus > {limit}'}\n");
    const tests::Finished open = folder.run("holdcheck expand make.py");
    CHECK(open.status == 2);
    CHECK_CONTAINS(open.err, "make.py:3:");
    CHECK_CONTAINS(open.err, "-D limit=VALUE");
    CHECK_CONTAINS(folder.run("holdcheck expand make.py -D limit=600").out, "EnteredCurrentStatus > 600");
    CHECK_CONTAINS(folder.run("holdcheck simulate make.py -D limit=600 --workload busy").out, "make.py:3");

    folder.write("two.yaml", "a: {periodic_hold: NumJobStarts > 1}\nb: {periodic_hold: NumJobStarts > 2}\n");
    CHECK_CONTAINS(folder.run("holdcheck expand two.yaml").err, "more than one submit description");
}

TEST_CASE("a configuration that forces a job's policy is not taken for another tool's settings") {
    const tests::Workspace folder;
    folder.write("job.sub", "executable = a\nqueue\n");
    for (const std::string name : {"site.conf", "site.cfg"}) {
        folder.write(name, "SUBMIT_ATTRS = PeriodicRemove\nPeriodicRemove = NumJobStarts > 7\n");
        CHECK_CONTAINS(folder.run("holdcheck expand job.sub --config " + name).out, "NumJobStarts > 7");
    }
}

}  // namespace holdcheck::cli
