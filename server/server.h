#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "server/assistance.h"
#include "server/findings.h"
#include "server/framing.h"

namespace holdcheck::server {

struct ServerOptions {
    commands::LintRequest lint;  ///< How each document is checked; its paths are not used.
    std::string version;
    HelpWording helpsOf;  ///< May be empty.
};

/// One session of the Language Server Protocol. Only `exit` ends it, whatever else it is sent.
class Server {
public:
    /// `send` takes the bytes for the client.
    Server(ServerOptions options, std::function<void(std::string_view)> send);

    /// Takes bytes from the client, in pieces of any size, and answers the requests that they complete.
    void receive(std::string_view bytes);

    /// Checking is put off until the caller has no input waiting, so that fast typing is checked once.
    bool hasWork() const { return documents_.hasStale(); }
    /// Checks one document, and sends the findings that changed.
    void work();

    bool hasExited() const { return hasExited_; }
    bool wasShutDown() const { return wasShutDown_; }

private:
    void handle(const std::string& body);
    void dispatch(const Message& message);
    /// Nothing if there is no such request.
    std::optional<Message> answer(const std::string& method, const Message& parameters);
    void notice(const std::string& method, const Message& parameters);

    Message initialize(const Message& parameters);
    void change(const Message& parameters);
    Message quickFixes(const Message& parameters);
    /// Gives what `reply` makes of the place that the parameters name; null if that is not in a policy.
    Message enquire(const Message& parameters, const std::function<Message(const Enquiry&)>& reply) const;
    Message hover(const Enquiry& enquiry) const;
    Message definition(const Enquiry& enquiry) const;
    void publishFindings();

    void send(Message message) const;
    void refuse(const Message& id, int code, const std::string& reason) const;

    ServerOptions options_;
    std::function<void(std::string_view)> send_;
    FrameReader frames_;
    Documents documents_;
    Positions positions_;
    std::map<std::string, Message> published_;  ///< By URI, what was last sent.
    bool isInitialized_ = false;
    bool wasShutDown_ = false;
    bool hasExited_ = false;
};

}  // namespace holdcheck::server
