#include "prover/jobs/realism.h"

#include <algorithm>

#include "base/duration.h"
#include "base/text.h"

namespace holdcheck::prover {
namespace {

using evaluator::Value;
using htcondor::AttributeUnit;

struct Ordered {
    std::string_view lower;
    std::string_view higher;
    Weight weight;
};

constexpr std::array<Ordered, 15> kOrders{{
    {"JobStartDate", "JobCurrentStartDate", Weight::Certain},
    {"JobStartDate", "JobLastStartDate", Weight::Certain},
    {"JobLastStartDate", "JobCurrentStartDate", Weight::Certain},
    {"JobCurrentStartDate", "ShadowBday", Weight::Certain},
    {"ShadowBday", "JobCurrentStartDate", Weight::Likely},
    {"JobCurrentStartDate", "EnteredCurrentStatus", Weight::Likely},
    {"JobStartDate", "JobCurrentStartExecutingDate", Weight::Likely},
    // The schedd writes one number to both of these, before the shadow can count its one start.
    {"JobRunCount", "NumShadowStarts", Weight::Certain},
    {"NumShadowStarts", "JobRunCount", Weight::Certain},
    {"NumJobStarts", "JobRunCount", Weight::Certain},
    {"NumJobStarts", "NumShadowStarts", Weight::Certain},
    {"NumJobCompletions", "NumJobStarts", Weight::Likely},
    {"ResidentSetSize_RAW", "ResidentSetSize", Weight::Likely},
    {"ImageSize_RAW", "ImageSize", Weight::Likely},
    {"JobCurrentStartDate", "JobCurrentStartExecutingDate", Weight::Modest},
}};

std::vector<double> scaled(std::vector<double> values, double factor) {
    for (double& value : values) value *= factor;
    return values;
}

std::vector<double> roundCounts() {
    return {1, 0, 2, 3, 4, 5, 6, 8, 10, 11, 12, 13, 16, 20, 50, 100, 1000, 3600, 86400};
}

std::vector<double> roundValuesFor(const htcondor::AttributeInfo& info) {
    std::vector<double> mebibytes{1024, 512, 100, 2048, 3072, 4096, 5120, 6144, 8192, 16384, 32768, 65536, 0};
    if (isRequest(info) || info.kind == htcondor::AttributeKind::Provision) std::swap(mebibytes[0], mebibytes[3]);
    if (isCpuTime(info)) return {0, 60, 600, 900, 1800, 3600, 5400, 7200, 14400, 36000, 86400};
    if (isDuration(info)) return roundDurations();
    switch (info.unit) {
    case AttributeUnit::MiB:
    case AttributeUnit::MB: return mebibytes;
    case AttributeUnit::KiB: return scaled(mebibytes, 1024);
    case AttributeUnit::Bytes: return {0, 1e6, 1e9, 1e10};
    default:
        return info.type == htcondor::AttributeType::Real ? std::vector<double>{1, 0, 0.5, 0.1, 0.01, 2}
                                                          : roundCounts();
    }
}

std::optional<Value> typicalValueOf(const htcondor::AttributeInfo& info) {
    static const base::NameMap<std::int64_t> kTypical{{"RequestCpus", 1},
                                                      {"RequestMemory", 2048},
                                                      {"RequestDisk", 1024 * 1024},
                                                      {"CpusProvisioned", 1},
                                                      {"MemoryProvisioned", 2048},
                                                      {"DiskProvisioned", 1024 * 1024},
                                                      {"JobUniverse", 5},
                                                      {"JobPrio", 0},
                                                      {"HoldReasonCode", 26},
                                                      {"HoldReasonSubCode", 0},
                                                      {"ExitCode", 1},
                                                      {"ExitSignal", 9}};
    if (const auto found = kTypical.find(info.name); found != kTypical.end()) return Value::ofInteger(found->second);
    if (info.type == htcondor::AttributeType::String) return Value::ofString(info.name == "Owner" ? "alice" : "other");
    if (info.type != htcondor::AttributeType::Boolean) return std::nullopt;
    return Value::ofBoolean(info.name == "Requirements");
}

void addDials(const Symbolic& value, const std::vector<double>& round, std::int64_t modest, std::vector<Wish>& wishes,
              std::vector<Dial>& dials) {
    for (const Number& number : {value.integer, value.real.numerator}) {
        if (number.isConstant()) continue;
        dials.push_back({number, round});
        wishes.push_back({atMost(0, number), Weight::Likely});
        wishes.push_back({atMost(number, modest), Weight::Modest});
    }
}

}  // namespace

std::vector<double> roundDurations() {
    std::vector<double> seconds{base::kHour, 10 * base::kMinute, base::kMinute, 30 * base::kMinute};
    for (const double hours : {2, 3, 4, 6, 8, 12, 18, 24, 30, 36}) seconds.push_back(hours * base::kHour);
    for (const double days : {2, 3, 4, 5, 7, 8, 10, 14, 15, 21, 30, 31, 60, 90}) seconds.push_back(days * base::kDay);
    seconds.insert(seconds.end(), {5 * base::kMinute, 10, 0});
    return seconds;
}

void wishForUsualValue(Theory& theory, const htcondor::AttributeInfo& info, const Symbolic& value,
                       std::vector<Wish>& wishes, std::vector<Dial>& dials) {
    std::vector<double> round = roundValuesFor(info);
    const auto modest = static_cast<std::int64_t>(isDuration(info) || isSize(info) ? std::ranges::max(round) : 100);
    if (info.definedFrom == htcondor::DefinedFrom::NeverGuaranteed)
        wishes.push_back({value.isUndefined, Weight::Typical});
    if (const std::optional<Value> typical = typicalValueOf(info)) {
        wishes.push_back({value.isUndefined || identical(value, theory.constant(*typical)), Weight::Typical});
        if (typical->isNumber()) round.insert(round.begin(), typical->number());
    }
    wishes.push_back({implies(value.isString, equal(value.text.spelling, 0)), Weight::Typical});
    if (info.name == "JobUniverse")
        wishes.push_back({!equal(value.integer, 6) && !equal(value.integer, 8), Weight::Likely});
    addDials(value, round, modest, wishes, dials);
}

void wishForPlainValue(Theory& theory, std::string_view name, const Symbolic& value, std::vector<Wish>& wishes,
                       std::vector<Dial>& dials) {
    const bool isSwitch = base::startsWithName(name, "Want") || name.starts_with("Is") || name.starts_with("Has");
    wishes.push_back({!value.isOther, Weight::Likely});
    wishes.push_back({!value.isReal, Weight::Modest});
    wishes.push_back({value.isUndefined || (isSwitch ? value.isBoolean : value.isInteger), Weight::Modest});
    wishes.push_back({value.isUndefined, Weight::Typical});
    wishes.push_back(
        {implies(value.isString, identical(value, theory.constant(Value::ofString("other")))), Weight::Typical});
    const bool isTime = base::lower(name).find("time") != std::string::npos;
    addDials(value, isTime ? roundDurations() : roundCounts(), 1'000'000, wishes, dials);
}

void wishForOneHistory(const std::function<Symbolic(std::string_view)>& valueOf, Number now, Fact isFirstAttempt,
                       std::vector<Wish>& wishes) {
    for (const std::string_view name : {"JobRunCount", "NumShadowStarts", "NumJobMatches", "NumJobStarts"}) {
        const Symbolic count = valueOf(name);
        wishes.push_back({implies(isFirstAttempt && count.isInteger, atMost(count.integer, 1)), Weight::Likely});
    }
    const Symbolic exact = valueOf("ResidentSetSize_RAW");
    const Symbolic usage = valueOf("MemoryUsage");
    wishes.push_back({implies(exact.isInteger && usage.isInteger, atMost(exact.integer, usage.integer * 1024)),
                      Weight::Likely, "`ResidentSetSize_RAW` is above `MemoryUsage`"});
    // An attribute that no rule reads is given as undefined, too.
    wishes.push_back({implies(exact.isInteger, usage.isInteger || usage.isUndefined.isTrue()), Weight::Likely,
                      "there is `ResidentSetSize_RAW` but no `MemoryUsage`"});
    const Symbolic cores = valueOf("RequestCpus");
    for (const std::string_view name : {"JobCurrentStartDate", "JobCurrentStartExecutingDate"}) {
        const Symbolic start = valueOf(name);
        for (const Symbolic& cpu : {valueOf("RemoteUserCpu"), valueOf("RemoteSysCpu")}) {
            // A job can use more cores than it asked for, but not many more.
            const Fact isPossible =
                !less(Real::of((now - start.integer) * (cores.isInteger.isFalse() ? 1 : 8)), cpu.asReal());
            wishes.push_back({implies(start.isInteger && cpu.isNumber(), isPossible), Weight::Modest});
        }
    }
    wishes.push_back({valueOf("RemoteSysCpu").isFalse(), Weight::Typical});
}

std::optional<Weight> orderOf(std::string_view lower, std::string_view higher) {
    for (const Ordered& order : kOrders) {
        if (base::sameName(order.lower, lower) && base::sameName(order.higher, higher)) return order.weight;
    }
    return std::nullopt;
}

}  // namespace holdcheck::prover
