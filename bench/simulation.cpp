// A simulated month, beside what libclassad needs just to evaluate the same policies at the same instants.
#include <classad/classad_distribution.h>
#include <fmt/core.h>

#include "bench/harness.h"
#include "bench/process.h"
#include "grammar/printer.h"
#include "readers/submit/submit.h"
#include "simulator/simulate.h"
#include "simulator/workloads.h"

namespace holdcheck::bench {
namespace {

using policy::Attr;

constexpr std::string_view kMonthLongJob = R"(executable = job.sh
request_memory = 4G
age = (time() - JobCurrentStartDate)
periodic_hold = JobStatus == 2 && (MemoryUsage > RequestMemory || \
    ($(age) > 3600 && (RemoteUserCpu + RemoteSysCpu) / RequestCpus / $(age) < 0.2))
periodic_release = HoldReasonCode == 3 && JobRunCount < 3
periodic_remove = time() - QDate > 4000 * 86400 || NumJobStarts > 10
queue
)";

policy::Policy monthLongPolicy() {
    const base::DiskFiles files;
    const readers::Config config;
    readers::Job job;
    readers::readSubmitFile(base::makeSource("job.sub", std::string(kMonthLongJob)), config, {&files},
                            [&](readers::Job first) {
                                job = std::move(first);
                                return false;
                            });
    return {job, config, {}};
}

/// Every check of the running job, with what had changed in its ad.
struct InstantLog : simulator::Watcher {
    struct Instant {
        double cpu;
        std::int64_t age;
    };
    std::vector<Instant> instants;
    std::string lastAd;

    void checking(base::Seconds /*time*/, const policy::Check& check) override {
        if (!check.inShadow()) return;
        const auto number = [&](Attr attr) { return check.ad.at(slotOf(attr)).value; };
        instants.push_back(
            {number(Attr::RemoteUserCpu).number(), check.context.now - number(Attr::ShadowBday).integer()});
        if (!check.atExit) return;
        for (evaluator::Slot slot = 0; slot < check.ad.slotCount(); ++slot) {
            const evaluator::Ad::Attribute& attribute = check.ad.at(slot);
            if (!attribute.present) continue;
            lastAd += fmt::format("{} = {};", check.ad.name(slot),
                                  attribute.expression ? print(attribute.expression->root, {}, grammar::Syntax::New)
                                                       : print(attribute.value));
        }
    }
};

void evaluateAtInstants(classad::ClassAd& ad, const std::vector<InstantLog::Instant>& instants) {
    const std::string cpu = "RemoteUserCpu";
    const std::string start = "JobCurrentStartDate";
    const std::vector<std::string> policies{"PeriodicHold", "PeriodicRemove"};
    const long long now = std::time(nullptr);  // libclassad reads the real clock, so the start date moves instead.
    ad.InsertAttr("QDate", now);
    for (const InstantLog::Instant& instant : instants) {
        ad.InsertAttr(cpu, instant.cpu);
        ad.InsertAttr(start, now - instant.age);
        for (const std::string& policy : policies) {
            bool fires = true;
            if (!ad.EvaluateAttrBool(policy, fires) || fires)
                throw std::runtime_error("libclassad does not find " + policy + " false");
        }
    }
}

std::vector<Figure> measureSimulation() {
    simulator::Simulator simulator(monthLongPolicy());
    const readers::Trace month = simulator::makeWorkload("busy:duration=30d", simulator.policy());
    InstantLog log;
    if (simulator.run(month, {}, &log).ending != simulator::Ending::Completed)
        throw std::runtime_error("the job does not complete");
    classad::ClassAd ad;
    if (!classad::ClassAdParser().ParseClassAd("[" + log.lastAd + "]", ad))
        throw std::runtime_error("libclassad cannot read the ad");

    const auto simulating = [&](simulator::Stepping stepping) {
        return nanosecondsPerIteration([&, stepping](std::size_t runs) {
            for (std::size_t i = 0; i < runs; ++i) keep(simulator.run(month, {.stepping = stepping}).endTime);
        });
    };
    const std::vector<double> costs =
        interleaved({[&] { return 1e9 * cpuSecondsOf([&] { evaluateAtInstants(ad, log.instants); }); },
                     simulating(simulator::Stepping::Skipping), simulating(simulator::Stepping::EveryInstant)});

    // `time() % 7` defeats the bounds, so that every instant is visited.
    const auto peakMemory = [](const std::string& duration) {
        return runProcess({holdcheckProgram(), "simulate", "--set", "PeriodicHold=time() % 7 == time() % 7 + 1",
                           "--workload", "busy:duration=" + duration})
            .peakMegabytes;
    };
    return {{fmt::format("a 30-day job, {} checks", log.instants.size()), "us", costs[1] / 1e3, costs[0] / 1e3, 5},
            {"the same with no check skipped", "us", costs[2] / 1e3, costs[0] / 1e3},
            {"memory for 1,000 days, against 30", "MB", peakMemory("1000d"), peakMemory("30d"), 0.95}};
}

const Benchmark kSimulation("simulate", "A simulated month against libclassad's evaluations alone", measureSimulation);

}  // namespace
}  // namespace holdcheck::bench
