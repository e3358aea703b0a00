// Every expected value here is what condor_submit -dry-run or condor_config_val answered.

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "grammar/printer.h"
#include "readers/macros/macro_expander.h"
#include "readers/submit/submit.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::readers {
namespace {

/// Null if the file is refused.
nlohmann::json jobsAsRead(const base::SourcePtr& source, const ReadOptions& options) {
    nlohmann::json jobs = nlohmann::json::array();
    try {
        readSubmitFile(source, Config(options.release), options, [&](const Job& job) {
            nlohmann::json& printed = jobs.emplace_back();
            for (const JobAttribute& attribute : job.attributes)
                printed[base::lower(attribute.name)] = grammar::print(attribute.expression->root, options.release);
            return true;
        });
    } catch (const base::InputError& error) {
        CHECK(error.diagnostic().location());
        return nullptr;
    }
    return jobs;
}

void checkJobsAsRead(const base::SourcePtr& source, const ReadOptions& options, const nlohmann::json& wanted) {
    const nlohmann::json jobs = jobsAsRead(source, options);
    REQUIRE(jobs.is_null() == wanted.is_null());
    REQUIRE(jobs.size() == wanted.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        nlohmann::json others = jobs[i];
        for (const auto& attribute : wanted[i].items()) {
            INFO("job " << i << ", " << attribute.key());
            CHECK(jobs[i].value(base::lower(attribute.key()), "absent") == attribute.value().get<std::string>());
            others.erase(base::lower(attribute.key()));
        }
        for (const auto& other : others.items()) {
            INFO(other.key());
            CHECK_FALSE((other.key().starts_with("periodic") || other.key().starts_with("onexit") ||
                         other.key().starts_with("request")));
        }
    }
}

void checkKnobsAsRead(const std::string& path, const ReadOptions& options, const nlohmann::json& wanted) {
    const auto lookUp = [&](const std::string& name) {
        const Config config = Config::read(std::vector{path}, options);
        Problems problems(false);
        const auto [knob, daemon] = splitDaemonPrefix(name);
        return config.expander(daemon, problems).lookup(knob).value_or(base::MappedText()).text();
    };
    if (wanted.is_null()) CHECK_THROWS_AS(lookUp("X"), base::InputError);
    for (const auto& knob : wanted.items()) {
        INFO(knob.key());
        CHECK(lookUp(knob.key()) == knob.value().get<std::string>());
    }
}

template <class Check>
void forEachCaseFile(std::string_view folder, std::string_view extension, const std::string& key, const Check& check) {
    for (const auto& entry : std::filesystem::directory_iterator(tests::projectPath(folder))) {
        if (entry.path().extension() != extension) continue;
        INFO(entry.path().filename());
        const auto wanted =
            nlohmann::json::parse(tests::readFile(std::filesystem::path(entry.path()).replace_extension(".json")));
        check(entry.path().string(), wanted["accepted"].get<bool>() ? wanted[key] : nlohmann::json());
    }
}

}  // namespace

TEST_CASE("submit files come to the jobs that condor_submit makes") {
    const base::DiskFiles files;
    forEachCaseFile("tests/data/submit", ".sub", "jobs", [&](const std::string& path, const nlohmann::json& jobs) {
        checkJobsAsRead(files.read(path), {.files = &files}, jobs);
    });
}

TEST_CASE("config files come to the knobs that condor_config_val gives") {
    const base::DiskFiles files;
    forEachCaseFile("tests/data/config", ".conf", "knobs", [&](const std::string& path, const nlohmann::json& knobs) {
        checkKnobsAsRead(path, {.files = &files}, knobs);
    });
}

TEST_CASE("odd submit and config files are read as HTCondor reads them") {
    const base::DiskFiles files;
    const tests::Workspace folder;
    folder.write("l.txt", "a 1\n\n# c\nb,2\n  c  3  x \nd\\\ne\n");
    folder.write("inc", "y = 7\n");
    folder.write("incq", "queue\n");
    folder.write("sub/inc", "include : inc\n");
    for (const std::string_view name : {"a.dat", "b.dat", "c.dat/.keep"}) folder.write(name, "");

    const std::string cases = tests::readFile(tests::projectPath("tests/data/odd-policy-files.jsonl"));
    for (const std::string_view line : base::splitWords(cases, "\n")) {
        const auto wanted = nlohmann::json::parse(line);
        const auto text = wanted["text"].get<std::string>();
        const ReadOptions options{&files, htcondor::Release::parse(wanted["htcondor"].get<std::string>())};
        INFO(options.release.text() << ":\n" << text);
        if (wanted.contains("jobs")) {
            checkJobsAsRead(base::makeSource((folder.path() / "t.sub").string(), text), options, wanted["jobs"]);
        } else {
            checkKnobsAsRead(folder.write("t.conf", text), options, wanted["knobs"]);
        }
    }
}

}  // namespace holdcheck::readers
