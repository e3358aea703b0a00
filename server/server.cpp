#include "server/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "readers/embedded/policy_words.h"

namespace holdcheck::server {
namespace {

// The protocol's error codes.
constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kInvalidParams = -32602;
constexpr int kInternalError = -32603;
constexpr int kNotInitialized = -32002;

/// Copying or printing a deeply nested value would overflow the stack.
Message parseMessage(const std::string& body) {
    return Message::parse(body, [](int depth, Message::parse_event_t, Message&) {
        base::kNesting.check(static_cast<std::size_t>(depth));
        return true;
    });
}

std::string documentUriIn(const Message& parameters) { return parameters.at("textDocument").at("uri"); }

long long documentVersionIn(const Message& parameters) {
    const Message version = parameters.at("textDocument").value("version", Message());
    return version.is_number_integer() ? version.get<long long>() : 0;
}

/// In another language, `int(` or `Owner` is HTCondor's only on or just after a line that names a policy.
bool isNearPolicy(const base::Source& source, std::uint32_t offset) {
    constexpr std::size_t kLinesBack = 3;
    const std::size_t line = source.lineOf(offset);
    const std::uint32_t begin = source.lineSpan(line > kLinesBack ? line - kLinesBack : 1).begin;
    return readers::mentionsPolicy(std::string_view(source.text()).substr(begin, source.lineSpan(line).end - begin));
}

Message markdown(const std::string& text) { return {{"kind", "markdown"}, {"value", text}}; }

Message completionItems(const Enquiry& enquiry) {
    Message items = Message::array();
    for (const Completion& completion : completionsFor(enquiry)) {
        Message item{{"label", completion.word}, {"kind", static_cast<int>(completion.kind)}};
        if (!completion.detail.empty()) item["detail"] = completion.detail;
        if (!completion.documentation.empty()) item["documentation"] = markdown(completion.documentation);
        items.push_back(std::move(item));
    }
    return items;
}

}  // namespace

Server::Server(ServerOptions options, std::function<void(std::string_view)> send)
    : options_(std::move(options)), send_(std::move(send)), documents_(options_.lint) {}

void Server::receive(std::string_view bytes) {
    frames_.feed(bytes);
    while (!hasExited_) {
        const std::optional<FrameReader::Frame> frame = frames_.next();
        if (!frame) return;
        if (frame->isTooLarge) {
            refuse(nullptr, kInvalidRequest, base::kFileSize.complaint());
        } else {
            handle(frame->body);
        }
    }
}

void Server::handle(const std::string& body) {
    Message message;
    try {
        message = parseMessage(body);
    } catch (const std::exception& error) {
        refuse(nullptr, kParseError, error.what());
        return;
    }
    const auto fail = [&](int code, const char* reason) {
        if (message.contains("id")) {
            refuse(message["id"], code, reason);
        } else {
            send({{"method", "window/logMessage"}, {"params", {{"type", 1}, {"message", reason}}}});
        }
    };
    try {
        dispatch(message);
    } catch (const Message::exception& error) {
        fail(kInvalidParams, error.what());
    } catch (const std::exception& error) {
        fail(kInternalError, error.what());
    }
}

void Server::dispatch(const Message& message) {
    const bool isRequest = message.contains("id");
    if (!message.contains("method") || !message["method"].is_string()) {
        const bool isResponse = message.contains("result") || message.contains("error");
        if (!isResponse) refuse(isRequest ? message["id"] : Message(), kInvalidRequest, "the message has no method");
        return;
    }
    const std::string method = message["method"];
    const Message parameters = message.value("params", Message::object());
    if (!isRequest) {
        notice(method, parameters);
    } else if (!isInitialized_ && method != "initialize") {
        refuse(message["id"], kNotInitialized, "`initialize` must come first");
    } else if (wasShutDown_) {
        refuse(message["id"], kInvalidRequest, "the server has been shut down");
    } else if (std::optional<Message> result = answer(method, parameters)) {
        send({{"id", message["id"]}, {"result", std::move(*result)}});
    } else {
        refuse(message["id"], kMethodNotFound, fmt::format("there is no request `{}`", method));
    }
}

std::optional<Message> Server::answer(const std::string& method, const Message& parameters) {
    if (method == "initialize") return initialize(parameters);
    if (method == "textDocument/codeAction") return quickFixes(parameters);
    if (method == "textDocument/completion") return enquire(parameters, completionItems);
    if (method == "textDocument/hover") return enquire(parameters, [&](const Enquiry& at) { return hover(at); });
    if (method == "textDocument/definition")
        return enquire(parameters, [&](const Enquiry& at) { return definition(at); });
    if (method != "shutdown") return std::nullopt;
    while (hasWork()) work();
    wasShutDown_ = true;
    return std::make_optional<Message>(nullptr);
}

void Server::notice(const std::string& method, const Message& parameters) {
    if (method == "exit") hasExited_ = true;
    if (!isInitialized_ || wasShutDown_) return;
    if (method == "textDocument/didOpen") {
        published_.erase(documentUriIn(parameters));
        const Message& document = parameters.at("textDocument");
        documents_.open(documentUriIn(parameters), document.value("languageId", ""), document.at("text"),
                        documentVersionIn(parameters));
    } else if (method == "textDocument/didChange") {
        change(parameters);
    } else if (method == "textDocument/didClose") {
        documents_.close(documentUriIn(parameters));
        publishFindings();
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
        documents_.markAllStale();
    }
}

Message Server::initialize(const Message& parameters) {
    const Message::json_pointer offered("/capabilities/general/positionEncodings");
    positions_.countsBytes = parameters.contains(offered) &&
                             std::count(parameters[offered].begin(), parameters[offered].end(), Message("utf-8")) > 0;
    isInitialized_ = true;
    constexpr int kChangesComeAsRanges = 2;
    return {{"serverInfo", {{"name", "holdcheck"}, {"version", options_.version}}},
            {"capabilities",
             {{"positionEncoding", positions_.countsBytes ? "utf-8" : "utf-16"},
              {"textDocumentSync", {{"openClose", true}, {"change", kChangesComeAsRanges}, {"save", true}}},
              {"hoverProvider", true},
              {"definitionProvider", true},
              {"completionProvider", {{"triggerCharacters", Message::array({"("})}}},
              {"codeActionProvider", {{"codeActionKinds", Message::array({"quickfix"})}}}}}};
}

void Server::change(const Message& parameters) {
    const std::string uri = documentUriIn(parameters);
    const Documents::Document* document = documents_.find(uri);
    if (document == nullptr) return;
    std::string text = document->source->text();
    for (const Message& change : parameters.at("contentChanges")) {
        const Message range = change.value("range", Message());
        const base::Span span =
            range.is_null() ? base::Span::of(0, text.size()) : positions_.spanOf(base::Source({}, text), range);
        text.replace(span.begin, span.size(), change.at("text").get<std::string>());
        base::kFileSize.check(text.size());
    }
    documents_.put(uri, std::move(text), documentVersionIn(parameters));
}

void Server::work() {
    try {
        documents_.checkNext();
        publishFindings();
    } catch (const std::exception& error) {
        const std::string text = fmt::format("a file was not checked, by a fault in holdcheck: {}", error.what());
        send({{"method", "window/showMessage"}, {"params", {{"type", 1}, {"message", text}}}});
    }
}

void Server::publishFindings() {
    const FindingWriter writer{documents_, positions_, options_.helpsOf};
    auto byFile = documents_.findingsByFile();
    for (const auto& [uri, sent] : published_) byFile.try_emplace(uri);
    for (const auto& [uri, findings] : byFile) {
        if (documents_.isStale(uri)) continue;
        const Documents::Document* document = documents_.find(uri);
        Message parameters{{"uri", uri}, {"diagnostics", Message::array()}};
        if (document != nullptr) parameters["version"] = document->version;
        for (const linter::Finding* finding : findings)
            parameters["diagnostics"].push_back(writer.diagnosticOf(*finding));
        if (std::exchange(published_[uri], parameters) != parameters)
            send({{"method", "textDocument/publishDiagnostics"}, {"params", parameters}});
        if (document == nullptr && findings.empty()) published_.erase(uri);
    }
}

Message Server::quickFixes(const Message& parameters) {
    const std::string uri = documentUriIn(parameters);
    Message actions = Message::array();
    const Documents::Document* document = documents_.find(uri);
    if (document == nullptr) return actions;
    // A fix for an earlier text would land in the wrong place.
    while (hasWork()) work();
    const base::Source& source = *document->source;
    const base::Span asked = positions_.spanOf(source, parameters.at("range"));
    const FindingWriter writer{documents_, positions_, options_.helpsOf};
    const auto byFile = documents_.findingsByFile();
    for (const linter::Finding* finding : byFile.at(uri)) {
        const base::Location place = finding->diagnostic.location();
        if (place.source->lineOf(place.span.end) < source.lineOf(asked.begin) ||
            place.line() > source.lineOf(asked.end))
            continue;
        if (Message action = writer.quickFixOf(*finding); !action.is_null()) actions.push_back(std::move(action));
    }
    return actions;
}

Message Server::enquire(const Message& parameters, const std::function<Message(const Enquiry&)>& reply) const {
    const Documents::Document* document = documents_.find(documentUriIn(parameters));
    if (document == nullptr) return nullptr;
    const base::SourcePtr& source = document->source;
    const std::uint32_t offset = positions_.offsetOf(*source, parameters.at("position"));
    const commands::PoolInputs inputs(documents_.poolFor(*document));
    const bool isHostFile = readers::recognise(source->name(), source->text()).host.has_value();
    if (isHostFile && !isNearPolicy(*source, offset)) return nullptr;
    Enquiry enquiry{cursorAt(source, offset, isHostFile), readers::kindOf(*source), inputs.release()};
    std::optional<DocumentMacros> macros;
    try {
        if (!isHostFile && enquiry.kind != readers::FileKind::Dag)
            enquiry.macros = &macros.emplace(source, enquiry.kind, inputs);
        return reply(enquiry);
    } catch (const base::InputError&) {
        // The findings give the cause, and HTCondor's own names can still be explained.
        enquiry.macros = nullptr;
        return reply(enquiry);
    }
}

Message Server::hover(const Enquiry& enquiry) const {
    const std::string text = hoverText(enquiry);
    if (text.empty()) return nullptr;
    return {{"contents", markdown(text)}, {"range", positions_.rangeOf(enquiry.cursor.word)}};
}

Message Server::definition(const Enquiry& enquiry) const {
    const base::Location place = definitionPlace(enquiry);
    const std::optional<std::string> uri = place ? documents_.uriOf(*place.source) : std::nullopt;
    if (!uri) return nullptr;
    return {{"uri", *uri}, {"range", positions_.rangeOf(place)}};
}

void Server::send(Message message) const {
    message["jsonrpc"] = "2.0";
    send_(framed(message.dump(-1, ' ', false, Message::error_handler_t::replace)));
}

void Server::refuse(const Message& id, int code, const std::string& reason) const {
    send({{"id", id}, {"error", {{"code", code}, {"message", reason}}}});
}

}  // namespace holdcheck::server
