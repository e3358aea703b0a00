#pragma once

#include <string>

#include "readers/submit/submit.h"
#include "readers/traces/read_traces.h"
#include "simulator/simulate.h"
#include "simulator/workloads.h"
#include "tests/support/catch.h"

namespace holdcheck::tests {

/// A job, a pool and a usage trace, all given as text.
struct Scenario {
    std::string submit;          ///< Without `executable` and `queue`.
    std::string usage = "busy";  ///< A workload, or CSV if it has several lines.
    std::string release = "25.7.2";
    std::string config;
    simulator::Conditions conditions;

    policy::Policy policy() const {
        const base::DiskFiles files;
        const readers::ReadOptions options{&files, htcondor::Release::parse(release)};
        const readers::Config pool = readers::Config::read({base::makeSource("pool.conf", config)}, options);
        readers::Job job;
        readers::readSubmitFile(base::makeSource("job.sub", submit + "\nexecutable = job.sh\nqueue\n"), pool, options,
                                [&](readers::Job first) {
                                    job = std::move(first);
                                    return false;
                                });
        return {job, pool, options.release};
    }

    readers::Trace trace(const policy::Policy& policy) const {
        if (usage.find('\n') == std::string::npos) return simulator::makeWorkload(usage, policy);
        readers::Trace only;
        readers::readTraces(base::makeSource("trace.csv", usage), {},
                            [&](readers::Trace read) { only = std::move(read); });
        return only;
    }

    simulator::Run run(simulator::Watcher* watcher = nullptr) const {
        simulator::Simulator simulator(policy());
        return simulator.run(trace(simulator.policy()), conditions, watcher);
    }
};

/// "execute@2 hold:3@310": each event with its time, and its code if it has one.
inline std::string storyOf(const simulator::Run& run) {
    std::string story;
    for (const simulator::Event& event : run.events) {
        story += (story.empty() ? "" : " ") + std::string(nameOf(event.kind));
        if (event.reason.code != 0) story += ":" + std::to_string(event.reason.code);
        story += "@" + std::to_string(event.time);
    }
    return story;
}

/// The names of the run's assumptions, with blanks between them.
inline std::string assumedIn(const simulator::Run& run) {
    std::string names;
    for (const base::Assumption& assumption : run.assumptions) names += (names.empty() ? "" : " ") + assumption.name();
    return names;
}

/// The printed value of an attribute of the queue's final ad.
inline std::string finalValue(const simulator::Run& run, std::string_view name) {
    const std::optional<evaluator::Slot> slot = run.final.findSlot(name);
    return slot ? print(policy::valueAt(*slot, run.final, run.last->context)) : "undefined";
}

inline const simulator::Event& firstHold(const simulator::Run& run) {
    INFO(storyOf(run));
    REQUIRE(run.first(simulator::Event::Kind::Hold) != nullptr);
    return *run.first(simulator::Event::Kind::Hold);
}

}  // namespace holdcheck::tests
