#include "server/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/files.h"
#include "bench/harness.h"
#include "bench/policy_generator.h"

namespace holdcheck::bench {
namespace {

using server::Message;

constexpr int kEditedLines = 200;

/// `policy`, after as many plain settings as make up the lines.
std::string paddedForEditing(const std::string& policy) {
    std::string text;
    for (auto line = std::count(policy.begin(), policy.end(), '\n'); line < kEditedLines; ++line)
        text += fmt::format("setting_{0} = /data/run{0}\n", line);
    return text + policy;
}

/// From a change of the text until its findings, and then hover and completion at its end, have been sent.
Figure measureKeystroke(const std::string& what, const std::string& name, const std::string& text) {
    const Scratch scratch;
    const std::string uri = base::uriOfPath(scratch.write(name, text));
    std::string sent;
    server::Server session({}, [&](std::string_view bytes) { sent += bytes; });
    const auto send = [&](const Message& message) { session.receive(server::framed(message.dump())); };
    send({{"id", 0}, {"method", "initialize"}});
    const Message place{{"textDocument", {{"uri", uri}}},
                        {"position", {{"line", kEditedLines - 2}, {"character", 30}}}};
    const auto keystroke = [&] {
        sent.clear();
        send({{"method", "textDocument/didOpen"}, {"params", {{"textDocument", {{"uri", uri}, {"text", text}}}}}});
        session.work();
        send({{"id", 1}, {"method", "textDocument/hover"}, {"params", place}});
        send({{"id", 2}, {"method", "textDocument/completion"}, {"params", place}});
    };
    const double milliseconds = interleaved({[&] { return 1e3 * cpuSecondsOf(keystroke); }}).front();
    if (sent.find("publishDiagnostics") == std::string::npos || sent.find("\"error\":") != std::string::npos)
        throw std::runtime_error("the server did not answer");
    return {.what = what, .unit = "CPU ms", .ours = milliseconds, .ceiling = 50};
}

const Benchmark kServer("server", "findings, hover and completion after one change to a 200-line file", [] {
    const auto library = [](std::string_view name) { return base::DiskFiles().read(projectFile(name))->text(); };
    return std::vector{measureKeystroke("a submit file whose fault needs a witness", "job.sub",
                                        paddedForEditing(library("policies/pitfalls/low-cpu.sub"))),
                       measureKeystroke("a configuration with a policy of 20 clauses", "pool.conf",
                                        paddedForEditing(poolPolicyOf(20)))};
});

}  // namespace
}  // namespace holdcheck::bench
