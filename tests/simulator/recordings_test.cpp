// The simulator against what real pools did: events, the final ad, and the ad as condor_q showed it on the way.
#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "policy/job_rules.h"
#include "tests/simulator/scenario.h"
#include "tests/support/workspace.h"

using namespace holdcheck;
using nlohmann::json;

namespace {

using PrintedAd = std::map<std::string, std::string>;

/// The queue's copy of the ad, each time that it changes.
struct QueueRecorder : simulator::Watcher {
    std::vector<PrintedAd> ads;

    void advanced(const simulator::Snapshot& snapshot) override {
        PrintedAd ad;
        for (evaluator::Slot slot = 0; slot < slotOf(policy::Attr::Count); ++slot) {
            const evaluator::Ad::Attribute& attribute = snapshot.queue.at(slot);
            if (attribute.present)
                ad[snapshot.queue.name(slot)] = attribute.expression ? "expression" : print(attribute.value);
        }
        if (ads.empty() || ads.back() != ad) ads.push_back(std::move(ad));
    }
};

/// How long the real job waited each time that it was idle.
std::vector<base::Seconds> recordedDelays(const json& events) {
    std::vector<base::Seconds> delays;
    std::optional<base::Seconds> idleSince;
    if (events.empty() || events[0]["event"] != "release") idleSince = 0;
    for (const json& event : events) {
        const bool starts = event["event"] == "execute" || event.contains("before_execute");
        if (idleSince) delays.push_back(starts ? event["time"].get<int>() - *idleSince : simulator::kNever);
        idleSince.reset();
        if (event["event"] == "release" || event["event"] == "requeue" || event["event"] == "vacate")
            idleSince = event["time"];
    }
    if (idleSince) delays.push_back(simulator::kNever);
    return delays;
}

std::string withoutFigures(std::string text) {
    std::erase_if(text, base::isDigit);
    return text;
}

struct Recording {
    std::filesystem::path folder;
    json expected = json::parse(tests::readFile(folder / "expected.json"));
    std::string config = tests::readFile(folder / "pool.conf");

    bool wasCutShort() const {
        return expected["cut_off"].is_number() && expected["cut_off_state"] != "settled" &&
               expected["cut_off_state"] != "stalled";
    }
    /// A real sample can be one update old.
    double slack() const { return config.find("STARTER_UPDATE_INTERVAL") == std::string::npos ? 5 : 20; }

    simulator::Run replay(simulator::Watcher& watcher) const {
        tests::Scenario scenario{tests::readFile(folder / "job.sub"), tests::readFile(folder / "trace.csv"),
                                 expected["version"], config};
        scenario.conditions.startDelays = recordedDelays(expected["events"]);
        const json passes = expected.value("schedd_evaluations", json::array());
        if (!passes.empty()) scenario.conditions.scheddPhase = passes[0];
        if (expected.value("first_sample_stale", false))
            scenario.conditions.faults.add(simulator::Fault::StaleFirstSample);
        if (expected.value("ignores_stop_signal", false)) scenario.conditions.stopDelay = simulator::kNever;
        if (expected["cut_off"].is_number()) scenario.conditions.until = expected["cut_off"].get<int>() + 30;
        return scenario.run(&watcher);
    }
};

void compareRecordedEvents(const Recording& recording, const simulator::Run& run) {
    const json& real = recording.expected["events"];
    const std::size_t count = recording.wasCutShort() ? std::min<std::size_t>(real.size(), 9) : real.size();
    REQUIRE((recording.wasCutShort() ? run.events.size() >= count : run.events.size() == count));
    for (std::size_t i = 0; i < count; ++i) {
        const simulator::Event& ours = run.events[i];
        INFO("event " << i);
        REQUIRE(std::string(nameOf(ours.kind)) == real[i]["event"].get<std::string>());
        if (real[i].contains("code")) CHECK(ours.reason.code == real[i]["code"].get<int>());
        if (real[i].contains("code"))
            CHECK(ours.reason.subcode ==
                  (real[i].value("subcode", json()).is_number() ? real[i]["subcode"].get<int>() : 0));
        // The log of an eviction has other words than the ad.
        if (ours.kind != simulator::Event::Kind::Vacate || real[i].contains("code"))
            CHECK(withoutFigures(ours.reason.text) == withoutFigures(real[i].value("reason", "")));
        CHECK(ours.beforeExecute == real[i].contains("before_execute"));
        REQUIRE(ours.runTime.has_value() == real[i]["run_time"].is_number());
        if (ours.runTime)
            CHECK(std::abs(static_cast<double>(*ours.runTime) - real[i]["run_time"].get<double>()) <=
                  recording.slack());
    }
}

void compareFinalAd(const Recording& recording, const simulator::Run& run) {
    const double attempts = recording.expected["final"].value("JobRunCount", 1);
    for (const auto& [name, real] : recording.expected["final"].items()) {
        const std::string ours = tests::finalValue(run, name);
        INFO(name << " = " << ours << ", really " << real.dump());
        const bool isTime = name.ends_with("Cpu") || name.ends_with("Time");
        if (real.is_null()) {
            CHECK(ours == "undefined");
        } else if (real.is_string()) {
            CHECK(withoutFigures(ours) == withoutFigures(print(evaluator::Value::ofString(real))));
        } else if (isTime) {
            CHECK(std::abs(base::toReal(ours).value_or(-1e9) - real.get<double>()) <= attempts * recording.slack());
        } else if (name.starts_with("ResidentSetSize") || name.starts_with("DiskUsage")) {
            // The real program only aimed at the sizes in its trace, and a brief one was not sampled in time.
            if (recording.expected["final"]["RemoteWallClockTime"] < 25 && real < 6000 && name.starts_with("Resident"))
                continue;
            CHECK(std::abs(base::toReal(ours).value_or(-1e9) - real.get<double>()) <= 0.35 * real.get<double>() + 25);
        } else {
            CHECK(ours == real.dump());
        }
    }
}

/// Whether the attribute exists in both ads or in neither, and has the same value if it is a status, code or counter.
bool agreeOn(const std::string& name, const PrintedAd& ours, const PrintedAd& real) {
    // `CpusUsage` arrives when any slot of the machine changes state, `FirstJobMatchDate` just before the status
    // changes, and output transfer depends on the real job's files. The last two were not recorded.
    static const std::set<std::string> unmodelled{"CpusUsage", "FirstJobMatchDate", "LastJobLeaseRenewal",
                                                  "JobUniverse", "JobLeaseDuration"};
    if (unmodelled.contains(name) ||
        (name.find("Transfer") != std::string::npos && name.find("Out") != std::string::npos))
        return true;
    if (!ours.contains(name) || !real.contains(name)) return ours.contains(name) == real.contains(name);
    const bool isExact = name.ends_with("JobStatus") || name.ends_with("Code") || name.starts_with("NumJob") ||
                         name == "NumShadowStarts" || name == "JobRunCount" || name == "CurrentHosts" ||
                         name == "ExitBySignal";
    return !isExact || ours.at(name) == real.at(name);
}

/// The attributes on which `real` agrees with none of `ours`.
std::string disagreements(const std::vector<PrintedAd>& ours, const PrintedAd& real) {
    std::string names;
    const evaluator::Ad all = policy::emptyJobAd();
    for (evaluator::Slot slot = 0; slot < all.slotCount(); ++slot) {
        if (policy::isPolicySlot(slot)) continue;
        if (std::ranges::none_of(ours, [&](const PrintedAd& ad) { return agreeOn(all.name(slot), ad, real); }))
            names += all.name(slot) + " ";
    }
    return names;
}

/// Each state that condor_q showed must be one that the simulator has with that status in that attempt. The real shadow
/// writes in smaller steps, so a running job's attributes may each come from another of those states, or from a
/// neighbour.
void compareQueueStates(const Recording& recording, const std::vector<PrintedAd>& ours) {
    const auto stageOf = [](const PrintedAd& ad) {
        return std::pair(ad.at("JobStatus"), ad.contains("JobRunCount") ? ad.at("JobRunCount") : "");
    };
    PrintedAd real;
    const std::string timeline = tests::readFile(recording.folder / "timeline.jsonl");
    for (const std::string_view line : base::splitWords(timeline, "\n")) {
        const json change = json::parse(line);
        for (const auto& [name, value] : change["changed"].items()) real[name] = value;
        for (const json& name : change["removed"]) real.erase(name.get<std::string>());
        std::erase_if(real, [](const auto& attribute) { return attribute.second == "undefined"; });
        if (recording.wasCutShort() && real.contains("JobRunCount") && std::stoi(real["JobRunCount"]) > 4) break;

        std::vector<PrintedAd> together;
        std::string fewest = "no such state ";
        for (std::size_t i = 0; i < ours.size(); ++i) {
            if (stageOf(ours[i]) != stageOf(real)) continue;
            if (real["JobStatus"] != "2") together.clear();
            if (real["JobStatus"] == "2" && together.empty()) together.push_back(ours[i - 1]);
            together.push_back(ours[i]);
            if (real["JobStatus"] == "2" && i + 1 < ours.size()) together.push_back(ours[i + 1]);
            if (!fewest.empty()) fewest = disagreements(together, real);
        }
        INFO("at " << change["time"] << " s, status " << real["JobStatus"] << ": " << fewest);
        CHECK(fewest.empty());
    }
}

}  // namespace

TEST_CASE("the simulator does what real pools did") {
    int recordings = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(tests::projectPath("tests/data/recordings"))) {
        if (entry.path().filename() != "expected.json") continue;
        const Recording recording{entry.path().parent_path()};
        QueueRecorder queue;
        const simulator::Run run = recording.replay(queue);
        INFO(recording.folder.parent_path().filename().string() << "/" << recording.folder.filename().string());
        compareRecordedEvents(recording, run);
        if (!recording.wasCutShort()) compareFinalAd(recording, run);
        compareQueueStates(recording, queue.ads);
        ++recordings;
    }
    CHECK(recordings == 89);
}

TEST_CASE("the simulator does what real pools did with machine policies, failures, other universes and cgroups") {
    int recordings = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(tests::projectPath("tests/data/pools"))) {
        if (entry.path().filename() != "expected.json") continue;
        const Recording recording{entry.path().parent_path()};
        INFO(recording.folder.parent_path().filename().string());
        simulator::Watcher nobody;
        compareRecordedEvents(recording, recording.replay(nobody));
        ++recordings;
    }
    CHECK(recordings == 40);
}
