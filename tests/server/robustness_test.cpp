#include "base/limits.h"
#include "tests/server/test_client.h"

namespace holdcheck::server {
namespace {

TEST_CASE("no malformed message ends the session") {
    const std::vector<std::pair<std::string, int>> refusals{
        {framed("{\"id\": 1, "), -32700},
        {framed(""), -32700},
        {framed("\"\xff\""), -32700},
        {framed(std::string(100'000, '[') + std::string(100'000, ']')), -32700},
        {"Content-Length: 2\r\n\r\n{\"longer\": \"than announced\"}", -32700},
        {"noise\r\n\r\nContent-Length: -4\r\n\r\ncontent-length: x\n\n" + framed("[]"), -32600},
        {framed(R"({"id": 1, "method": 7})"), -32600},
        {framed(std::string(base::kFileSize.value + 1, ' ')), -32600},
        {framed(R"({"id": 1, "method": "textDocument/rename"})"), -32601},
        {framed(R"({"id": 1, "method": "textDocument/hover", "params": {"textDocument": 3}})"), -32602}};
    TestClient client;
    for (const auto& [bytes, code] : refusals) {
        INFO(bytes.substr(0, 80));
        client.server().receive(bytes);
        CHECK(client.received().back().at("error").at("code") == code);
        CHECK_FALSE(client.askAt("hover", "job.sub", "periodic_hold = ^JobStatus").is_null());
    }
    client.tell("textDocument/didOpen", nullptr);
    CHECK(client.received().back()["method"] == "window/logMessage");
    const Message far{{"line", 1e300}, {"character", -5}};
    CHECK(client.ask("textDocument/hover", {{"textDocument", {{"uri", client.uri("job.sub")}}}, {"position", far}})
              .contains("result"));
    CHECK_FALSE(client.server().hasExited());
}

TEST_CASE("messages may arrive a byte at a time, and only in the protocol's order are they answered") {
    std::string sent;
    Server server({}, [&](std::string_view bytes) { sent += bytes; });
    const auto answerTo = [&](const std::string& body) {
        sent.clear();
        for (const char byte : framed(body)) server.receive({&byte, 1});
        return sent;
    };
    CHECK_CONTAINS(answerTo(R"({"id": 1, "method": "shutdown"})"), "-32002");
    CHECK_CONTAINS(answerTo(R"({"id": "a", "method": "initialize"})"), "hoverProvider");
    CHECK_CONTAINS(answerTo(R"({"id": 2, "method": "shutdown"})"), "\"result\":null");
    CHECK_CONTAINS(answerTo(R"({"id": 3, "method": "shutdown"})"), "-32600");
    CHECK(answerTo(R"({"method": "exit"})").empty());
    CHECK(server.hasExited());
}

TEST_CASE("a file is answered at every stage of being typed") {
    const std::string text =
        "if defined a\nb = $INT(a:2)\nendif\n+C = \"é\"\nperiodic_hold = (x[$(b)] ? \\\n 1 : 2)\nqueue a in (1)";
    TestClient client;
    for (std::size_t size = 0; size <= text.size(); size += 3) {
        if (size < text.size() && (text[size] & 0xC0) == 0x80) continue;
        INFO(text.substr(0, size));
        for (const char* method : {"hover", "definition", "codeAction"})
            client.askAt(method, size % 2 == 0 ? "a.sub" : "a.conf", text.substr(0, size) + "^");
    }
    for (const Message& message : client.received()) CHECK(message.value("method", "") != "window/showMessage");
}

}  // namespace
}  // namespace holdcheck::server
