#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tests {
namespace {

Finished runOnExampleHistory(const std::string& commandLine) {
    return runShell(projectPath("docs/examples/backtest"), commandLine);
}

}  // namespace

TEST_CASE("backtest gives the same report with any number of threads") {
    const Workspace workspace;
    // Each record is padded so that a few hundred fill several chunks.
    std::string history;
    for (int job = 0; job < 200; ++job)
        history += fmt::format(
            "ClusterId = {0}\nOwner = \"u{1}\"\nJobStatus = 4\nRemoteWallClockTime = {2}\nRemoteUserCpu = {3}\nArgs = "
            "\"{4:6000}\"\n{5}***\n",
            job, job % 7, 30 * job + 9, job * job % (30 * job + 9), "", job % 13 == 5 ? "damage\n" : "");
    workspace.write("history", history);
    workspace.write("new.conf", readFile(projectPath("docs/examples/backtest/new.conf")));
    const std::string command = "holdcheck backtest history --config new.conf --by Owner --format json --threads ";
    const Finished one = workspace.run(command + "1");
    const Finished many = workspace.run(command + "4");
    CHECK(one.status == 0);
    CHECK(nlohmann::json::parse(one.out)["skipped"]["records"] == 15);
    CHECK(many.out == one.out);
    CHECK(many.err == one.err);
}

TEST_CASE("an example of a backtest opens in simulate with the same outcome") {
    const auto report = nlohmann::json::parse(
        runOnExampleHistory("holdcheck backtest history.txt --config new.conf --format json").out);
    const auto& example = report["new"]["total"]["examples"].at(0);
    CHECK(example["outcome"] == "held");
    const auto run =
        nlohmann::json::parse(runOnExampleHistory(example["command"].get<std::string>() + " --format json").out)["runs"]
            .at(0);
    CHECK(run["job"] == example["job"]);
    CHECK_CONTAINS(run["events"].back().dump(), "MemoryUsage > RequestMemory");
}

TEST_CASE("backtest fails on a threshold, and refuses what it cannot use") {
    const std::string command = "holdcheck backtest - --config new.conf < history.txt ";
    CHECK(runOnExampleHistory(command + "--fail-on 'looping,held>50%'").status == 0);
    const Finished failed = runOnExampleHistory(command + "--fail-on 'held>3'");
    CHECK(failed.status == 1);
    CHECK_CONTAINS(failed.err, "`--fail-on held>3` is met: held is 4");
    CHECK(runOnExampleHistory(command + "--fail-on changed").status == 2);
}

TEST_CASE("a gate does not pass on a missing column or a cut file until that is accepted") {
    const Workspace workspace;
    workspace.write("table", "ID JobStatus RemoteWallClockTime MemoryUsage\n1.0 4 7200 1\n");
    const std::string command =
        "holdcheck backtest table -D 'SYSTEM_PERIODIC_HOLD=MemoryUsage > RequestMemory' --fail-on held";
    const Finished open = workspace.run(command);
    CHECK(open.status == 1);
    CHECK_CONTAINS(open.out, "the policy reads `RequestMemory`");
    CHECK(workspace.run(command + " --assume missing-attribute:RequestMemory").status == 0);

    workspace.write("cut", "ClusterId = 1\nJobStatus = 4\nRemoteWallClockTime = 72");
    const Finished cut = workspace.run("holdcheck backtest cut --fail-on skipped");
    CHECK(cut.status == 1);
    CHECK_CONTAINS(cut.out, "ends in mid-line");
}

TEST_CASE("an attempt without figures is no missing attribute of a whole ad") {
    const Workspace workspace;
    const std::string ad =
        "ClusterId = 1\nProcId = 0\nCmd = \"x\"\nIwd = \"/\"\nOwner = \"ana\"\nMinHosts = 1\nRequirements = true\n"
        "QDate = 1000\nJobStartDate = 1000\nRequestCpus = 1\nRequestMemory = 9\nRequestDisk = 9\nImageSize = 9\n"
        "RemoteUserCpu = 0.0\nRemoteSysCpu = 0.0\nRemoteWallClockTime = 400.0\nEnteredCurrentStatus = 1500\n";
    workspace.write("whole",
                    ad + "JobStatus = 5\nLastJobStatus = 2\nHoldReasonCode = 1\nDiskUsage = 27\nJobRunCount = 3\n"
                         "NumJobStarts = 2\nJobCurrentStartDate = 1500\nJobCurrentStartExecutingDate = "
                         "1300\nLastRemoteWallClockTime = 0.0\n");
    workspace.write("cut", ad + "JobStatus = 4\nJobCurrentStartDate = 1100\n");
    const std::string flags = " -D 'SYSTEM_PERIODIC_HOLD=DiskUsage > 99' --fail-on looping --format json";
    const Finished whole = workspace.run("holdcheck backtest whole" + flags);
    CHECK(whole.status == 0);
    CHECK(nlohmann::json::parse(whole.out)["new"]["total"]["jobs"]["uncertain"] == 1);
    CHECK(workspace.run("holdcheck backtest cut" + flags).status == 1);
}

TEST_CASE("backtest says when loops make up the lost hours") {
    const Workspace workspace;
    workspace.write("history", "ClusterId = 1\nJobStatus = 4\nRemoteWallClockTime = 7200\nRequestCpus = 1\n");
    const std::string command =
        "holdcheck backtest history -D 'SYSTEM_PERIODIC_HOLD=JobStatus == 2 && time() - JobCurrentStartDate > 3600'";
    CHECK(workspace.run(command).out.find("looping job") == std::string::npos);
    workspace.run(command + " -D SYSTEM_PERIODIC_RELEASE=true --format json | gzip > saved.json.gz");
    CHECK_CONTAINS(workspace.run("holdcheck backtest saved.json.gz").out, "1 looping job loses");
    CHECK_CONTAINS(workspace.run("holdcheck backtest - < saved.json.gz").err, "is a saved result");
}

TEST_CASE("backtest takes logs and epoch history, alone or with the history") {
    const auto run = [](const std::string& line) { return runShell(projectPath("tests/data/logs"), line).out; };
    const auto totalOf = [&](const std::string& files) {
        return nlohmann::json::parse(
            run("holdcheck backtest --format json --threads 3 --by ProcId " + files +
                " -D 'SYSTEM_PERIODIC_REMOVE = ProcId == 1 && JobStatus == 2'"))["new"]["total"];
    };
    const auto logged = totalOf("events-many-jobs-25.7.2.log");
    CHECK(logged["jobs"]["replayed"] == 6);
    CHECK(logged["jobs"]["removed"] == 1);
    const auto alone = totalOf("history-file-25.7.2.txt");
    const auto joined = totalOf("history-file-25.7.2.txt events-many-jobs-25.7.2.log epoch-history-file-25.7.2.txt");
    CHECK(joined["jobs"]["replayed"] == alone["jobs"]["replayed"]);
    const auto example = std::ranges::find_if(joined["examples"], [](const auto& job) { return job["job"] == "4.1"; });
    REQUIRE(example != joined["examples"].end());
    CHECK((*example)["more_files"].size() == 2);
    CHECK_CONTAINS(run((*example)["command"].get<std::string>()), "SYSTEM_PERIODIC_REMOVE");
}

TEST_CASE("backtest tries each value of a macro on each release") {
    const std::string command =
        "holdcheck backtest history.txt -D 'SYSTEM_PERIODIC_HOLD=MemoryUsage > $(X) * RequestMemory' ";
    const auto variants = nlohmann::json::parse(
        runOnExampleHistory(command + "--vary X=2,1.0..1.5:0.5 --htcondor 23.0,25 --format json").out)["variants"];
    std::string affected;
    for (const auto& variant : variants)
        affected += fmt::format("{}:{} ", variant["macros"]["X"].get<std::string>(),
                                variant["total"]["jobs"]["affected"].get<int>());
    CHECK(affected == "2:0 1.0:2 1.5:1 2:0 1.0:2 1.5:1 ");
    CHECK(variants.front()["htcondor"] != variants.back()["htcondor"]);
    CHECK(runOnExampleHistory(command + "--vary X=2,1 --fail-on held").status == 1);
    for (const char* wrong : {"X", "X=", "X=2..1", "X=0.1..0.9", "X=1..1000"})
        CHECK(runOnExampleHistory(command + "--vary " + wrong).status == 2);
}

TEST_CASE("saved results merge into the report of the whole") {
    const Workspace workspace;
    for (int part = 0; part < 3; ++part) {
        std::string history;
        for (int job = 10 * part; job < 10 * part + 10; ++job)
            history += fmt::format(
                "ClusterId = {}\nOwner = \"u{}\"\nJobStatus = 4\nRemoteWallClockTime = {}\nRemoteUserCpu = {}\n{}***\n",
                job, job % 4, 4001 * job + 9, job * job * 97, job % 13 == 5 ? "damage\n" : "");
        workspace.write(fmt::format("h{}", part), history);
    }
    for (const std::string name : {"new.conf", "old.conf"})
        workspace.write(name, readFile(projectPath("docs/examples/backtest/" + name)));
    const std::string flags =
        GENERATE(" --config new.conf --against old.conf --by Owner",
                 " --config old.conf -D 'SYSTEM_PERIODIC_REMOVE=RemoteWallClockTime > $(X)' --vary X=9000,50000");
    for (const char* part : {"h0", "h1", "h2"})
        workspace.run(fmt::format("holdcheck backtest {0}{1} --format json > {0}.json", part, flags));
    for (const std::string format : {"json", "html"}) {
        const Finished whole =
            workspace.run(fmt::format("holdcheck backtest h0 h1 h2{} --fail-on affected --format {}", flags, format));
        const Finished merged =
            workspace.run("holdcheck backtest h0.json h1.json h2.json --fail-on affected --format " + format);
        CHECK(whole.status == 1);
        CHECK(merged.status == 1);
        CHECK(merged.out == whole.out);
    }
    workspace.run("holdcheck backtest h2 --format json > other.json; head -c 900 h1.json > cut.json");
    CHECK_CONTAINS(workspace.run("holdcheck backtest h0.json other.json").err, "different policies");
    CHECK_CONTAINS(workspace.run("holdcheck backtest h0.json h0.json").err, "a second time");
    CHECK_CONTAINS(workspace.run("holdcheck backtest h0.json cut.json").err, "is not a whole result");
}

TEST_CASE("a submit file's policy replaces each job's own in a backtest") {
    const Workspace workspace;
    workspace.write("history",
                    "ClusterId = 1\nJobStatus = 4\nRemoteWallClockTime = 900\nPeriodicRemove = JobStatus == 2\n");
    workspace.write("new.sub", "executable = x\nperiodic_hold = JobStatus == 2\nqueue\n");
    workspace.write("old.sub", "executable = x\nqueue\n");
    const auto report = nlohmann::json::parse(
        workspace.run("holdcheck backtest history --submit new.sub --against old.sub --format json").out);
    CHECK(report["changes"].at(0)["old"] == "untouched");
    CHECK(report["changes"].at(0)["new"] == "held");
}

TEST_CASE("a group's name stays text in every form of a backtest") {
    const Workspace workspace;
    workspace.write("history",
                    "ClusterId = 1\nJobStatus = 4\nRemoteWallClockTime = 900\nOwner = \"=<b>\x1b[0m\xff\"\n");
    const auto render = [&](const std::string& format) {
        return workspace.run("holdcheck backtest history -D SYSTEM_PERIODIC_HOLD=true --by Owner --format " + format)
            .out;
    };
    CHECK_CONTAINS(render("text"), "=<b>\\x1b[0m");
    CHECK_CONTAINS(render("csv"), "new,Owner,'=<b>\\x1b[0m");
    CHECK_CONTAINS(render("html"), "=&lt;b&gt;");
    CHECK(render("html").find("<b>") == std::string::npos);
    CHECK(nlohmann::json::parse(render("json"))["new"]["by"]["Owner"].size() == 1);
}

TEST_CASE("backtest does not pass a policy that cannot act in silence") {
    const std::string backtest = "holdcheck backtest history.txt ";
    const Finished broken = runOnExampleHistory(backtest + "-D 'SYSTEM_PERIODIC_HOLD=(1' --fail-on premature");
    CHECK(broken.status == 1);
    CHECK(broken.out.starts_with("Part of the policy does not parse"));

    const auto notes = [&](const std::string& flags) {
        return nlohmann::json::parse(runOnExampleHistory(backtest + "--format json " + flags).out)["notes"].dump();
    };
    const std::string slips = notes("-D 'SYSTEM_PERIODIC_HOLD=MemoryUseage > 1'");
    CHECK_CONTAINS(slips, "did you mean `MemoryUsage`?");
    CHECK_CONTAINS(notes("--config new.conf --htcondor 9.0"), "which came in 9.7.0");
}

TEST_CASE("backtest reads each input once, and as what it is") {
    const Workspace workspace;
    workspace.write("history", readFile(projectPath("docs/examples/backtest/history.txt")));
    workspace.write("new.conf", "MAX_RUNTIME = 60\nSYSTEM_PERIODIC_HOLD = RemoteWallClockTime > $(MAX_RUNTIME)\n");
    workspace.write("old.jdl", "executable = x\nperiodic_remove = JobStatus == 2\nqueue\n");
    const Finished twice = workspace.run(
        "cat new.conf | holdcheck backtest history ./history --config /dev/stdin -D MAX_RUNTIM=1 --fail-on 'held > 5 "
        "%'");
    CHECK(twice.out.starts_with("Of 8 jobs"));
    CHECK_CONTAINS(twice.out, "did you mean `MAX_RUNTIME`?");
    CHECK_CONTAINS(twice.err, "`--fail-on held>5%` is met");

    const std::string piped = workspace.run("holdcheck backtest - --against old.jdl <history").out;
    CHECK_CONTAINS(piped, "# was removed, now untouched\n  condor_history -long ");
    CHECK_CONTAINS(piped, " | holdcheck simulate old.jdl ");
}

TEST_CASE("backtest follows what each job records of its machines") {
    const Workspace workspace;
    const auto gate = [&](const std::string& own, const std::string& flags) {
        workspace.write("history.txt",
                        "ClusterId = 1\nProcId = 0\nOwner = \"a\"\nCmd = \"x\"\nIwd = \"/\"\nQDate = 1767225600\n"
                        "JobStatus = 4\nJobCurrentStartDate = 1767225700\nRemoteWallClockTime = 3600.0\n"
                        "NumJobStarts = 1\nExitCode = 0\nRequestCpus = 1\nRequestMemory = 100\nRequestDisk = 100\n" +
                            own + "\n");
        return workspace.run("holdcheck backtest history.txt --fail-on held " + flags);
    };
    const std::string records = "JobMachineAttrs = \"Memory Arch\"\n";
    const std::string onMemory = "-D 'SYSTEM_PERIODIC_HOLD = MachineAttrMemory0 > 1'";
    CHECK_CONTAINS(gate(records + "PeriodicHold = MachineAttrMemory0 > 1", "").out, "1 (100.0%) would be affected");
    CHECK_CONTAINS(gate(records, onMemory).out, "1 (100.0%) would be affected");
    CHECK(gate("", onMemory).status == 0);
    const auto unmodelled = gate(records + "PeriodicHold = MachineAttrArch0 == \"X86_64\"", "");
    CHECK(unmodelled.status == 1);
    CHECK_CONTAINS(unmodelled.out, "MachineAttrArch0");
}

TEST_CASE("--vary splits its values at no comma inside a string or brackets") {
    const Finished varied = runOnExampleHistory(
        R"(holdcheck backtest history.txt -D 'SYSTEM_PERIODIC_HOLD = Owner == $(X)' --format json --vary 'X="a\"b,",strcat("c","d")')");
    REQUIRE(varied.status == 0);
    CHECK(nlohmann::json::parse(varied.out)["variants"].size() == 2);
}

}  // namespace holdcheck::tests
