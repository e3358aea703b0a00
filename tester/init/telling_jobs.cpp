// Starts from a plain job, and changes one thing at a time. A job that shows something new is changed in its turn.
#include "tester/init/telling_jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <set>
#include <utility>

#include "base/limits.h"
#include "tester/init/variations.h"
#include "tester/mutation.h"
#include "tester/policy_parts.h"
#include "tester/run_test.h"

namespace holdcheck::tester {
namespace {

constexpr std::size_t kMostSamples = 2000;
constexpr std::size_t kMostSamplesForAMutant = 300;
/// Over all mutants.
constexpr std::size_t kMostMutantRuns = 30'000;

/// What becomes of a job, in two degrees of detail.
struct SampleFate {
    std::string outline;  ///< Which rules act, and how it ends.
    std::string course;   ///< With every time.
};

SampleFate fateOfSample(const PreparedTest& test, CoverageWatcher* watcher = nullptr) {
    constexpr int kRestartsOfALoop = 60;
    simulator::Conditions conditions = test.conditions;
    conditions.outcomeOnly = true;
    conditions.mostRestarts = kRestartsOfALoop;
    const auto [run, facts] = test.run(conditions, watcher);
    std::set<std::string> acts;
    SampleFate fate{std::string(nameOf(run.ending))};
    for (const simulator::Event& event : run.events) {
        const bool isPolicys = event.rule || event.kind == simulator::Event::Kind::Execute;
        if (isPolicys)
            acts.insert(
                fmt::format(" {} {} {}", event.rule ? event.rule->name : "", event.reason.code, event.reason.subcode));
        fate.course += fmt::format("{} {} {} {};", static_cast<int>(event.kind), event.time, event.reason.code,
                                   event.reason.subcode);
    }
    if (facts.refusal) fate.outline = facts.refusal->rule;
    for (const std::string& act : acts) fate.outline += act;
    fate.course += fate.outline;
    for (const auto& [name, value] : amountsFromTransforms(test.simulator->policy()))
        fate.course += fmt::format(" {}={}", name, value);
    return fate;
}

class TellingJobSearch {
public:
    TellingJobSearch(const std::vector<TestCase>& written, const TestMaker& makeTest, TestInputs& inputs)
        : makeTest_(makeTest),
          inputs_(inputs),
          kept_(written),
          variations_(variationsFor(inputs.simulatorFor(written.front())->policy())) {}

    std::vector<TellingJob> run() && {
        sampleOf(variations_.plain);
        // NOLINTNEXTLINE(modernize-loop-convert): varying a job adds to the list.
        for (std::size_t next = 0; next < novel_.size(); ++next) vary(samples_[novel_[next]].job);
        std::vector<Sample*> likeliest;
        likeliest.reserve(samples_.size());
        for (Sample& sample : samples_) likeliest.push_back(&sample);
        std::ranges::stable_sort(likeliest, {}, &Sample::rank);
        likeliest.resize(std::min(likeliest.size(), kMostSamplesForAMutant));
        for (const Mutant& mutant : distinctMutants()) findKiller(mutant, likeliest);
        return std::move(found_);
    }

private:
    struct Sample {
        SampleJob job;
        TestCase test;
        SampleFate fate;
        std::size_t rank = 0;  ///< How many before it did the same, and gave the conditions the same values.
        bool isKept = false;
    };

    /// Null if it cannot be run, or if there are too many.
    Sample* sampleOf(const SampleJob& job) {
        const std::vector<std::string> settings = job.settings();
        const auto [known, isNew] = bySettings_.try_emplace(settings, nullptr);
        if (!isNew || samples_.size() == kMostSamples) return known->second;
        try {
            TestCase test = makeTest_(settings, false);
            const PreparedTest prepared = inputs_.prepare(test);
            Coverage coverage;
            CoverageWatcher watcher(coverage, prepared.simulator->policy(), CoverageWatcher::Pace::Skipping);
            SampleFate fate = fateOfSample(prepared, &watcher);
            bool isNovel = outlines_.insert(fate.outline).second;
            std::string kind = fmt::format("{} {} {} {} {} {}", fate.outline, job.restarts, job.wait, job.isRequeued,
                                           job.surges, job.isSuspended);
            for (const CoveredCondition& condition : coverage.conditions()) {
                const std::array seen{condition.seenTrue, condition.seenFalse, condition.seenUndefined,
                                      condition.seenError};
                for (std::size_t value = 0; value < seen.size(); ++value) {
                    kind += seen[value] ? '1' : '0';
                    if (seen[value] &&
                        valuesSeen_.insert(fmt::format("{} {} {}", condition.file, condition.place.span.begin, value))
                            .second)
                        isNovel = true;
                }
            }
            if (isNovel) novel_.push_back(samples_.size());
            return known->second =
                       &samples_.emplace_back(Sample{job, std::move(test), std::move(fate), alike_[kind]++});
        } catch (const base::InputError&) {
            return nullptr;
        }
    }

    void vary(const SampleJob& job) {
        for (const Scale& scale : variations_.scales) {
            const auto at = [&](double value) {
                SampleJob changed = job;
                scale.set(changed, value);
                return sampleOf(changed);
            };
            for (std::size_t rung = 1; rung < scale.rungs.size(); ++rung)
                findThreshold(scale, scale.rungs[rung - 1], scale.rungs[rung], at);
        }
        for (const auto& change : variations_.choices) {
            SampleJob changed = job;
            change(changed);
            sampleOf(changed);
        }
    }

    /// Keeps the two jobs between which the outcome changes, the first time that it changes in this way on this scale.
    void findThreshold(const Scale& scale, double low, double high, const std::function<Sample*(double)>& at) {
        Sample* under = at(low);
        Sample* over = at(high);
        if (under == nullptr || over == nullptr || under->fate.outline == over->fate.outline ||
            !thresholds_.insert({scale.name, under->fate.outline, over->fate.outline}).second)
            return;
        while (high - low > 1.5 * scale.step) {
            const double middle = std::round((low + high) / 2 / scale.step) * scale.step;
            Sample* between = at(middle);
            if (between == nullptr) break;
            const bool isUnder = between->fate.outline == under->fate.outline;
            (isUnder ? low : high) = middle;
            (isUnder ? under : over) = between;
        }
        under->rank = over->rank = 0;
        // One rule has one threshold on a scale, whatever else happens to the job.
        if (!keptThresholds_.insert({scale.name, differenceOf(*under, *over)}).second) return;
        for (Sample* side : {under, over}) {
            keep(*side, side == under ? "just under a threshold, " : "just over a threshold, ");
            const auto place = static_cast<std::size_t>(
                std::ranges::find(samples_, side, [](const Sample& sample) { return &sample; }) - samples_.begin());
            if (std::ranges::count(novel_, place) == 0) novel_.push_back(place);
        }
    }

    /// The words that only the outline of `over` has, or if there are none, only that of `under`.
    static std::string differenceOf(const Sample& under, const Sample& over) {
        const auto namesOnlyIn = [](const Sample& one, const Sample& other) {
            std::string names;
            const std::vector<std::string_view> others = base::splitWords(other.fate.outline);
            for (const std::string_view word : base::splitWords(one.fate.outline)) {
                if (word.find('_') != std::string_view::npos && std::ranges::count(others, word) == 0) names += word;
            }
            return names;
        };
        const std::string added = namesOnlyIn(over, under);
        return added.empty() ? namesOnlyIn(under, over) : added;
    }

    void keep(Sample& sample, const std::string& heading = {}) {
        if (std::exchange(sample.isKept, true)) return;
        found_.push_back({heading + sample.job.name(variations_.plain), sample.job.settings()});
        kept_.push_back(makeTest_(found_.back().settings, true));
    }

    std::vector<Mutant> distinctMutants() {
        std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, std::string>, Mutant> distinct;
        for (const std::size_t place : novel_) {
            for (const Mutant& mutant : mutantsOf(inputs_.simulatorFor(samples_[place].test)->policy()))
                distinct.try_emplace(
                    {mutant.place.source->name(), mutant.place.span.begin, mutant.place.span.end, mutant.replacement},
                    mutant);
        }
        std::vector<Mutant> mutants;
        std::ranges::transform(distinct, std::back_inserter(mutants), [](const auto& entry) { return entry.second; });
        return mutants;
    }

    void findKiller(const Mutant& mutant, const std::vector<Sample*>& candidates) {
        const MutatedFiles files(*inputs_.options().files, mutant);
        TestInputs mutated(inputs_.options());
        mutated.useFiles(files);
        try {
            const auto killer =
                std::ranges::find_if(kept_, [&](const TestCase& test) { return !stillPasses(test, mutated); });
            if (killer != kept_.end()) return (void)std::rotate(kept_.begin(), killer, killer + 1);
            for (Sample* candidate : candidates) {
                Sample& sample = *candidate;
                if (++mutantRuns_ > kMostMutantRuns) return;
                if (!sample.isKept && fateOfSample(mutated.prepare(sample.test)).course != sample.fate.course &&
                    !stillPasses(makeTest_(sample.job.settings(), true), mutated))
                    return keep(sample);
            }
        } catch (const base::InputError&) {
            return;  // HTCondor would not take the mutant, or it runs into a limit, which any test notices.
        }
    }

    const TestMaker& makeTest_;
    TestInputs& inputs_;
    std::vector<TestCase> kept_;
    Variations variations_;
    std::deque<Sample> samples_;
    std::map<std::vector<std::string>, Sample*> bySettings_;
    std::vector<std::size_t> novel_;
    std::set<std::string> outlines_;
    std::set<std::tuple<std::string, std::string, std::string>> thresholds_;
    std::set<std::pair<std::string, std::string>> keptThresholds_;
    std::set<std::string> valuesSeen_;
    std::map<std::string, std::size_t> alike_;
    std::size_t mutantRuns_ = 0;
    std::vector<TellingJob> found_;
};

}  // namespace

std::vector<TellingJob> findTellingJobs(const std::vector<TestCase>& written, const TestMaker& makeTest,
                                        TestInputs& inputs) {
    return TellingJobSearch(written, makeTest, inputs).run();
}

}  // namespace holdcheck::tester
