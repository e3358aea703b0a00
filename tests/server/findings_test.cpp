#include "tests/server/test_client.h"

namespace holdcheck::server {
namespace {

const std::string kMisspeltJob = "executable = x\nperiodic_hold = MemoryUsge > RequestMemory\nqueue\n";

Message rangeOnLine(int line, int from, int to) {
    return {{"start", {{"line", line}, {"character", from}}}, {"end", {{"line", line}, {"character", to}}}};
}

void edit(TestClient& client, const std::string& name, const Message& range, const std::string& text) {
    client.tell("textDocument/didChange", {{"textDocument", {{"uri", client.uri(name)}, {"version", 2}}},
                                           {"contentChanges", Message::array({{{"range", range}, {"text", text}}})}});
}

TEST_CASE("findings follow the editor's text, not the disk's") {
    TestClient client;
    client.folder().write("my job.sub", "executable = x\nqueue\n");
    client.open("my job.sub", kMisspeltJob);
    const Message finding = client.diagnostics("my job.sub").at(0);
    CHECK(finding["code"] == "unknown-attribute");
    CHECK(finding["range"] == rangeOnLine(1, 16, 26));

    edit(client, "my job.sub", rangeOnLine(1, 16, 42), "NumJobStarts > 3");
    CHECK(client.diagnostics("my job.sub") == Message::array());
}

TEST_CASE("a buffer that was never saved is checked, and closing it clears its findings") {
    TestClient client;
    client.tell("textDocument/didOpen", {{"textDocument", {{"uri", "untitled:Untitled-1"}, {"text", kMisspeltJob}}}});
    client.server().work();
    CHECK(client.received().back()["params"]["uri"] == "untitled:Untitled-1");
    CHECK(client.received().back()["params"]["diagnostics"].at(0)["code"] == "unknown-attribute");
    client.tell("textDocument/didClose", {{"textDocument", {{"uri", "untitled:Untitled-1"}}}});
    CHECK(client.received().back()["params"]["diagnostics"].empty());
}

TEST_CASE("a buffer that the editor calls Python is not read as a submit file") {
    TestClient client;
    const Message script{{"uri", client.uri("SConstruct")}, {"languageId", "python"}, {"text", "import os\nrun(1)\n"}};
    client.tell("textDocument/didOpen", {{"textDocument", script}});
    CHECK(client.diagnostics("SConstruct").empty());
}

TEST_CASE("characters are counted as the client counts them") {
    const std::string text = "executable = x\r\nperiodic_hold = Owner == \"é😀\" && MemoryUsge > 1\r\nqueue\r\n";
    TestClient units;
    units.open("job.sub", text);
    CHECK(units.diagnostics("job.sub").back()["range"] == rangeOnLine(1, 34, 44));
    TestClient bytes(Message::parse(R"({"general": {"positionEncodings": ["utf-16", "utf-8"]}})"));
    bytes.open("job.sub", text);
    CHECK(bytes.diagnostics("job.sub").back()["range"] == rangeOnLine(1, 37, 47));
}

TEST_CASE("an unsaved change to one file of a config.d folder reaches the others") {
    TestClient client;
    client.folder().write("config.d/10-limit", "LIMIT = 3\n");
    client.open("config.d/20-hold", "SYSTEM_PERIODIC_HOLD = JobStatus == 1 && NumJobStarts > $(LIMIT)\n");
    CHECK(client.diagnostics("config.d/20-hold") == Message::array());
    client.open("config.d/10-limit", "LIMITS = 3\n");
    CHECK_FALSE(client.diagnostics("config.d/20-hold").empty());
}

TEST_CASE("a finding in an included file is shown there") {
    TestClient client;
    client.folder().write("policy.inc", "periodic_hold = MemoryUsge > RequestMemory\n");
    client.open("job.sub", "executable = x\ninclude : policy.inc\nqueue\n");
    CHECK(client.diagnostics("policy.inc").at(0)["code"] == "unknown-attribute");
    client.open("job.sub", "executable = x\nqueue\n");
    CHECK(client.diagnostics("policy.inc") == Message::array());
}

TEST_CASE("a policy in a Python file is checked in place, and the rest of the file is left alone") {
    const std::string start = "import htcondor2\nn = int(2)\n";
    const std::string policy =
        "job = htcondor2.Submit({'executable': 'x', 'periodic_hold': 'MemoryUsge > RequestMemory'})\n";
    TestClient client;
    client.open("flow.py", start);
    CHECK(client.diagnostics("flow.py") == Message::array());
    client.open("flow.py", start + policy);
    CHECK(client.diagnostics("flow.py").at(0)["range"] == rangeOnLine(2, 61, 71));
    CHECK(client.askAt("hover", "flow.py", "n = ^int(2)\n" + policy).is_null());
    CHECK_FALSE(client.askAt("hover", "flow.py", "job['periodic_hold'] = '^MemoryUsage > 1'\n").is_null());
}

TEST_CASE("a file that could not be checked does not look sound") {
    TestClient client;
    client.folder().write(".holdcheck.yaml", "version: 1\nnonsense: 1\n");
    client.open("job.sub", "executable = x\nqueue\n");
    CHECK_CONTAINS(client.diagnostics("job.sub").at(0)["message"].get<std::string>(), "was not checked");
}

TEST_CASE("a quick fix is offered on the finding's line alone") {
    TestClient client;
    const Message action =
        client.askAt("codeAction", "job.sub", "executable = x\n^periodic_hold = MemoryUsge > 1\nqueue\n").at(0);
    CHECK(action["title"] == "Replace `MemoryUsge` with `MemoryUsage`");
    CHECK(action["edit"]["changes"][client.uri("job.sub")][0]["range"] == rangeOnLine(1, 16, 26));
    CHECK(client.askAt("codeAction", "job.sub", "^" + kMisspeltJob).empty());
}

}  // namespace
}  // namespace holdcheck::server
