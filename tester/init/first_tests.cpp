#include "tester/init/first_tests.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "policy/policy_loader.h"
#include "simulator/report/summary.h"
#include "simulator/workloads.h"
#include "tester/files/rewriting.h"
#include "tester/files/test_file.h"
#include "tester/init/telling_jobs.h"
#include "tester/policy_parts.h"
#include "tester/run_test.h"

namespace holdcheck::tester {
namespace {

using base::formatDuration;
using simulator::Event;

std::string joinedSettings(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text.append("    ").append(line) += '\n';
    return text;
}

/// Text that YAML reads back as it is.
std::string yamlText(std::string_view text) {
    const auto isPlain = [](char c) { return base::isNameCharacter(c) || c == '.' || c == '/' || c == '-'; };
    if (!text.empty() && std::ranges::all_of(text, isPlain) && text != "-" && !base::sameName(text, "null"))
        return std::string(text);
    return yaml::quoted(text);
}

std::string yamlList(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "" : ", ") + yamlText(item);
    return items.size() == 1 ? text : "[" + text + "]";
}

std::string firstTestsHeading(const FirstTestsRequest& request, const readers::ReadOptions& options) {
    std::string text =
        "# What the policy did when `holdcheck init` wrote this file. Check that it is what you meant,\n"
        "# then add the jobs that you care about. A time can be a range, such as `at: 5m..6m`.\nversion: 1\n";
    if (!request.submit.empty()) text += fmt::format("submit: {}\n", yamlText(request.submit));
    if (!request.config.empty()) text += fmt::format("config: {}\n", yamlList(request.config));
    std::vector<std::string> versions;
    std::ranges::transform(request.releases, std::back_inserter(versions), &htcondor::Release::text);
    text += fmt::format("htcondor: {}\n", yamlList(versions));
    if (!options.defines.empty()) text += "macros:\n";
    for (const auto& [name, value] : options.defines)
        text += fmt::format("  {}: {}\n", yamlText(name), yamlText(value));
    return text;
}

std::string eventAsExpected(const Event& first, long count, bool countIsKnown) {
    std::string text = "at: " + formatDuration(first.time);
    if (first.kind == Event::Kind::Hold)
        text += fmt::format(", code: {}, subcode: {}", first.reason.code, first.reason.subcode);
    if (countIsKnown && first.kind != Event::Kind::Complete && first.kind != Event::Kind::Remove)
        text += fmt::format(", times: {}", count);
    return "{" + text + "}";
}

/// Each time of a few, since a back-off shows only in the later ones.
std::string eventsAsExpected(const simulator::Run& run, Event::Kind kind, bool countIsKnown) {
    constexpr long kLongestList = 5;
    const long count = run.count(kind);
    if (kind != Event::Kind::Release || count == 1 || count > kLongestList || !countIsKnown)
        return eventAsExpected(*run.first(kind), count, countIsKnown);
    std::string list;
    for (const Event& event : run.events) {
        if (event.kind == kind) list.append(list.empty() ? "[" : ", ").append(eventAsExpected(event, 1, false));
    }
    return list + "]";
}

/// The entries of `expect` that describe the run.
std::vector<std::string> runAsExpected(const TestedRun& tested, const policy::Policy& policy) {
    if (tested.facts.refusal) return {"refused: " + yamlText(tested.facts.refusal->rule)};
    const simulator::Run& run = tested.run;
    using enum TestedEvent;
    const bool isOpen = run.ending == simulator::Ending::Loop || run.ending == simulator::Ending::Unknown;
    std::vector<std::string> lines;
    if (run.first(Event::Kind::Execute) == nullptr && (!isOpen || run.loopIsProved))
        lines.emplace_back("started: never");
    for (const TestedEvent event : {Held, Released, Requeued, Evicted, Removed, Completed}) {
        const std::string_view name = kTestedEventNames.at(static_cast<std::size_t>(event));
        if (run.first(eventKindOf(event)) != nullptr) {
            lines.push_back(fmt::format("{}: {}", name, eventsAsExpected(run, eventKindOf(event), !isOpen)));
        } else if (event == Held && !isOpen) {
            lines.emplace_back("held: never");
        }
    }
    if (run.ending == simulator::Ending::Stranded) lines.emplace_back("stranded: true");
    if (run.loops) lines.emplace_back("loop: true  # Probably a fault.");
    if (const Event* premature = run.firstPremature()) {
        lines.push_back(fmt::format("premature: {}  # Probably a fault.", nameOf(premature->premature->kind)));
    } else if (!isOpen && run.first(Event::Kind::Hold) != nullptr) {
        lines.emplace_back("premature: never");
    }
    std::string amounts;
    for (const auto& [name, value] : amountsFromTransforms(policy))
        amounts += fmt::format("{}{}: {}", amounts.empty() ? "" : ", ", name, value);
    if (!amounts.empty()) lines.push_back("at: {0: {" + amounts + "}}");
    return lines;
}

class FirstTestsWriter {
public:
    FirstTestsWriter(const FirstTestsRequest& request, const readers::ReadOptions& options)
        : request_(request), heading_(firstTestsHeading(request, options)), inputs_(withoutMacros(options)) {}

    FirstTests write() && {
        std::vector<TestCase> written;
        for (const simulator::WorkloadInfo& info : simulator::allWorkloads()) {
            const TellingJob job{fmt::format("the {} workload", info.name),
                                 {fmt::format("workload: {}  # {}.", info.name, info.summary)}};
            add(job, true);
            written.push_back(testOf(job.settings, true));
        }
        if (!hasPolicy_) return {.warnings = inputs_.warnings()};
        const auto makeTest = [&](const std::vector<std::string>& settings, bool expectsToday) {
            return testOf(settings, expectsToday);
        };
        for (const TellingJob& job : findTellingJobs(written, makeTest, inputs_)) add(job, false);
        std::vector<std::string> open;
        for (const base::Assumption& assumption : result_.assumptions.blocking({})) open.push_back(assumption.name());
        if (!open.empty()) heading_ += fmt::format("assume: {}  # The results rest on this.\n", yamlList(open));
        result_.text = heading_ + "\ntests:" + result_.text;
        Coverage coverage;
        const std::vector<TestCase> cases = casesOf(result_.text);
        for (const TestCase& test : cases) {
            if (runTest(test, inputs_, &coverage).failure)
                throw std::logic_error("`init` wrote a test that fails: " + test.name);
        }
        for (const TestCase& test : cases) completeCoverage(test, inputs_, coverage);
        result_.count = cases.size();
        result_.conditions = coverage.conditions();
        result_.warnings.insert(result_.warnings.begin(), inputs_.warnings().begin(), inputs_.warnings().end());
        return std::move(result_);
    }

private:
    struct Outcome {
        std::vector<std::string> expected;
        std::vector<std::string> releases;
    };

    static readers::ReadOptions withoutMacros(readers::ReadOptions options) {
        options.defines.clear();
        return options;
    }

    std::vector<TestCase> casesOf(const std::string& text) const {
        return readTestFile(base::makeSource(request_.testFile, text), *inputs_.options().files);
    }

    /// On the last of the releases.
    TestCase testOf(const std::vector<std::string>& settings, bool expectsToday) {
        const std::string start =
            fmt::format("{}tests:\n  - name: x\n{}    expect:\n", heading_, joinedSettings(settings));
        TestCase test = casesOf(start + "      started: true\n").back();
        if (!expectsToday) return test;
        const PreparedTest prepared = inputs_.prepare(test);
        const TestedRun tested = prepared.run(prepared.conditions);
        std::string text = start;
        for (const std::string& line : runAsExpected(tested, prepared.simulator->policy()))
            text.append("      ").append(line) += '\n';
        TestCase expecting = casesOf(text).back();
        for (const base::Assumption& assumption : tested.run.assumptions)
            expecting.accepted.push_back(assumption.name());
        return expecting;
    }

    void add(const TellingJob& job, bool isUsual) {
        const bool needsQuotes = job.name.find_first_of(":#\"\\") != std::string::npos;
        const std::string start = fmt::format("\n  - name: {}\n{}", needsQuotes ? yaml::quoted(job.name) : job.name,
                                              joinedSettings(job.settings));
        std::vector<Outcome> outcomes;
        for (const TestCase& test : casesOf(heading_ + "tests:" + start + "    expect: {started: true}\n")) {
            const PreparedTest prepared = inputs_.prepare(test);
            const TestedRun tested = prepared.run(prepared.conditions);
            const policy::Policy& policy = prepared.simulator->policy();
            hasPolicy_ |= !policy::isEmpty(policy) || std::ranges::count(policy.set(), policy::Role::SubmitRequirement,
                                                                         &policy::PolicyExpression::role) > 0;
            result_.assumptions.add(tested.run.assumptions);
            warnAbout(tested.run, job.name, isUsual);
            const std::vector<std::string> expected = runAsExpected(tested, policy);
            auto same = std::ranges::find(outcomes, expected, &Outcome::expected);
            if (same == outcomes.end()) same = outcomes.insert(same, {expected});
            same->releases.push_back(test.release.text());
        }
        for (const Outcome& outcome : outcomes) {
            result_.text += start;
            if (outcomes.size() > 1) result_.text += fmt::format("    htcondor: {}\n", yamlList(outcome.releases));
            result_.text += "    expect:\n";
            for (const std::string& line : outcome.expected) result_.text += "      " + line + "\n";
        }
    }

    /// One warning for each kind of fault, with the first job that shows it.
    void warnAbout(const simulator::Run& run, const std::string& job, bool isUsual) {
        const auto warn = [&](const char* rule, const char* message, const policy::RulePtr& cause) {
            if (std::ranges::count(result_.warnings, rule, &base::Diagnostic::rule) > 0) return;
            base::Diagnostic warning(message);
            if (cause) warning.label(cause->expression()->text.locateAll());
            result_.warnings.push_back(
                warning.as(base::Severity::Warning, rule)
                    .note(fmt::format("on {}, {}: {}", run.release.text(), job, simulator::outcomeOf(run)))
                    .help("the tests record this as it is; `holdcheck simulate` shows the cause"));
        };
        if (const Event* premature = run.firstPremature())
            warn("premature", "the policy acts prematurely", premature->rule);
        if (run.loops) warn("loop", "the policy restarts a job without end", run.events.back().rule);
        // A job that was made up to end early or never to start leaves many a sound rule without a figure.
        if (isUsual && !run.blind.empty())
            warn("blind", "a rule of the policy can never be evaluated", run.blind.front());
    }

    const FirstTestsRequest& request_;
    std::string heading_;
    TestInputs inputs_;
    FirstTests result_;
    bool hasPolicy_ = false;
};

}  // namespace

FirstTests writeFirstTests(const FirstTestsRequest& request, const readers::ReadOptions& options) {
    return FirstTestsWriter(request, options).write();
}

}  // namespace holdcheck::tester
