// The fast path and the parser beside libclassad.
#include <classad/classad_distribution.h>
#include <fmt/core.h>

#include <stdexcept>

#include "bench/harness.h"
#include "evaluator/abstract.h"
#include "grammar/parser.h"

namespace holdcheck::bench {
namespace {

using evaluator::Value;

constexpr const char* kCpuHold =
    "((((RemoteUserCpu + RemoteSysCpu) / RequestCpus) / ifThenElse(JobStatus == 2 && (time() - JobCurrentStartDate) > "
    "600, (time() - JobCurrentStartDate), 0) * 100) < 15)";

// The clauses that can be true come last, so that every evaluation goes through all twelve.
constexpr const char* kSystemHold =
    "(JobStatus == 2 && time() - EnteredCurrentStatus > 72 * 3600)"
    " || (JobStatus == 1 && NumJobStarts > 0 && time() - QDate > 14 * 86400)"
    " || (NumShadowStarts > 10 && NumShadowStarts > 2 * NumJobStarts)"
    " || (JobRunCount >= 20 && JobUniverse == 5)"
    " || (DiskUsage =!= undefined && DiskUsage > 1.1 * RequestDisk)"
    " || (ImageSize / 1024 > 16 * RequestMemory && JobUniverse != 7)"
    " || (BytesSent + BytesRecvd > 5.0e10)"
    " || (MaxRunTime =!= undefined && RemoteWallClockTime + time() - JobCurrentStartDate > MaxRunTime)"
    " || (regexp(\"^(guest|test)[0-9]+$\", Owner) && RequestCpus > 1)"
    " || (AcctGroup == \"short\" && time() - JobCurrentStartDate > 3600)"
    " || (JobStatus == 2 && (RemoteUserCpu + RemoteSysCpu) / (time() - JobCurrentStartDate + 1) > RequestCpus + 0.8)"
    " || (JobStatus == 2 && ifThenElse(isUndefined(MemoryUsage), 0, MemoryUsage) > RequestMemory)";

constexpr std::size_t kAttributes = 120;
constexpr std::size_t kSamples = 1024;

classad::ExprTree* parseWithReference(const std::string& text) {
    classad::ClassAdParser parser;
    parser.SetOldClassAd(true);
    classad::ExprTree* tree = parser.ParseExpression(text, true);
    if (tree == nullptr) throw std::runtime_error("libclassad cannot parse " + text);
    return tree;
}

grammar::ExpressionPtr parseWithOurs(const std::string& text) {
    return grammar::parseOrThrow(base::MappedText::generated(text), {});
}

/// One running job as both sides hold it, with a policy. Its CPU time and memory change between evaluations.
class RunningJob {
public:
    explicit RunningJob(const char* policy) {
        classad::SetOldClassAdSemantics(true);
        // libclassad reads the real clock, so the job's dates are set from it.
        context_.now = std::time(nullptr);
        const std::pair<const char*, std::string> attributes[] = {
            {"JobStatus", "2"},
            {"JobUniverse", "5"},
            {"Owner", "\"carmen\""},
            {"AcctGroup", "\"physics\""},
            {"QDate", std::to_string(context_.now - 30'000)},
            {"EnteredCurrentStatus", std::to_string(context_.now - 20'000)},
            {"JobCurrentStartDate", std::to_string(context_.now - 20'000)},
            {"NumJobStarts", "1"},
            {"NumShadowStarts", "1"},
            {"JobRunCount", "1"},
            {"RequestCpus", "2"},
            {"RequestMemory", "2048"},
            {"RequestDisk", "4000000"},
            {"DiskUsage", "1250000"},
            {"ImageSize", "2500000"},
            {"BytesSent", "0.0"},
            {"BytesRecvd", "29668.0"},
            {"MaxRunTime", "86400"},
            {"RemoteWallClockTime", "0.0"},
            {"RemoteSysCpu", "12.0"},
            {"RemoteUserCpu", "0.0"},
            {"ResidentSetSize", "0"},
            {"MemoryUsage", "((ResidentSetSize + 1023) / 1024)"},
        };
        for (const auto& [name, text] : attributes) set(name, text);
        for (std::size_t i = std::size(attributes) + 1; i < kAttributes; ++i)
            set(fmt::format("OtherAttribute{}", i), i % 3 == 0 ? "\"some text\"" : std::to_string(i));
        policy_ = set("PeriodicHold", policy);
        theirPolicy_ = theirs_.Lookup("PeriodicHold");
        cpu_ = ours_.slot(cpuName_);
        memory_ = ours_.slot(memoryName_);
    }

    bool firesForUs(std::size_t sample) {
        ours_.set(cpu_, Value::ofReal(cpuAt(sample)));
        ours_.set(memory_, Value::ofInteger(memoryAt(sample)));
        const Value value = policy_->run(ours_, context_).value;
        return value.type() == evaluator::Type::Boolean && value.boolean();
    }

    void updateReference(std::size_t sample) {
        theirs_.InsertAttr(cpuName_, cpuAt(sample));
        theirs_.InsertAttr(memoryName_, memoryAt(sample));
    }

    bool firesForReference(std::size_t sample) {
        updateReference(sample);
        classad::Value value;
        bool fires = false;
        return theirs_.EvaluateExpr(theirPolicy_, value) && value.IsBooleanValue(fires) && fires;
    }

    /// The next hour of the job, as the simulator asks about it.
    evaluator::AbstractAd nextHour() const {
        return {
            &ours_,
            {{cpu_, evaluator::Bounds::ofReals(9000, 16'000)}, {memory_, evaluator::Bounds::ofIntegers(1000, 900'000)}},
            {context_.now, context_.now + 3600}};
    }
    const evaluator::Compiled& policy() const { return *policy_; }

private:
    // No sample is near a threshold, so the seconds that pass for libclassad change no answer.
    static double cpuAt(std::size_t sample) {
        return static_cast<double>(sample % kSamples + (sample % 16 == 0 ? 1000 : 30'000));
    }
    static long long memoryAt(std::size_t sample) {
        return 1'200'000 + static_cast<long long>(sample % kSamples) * 1000;
    }

    evaluator::CompiledPtr set(const std::string& name, const std::string& text) {
        theirs_.Insert(name, parseWithReference(text));
        if (const std::optional<grammar::Literal> literal = grammar::readPlainLiteral(text)) {
            ours_.set(name, Value::ofLiteral(*literal));
            return nullptr;
        }
        evaluator::CompiledPtr compiled = evaluator::Compiled::compile(parseWithOurs(text), ours_, context_.release);
        ours_.set(name, compiled);
        return compiled;
    }

    const std::string cpuName_ = "RemoteUserCpu";
    const std::string memoryName_ = "ResidentSetSize";
    evaluator::Context context_;
    evaluator::Ad ours_;
    evaluator::CompiledPtr policy_;
    evaluator::Slot cpu_ = 0;
    evaluator::Slot memory_ = 0;
    classad::ClassAd theirs_;
    const classad::ExprTree* theirPolicy_ = nullptr;
};

template <class Body>
Trial timeEach(Body body) {
    return nanosecondsPerIteration([body](std::size_t iterations) {
        for (std::size_t i = 0; i < iterations; ++i) keep(body(i));
    });
}

Figure compareEvaluation(const std::string& what, const char* policy) {
    RunningJob job(policy);
    std::size_t fired = 0;
    for (std::size_t i = 0; i < kSamples; ++i) {
        if (job.firesForUs(i) != job.firesForReference(i)) throw std::runtime_error(what + ": the answers differ");
        fired += job.firesForUs(i) ? 1 : 0;
    }
    if (fired == 0 || fired == kSamples) throw std::runtime_error(what + ": the answer never changes");
    const std::vector<double> costs = interleaved({timeEach([&](std::size_t i) { return job.firesForUs(i); }),
                                                   timeEach([&](std::size_t i) { return job.firesForReference(i); }),
                                                   timeEach([&](std::size_t i) { return job.updateReference(i), i; })},
                                                  9);
    // Changing the ad counts against us, but not against libclassad, where it is slow.
    return {what, "ns", costs[0], costs[1] - costs[2], 10};
}

Figure compareParsing(const std::string& what, const std::string& text) {
    const std::vector<double> costs =
        interleaved({timeEach([&](std::size_t) { return parseWithOurs(text) != nullptr; }), timeEach([&](std::size_t) {
                         return std::unique_ptr<classad::ExprTree>(parseWithReference(text)) != nullptr;
                     })});
    return {what, "us", costs[0] / 1e3, costs[1] / 1e3};
}

Figure measureCompiling(const std::string& what, const char* policy) {
    const grammar::ExpressionPtr expression = parseWithOurs(policy);
    evaluator::Ad ad;
    const htcondor::Release release;
    const Trial trial =
        timeEach([&](std::size_t) { return evaluator::Compiled::compile(expression, ad, release) != nullptr; });
    return {what, "us", interleaved({trial}).front() / 1e3};
}

Figure measureBounding(const std::string& what, const char* policy) {
    const RunningJob job(policy);
    const evaluator::AbstractAd hour = job.nextHour();
    const htcondor::Release release;
    const Trial trial = timeEach([&](std::size_t) { return bound(job.policy(), hour, release).bounds.isTrue; });
    return {what, "ns", interleaved({trial}).front()};
}

std::vector<Figure> measureEvaluation() {
    return {
        compareEvaluation("evaluate the CPU hold", kCpuHold),
        compareEvaluation("evaluate the 12-clause hold", kSystemHold),
        compareParsing("parse the CPU hold", kCpuHold),
        compareParsing("parse the 12-clause hold", kSystemHold),
        measureCompiling("compile the CPU hold", kCpuHold),
        measureCompiling("compile the 12-clause hold", kSystemHold),
        measureBounding("bound the CPU hold over an hour", kCpuHold),
        measureBounding("bound the 12-clause hold over an hour", kSystemHold),
    };
}

const Benchmark kEvaluation("evaluation", "policies on a changing ad of 120 attributes, beside libclassad, by CPU time",
                            measureEvaluation);

}  // namespace
}  // namespace holdcheck::bench
