#include "server/framing.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck::tests;
using holdcheck::server::framed;

TEST_CASE("the server takes the pool from its flags, and fails if its input ends without a shutdown") {
    const Workspace workspace;
    workspace.write("in", framed(R"({"id": 1, "method": "initialize"})") +
                              framed(R"({"method": "textDocument/didOpen", "params": {"textDocument":
                                  {"uri": "untitled:a.sub", "text": "periodic_vacate = NumJobStarts > 2\nqueue\n"}}})"));
    const Finished finished = workspace.run("holdcheck server --htcondor 9.0 < in");
    CHECK_CONTAINS(finished.out, "not-in-release");
    CHECK(finished.status == 1);
}

TEST_CASE("Neovim gets findings, a fix, hover, a definition and completions") {
    const Workspace workspace;
    if (workspace.run("command -v nvim").status != 0) {
        WARN("skipped: nvim is not installed");
        return;
    }
    workspace.write("session.lua", readFile(projectPath("tests/server/neovim.lua")));
    const Finished finished = workspace.run("HOME=$PWD nvim --headless --clean -n -c 'luafile session.lua' </dev/null");
    INFO(finished.err);
    CHECK(finished.out == "ok");
}
