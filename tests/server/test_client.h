#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "server/server.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::server {

/// A client, and the folder that its files are in.
class TestClient {
public:
    explicit TestClient(const Message& capabilities = Message::object())
        : server_({}, [this](std::string_view bytes) { take(bytes); }) {
        ask("initialize", {{"capabilities", capabilities}});
    }

    Server& server() { return server_; }
    const tests::Workspace& folder() const { return folder_; }
    const std::vector<Message>& received() const { return received_; }
    std::string uri(const std::string& name) const { return base::uriOfPath((folder_.path() / name).string()); }

    void tell(const std::string& method, const Message& parameters) {
        server_.receive(framed(Message{{"method", method}, {"params", parameters}}.dump()));
    }

    /// The whole response.
    Message ask(const std::string& method, const Message& parameters) {
        server_.receive(framed(Message{{"id", ++lastId_}, {"method", method}, {"params", parameters}}.dump()));
        REQUIRE(received_.back().at("id") == lastId_);
        return received_.back();
    }

    void open(const std::string& name, const std::string& text) {
        tell("textDocument/didOpen", {{"textDocument", {{"uri", uri(name)}, {"version", 1}, {"text", text}}}});
    }

    /// The result of a request about the place that `^` marks in `text`.
    Message askAt(const std::string& method, const std::string& name, std::string text) {
        const auto offset = static_cast<std::uint32_t>(text.find('^'));
        open(name, text.erase(offset, 1));
        const Message position = Positions().at(base::Source(name, text), offset);
        return ask("textDocument/" + method, {{"textDocument", {{"uri", uri(name)}}},
                                              {"position", position},
                                              {"range", {{"start", position}, {"end", position}}}})
            .at("result");
    }

    /// What the editor would now show for the file.
    Message diagnostics(const std::string& name) {
        while (server_.hasWork()) server_.work();
        Message latest;
        for (const Message& message : received_) {
            if (message.value("method", "") == "textDocument/publishDiagnostics" &&
                message["params"]["uri"] == uri(name))
                latest = message["params"]["diagnostics"];
        }
        return latest;
    }

private:
    void take(std::string_view bytes) {
        frames_.feed(bytes);
        while (const auto frame = frames_.next()) received_.push_back(Message::parse(frame->body));
    }

    tests::Workspace folder_;
    FrameReader frames_;
    std::vector<Message> received_;
    int lastId_ = 0;
    Server server_;
};

}  // namespace holdcheck::server
