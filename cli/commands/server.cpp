#include "server/server.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/render/hints.h"

namespace holdcheck::cli {
namespace {

bool isInputWaiting() {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    return poll(&input, 1, 0) > 0;
}

int runServer(const Arguments& arguments, Console& console) {
    if (arguments.has("--output"))
        throw base::InputError("`server` answers on standard output, so it has no `--output`");
    server::Server session({{.pool = poolRequestOf(arguments, console)}, version(), helpsOf},
                           [](std::string_view bytes) {
                               std::fwrite(bytes.data(), 1, bytes.size(), stdout);
                               std::fflush(stdout);
                           });
    std::array<char, 65536> block{};
    while (!session.hasExited()) {
        while (session.hasWork() && !isInputWaiting()) session.work();
        const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) break;
        session.receive({block.data(), static_cast<std::size_t>(count)});
    }
    // A script may send all that it has, and then wait for the findings.
    while (session.hasWork() && !session.hasExited()) session.work();
    return session.wasShutDown() ? kExitFine : kExitFindings;
}

}  // namespace

Command serverCommand() {
    return {"server",
            "Serve an editor, by the Language Server Protocol on standard input and output",
            withPolicyOptions({releasesOption(), {"--stdio", "", "Changes nothing; some editors always pass it"}}),
            {"holdcheck server"},
            runServer};
}

}  // namespace holdcheck::cli
