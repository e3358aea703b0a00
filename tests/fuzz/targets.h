#pragma once

// What each fuzzer does with its input. InputError is the one right way to refuse; a crash, a sanitizer report or any
// other exception is a finding.

#include <array>
#include <stdexcept>
#include <string_view>

#include "cli/backtest/backtest_view.h"
#include "cli/backtest/saved_backtest.h"
#include "commands/explain.h"
#include "commands/overlay_files.h"
#include "evaluator/abstract.h"
#include "evaluator/explanation.h"
#include "evaluator/interpreter.h"
#include "grammar/parser.h"
#include "grammar/printer.h"
#include "linter/lint.h"
#include "readers/submit/dag_node.h"
#include "readers/submit/submit.h"
#include "readers/traces/csv_writer.h"
#include "readers/traces/read_traces.h"
#include "server/server.h"
#include "simulator/report/findings.h"
#include "simulator/report/summary.h"
#include "simulator/simulate.h"
#include "simulator/workloads.h"
#include "tester/files/test_file.h"
#include "tests/fuzz/prover_target.h"

namespace holdcheck::fuzz {

/// Every file exists and is the same small one, so that no input can reach the disk.
class StubFiles : public base::Files {
public:
    base::SourcePtr read(const std::string& path) const override { return base::makeSource(path, "limit = 3\n"); }
    bool exists(const std::string& /*path*/) const override { return true; }
    bool isFolder(const std::string& /*path*/) const override { return false; }
    std::vector<std::string> list(const std::string& /*folder*/) const override { return {}; }
    std::string resolve(const std::string& name, const base::Location& /*place*/) const override { return name; }
};

inline const StubFiles kStubFiles;

/// The input's length picks the release, so that a seed needs no header.
inline readers::ReadOptions optionsFor(std::string_view text) {
    const std::vector<htcondor::Release>& releases = htcondor::longLivedReleases();
    return {&kStubFiles, releases[text.size() % releases.size()]};
}

inline void simulateAndReport(simulator::Simulator& simulator, const readers::Trace& trace) {
    const simulator::Run run = simulator.run(trace, {.mostRestarts = 4, .horizon = base::kHour});
    findingsOf(run);
    timelineLines(run);
    verdictSentence(run);
}

inline void simulateBriefly(const readers::Job& job, const readers::Config& config, const htcondor::Release& release) {
    simulator::Simulator simulator({job, config, release});
    simulateAndReport(simulator, simulator::makeWorkload("memory-spike:duration=400", simulator.policy()));
}

inline void fuzzExpression(std::string_view text) {
    const evaluator::Context context{optionsFor(text).release, 1767225600};
    const auto syntax = text.size() % 2 == 0 ? grammar::Syntax::Old : grammar::Syntax::New;
    const auto expression =
        grammar::parseOrThrow(base::MappedText::standalone("input", std::string(text)), context.release, syntax);
    print(expression->root, context.release, syntax);

    evaluator::Ad ad;
    ad.set("JobStatus", evaluator::Value::ofInteger(2));
    ad.set("RemoteUserCpu", evaluator::Value::ofReal(8));
    ad.set("Owner", evaluator::Value::ofString("ana"));
    ad.set("a", expression);
    const evaluator::CompiledPtr compiled = evaluator::Compiled::compile(expression, ad, context.release);
    const evaluator::Value value = evaluator::evaluate(expression, ad, context);
    if (print(compiled->run(ad, context).value) != print(value)) throw std::logic_error("the fast path disagrees");
    if (!bound(*compiled, {&ad, {}, {context.now, context.now}}, context.release).bounds.contains(value))
        throw std::logic_error("the value is outside its bounds");
    const evaluator::Step explanation = evaluator::explain(expression, ad, context);
    if (const evaluator::Step* born = birthplace(explanation)) describeCause(*born);
}

inline void fuzzSubmitFile(std::string_view text) {
    const readers::ReadOptions options = optionsFor(text);
    const readers::Config config(options.release);
    int jobs = 0;
    readers::readSubmitFile(base::makeSource("job.sub", std::string(text)), config, options,
                            [&](const readers::Job& job) {
                                if (jobs == 0) simulateBriefly(job, config, options.release);
                                return ++jobs < 4;
                            });
}

inline void fuzzConfig(std::string_view text) {
    const readers::ReadOptions options = optionsFor(text);
    const readers::Config config = readers::Config::read({base::makeSource("pool.conf", std::string(text))}, options);
    simulateBriefly(readers::defaultJob(config, options.release), config, options.release);
}

inline void fuzzUserMap(std::string_view text) {
    fuzzConfig(
        "SCHEDD_CLASSAD_USER_MAP_NAMES = m\nSYSTEM_PERIODIC_HOLD = userMap(\"m\", Owner, \"a\") == \"b\"\n"
        "CLASSAD_USER_MAPDATA_m @=end\n" +
        std::string(text) + "\n@end\n");
}

inline void fuzzDag(std::string_view text) {
    const readers::ReadOptions options = optionsFor(text);
    const readers::DagNode node = readers::readDagNode(base::makeSource("a.dag", std::string(text)), "A", options);
    readers::readSubmitFile(node.description, readers::Config(options.release),
                            node.optionsOfTry(options, node.retries), [](const readers::Job&) { return false; });
}

inline void fuzzTrace(std::string_view text) {
    const readers::Config config;
    simulator::Simulator simulator({readers::defaultJob(config, {}), config, {}, policy::RecordedPolicy::Apply});
    readers::CsvTraceWriter writer;
    readers::readTraces(base::makeSource("trace", std::string(text)), {}, [&](const readers::Trace& trace) {
        writer.add(trace);
        simulateAndReport(simulator, trace);
    });
    writer.text();
}

/// The two halves of the input are two files, as of a rotated log.
inline void fuzzBacktest(std::string_view text) {
    const auto files = std::make_shared<commands::OverlayFiles>();
    files->put("old", std::string(text.substr(0, text.size() / 2)));
    files->put("new", std::string(text.substr(text.size() / 2)));
    files->put("whole", std::string(text));
    cli::renderBacktestJson(commands::backtest({.pool = {.files = files}, .files = {"new", "whole", "old"}}));
}

inline void fuzzSavedBacktest(std::string_view text) {
    const commands::BacktestResult merged =
        commands::mergeBacktests({cli::readSavedBacktest(base::makeSource("saved", std::string(text)))}, {});
    cli::renderBacktestJson(merged);
    cli::renderBacktestHtml(merged);
}

inline void fuzzTestFile(std::string_view text) {
    tester::readTestFile(base::makeSource("policy.test.yaml", std::string(text)), kStubFiles);
}

inline void fuzzLinter(std::string_view text) {
    const readers::ReadOptions options = optionsFor(text);
    linter::lintSource(base::makeSource("policy", std::string(text)), {options, {options.release}});
}

/// The same text in every language, since much of their syntax is alike.
inline void fuzzEmbedded(std::string_view text) {
    const readers::ReadOptions options = optionsFor(text);
    for (const char* name : {"a.py", "a.groovy", "a.pl", "a.sh", "a.yaml", "a.ini", "a.md", "a.rst", "a.sub.j2"})
        linter::lintSource(base::makeSource(name, std::string(text)), {options, {options.release}});
}

/// The input is first the text of a document, and then the bytes of the protocol.
inline void fuzzServer(std::string_view text) {
    using server::Message;
    server::ServerOptions options;
    options.lint.pool.files = std::make_shared<StubFiles>();
    std::string sent;
    server::Server session(options, [&](std::string_view bytes) { sent += bytes; });
    const auto send = [&](const std::string& method, const Message& parameters, bool isRequest) {
        Message message{{"method", method}, {"params", parameters}};
        if (isRequest) message["id"] = 1;
        session.receive(server::framed(message.dump(-1, ' ', false, Message::error_handler_t::replace)));
    };
    const std::string uri = text.size() % 2 == 0 ? "untitled:job.sub" : "untitled:pool.conf";
    send("initialize", {}, true);
    send("textDocument/didOpen", {{"textDocument", {{"uri", uri}, {"text", text}}}}, false);
    const Message place{{"line", text.size() % 7}, {"character", text.size() % 61}};
    for (const std::string method : {"hover", "definition", "completion", "codeAction"}) {
        send("textDocument/" + method,
             {{"textDocument", {{"uri", uri}}}, {"position", place}, {"range", {{"start", place}, {"end", place}}}},
             true);
    }
    // The server survives its own faults, so they show only in what it sends.
    if (sent.find(R"({"error":)") != std::string::npos || sent.find(R"("method":"window/)") != std::string::npos)
        throw std::logic_error("the server failed on a well-formed message");
    session.receive(text);
    while (session.hasWork()) session.work();
}

inline void fuzzPaste(std::string_view text) {
    const auto files = std::make_shared<commands::OverlayFiles>();
    files->put("paste", std::string(text));
    commands::explain({.pool = {.files = files}, .path = "paste"});
}

inline void fuzzProof(std::string_view text) { fuzzProofOf(text, optionsFor(text)); }

struct Target {
    std::string_view name;
    void (*consume)(std::string_view text);

    void run(std::string_view text) const {
        try {
            consume(text);
        } catch (const base::InputError&) {
            return;
        }
    }
};

/// Traces are recognised by content, so their targets differ in the seeds that run.sh gives them.
inline constexpr std::array<Target, 17> kTargets{{{"expression", fuzzExpression},
                                                  {"submit", fuzzSubmitFile},
                                                  {"config", fuzzConfig},
                                                  {"user-map", fuzzUserMap},
                                                  {"dag", fuzzDag},
                                                  {"csv", fuzzTrace},
                                                  {"event-log", fuzzTrace},
                                                  {"job-ads", fuzzTrace},
                                                  {"docker-stats", fuzzTrace},
                                                  {"backtest", fuzzBacktest},
                                                  {"saved-backtest", fuzzSavedBacktest},
                                                  {"paste", fuzzPaste},
                                                  {"test-file", fuzzTestFile},
                                                  {"embedded", fuzzEmbedded},
                                                  {"lint", fuzzLinter},
                                                  {"proof", fuzzProof},
                                                  {"server", fuzzServer}}};

}  // namespace holdcheck::fuzz
