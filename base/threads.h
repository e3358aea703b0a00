#pragma once

#include <cstddef>
#include <functional>

namespace holdcheck::base {

/// The cores that this process may use.
std::size_t availableCores();

/// Calls `work` with each number below `count`, each on a thread of its own, and waits. `work` must not throw.
void runOnThreads(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace holdcheck::base
