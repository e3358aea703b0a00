#include "prover/jobs/example.h"

#include <algorithm>

#include "evaluator/aggregate.h"
#include "grammar/printer.h"

namespace holdcheck::prover {
namespace {

using htcondor::JobStatus;

readers::Job jobAsSubmitted(const ProofSubject& subject, std::size_t side, const ProofJob& example) {
    readers::Job job = subject.job();
    for (const ExampleAttribute& attribute : example.attributes) {
        if (attribute.holder != Holder::Submission) continue;
        // What one submit file says and the other leaves open stays as it is said.
        if (subject.hasOneJob() && job.find(attribute.name) != nullptr) continue;
        std::erase_if(job.attributes,
                      [&](const readers::JobAttribute& own) { return base::sameName(own.name, attribute.name); });
        if (!attribute.values[side].isUndefined()) job.set({attribute.name, expressionFor(attribute.values[side])});
    }
    return job;
}

}  // namespace

std::string_view nameOf(Stage stage) {
    constexpr std::array kNames{"submission", "idle", "running", "suspended", "exit", "held", "completed"};
    return kNames.at(static_cast<std::size_t>(stage));
}

std::string_view phraseFor(Stage stage) {
    if (stage == Stage::Completed) return "completed and still in the queue";
    return stage == Stage::Submission ? "being submitted" : stage == Stage::Exit ? "exiting" : nameOf(stage);
}

JobStatus statusAt(Stage stage) {
    constexpr std::array kStatuses{JobStatus::Idle,    JobStatus::Idle, JobStatus::Running,  JobStatus::Suspended,
                                   JobStatus::Running, JobStatus::Held, JobStatus::Completed};
    return kStatuses.at(static_cast<std::size_t>(stage));
}

readers::Daemon daemonAt(Stage stage) {
    return stage >= Stage::Running && stage <= Stage::Exit ? readers::Daemon::Shadow : readers::Daemon::Schedd;
}

std::optional<double> ProofJob::numberOf(std::string_view name) const {
    for (const ExampleAttribute& attribute : attributes) {
        if (base::sameName(attribute.name, name) && attribute.values[1].isNumber()) return attribute.values[1].number();
    }
    return std::nullopt;
}

Replay::Replay(const ProofSubject& subject, std::size_t side, const ProofJob& example)
    : subject_(subject),
      stage_(example.stage),
      now_(example.now),
      policy_(jobAsSubmitted(subject, side, example), subject.config(), subject.pool(), subject.release()),
      job_(policy_.submitted()),
      machine_(policy_.machine().slotAd) {
    for (const ExampleAttribute& attribute : example.attributes) {
        if (attribute.holder == Holder::Submission) continue;
        evaluator::Ad& ad = attribute.holder == Holder::Job ? job_ : machine_;
        if (attribute.holder == Holder::Machine && ad.find(attribute.name) != nullptr) continue;
        ad.set(attribute.name, attribute.values[side]);
        if (attribute.values[side].isUndefined()) ad.erase(ad.slot(attribute.name));
    }
}

evaluator::Context Replay::context(readers::Daemon daemon, const evaluator::Ad* target) const {
    evaluator::Context context{.release = policy_.release(), .now = now_, .target = target};
    context.maps = policy_.maps(daemon);
    return context;
}

grammar::ExpressionPtr expressionFor(const evaluator::Value& value) {
    return std::make_shared<const grammar::Expression>(
        grammar::Expression{evaluator::toNode(value.view()), base::MappedText::generated(print(value))});
}

}  // namespace holdcheck::prover
