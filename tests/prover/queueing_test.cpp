#include <fmt/core.h>

#include "prover/describe.h"
#include "tests/prover/subjects.h"
#include "tests/support/catch.h"

namespace holdcheck::prover {
namespace {

Comparison compareTransforms(const std::string& old, const std::string& changed, const std::string& rest = "",
                             const std::string& release = "25.7.2") {
    const auto pool = [&](const std::string& steps) {
        return poolSubject(fmt::format("JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T @=end\n{}\n@end\n{}", steps, rest),
                           release);
    };
    return compare(pool(old), pool(changed), sharedSolver());
}

TEST_CASE("queueing: transforms are compared by what they make of a job") {
    for (const auto& [old, changed, verdict] : std::vector<std::array<std::string, 3>>{
             {"DEFAULT Limit 60", "REQUIREMENTS isUndefined(Limit)\nSET Limit 60", "same"},
             {"RENAME A B", "COPY A B\nDELETE A", "different"},
             {"RENAME A B", "COPY A B", "same"},
             {"SET A 1\nRENAME A B", "SET B 1\nDELETE A", "same"},
             {"RENAME A B\nDEFAULT A 1", "COPY A B\nSET A 1", "same"},
             {"EVALSET Limit RequestMemory * 2", "SET Limit RequestMemory * 2", "different"},
             {"EVALSET Limit RequestCpus * 2", "SET Limit RequestCpus * 2", "same"},
             {"DEFAULT Limit 60", "SET Limit 60", "different"},
             {"REQUIREMENTS RequestCpus > 4\nSET Big true", "REQUIREMENTS RequestCpus >= 4\nSET Big true", "different"},
             {"EVALSET Used ImageSize", "SET Used ImageSize", "different"},
             {"SET A 1", "SET A 1\nnonsense", "different"},
             {"DEFAULT PeriodicHold NumJobStarts > 3", "SET PeriodicHold NumJobStarts > 3", "different"},
             {"SET PeriodicRemove ($(MY.PeriodicRemove:false)) || NumJobStarts > 3",
              "SET PeriodicRemove ($(MY.PeriodicRemove:false)) || NumJobStarts >= 4", "same"},
             {"SET PeriodicRemove ($(MY.PeriodicRemove:false)) || NumJobStarts > 3",
              "SET PeriodicRemove ($(MY.PeriodicRemove)) || NumJobStarts > 3", "different"},
             {"SET Home \"/home/$(MY.Owner)\"", "SET  Home  \"/home/$(MY.Owner)\"", "same"},
             {"SET Home \"/home/$(MY.Owner)\"", "SET Home \"/users/$(MY.Owner)\"", "different"},
             {"SET Requirements $(MY.Requirements) && TARGET.HasA",
              "SET Requirements $(MY.Requirements) && TARGET.HasB", "different"},
             {"SET PeriodicHoldSubCode 4", "SET PeriodicHoldSubCode 5", "different"},
             {"SET LeaveJobInQueue false", "DEFAULT LeaveJobInQueue false", "different"},
             {"SET WantIt true", "SET WantIt 1", "different"},
             {"DELETE /^Old/", "DELETE /^Older/", "unknown"}}) {
        INFO(old << "\nagainst\n" << changed);
        CHECK(verdictOf(compareTransforms(old, changed)) == verdict);
    }
}

TEST_CASE("queueing: a job may be submitted on hold, or ask for nothing") {
    for (const auto& [requirement, shown] :
         {std::pair("RequestMemory > 0", "RequestMemory = 0"), {"JobStatus == 1", "JobStatus = 5"}}) {
        const ProofSubject pool =
            poolSubject(fmt::format("SUBMIT_REQUIREMENT_NAMES = A\nSUBMIT_REQUIREMENT_A = {}\n", requirement));
        CHECK_CONTAINS(describe(*compare(pool, poolSubject(""), sharedSolver()).differences.at(0).example), shown);
    }
}

TEST_CASE("queueing: rules are compared for jobs as the schedd queues them") {
    const std::string site =
        "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T = DEFAULT Limit 3\nSUBMIT_REQUIREMENT_NAMES = Cpus\n"
        "SUBMIT_REQUIREMENT_Cpus = JOB.RequestCpus <= 8\n";
    const auto against = [&](const std::string& more) {
        const std::string old = site + "SYSTEM_PERIODIC_HOLD = NumJobStarts > Limit\n";
        return compare(poolSubject(old), poolSubject(old + more), sharedSolver());
    };
    CHECK(verdictOf(against("SYSTEM_PERIODIC_HOLD = NumJobStarts > (Limit ?: 0) || RequestCpus > 8\n")) == "same");

    const Comparison looser = against("SUBMIT_REQUIREMENT_Cpus = RequestCpus <= 16\n");
    REQUIRE(looser.differences.size() == 1);
    CHECK(looser.differences[0].treatments[0].action == Action::Refuse);
    CHECK(looser.direction() == Direction::Looser);
    CHECK_CONTAINS(describe(*looser.differences[0].example), "RequestCpus = 10");
    CHECK(against("SUBMIT_REQUIREMENT_Cpus_IS_WARNING = true\n").differences.at(0).treatments[1].action ==
          Action::Warn);
}

TEST_CASE("queueing: what is renamed or deleted depends on the release") {
    CHECK(verdictOf(compareTransforms("RENAME A B", "COPY A B\nDELETE A", "", "25.13.2")) == "same");
    CHECK(verdictOf(compareTransforms("DELETE A\nDEFAULT A 1", "SET A 1")) == "same");
    CHECK(verdictOf(compareTransforms("DELETE A\nDEFAULT A 1", "SET A 1", "", "25.13.2")) == "different");
    for (const auto& [step, verdict] : {std::pair("RENAME A B", "different"), {"DELETE /^A/", "unknown"}}) {
        const std::string pool = fmt::format("JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T = {}\n", step);
        CHECK(verdictOf(compare(poolSubject(pool), poolSubject(pool, "25.13.2"), sharedSolver())) == verdict);
    }
}

TEST_CASE("queueing: in the ClassAd syntax, the job is its own target") {
    const auto pool = [](int cores) {
        return poolSubject(fmt::format(
            "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T = [Requirements = TARGET.RequestCpus > {}; set_Big = true]\n",
            cores));
    };
    CHECK(verdictOf(compare(pool(2), pool(4), sharedSolver())) == "different");
}

TEST_CASE("queueing: a request may be raised after submission, and stays unless it must") {
    const Comparison frozen = compareTransforms("EVALSET Limit RequestMemory", "SET Limit RequestMemory");
    CHECK_CONTAINS(describe(*frozen.differences.at(0).example), "(MiB, submitted as 2048)");
    CHECK(frozen.differences[0].example->doubts.empty());
    const Comparison doubled = compareTransforms("SET Limit RequestMemory", "SET Limit 2 * RequestMemory");
    CHECK(describe(*doubled.differences.at(0).example).find("submitted as") == std::string::npos);
}

TEST_CASE("queueing: what a requirement reads of the schedd is the same only for the same settings") {
    for (const char* limit : {"MY.Most", "Most"}) {
        const auto pool = [&](int most) {
            return poolSubject(
                fmt::format("Most = {}\nSCHEDD_ATTRS = Most\nSUBMIT_REQUIREMENT_NAMES = A\n"
                            "SUBMIT_REQUIREMENT_A = RequestCpus <= {}\n",
                            most, limit));
        };
        CHECK(verdictOf(compare(pool(4), pool(4), sharedSolver())) == "same");
        CHECK(verdictOf(compare(pool(4), pool(8), sharedSolver())) == "unknown");
    }
}

}  // namespace
}  // namespace holdcheck::prover
