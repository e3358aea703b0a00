// Hostile input, through the real binary: each limit is refused by name, and nothing runs, escapes or leaks.
#include "base/limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "tests/support/catch.h"
#include "tests/support/hostile_inputs.h"
#include "tests/support/workspace.h"

using namespace holdcheck;
using tests::Finished;
using tests::jobWith;
using tests::Workspace;

TEST_CASE("every limit has input that passes it") {
    const std::vector<tests::HostileInput> inputs = tests::hostileInputs();
    for (const base::Limit* limit : base::kAllLimits) {
        INFO(limit->name);
        CHECK(std::ranges::count(inputs, limit, &tests::HostileInput::limit) > 0);
    }
}

TEST_CASE("input past a limit is refused by every command that reads it") {
    for (const tests::HostileInput& input : tests::hostileInputs()) {
        if (input.isCostly) continue;
        const Workspace workspace;
        for (const auto& [name, text] : tests::hostileCompanions()) workspace.write(name, text);
        workspace.write(input.file, input.text());
        for (const std::string& command : input.commands) {
            const Finished finished = workspace.run(command);
            INFO(command << " past the limit on " << input.limit->name);
            CHECK(finished.status == (command.starts_with("holdcheck lint") ? 1 : 2));
            CHECK(tests::namesLimit(finished.out + finished.err, *input.limit));
        }
    }
}

TEST_CASE("the cycles that HTCondor never finishes get an answer") {
    const Workspace workspace;
    CHECK(workspace.run("holdcheck eval a --set 'a=true ? a : 1'").out == "error\n");
    workspace.write("job.sub", jobWith("a = $(b)\nb = $(a)\nperiodic_hold = $(a)"));
    CHECK_CONTAINS(workspace.run("holdcheck expand job.sub").err, "error[macro-cycle]");
}

TEST_CASE("a huge count of jobs costs nothing where one is enough") {
    const Workspace workspace;
    workspace.write("many.sub", "executable = x\nqueue 1000000000\n");
    CHECK(workspace.run("holdcheck simulate many.sub --workload short").status == 0);
}

TEST_CASE("input never runs a command, leaves its root or shows the environment") {
    const Workspace workspace;
    workspace.write("secret.inc", "+Leak = \"outside\"\n");
    workspace.write("policy/run.sub",
                    jobWith("include command : touch ran\ninclude : touch ran |\n+Token = \"$ENV(TOKEN)\""));
    workspace.write("policy/up.sub", jobWith("include : ../secret.inc"));
    workspace.write("policy/link.sub", "executable = x\n+Leak = \"$(Item)\"\nqueue from link.txt\n");
    workspace.run("ln -s ../secret.inc policy/link.txt");

    const Finished quiet = workspace.run("cd policy && TOKEN=hunter2 holdcheck expand run.sub; ls");
    CHECK((quiet.out + quiet.err).find("hunter2") == std::string::npos);
    CHECK(quiet.out.find("ran\n") == std::string::npos);
    CHECK_CONTAINS(workspace.run("TOKEN=hunter2 holdcheck expand policy/run.sub --allow-env").out, "hunter2");
    for (const std::string file : {"policy/up.sub", "policy/link.sub"}) {
        const Finished refused = workspace.run("holdcheck expand " + file);
        CHECK(refused.status == 2);
        CHECK_CONTAINS(refused.err, "outside-root");
    }
    CHECK_CONTAINS(workspace.run("holdcheck expand policy/up.sub --allow-path .").out, "outside");
}

TEST_CASE("a closed pipe or an interrupt ends the command, and leaves no half-written file") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nqueue 2000\n");
    CHECK(
        workspace.run("holdcheck expand job.sub --format json | head -c 1 >/dev/null; exit ${PIPESTATUS[0]}").status ==
        141);
    // The command waits on its input, with its report begun, until the signal comes.
    const Finished interrupted = workspace.run(
        "set -m; mkfifo in; holdcheck expand - --output report.txt <in & exec 3>in\n"
        "until compgen -G 'report.txt.*' >/dev/null; do sleep 0.01; done\n"
        "kill -INT $!; wait $!; echo $?; ls");
    CHECK(interrupted.out == "130\nin\njob.sub\n");
}

TEST_CASE("docs/limits.md lists every limit") {
    const std::string page = tests::readFile(tests::projectPath("docs/limits.md"));
    const std::string_view heading = "| Limit | At most |\n|---|---|\n";
    std::string table;
    for (const base::Limit* limit : base::kAllLimits)
        table += fmt::format("| {} | {} |\n", limit->name, limit->amount());
    const std::size_t start = page.find(heading) + heading.size();
    tests::checkGenerated("docs/limits.md",
                          page.substr(0, start) + table + page.substr(page.find("\n\n", start - 1) + 1));
}
