// The execute side: matching, limits, the startd's states, and what the starter sees.
#include "tests/simulator/scenario.h"

using namespace holdcheck;

namespace {

using simulator::Ending;
using tests::assumedIn;
using tests::finalValue;
using tests::Scenario;
using tests::storyOf;

constexpr const char* kGigabyteJob = "request_memory = 1024\n";

std::string storyUnder(const std::string& config, const std::string& usage = "busy", const std::string& submit = "") {
    return storyOf(Scenario{kGigabyteJob + submit, usage, "25.7.2", config}.run());
}

simulator::Run runOn(const simulator::Machines& machines, const std::string& submit, const std::string& config = "") {
    Scenario scenario{submit, "short", "25.7.2", config};
    scenario.conditions.machines = std::make_shared<const simulator::Machines>(machines);
    return scenario.run();
}

}  // namespace

TEST_CASE("a request that outgrows the machines leaves the job idle for good") {
    const simulator::Run run =
        Scenario{"request_memory = 5000 * pow(1000, NumJobStarts)\non_exit_hold = true\nperiodic_release = true",
                 "short"}
            .run();
    CHECK(storyOf(run) == "execute@2 hold:3@7 release@30");
    CHECK(run.ending == Ending::NeverStarts);
    CHECK(run.unmatched.value().text == "`RequestMemory` is 5,000,000 MiB, and no machine has more than 524,288");
    CHECK(assumedIn(run) == "machine-size");

    const simulator::Machines small = simulator::Machines::parse("cpus=4, memory=8G, gpus=0");
    CHECK(runOn(small, "request_cpus = 4\nrequest_memory = 8G").ending == Ending::Completed);
    for (const char* request : {"request_cpus = 5", "request_memory = 8193", "request_gpus = 1"}) {
        CHECK(runOn(small, request).ending == Ending::NeverStarts);
        CHECK(runOn(small, request).assumptions.empty());
    }
    CHECK(finalValue(runOn(small, "request_memory = TARGET.Memory"), "MemoryProvisioned") == "8192");
    for (const char* mistyped : {"cpu=4", "memory=lots", "gpus=-1", "cpus"})
        CHECK_THROWS_AS(simulator::Machines::parse(mistyped), base::InputError);
}

TEST_CASE("a real slot's ad decides the match") {
    evaluator::Ad ad;
    for (const auto& [name, number] :
         {std::pair("Cpus", 2), {"Memory", 100}, {"TotalSlotMemory", 4096}, {"KeyboardIdle", 5}})
        ad.set(name, evaluator::Value::ofInteger(number));
    const simulator::Machines whole{"slot", {simulator::Machine::ofSlotAd(ad).value()}};
    CHECK(finalValue(runOn(whole, kGigabyteJob), "MemoryProvisioned") == "4096");
    CHECK(runOn(whole, "requirements = TARGET.HasDocker").ending == Ending::NeverStarts);
    CHECK(runOn(whole, "", "START = KeyboardIdle > 60").ending == Ending::NeverStarts);
    CHECK(storyOf(runOn(whole, "", "PREEMPT = KeyboardIdle < 60\nWANT_HOLD = true")) == "execute@2 hold:21@6");

    const simulator::Run unknown = Scenario{"", "short", "25.7.2", "PREEMPT = KeyboardIdle < 60"}.run();
    CHECK(assumedIn(unknown) == "machine-attribute:KeyboardIdle");
    CHECK(Scenario{"requirements = TARGET.HasDocker", "short"}.run().assumptions.empty());
    CHECK(assumedIn(
              Scenario{"requirements = TARGET.HasDocker\nperiodic_remove = time() - QDate > 86400", "short"}.run()) ==
          "requirements");
    CHECK(
        assumedIn(Scenario{"hold = true\nperiodic_release = true", "short", "25.7.2", "PERIODIC_EXPR_TIMESLICE = 0.001"}
                      .run()) == "schedd-passes");
}

TEST_CASE("requirements and deferral that no machine can meet are waited out") {
    CHECK(storyOf(Scenario{"requirements = NumJobStarts < 1 && TARGET.Memory > 0\non_exit_remove = false", "short"}
                      .run()) == "execute@2 requeue@7");
    const simulator::Run late = Scenario{"requirements = time() - QDate > 3600", "short"}.run();
    CHECK(late.events.at(0).time > 3600);
    CHECK(late.events.at(0).time < 3700);
    CHECK(storyOf(Scenario{"deferral_time = QDate + 7200", "short"}.run()) == "execute@7200 complete@7205");
    CHECK(Scenario{"deferral_time = QDate - 100", "short"}.run().unmatched.value().text ==
          "its `deferral_time` has passed");
}

TEST_CASE("a match is tried again, and a deferral is worked out once") {
    const simulator::Run late = Scenario{"", "short", "25.7.2", "START = time() - QDate > 600"}.run();
    CHECK(late.ending == Ending::Completed);
    CHECK(late.events.at(0).time > 600);
    CHECK(Scenario{"deferral_time = time() + 60", "short"}.run().ending == Ending::Completed);
    CHECK(runOn(simulator::Machines::parse("memory=16G"), "requirements = TARGET.Memory > 1000000").ending ==
          Ending::NeverStarts);
}

TEST_CASE("what a real machine would add or change is named") {
    evaluator::Ad ad;
    for (const char* name : {"Cpus", "Memory", "ClockMin"}) ad.set(name, evaluator::Value::ofInteger(400));
    const simulator::Machines real{"slot", {simulator::Machine::ofSlotAd(ad).value()}};
    CHECK(assumedIn(runOn(real, "", "PREEMPT = ClockMin > 480 || TotalClaimRunTime > 600 || IsDesktop")) ==
          "machine-attribute:ClockMin machine-attribute:TotalClaimRunTime");
    CHECK(assumedIn(Scenario{"request_cogs = 2\nperiodic_hold = CogsProvisioned > 0", "short"}.run()) ==
          "machine-attribute:CogsProvisioned");
    CHECK(Scenario{"", "short", "25.7.2", "use POLICY : HOLD_IF_CPUS_EXCEEDED"}.run().assumptions.empty());
    CHECK(assumedIn(Scenario{"", "short", "25.7.2", "START = TARGET.WantFoo"}.run()) == "requirements:START");
    CHECK(assumedIn(Scenario{"container_image = docker://x\nperiodic_hold = MemoryUsage > 9000", "short"}.run()) ==
          "container-runtime");
    ad.set("MaxJobRetirementTime", evaluator::Value::ofInteger(3600));
    const simulator::Machines patient{"slot", {simulator::Machine::ofSlotAd(ad).value()}};
    CHECK(assumedIn(runOn(patient, "", "PREEMPT = ImageSize < 0")) == "machine-attribute:MaxJobRetirementTime");
    CHECK(runOn(patient, "", "PREEMPT = ImageSize < 0\nMAXJOBRETIREMENTTIME = 3600").assumptions.empty());
}

TEST_CASE("a real slot must have the runtime and the resources that the job asks for") {
    evaluator::Ad ad;
    for (const char* name : {"Cpus", "Memory", "Cogs"}) ad.set(name, evaluator::Value::ofInteger(400));
    const simulator::Machines real{"slot", {simulator::Machine::ofSlotAd(ad).value()}};
    CHECK(runOn(real, "request_cogs = 400").ending == Ending::Completed);
    CHECK(runOn(real, "request_cogs = 401").ending == Ending::NeverStarts);
    CHECK(runOn(real, "universe = docker\ndocker_image = x").unmatched.value().text == "no machine has `HasDocker`");
}

TEST_CASE("memory and disk are what they were at an update") {
    const std::string policy = "request_memory = 4096\nperiodic_hold = MemoryUsage > 2000 || DiskUsage > 2000000";
    const std::string spike = "time,MemoryUsage\n0,500\n400,3000\n460,500\n3600,500\n";
    const simulator::Run unseen = Scenario{policy, spike}.run();
    CHECK(unseen.ending == Ending::Completed);
    CHECK(finalValue(unseen, "ImageSize_RAW") == "3072000");
    CHECK(storyOf(Scenario{policy, "time,MemoryUsage\n0,500\n600,3000\n660,500\n3600,500\n"}.run()) ==
          "execute@2 hold:3@610");
    CHECK(Scenario{policy, "time,DiskUsage\n0,500\n400,3000000\n460,500\n3600,500\n"}.run().ending ==
          Ending::Completed);

    const std::string lateGrowth = "time,MemoryUsage\n0,500\n700,3000\n800,3000\n";
    CHECK(Scenario{policy, lateGrowth}.run().ending == Ending::Completed);
    CHECK(Scenario{policy, lateGrowth, "25.7.2", "BASE_CGROUP ="}.run().ending == Ending::Stranded);
    // A peak in a real job's record was reported.
    CHECK(Scenario{policy, "time,MemoryUsage,event\n,,sparse\n0,500,\n400,3000,\n460,500,\n3600,500,\n"}.run().ending ==
          Ending::Stranded);
}

TEST_CASE("a job that is killed for its memory keeps its last reading") {
    const simulator::Run run = Scenario{kGigabyteJob, "memory-spike:memory=100,peak=6000"}.run();
    CHECK(finalValue(run, "ResidentSetSize_RAW") == "102400");
    CHECK(finalValue(run, "ImageSize_RAW") == "1048576");
    CHECK(finalValue(run, "ExitBySignal") == "false");
}

TEST_CASE("the knobs that move the limits are applied") {
    const std::string spike = "memory-spike:at=100,peak=1400,duration=200";
    const std::string completes = "execute@2 complete@202";
    CHECK(storyUnder("", spike) == "execute@2 hold:34@102");
    CHECK(storyUnder("CGROUP_MEMORY_LIMIT_POLICY = HARD", spike) == completes);
    CHECK(storyUnder("BASE_CGROUP =", spike) == completes);
    CHECK(storyUnder("MODIFY_REQUEST_EXPR_REQUESTMEMORY = quantize(RequestMemory, {2048})", spike) == completes);
    const std::string custom = "CGROUP_MEMORY_LIMIT_POLICY = custom\nCGROUP_HARD_MEMORY_LIMIT_EXPR = Memory * ";
    CHECK(storyUnder(custom + "1.5", spike) == completes);
    CHECK(storyUnder(custom + "1.2", spike) == "execute@2 hold:34@102");

    const Scenario disk{"request_disk = 1G", "busy:disk=2G", "25.7.2", "STARTD_ENFORCE_DISK_LIMITS = true"};
    CHECK(storyOf(disk.run()) == "execute@2 hold:34@12");
    CHECK(tests::firstHold(disk.run()).reason.subcode == 104);
}

TEST_CASE("PREEMPT is final, and the signal comes one vacate time before retirement ends") {
    const std::string retires = "MAXJOBRETIREMENTTIME = 3600\nWANT_HOLD = true\nPREEMPT = TotalJobRunTime > 600";
    CHECK(storyUnder(retires) == "execute@2 hold:21@3001");
    CHECK(storyUnder(retires + " && TotalJobRunTime < 900") == "execute@2 hold:21@3001");
    CHECK(storyUnder(retires, "busy", "+MaxJobRetirementTime = 0") == "execute@2 hold:21@606");
    CHECK(storyUnder("PREEMPT_VANILLA = TotalJobRunTime > 600\nWANT_HOLD = true") == "execute@2 hold:21@606");
    CHECK(storyUnder("PREEMPT_VANILLA = false\nPREEMPT = true", "short") == "execute@2 complete@7");
    CHECK(storyUnder("use POLICY : HOLD_IF_CPUS_EXCEEDED", "multi-core:duration=100", "+WantDocker = true") ==
          "execute@2 complete@102");
}

TEST_CASE("a job that the machine suspends for good has no known end") {
    const simulator::Run run =
        Scenario{"", "busy", "25.7.2", "WANT_SUSPEND = true\nSUSPEND = time() - JobStart > 60\nCONTINUE = false"}.run();
    CHECK(storyOf(run) == "execute@2 suspend@66");
    CHECK(run.ending == Ending::Unknown);
    CHECK(assumedIn(run) == "suspension");
}

TEST_CASE("a job that asks for GPUs gets them, and their use is reported late") {
    const std::string policy = "periodic_hold = GPUsProvisioned > 0 && GPUsAverageUsage < 0.05\n";
    CHECK(storyOf(Scenario{policy, "idle-gpu"}.run()) == "execute@2 hold:3@310");
    CHECK(Scenario{policy + "request_gpus = 2", "busy"}.run().ending == Ending::Completed);
    CHECK(Scenario{policy, "busy"}.run().assumptions.empty());
    CHECK(assumedIn(Scenario{policy + "request_gpus = 1", "time\n0\n100\n"}.run()) ==
          "unmeasured-attribute:GPUsAverageUsage");
}

TEST_CASE("KILL cuts the vacate time short") {
    Scenario scenario{"", "busy", "25.7.2", "PREEMPT = TotalJobRunTime > 600 && NumJobStarts < 1\n"};
    scenario.conditions.stopDelay = base::kHour;
    CHECK(scenario.run().events.at(1).time == 1206);
    scenario.config += "KILL = time() - EnteredCurrentActivity > 60";
    CHECK(scenario.run().events.at(1).time == 671);
}

TEST_CASE("a job whose set-up outlasts its deferral window is held") {
    Scenario scenario{"deferral_time = QDate + 10\n", "short"};
    scenario.conditions.setUpTimes = {60};
    CHECK(storyOf(scenario.run()) == "hold:20@61");
    scenario.submit += "deferral_window = 60";
    CHECK(scenario.run().ending == Ending::Completed);
}

TEST_CASE("the figures of earlier machines are those of earlier attempts") {
    const std::string ladder =
        "job_machine_attrs = Machine Memory Arch\njob_machine_attrs_history_length = 3\n"
        "request_memory = 1024 * (NumJobStarts + 1)\nrequest_cpus = NumJobStarts + 1\non_exit_remove = NumJobStarts > "
        "3\n";
    const auto runUntil = [&](const std::string& condition) {
        return Scenario{ladder + "on_exit_hold = (" + condition + ") =?= true", "short"}.run();
    };
    CHECK(tests::firstHold(runUntil("MachineAttrMemory0 > MachineAttrMemory1")).attempt == 2);
    CHECK(tests::firstHold(runUntil("MachineAttrMemory2 == 2048")).attempt == 4);
    CHECK(tests::firstHold(runUntil("MachineAttrCpus2 == 1")).attempt == 3);
    CHECK(tests::firstHold(runUntil("MachineAttrMachine0 == MachineAttrMachine2")).attempt == 3);
    CHECK(runUntil("MachineAttrMemory3 > 0").ending == Ending::Completed);
    CHECK_CONTAINS(assumedIn(runUntil("MachineAttrArch1 == \"X86_64\"")), "machine-attribute:MachineAttrArch1");
}

TEST_CASE("a real job's request fits a machine, however large it is") {
    const auto runAsking = [](std::int64_t recorded, const std::string& submit) {
        const Scenario scenario{submit, "time,ExitCode,event\n,,sparse\n60,0,\n"};
        simulator::Simulator simulator(scenario.policy());
        readers::Trace trace = scenario.trace(simulator.policy());
        trace.attributes.set("RequestMemory", evaluator::Value::ofInteger(recorded));
        return simulator.run(trace).ending;
    };
    CHECK(runAsking(2'000'000, "") == Ending::Completed);
    CHECK(runAsking(2'000'000, "request_memory = 2000001") == Ending::NeverStarts);
}
