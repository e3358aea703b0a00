#include <cstdlib>

#include "grammar/printer.h"
#include "readers/submit/submit.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::readers {
namespace {

using base::DiskFiles;

Job firstJobOf(const std::string& text, const ReadOptions& options = {}, const Config& config = Config()) {
    Job first;
    readSubmitFile(base::makeSource("job.sub", text), config, options, [&](Job job) {
        first = std::move(job);
        return false;
    });
    return first;
}

std::string attributeText(const Job& job, std::string_view name) {
    return job.find(name) == nullptr ? "absent" : grammar::print(job.find(name)->expression->root);
}

Config configOfText(const std::string& text) {
    return Config::read(std::vector{base::makeSource("pool.conf", text)}, {});
}

template <class Step>
std::string ruleThrownBy(const Step& step) {
    try {
        step();
    } catch (const base::InputError& error) {
        return error.diagnostic().rule;
    }
    return "nothing";
}

}  // namespace

TEST_CASE("a node maps back to the macro that wrote it") {
    const Job job = firstJobOf(
        "kind = a\nlimit_a = (7 * Cores)\nfull = Used > $(limit_$(kind))\nperiodic_hold = X\n"
        "periodic_hold = $(periodic_hold) || \\\n  $(full)\n");
    const grammar::Expression& hold = *job.find("PeriodicHold")->expression;
    const grammar::Node& comparison = hold.root.operands[1];
    CHECK(hold.locate(hold.root.operands[0]).line() == 4);
    CHECK(hold.locate(comparison).text() == "Used > $(limit_$(kind))");
    CHECK(hold.locate(comparison.operands[1].bare()).text() == "7 * Cores");
    CHECK(hold.text.locateUse(comparison.span).line() == 6);
}

TEST_CASE("a huge count costs nothing until its jobs are asked for") {
    CHECK(attributeText(firstJobOf("+N = $(Process)\nqueue 2000000000\n"), "N") == "0");
}

TEST_CASE("defaults follow the release and the pool") {
    const htcondor::Release old = htcondor::Release::parse("8.5.8");
    CHECK(Config(old).lookup("PERIODIC_EXPR_INTERVAL")->text() == "300");
    CHECK(Config(old).lookup("CGROUP_MEMORY_LIMIT_POLICY")->text() == "none");
    CHECK(Config().lookup("STARTER_UPDATE_INTERVAL")->text() == "300");
    CHECK(configOfText("PERIODIC_EXPR_INTERVAL =").lookup("PERIODIC_EXPR_INTERVAL")->text() == "60");
    CHECK_FALSE(configOfText("SCHEDD_ROUND_ATTR_ImageSize =").lookup("SCHEDD_ROUND_ATTR_ImageSize"));

    const Job job = firstJobOf("retry_until = 3\nallowed_job_duration = 5\n", {.release = old}, Config(old));
    CHECK(attributeText(job, "JobMaxRetries") == "10");
    CHECK(attributeText(job, "OnExitRemove") == "NumJobCompletions > JobMaxRetries || ExitCode == 0 || ExitCode == 3");
    CHECK(attributeText(job, "PeriodicHold") == "false");
    CHECK(attributeText(job, "AllowedJobDuration") == "absent");

    const Job sited =
        defaultJob(configOfText("JOB_DEFAULT_REQUESTMEMORY = 2G\nSite = \"north\"\nSUBMIT_ATTRS = Site"), {});
    CHECK(attributeText(sited, "RequestMemory") == "2048");
    CHECK(attributeText(sited, "Site") == "\"north\"");
}

TEST_CASE("a macro from the command line beats the file") {
    CHECK(attributeText(firstJobOf("n = 1\n+N = $(n)\n", {.defines = {{"N", "2"}}}), "N") == "2");
}

TEST_CASE("the environment is read only on request") {
    setenv("HOLDCHECK_TEST_VALUE", "41", 1);
    CHECK(attributeText(firstJobOf("+N = $ENV(HOLDCHECK_TEST_VALUE)\n"), "N") == "undefined");
    CHECK(attributeText(firstJobOf("+N = $ENV(HOLDCHECK_TEST_VALUE)\n", {.useEnvironment = true}), "N") == "41");
    const std::string unread = "N = $ENV(HOLDCHECK_TEST_VALUE)\n";
    CHECK(configOfText(unread).notes().empty());
    CHECK_CONTAINS(configOfText(unread + "POLLING_INTERVAL = $(N)").notes().at(0).message, "is read as unset");
}

TEST_CASE("a config.d folder is read in order, less editors' and packagers' leftovers") {
    const tests::Workspace folder;
    for (const std::string name : {"9-c", "10-b.conf", "00-a", "50~", ".hidden", "60.rpmnew", "70.sh", "sub/80"})
        folder.write("config.d/" + name, "X = $(X) " + name + "\n");
    const DiskFiles files;
    CHECK(Config::read(std::vector{(folder.path() / "config.d").string()}, {&files}).lookup("X")->text() ==
          " 00-a 10-b.conf 9-c");
}

TEST_CASE("an input cannot reach outside its root or run a command") {
    const tests::Workspace top;
    top.write("outside.conf", "X = outside\n");
    top.write("repository/.git/HEAD", "");
    top.write("repository/common.conf", "X = inside\n");
    std::filesystem::create_symlink(top.path() / "outside.conf", top.path() / "repository/link.conf");
    const auto read = [&](const std::string& text, const DiskFiles& files = DiskFiles()) {
        return Config::read(std::vector{top.write("repository/pool/main.conf", text)}, {&files});
    };
    CHECK(read("include : ../common.conf").lookup("X")->text() == "inside");
    CHECK(ruleThrownBy([&] { read("include : ../../outside.conf"); }) == "outside-root");
    CHECK(ruleThrownBy([&] { read("include : ../link.conf"); }) == "outside-root");
    CHECK_FALSE(read("include ifexist : ../link.conf").lookup("X"));
    CHECK(read("include : ../link.conf", DiskFiles({top.path().string()})).lookup("X")->text() == "outside");
    for (const std::string line :
         {"include : echo X=1 |", "include command : echo X=1", "LOCAL_CONFIG_FILE = echo X=1 |"}) {
        const Config config = read(line);
        CHECK_FALSE(config.lookup("X"));
        CHECK(config.notes().at(0).rule == "skipped-input");
    }
}

TEST_CASE("macros that never end are refused") {
    CHECK(ruleThrownBy([] { firstJobOf("a = $(b)\nb = $(a)\n+N = $(a)\n"); }) == "macro-cycle");
    CHECK(ruleThrownBy([] { firstJobOf("a = $INT(a)\n+N = $(a)\n"); }) == "macro-cycle");
    std::string doubling = "X = " + std::string(4000, 'x') + "\n";
    std::string deep = "M0 = 1\n";
    for (int i = 0; i < 120; ++i) {
        doubling += "X = $(X)$(X)\n";
        deep += "M" + std::to_string(i + 1) + " = $(M" + std::to_string(i) + ")\n";
    }
    CHECK(ruleThrownBy([&] { configOfText(doubling).lookup("X"); }) == "limit-exceeded");
    CHECK(ruleThrownBy([&] { configOfText(deep).lookup("M120"); }) == "limit-exceeded");
}

TEST_CASE("a policy may be built up in many steps") {
    std::string text = "X = 0\n";
    for (int i = 0; i < 500; ++i) text += "X = $(X) || 1\n";
    CHECK(configOfText(text).lookup("X")->text().size() == 2501);
}

TEST_CASE("lines that end in bare carriage returns are one line, with a warning") {
    const Config config = configOfText("A = 1\rB = 2\r");
    CHECK(config.lookup("A")->text() == "1\rB = 2");
    CHECK(config.notes().at(0).rule == "odd-character");
}

TEST_CASE("a refusal is named for its cause") {
    CHECK(ruleThrownBy([] { firstJobOf("periodic_hold = a &&\n  (b > 1)\n"); }) == "lost-continuation");
    CHECK(ruleThrownBy([] { firstJobOf("periodic_hold = a > $(b)\n"); }) == "unknown-macro");
    CHECK(ruleThrownBy([] { firstJobOf("periodic_hold = a # b\n"); }) == "trailing-comment");
    CHECK(ruleThrownBy([] { firstJobOf("periodic_hold\xC2\xA0= a\n"); }) == "odd-character");
    CHECK(ruleThrownBy([] { firstJobOf(std::string("\xFF\xFEq\0u\0", 6)); }) == "odd-character");
}

}  // namespace holdcheck::readers
