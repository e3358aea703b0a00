#include "commands/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>
#include <tuple>

#include "commands/overlay_files.h"
#include "evaluator/interpreter.h"
#include "grammar/parser.h"
#include "grammar/printer.h"
#include "readers/ads/ad_reader.h"
#include "readers/traces/job_ad.h"
#include "tests/support/catch.h"

namespace holdcheck::commands {
namespace {

using explainer::CauseGroup;

ExplainResult explainText(const std::string& text, ExplainRequest request = {}) {
    const auto files = std::make_shared<OverlayFiles>();
    files->put("input", text);
    request.pool.files = files;
    request.path = "input";
    return explain(request);
}

/// Held 2,000 s after it started, an hour before the query.
std::string heldAd(int cluster, const std::string& owner, int code, const std::string& reason,
                   const std::string& more = "") {
    return fmt::format(
        "ClusterId = {}\nProcId = 0\nOwner = \"{}\"\nCmd = \"x\"\nIwd = \"/\"\nQDate = 900\nJobStatus = "
        "5\nLastJobStatus = 2\n"
        "JobCurrentStartDate = 1000\nJobCurrentStartExecutingDate = 1001\nEnteredCurrentStatus = 3000\nServerTime = "
        "6600\n"
        "JobRunCount = 1\nNumJobStarts = 1\nRemoteWallClockTime = 2000.0\nRemoteUserCpu = 1990.0\nRequestCpus = 1\n"
        "RequestMemory = 100\nRequestDisk = 100\nHoldReasonCode = {}\nHoldReasonSubCode = 0\nHoldReason = {}\n{}\n",
        cluster, owner, code, grammar::print(grammar::Literal(reason)), more);
}

}  // namespace

TEST_CASE("triage groups reasons that differ only in names and numbers", "[explain]") {
    std::string queue;
    for (int job = 0; job < 12; ++job) {
        const std::string owner = job % 3 == 0 ? "ana" : "bo";
        queue += heldAd(job, owner, 13,
                        fmt::format("Error from slot{0}@n{0}.example.org: cannot read /home/{1}/in", job, owner));
        if (job < 6) queue += heldAd(100 + job, owner, 1, "via condor_hold (by user " + owner + ")");
        if (job < 4) queue += heldAd(200 + job, owner, 13, "Error from the shadow: no space left");
        if (job < 3)
            queue += heldAd(300 + job, owner, 3, fmt::format("Ran for {} s", 2000 + job),
                            fmt::format("PeriodicHold = RemoteWallClockTime > 1990\nPeriodicRelease = time() - "
                                        "EnteredCurrentStatus >= {}\n",
                                        4000 + job));
    }
    const ExplainResult result = explainText(queue, {.jobsInFull = 2});
    CHECK(result.count == 25);
    CHECK(result.jobs.size() == 2);
    REQUIRE(result.groups.size() == 4);
    CHECK(result.groups[0].reason == "Error from * cannot read *");
    CHECK(result.groups[0].owners == CauseGroup::Counts{{"ana", 4}, {"bo", 8}});
    CHECK(result.groups[1].constraint == "JobStatus == 5 && HoldReasonCode == 1 && HoldReasonSubCode == 0");
    const CauseGroup& byPolicy = result.groups[3];
    CHECK(byPolicy.example == "300.0");
    CHECK(byPolicy.policies == CauseGroup::Counts{{"periodic_hold", 3}});
    REQUIRE(byPolicy.next.size() == 1);
    CHECK(byPolicy.next[0].first == 7000);
    CHECK(byPolicy.next[0].last == 7002);
    CHECK(byPolicy.afterRelease[static_cast<std::size_t>(explainer::AfterRelease::Verdict::HeldAtOnce)] == 3);
}

TEST_CASE("triage keeps a word apart from a name in its place, and knows a job's own names", "[explain]") {
    std::string queue;
    int cluster = 0;
    for (const auto& [owner, reason] : {std::pair("ana", "Job exceeded 2GB limit"),
                                        {"ana", "Job exceeded 4GB limit"},
                                        {"ana", "Job exceeded disk limit"},
                                        {"ana", "Job exceeded runtime limit"},
                                        {"ana", "Over user quota"},
                                        {"ana", "Over user time"},
                                        {"ana", "Error from nodeb: bad"},
                                        {"ana", "Error from nodec: bad"},
                                        {"ana", "ana's job died on ana1"},
                                        {"bo", "bo's job died on nodeb"},
                                        {"long", "Too long"},
                                        {"ana", "Too long"},
                                        {"ana", "7 8"},
                                        {"ana", "8 9"}})
        queue += heldAd(++cluster, owner, 6, reason, "LastRemoteHost = \"slot1@nodeb.example.org\"\n");
    const ExplainResult result = explainText(queue, {.jobsInFull = 0});
    std::map<std::string, std::size_t> sizes;
    for (const CauseGroup& group : result.groups) {
        sizes[group.reason] = group.jobs;
        if (group.reason == "Job exceeded * limit") CHECK_CONTAINS(group.constraint, "(?!disk |runtime )");
    }
    CHECK(sizes == std::map<std::string, std::size_t>{{"Job exceeded * limit", 2},
                                                      {"Job exceeded disk limit", 1},
                                                      {"Job exceeded runtime limit", 1},
                                                      {"Over user quota", 1},
                                                      {"Over user time", 1},
                                                      {"Error from * bad", 2},
                                                      {"* job died on *", 2},
                                                      {"Too long", 2},
                                                      {"* *", 2}});
}

TEST_CASE("each group's constraint selects exactly its jobs", "[explain]") {
    const std::vector<std::string> words{"open",  "Open", "ana", "bo", "user", "12", "7.5", "a/b", "it's",
                                         "\"q\"", "a\\b", "[x]", "^",  "$(x)", "*",  "",    "é",   "a|b"};
    std::mt19937 random(15);
    for (int round = 0; round < 6; ++round) {
        std::string queue =
            "ClusterId = 900\nJobStatus = 5\nHoldReasonCode = 6\nHoldReasonSubCode = 0\n\nClusterId = 901\nJobStatus = "
            "5\n\nClusterId = 902\nJobStatus = 1\n\n";
        for (int job = 0; job < 40; ++job) {
            std::string reason;
            for (std::size_t count = random() % 4; count > 0; --count) reason += words[random() % words.size()] + " ";
            queue += fmt::format(
                "ClusterId = {}\nOwner = \"{}\"\nJobStatus = 5\nHoldReasonCode = 6\nHoldReasonSubCode = 0\nHoldReason "
                "= {}\n\n",
                job, words[2 + random() % 2], grammar::print(grammar::Literal(reason + "end")));
        }
        const ExplainResult result = explainText(queue, {.jobsInFull = 0});
        std::map<std::string, int> selected;
        for (const CauseGroup& group : result.groups) {
            INFO(group.constraint);
            const auto constraint = grammar::parseOrThrow(base::MappedText::generated(group.constraint), {});
            std::vector<std::string> members;
            for (readers::AdReader ads(readers::Input::ofText(base::makeSource("q", queue)), {}); ads.next();) {
                if (print(evaluator::evaluate(constraint, ads.record().ad(), {})) != "true") continue;
                ++selected[members.emplace_back(readers::jobIdOf(ads.record().ad()))];
            }
            CHECK(members.size() == group.jobs);
            CHECK(std::ranges::count(members, group.example) == 1);
        }
        CHECK(selected.size() == 43);
    }
}

TEST_CASE("a job explained in brief gets the verdicts that it gets in full", "[explain]") {
    std::string queue;
    for (const char* hold : {"JobStatus == 2 && RemoteUserCpu / RemoteWallClockTime < 0.92",
                             "JobStatus == 2 && time() - JobCurrentStartDate > 1995", "Gone > 1"})
        queue += heldAd(1, "ana", 3, "why",
                        fmt::format("PeriodicHold = {}\nPeriodicRemove = time() - QDate > 9000\n", hold));
    const auto verdicts = [&](std::size_t inFull) {
        std::string text;
        explainText(queue, {.jobsInFull = inFull, .onJob = [&](const explainer::JobExplanation& job) {
                                text += fmt::format("{} {} {}; ",
                                                    job.stop->prematurity ? "premature"
                                                    : job.stop->premature ? "sound"
                                                                          : "unknown",
                                                    job.outlook->date.value_or(0), nameOf(job.afterRelease->verdict));
                            }});
        return text;
    };
    CHECK(verdicts(3) == "premature 9901 held-at-once; sound 9901 held-later; unknown 9901 unknown; ");
    CHECK(verdicts(0) == verdicts(3));
}

TEST_CASE("explain reads a paste as it reads the clean ad", "[explain]") {
    const std::string clean =
        explainText("RequestMemory = 1024\nResidentSetSize = 2500000\nMemoryUsage = (ResidentSetSize + 1023) / 1024\n")
            .jobs.at(0)
            .answer;
    CHECK(clean == "The job shows a peak of 2442 MiB of memory (2.38 times `RequestMemory`)");
    for (const char* paste :
         {"Hello,\n\n> > [me@ap ~]$ condor_history -l | grep -i size\n> > \x1b[01;31m\x1b[KRequest\x1b[mMemory = "
          "1GB\n\n> > (ResidentSetSize "
          "= 2500000)\n"
          "and this one:\r\n    MemoryUsage = (ResidentSetSize +\r\n    1023) / 1024\r\nThanks = many, many\n",
          "$ condor_q -af:h requestmemory memoryusage 'RequestCpus * 2'\nrequestmemory memoryusage x\n1024 2442 2\n$\n",
          "I ran\n\u00a0 condor_history -af:n RequestMemory MemoryUsage | head\n  1024\n  2442\nWhy?\n",
          "see:\n> [\n> {\"RequestMemory\": 1024, \"MemoryUsage\": 2442}\n> ]\nbye\n"}) {
        INFO(paste);
        const ExplainResult result = explainText(paste);
        REQUIRE(result.count == 1);
        CHECK(result.jobs[0].answer == clean);
        CHECK(!result.isDamaged);
        CHECK((!result.passedOver.empty() || !result.notes.empty()));
    }

    const ExplainResult rows =
        explainText("> $ condor_q -held -af:j HoldReasonCode HoldReason\n> 4.0 13 No such file\n> 4.1 1 By hand\n");
    REQUIRE(rows.count == 2);
    CHECK(rows.jobs[1].job == "4.1");
    CHECK(rows.jobs[0].stop->reason == "No such file");

    const ExplainResult mixed = explainText("$ condor_q -af:j HoldReason\n4.0 undefined\n4.1 By hand\n");
    CHECK(!mixed.jobs.at(0).status);
    CHECK(mixed.jobs.at(1).status == htcondor::JobStatus::Held);

    const ExplainResult lost = explainText("JobStatus = 1\nRequestMemory = lots, I think\n");
    CHECK(lost.isDamaged);
    CHECK(lost.passedOver.at(0).place.line() == 2);
}

TEST_CASE("explain reads labelled columns, and a command that goes on over lines", "[explain]") {
    for (const char* paste :
         {"$ condor_q 9.0 -af JobStatus \\\n> RequestMemory \\\n  HoldReason\n5 64 No good\n",
          ("$ condor_q 9.0 -af:l JobStatus HoldReason RequestMemory\n"
           "JobStatus = 5 HoldReason = No good RequestMemory = 64\n"),
          "$ condor_q -af:jl, holdreason RequestMemory\nID = 9.0, holdreason = No good, RequestMemory = 64\n",
          "$ condor_q 9.0 -af:lr HoldReason RequestMemory\nHoldReason = \"No good\" RequestMemory = 64\n",
          "$ condor_q 9.0 -af:ln HoldReason RequestMemory\nHoldReason = No good\n RequestMemory = 64\n"}) {
        INFO(paste);
        const ExplainResult result = explainText(paste);
        REQUIRE(result.count == 1);
        CHECK(!result.isDamaged);
        CHECK(result.jobs[0].job == "9.0");
        CHECK(result.jobs[0].stop->reason == "No good");
        CHECK(result.jobs[0].figures.at(0).name == "RequestMemory");
    }
}

TEST_CASE("explain takes a bare reason in HTCondor's words, and says its cause plainly", "[explain]") {
    for (const auto& [reason, code, cause] :
         {std::tuple("Error from slot1@diskless: Job has gone over cgroup memory limit of 9 megabytes.", 34,
                     "more memory"),
          {"Error from slot1@e: Job has gone o", 34, "more memory"},
          {"Error from slot1@e: Job has exceeded allocated disk (1.00 GB).", 34, "more disk"},
          {"Error from slot1@e: Job has exceeded request_disk (1.00 GB).", 34, "more disk"},
          {"Spooling input data files", 16, "waits for its input"},
          {"Cannot access initial working directory /x: Permission denied", 14, "the initial working directory"},
          {"Failed to initialize user log to /x", 22, "event log could not be opened"},
          {"Error from e: Failed to open '/x' as standard input: gone (errno 2)", 8, "standard input"},
          {"Error from e: STARTER at a failed to send file(s) to <b:1>: error reading from x", 13, "its output files"},
          {"Error from e: STARTER at a failed to send file(s) to <b:1>; SHADOW at b failed to write", 12,
           "its output files"},
          {"Error from e: SHADOW at b failed to send file(s) to <a:1>: error reading from x", 13, "its input files"},
          {"Transfer output files failure at access point ap", 12, "its output files"},
          {"The job attribute PeriodicHold expression 'A >\n1' evaluated to TRUE", 3, "`periodic_hold`"}}) {
        INFO(reason);
        const ExplainResult result = explainText(fmt::format("It says:\n{}\nWhy?\n", reason));
        REQUIRE(result.count == 1);
        CHECK(result.jobs[0].stop->code == code);
        CHECK_CONTAINS(result.jobs[0].stop->cause, cause);
        CHECK_CONTAINS(result.jobs[0].answer, cause);
    }
    CHECK(explainText("via condor_hold\n\nHoldReason = \"via condor_hold\"\n").count == 1);
    CHECK_THROWS_AS(explainText("The job attribute PeriodicRelease expression 'true' evaluated to TRUE\n"),
                    base::InputError);
}

TEST_CASE("explain reads a log, and a StarterLog", "[explain]") {
    const ExplainResult log = explainText(
        "My log says:\n> 001 (007.002.000) 2026-01-01 10:00:00 Job executing on host: <10.0.0.1>\n> ...\n"
        "> 012 (007.002.000) 2026-01-01 10:00:11 Job was held.\n"
        "> \tThe job attribute PeriodicHold expression '100 / ifThenElse(time() - JobCurrentStartDate > 60, 1, 0) > "
        "500' evaluated to UNDEFINED\n"
        "> \tCode 5 Subcode 0\n\nAny idea?\n",
        {.pool = {.releases = {htcondor::Release::parse("8.6")}}});
    CHECK_CONTAINS(log.jobs.at(0).answer, "Job 7.2 is held by `periodic_hold`, prematurely");
    CHECK(log.jobs[0].findings.at(0).rule == "division-by-zero");
    CHECK(log.passedOver.size() == 2);

    const char* poll =
        "01/02/24 10:0{}:00 docker stats reports max_usage is 9000000 rx_bytes is 1 tx_bytes is 1 usage_in_usermode is "
        "{} usage_in-sysmode is 0\n";
    const ExplainResult starter = explainText(fmt::format(fmt::runtime(poll), 0, 4'000'000'000) +
                                              fmt::format(fmt::runtime(poll), 5, 604'000'000'000));
    CHECK_CONTAINS(starter.jobs.at(0).answer, "2.00 cores in use");
}

TEST_CASE("an attribute that a partial ad leaves out is unknown", "[explain]") {
    const std::string reason =
        "JobStatus = 5\nHoldReasonCode = 5\nRemoteUserCpu = 3.0\nHoldReason = \"The job attribute PeriodicHold "
        "expression "
        "'RemoteUserCpu / ifThenElse(time() - JobCurrentStartDate > 60, 1, 0) > 9' evaluated to UNDEFINED\"\n";
    CHECK(explainText(reason + "RemoteWallClockTime = 10.0\n").jobs.at(0).findings.at(0).rule == "division-by-zero");
    const ExplainResult undated = explainText(reason);
    CHECK_CONTAINS(undated.jobs.at(0).stop->cause, "reads `JobCurrentStartDate`, which this partial ad leaves out");
    CHECK(undated.assumed.entries().front().assumption.name() == "missing-attribute:JobCurrentStartDate");

    const std::string release = "PeriodicRelease = Retries =?= undefined\n";
    CHECK(explainText(heldAd(1, "ana", 13, "x", release)).jobs.at(0).outlook->action ==
          simulator::Event::Kind::Release);
    const explainer::Outlook partial =
        *explainText("JobStatus = 5\nHoldReasonCode = 13\n" + release).jobs.at(0).outlook;
    CHECK(!partial.isKnown);
    CHECK(!partial.action);
    CHECK(
        explainText("JobStatus = 5\nHoldReasonCode = 13\nRetries = undefined\n" + release).jobs.at(0).outlook->isKnown);
}

TEST_CASE("no prediction rests on a value that was made up for a partial ad", "[explain]") {
    const auto jobOf = [](const std::string& ad) { return explainText(ad).jobs.at(0); };
    const std::string held = "JobStatus = 5\nHoldReasonCode = 3\nMemoryUsage = 2442\nPeriodicHold = ";
    for (const char* name : {"RequestMemory", "MemoryProvisioned", "JobRunCount", "RemoteUserCpu"})
        CHECK_CONTAINS(jobOf(fmt::format("{}MemoryUsage > {}\n", held, name)).afterRelease->summary,
                       fmt::format("not known: `periodic_hold` reads `{}`", name));
    CHECK(jobOf(held + "MemoryUsage > RequestMemory\nRequestMemory = 64\n").afterRelease->verdict ==
          explainer::AfterRelease::Verdict::HeldAtOnce);

    const std::string running = "JobStatus = 2\nServerTime = 900\nRemoteUserCpu = 50.0\nPeriodicHold = ";
    for (const char* rule :
         {"AcctGroup =!= \"ops\" && RemoteUserCpu > 10", "AcctGroup =!= \"ops\" && RemoteUserCpu > 9000",
          "RemoteUserCpu > RequestCpus", "time() - JobCurrentStartExecutingDate > 60"}) {
        INFO(rule);
        CHECK(!jobOf(running + rule + "\n").outlook->isKnown);
    }
    CHECK(jobOf(running + "RemoteUserCpu > 10\n").outlook->action == simulator::Event::Kind::Hold);
    CHECK(jobOf(running + "false\n").figures.back().isLeftOut);
}

TEST_CASE("a hold for a policy that was not a number shows an old release", "[explain]") {
    const std::string ad =
        "HoldReason = \"The job attribute PeriodicHold expression '1 / 0' evaluated to UNDEFINED\"\n";
    CHECK(!explainText(ad).jobs.at(0).release.has(htcondor::Behaviour::NonNumberIsIgnored));
    const std::vector<std::string> notes =
        explainText(ad, {.pool = {.releases = {htcondor::Release()}}}).jobs.at(0).findings.at(0).notes;
    CHECK(std::ranges::none_of(notes, [](const std::string& note) { return note.starts_with("HTCondor 25"); }));
    CHECK_CONTAINS(notes.back(), "a release before 9.1.3");
}

}  // namespace holdcheck::commands
