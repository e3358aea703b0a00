#include "tester/init/variations.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "evaluator/interpreter.h"
#include "evaluator/operators.h"
#include "evaluator/references.h"
#include "htcondor/attributes.h"
#include "tester/files/rewriting.h"
#include "tester/policy_parts.h"

namespace holdcheck::tester {
namespace {

using htcondor::AttributeInfo;
using htcondor::AttributeKind;

/// What a policy compares one attribute with.
struct Comparands {
    std::string name;
    const AttributeInfo* info = nullptr;  ///< Null for one of the user's own.
    std::set<double> numbers;
    std::set<std::string> words;  ///< As YAML.
};

class ComparandFinder {
public:
    explicit ComparandFinder(const policy::Policy& policy) : release_(policy.release()) {
        for (const policy::PolicyExpression& part : policyParts(policy)) {
            for (const evaluator::AttributeUse& use : evaluator::attributesIn(part.root())) entryOf(use.name);
            forEachNode(part.root(), [&](const grammar::Node& node) {
                const bool compares =
                    evaluator::isAnyComparison(node.op) || (node.kind == grammar::Kind::Call && !isChoice(node));
                // `(a > b) =?= true` compares neither `a` nor `b` with `true`.
                const auto isTruth = [](const grammar::Node& operand) {
                    return evaluator::isAnyComparison(operand.bare().op) || evaluator::isLogical(operand.bare().op);
                };
                if (!compares || std::ranges::any_of(node.operands, isTruth)) return;
                for (const evaluator::AttributeUse& use : evaluator::attributesIn(node))
                    addConstants(part.expression, node, entryOf(use.name));
            });
        }
    }

    std::map<std::string, Comparands> found;  ///< By name in lower case.

private:
    Comparands& entryOf(std::string_view name) {
        const AttributeInfo* info = htcondor::findAttribute(name);
        return found.try_emplace(base::lower(name), Comparands{std::string(info != nullptr ? info->name : name), info})
            .first->second;
    }

    /// Those of the comparison itself, and not of another inside it.
    void addConstants(const grammar::ExpressionPtr& expression, const grammar::Node& comparison,
                      Comparands& comparands) const {
        for (const grammar::Node& written : comparison.operands) {
            const grammar::Node& operand = written.bare();
            if (evaluator::isAnyComparison(operand.op) || evaluator::isLogical(operand.op)) continue;
            if (canVary(operand) || operand.kind == grammar::Kind::List) {
                if (!evaluator::isElvis(operand.op)) addConstants(expression, operand, comparands);
                continue;
            }
            const evaluator::Value value = evaluator::evaluate(expression, operand, {}, {release_});
            if (value.isString()) {
                comparands.words.insert(yaml::quoted(value.string()));
            } else if (value.type() == evaluator::Type::Boolean) {
                comparands.words.insert({"true", "false"});
            } else if (value.isNumber() && std::abs(value.number()) < 1e12) {
                comparands.numbers.insert(value.number());
            }
        }
    }

    htcondor::Release release_;
};

std::vector<double> rungsFrom(double low, double high, double factor) {
    std::vector<double> rungs{low};
    while (rungs.back() < high) rungs.push_back(rungs.back() * factor);
    return rungs;
}

class VariationMaker {
public:
    explicit VariationMaker(const policy::Policy& policy) : policy_(policy), read_(ComparandFinder(policy).found) {}

    Variations make() && {
        addUsage();
        addEndings();
        addPasts();
        for (const auto& [key, comparands] : read_) addAttribute(comparands);
        return std::move(made_);
    }

private:
    bool has(policy::Role role) const {
        return std::ranges::any_of(policyParts(policy_), [&](const auto& part) { return part.role == role; });
    }
    template <class Predicate>
    bool readsAny(const Predicate& isWanted) const {
        return std::ranges::any_of(
            read_, [&](const auto& entry) { return entry.second.info != nullptr && isWanted(*entry.second.info); });
    }
    /// The whole numbers in a range that such attributes are compared with, after `always`.
    template <class Predicate>
    std::set<int> numbersFor(const Predicate& isWanted, int least, int most, std::set<int> always = {}) const {
        constexpr std::size_t kMostNumbers = 8;
        for (const auto& [key, comparands] : read_) {
            for (const double number : comparands.numbers) {
                if (comparands.info != nullptr && isWanted(*comparands.info) && number >= least && number <= most &&
                    always.size() < kMostNumbers)
                    always.insert(static_cast<int>(number));
            }
        }
        return always;
    }
    std::set<int> numbersFor(const char* name, int least, int most, std::set<int> always) const {
        return numbersFor([&](const AttributeInfo& info) { return info.name == name; }, least, most, std::move(always));
    }
    std::set<int> times() const {
        constexpr int kLongest = 150 * base::kDay;
        return numbersFor([](const AttributeInfo& info) { return isDate(info) || isDuration(info); }, 60, kLongest);
    }
    void choose(std::function<void(SampleJob&)> change) { made_.choices.push_back(std::move(change)); }

    void addUsage() {
        SampleJob& plain = made_.plain;
        plain.duration = std::max<double>(30 * base::kDay, times().empty() ? 0 : 2.5 * *times().rbegin());
        std::vector<double> lengths{5, 10 * base::kMinute, 2 * base::kHour, 2 * base::kDay, plain.duration};
        made_.scales.push_back({"duration", lengths, 1, [](SampleJob& job, double value) { job.duration = value; }});
        if (readsAny(htcondor::isCpuFigure)) {
            plain.systemShare = read_.contains("remotesyscpu") ? 0.5 : 0;
            made_.scales.push_back(
                {"cores", {0, 0.1, 0.5, 1, 2, 8, 64}, 0.01, [](SampleJob& job, double value) { job.cores = value; }});
        }
        const bool readsMemory = readsAny(htcondor::isMemoryUse);
        if (readsMemory || has(policy::Role::Release) || has(policy::Role::MemoryLimit))
            made_.scales.push_back({"memory", rungsFrom(16, 60'000, readsMemory ? 4 : 2), 1,
                                    [](SampleJob& job, double value) { job.memory = value; }});
        // The machine's own limit would act before most rules on memory could.
        plain.liftsMemoryLimit = readsMemory;
        if (readsMemory) choose([](SampleJob& job) { job.liftsMemoryLimit = false; });
        if (readsAny(htcondor::isDiskUse)) {
            plain.disk = 1;
            made_.scales.push_back(
                {"disk", rungsFrom(1, 200'000, 8), 1, [](SampleJob& job, double value) { job.disk = value; }});
        }
        if (!readsMemory && !plain.disk) return;
        choose([](SampleJob& job) { job.surges = true; });
        made_.scales.push_back({"earlier size", {0.1, 0.3, 0.45, 0.6, 1}, 0.01, [](SampleJob& job, double value) {
                                    job.restarts = std::max(job.restarts, 1);
                                    job.earlierShare = value;
                                }});
        // The queue adds half to this size as it rounds it, so a job within its requests looks over them while idle.
        constexpr int kRoundedMost = 489;
        choose([=](SampleJob& job) {
            job.memory = kRoundedMost;
            job.attributes["RequestMemory"] = std::to_string(kRoundedMost);
            if (job.disk) job.disk = kRoundedMost;
            if (job.disk) job.attributes["RequestDisk"] = std::to_string(kRoundedMost * 1024);
            job.restarts = 1;
            job.wait = base::kHour;
        });
    }

    void addEndings() {
        if (!readsAny(htcondor::isExitStatus) && !has(policy::Role::ExitHold) && !has(policy::Role::ExitRemove)) return;
        for (const int code : numbersFor("ExitCode", 1, 255, {1})) choose([=](SampleJob& job) { job.exitCode = code; });
        choose([](SampleJob& job) { job.isKilled = true; });
        if (has(policy::Role::ExitRemove)) return;
        choose([](SampleJob& job) {
            job.restarts = 1;
            job.isRequeued = true;
            job.earlierShare = 0.01;
        });
    }

    void addPasts() {
        constexpr int kMostRestarts = 50;
        const auto isCount = [](const AttributeInfo& info) {
            return info.unit == htcondor::AttributeUnit::Count && !isRequest(info);
        };
        const int many = *numbersFor(isCount, 1, kMostRestarts, {1}).rbegin() + 2;
        const auto restart = [&](int count, std::optional<SampleJob::Hold> hold, double after, double wait) {
            choose([=](SampleJob& job) {
                job.restarts = count;
                job.hold = hold;
                job.isRequeued = false;
                job.earlierDuration = after;
                job.wait = wait;
            });
        };
        const double usual = made_.plain.earlierDuration;
        choose([](SampleJob& job) { job.neverStarts = true; });
        if (read_.contains("jobstatus") && !has(policy::Role::Suspend) && !has(policy::Role::WantSuspend))
            choose([](SampleJob& job) { job.isSuspended = true; });
        restart(1, {}, usual, 0);
        restart(1, {}, usual, made_.plain.duration);
        for (const int time : times()) restart(1, {}, std::floor(0.9 * time), made_.plain.duration);
        if (readsAny(isCount)) {
            restart(many, {}, usual, 0);
            restart(many, {}, usual, 2 * base::kMinute);
        }
        if (!has(policy::Role::Release) && !has(policy::Role::Remove)) return;
        constexpr int kOtherCode = 21;
        for (const int code : numbersFor("HoldReasonCode", 1, 999, {1, kOtherCode})) {
            for (const int subcode : numbersFor("HoldReasonSubCode", 0, 9999, {0, 1})) {
                if (subcode == 0 || read_.contains("holdreasonsubcode"))
                    restart(code == 1 ? 1 : many, {{code, subcode}}, usual, 0);
            }
        }
    }

    /// Whether the job's own file gives it an expression, which a test must not replace.
    bool isUnderTest(const std::string& name) const {
        return std::ranges::any_of(policyParts(policy_), [&](const auto& part) {
            return part.origin == policy::Origin::Job && base::sameName(part.attribute, name) &&
                   isInPolicyFile(part.statement);
        });
    }

    void addAttribute(const Comparands& read) {
        const std::string name = read.name;
        const AttributeKind kind = read.info != nullptr ? read.info->kind : AttributeKind::Other;
        const bool isMeasured = read.info != nullptr && read.info->updatedBy == htcondor::UpdatedBy::StarterUpdate;
        if (isMeasured && (kind == AttributeKind::GpuUse || kind == AttributeKind::Other)) return addFigure(read);
        const bool isSubmitted = read.info == nullptr || kind == AttributeKind::Request ||
                                 read.info->lifetime == htcondor::Lifetime::Constant;
        if (!isSubmitted || kind == AttributeKind::Date || isUnderTest(name) ||
            policy_.machine().slotAd.find(name) != nullptr ||
            evaluator::specialMeaning(name) != evaluator::Special::None)
            return;
        std::set<std::string> values = read.words;
        if (read.info != nullptr && read.info->type != htcondor::AttributeType::String)
            std::erase_if(values, [](const std::string& word) { return word.starts_with('"'); });
        if (name == "JobUniverse") {
            values = {"7", "12"};
        } else if (read.info != nullptr && read.info->type == htcondor::AttributeType::Boolean) {
            values = {"true"};
        } else if (values.empty() && (read.info == nullptr || read.info->type != htcondor::AttributeType::String)) {
            addAmount(read);
        } else if (!values.contains("true")) {
            values.insert("other");
        }
        for (const std::string& value : values) choose([=](SampleJob& job) { job.attributes[name] = value; });
    }

    void addAmount(const Comparands& read) {
        const std::string name = read.name;
        std::set<double> rungs{1, 4};
        if (name == "RequestMemory") rungs = {64, 1024};
        if (name == "RequestDisk") rungs = {1 << 16, 1 << 22};
        if (read.info == nullptr) rungs = {0, 1, made_.plain.duration};
        if (name == "RequestMemory") made_.plain.attributes[name] = "1024";
        if (name == "RequestDisk") made_.plain.attributes[name] = "4194304";
        for (const double number : read.numbers) {
            // A small constant beside a size is a factor.
            if (read.info == nullptr || !isSize(*read.info) || number >= *rungs.begin())
                rungs.insert({std::floor(number), std::floor(number) + 1});
        }
        if (name == "RequestCpus") rungs = {1, 4, std::max(4.0, *rungs.rbegin() > 200 ? 0 : *rungs.rbegin())};
        // A floor under a request shows only where the request is lower and the use is near the floor.
        for (const double floor : read.numbers) {
            if (name != "RequestDisk" && name != "RequestMemory") break;
            const double mebibytes = std::floor(name == "RequestDisk" ? floor / 1024 : floor);
            for (const double use : {mebibytes, mebibytes + 1}) {
                if (mebibytes < 16) break;
                choose([=](SampleJob& job) {
                    job.attributes[name] = std::to_string(std::llround(floor / 4));
                    if (name == "RequestDisk") job.disk = use;
                    if (name == "RequestMemory") job.memory = use;
                });
            }
        }
        made_.scales.push_back({name, {rungs.begin(), rungs.end()}, 1, [=](SampleJob& job, double value) {
                                    job.attributes[name] = std::to_string(std::llround(value));
                                }});
    }

    void addFigure(const Comparands& read) {
        const std::string name = read.name;
        const double highest = read.numbers.empty() ? 1 : std::max(1.0, 4 * *read.numbers.rbegin());
        const double step = read.info->type == htcondor::AttributeType::Integer ? 1 : 0.001;
        made_.plain.figures[name] = 0;
        made_.scales.push_back(
            {name, {0, std::ceil(highest)}, step, [=](SampleJob& job, double value) { job.figures[name] = value; }});
        choose([=](SampleJob& job) { job.figures.erase(name); });
        if (read.info->kind != AttributeKind::GpuUse || read.numbers.empty()) return;
        choose([=, value = 2 * *read.numbers.begin()](SampleJob& job) {
            job.attributes["RequestGPUs"] = "4";
            job.figures[name] = value;
        });
    }

    const policy::Policy& policy_;
    std::map<std::string, Comparands> read_;
    Variations made_;
};

}  // namespace

Variations variationsFor(const policy::Policy& policy) { return VariationMaker(policy).make(); }

}  // namespace holdcheck::tester
