#include "base/threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "base/limits.h"

namespace holdcheck::base {

std::size_t availableCores() {
#ifdef __linux__
    // A batch job or a container is often bound to a few cores of a large machine.
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return static_cast<std::size_t>(CPU_COUNT(&allowed));
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

void runOnThreads(std::size_t count, const std::function<void(std::size_t)>& work) {
    // The limits on depth are made for a main thread's stack, and std::thread has no way to ask for one as large.
    constexpr std::size_t kStackSize = 16 * kMiB;
    struct Task {
        std::function<void()> run;
        pthread_t thread{};
        bool isStarted = false;
    };
    const auto enter = [](void* task) -> void* {
        static_cast<Task*>(task)->run();
        return nullptr;
    };

    std::vector<Task> tasks(count);
    for (std::size_t number = 0; number < count; ++number) tasks[number].run = [&work, number] { work(number); };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackSize);
    // The first runs here, as does any for which the system has no thread left.
    for (std::size_t number = 1; number < count; ++number)
        tasks[number].isStarted = pthread_create(&tasks[number].thread, &attributes, enter, &tasks[number]) == 0;
    pthread_attr_destroy(&attributes);
    for (const Task& task : tasks) {
        if (task.isStarted)
            pthread_join(task.thread, nullptr);
        else
            task.run();
    }
}

}  // namespace holdcheck::base
