#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace holdcheck::prover {

using Deadline = std::chrono::steady_clock::time_point;

/// The `z3` on PATH, with its memory capped. It ends with this object.
class Z3Process {
public:
    /// Throws InputError, which says what to install.
    Z3Process();
    ~Z3Process();
    Z3Process(const Z3Process&) = delete;
    Z3Process& operator=(const Z3Process&) = delete;

    /// What it prints in reply. Nothing if it ends or misses the deadline; it is then of no more use.
    std::optional<std::string> ask(std::string_view commands, Deadline deadline) const;

private:
    pid_t process_ = 0;
    int socket_ = -1;
};

}  // namespace holdcheck::prover
