#include "prover/logic/z3_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "base/limits.h"

namespace holdcheck::prover {
namespace {

constexpr int kSolverMiB = 1024;
constexpr std::string_view kEndOfReply = "end-of-reply\n";

[[noreturn]] void refuseWithoutZ3(int error) {
    base::Diagnostic problem(fmt::format("cannot run the solver `z3`: {}", std::generic_category().message(error)));
    problem.note("`diff` and `for-all` tests need it on PATH; all else works without it");
    problem.help("install it with `apt install z3`, `dnf install z3` or `conda install -c conda-forge z3-solver`");
    throw base::InputError(problem);
}

}  // namespace

Z3Process::Z3Process() {
    // A socket, not pipes, because writing to one that is closed need not raise SIGPIPE.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) refuseWithoutZ3(errno);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    std::array<std::string, 4> words{"z3", "-smt2", "-in", fmt::format("-memory:{}", kSolverMiB)};
    std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
    const int error = posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) {
        close(ends[0]);
        refuseWithoutZ3(error);
    }
    socket_ = ends[0];
}

Z3Process::~Z3Process() {
    close(socket_);
    kill(process_, SIGKILL);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::optional<std::string> Z3Process::ask(std::string_view commands, Deadline deadline) const {
    const std::string request =
        fmt::format("{}\n(echo \"{}\")\n", commands, kEndOfReply.substr(0, kEndOfReply.size() - 1));
    std::string_view unsent = request;
    std::string reply;
    std::array<char, 16384> buffer{};
    while (!reply.ends_with(kEndOfReply)) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
        if (left.count() <= 0 || reply.size() > base::kFileSize.value) return std::nullopt;
        pollfd watched{.fd = socket_, .events = static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT)};
        if (poll(&watched, 1, static_cast<int>(left.count())) <= 0) continue;
        const bool writes = watched.revents == POLLOUT;
        const ssize_t count = writes ? send(socket_, unsent.data(), unsent.size(), MSG_NOSIGNAL | MSG_DONTWAIT)
                                     : recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
        if (count <= 0) return std::nullopt;
        if (writes) {
            unsent.remove_prefix(static_cast<std::size_t>(count));
        } else {
            reply.append(buffer.data(), static_cast<std::size_t>(count));
        }
    }
    reply.resize(reply.size() - kEndOfReply.size());
    return reply;
}

}  // namespace holdcheck::prover
