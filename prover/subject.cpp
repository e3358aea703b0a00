#include "prover/subject.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/printer.h"
#include "readers/submit/submit.h"

namespace holdcheck::prover {
namespace {

policy::PolicySet poolOf(const readers::Config& config, const htcondor::Release& release) {
    readers::Problems problems(false);
    return policy::PolicySet::ofPool(config, release, problems);
}

void addWordsOf(std::string_view text, base::NameMap<bool>& words) {
    for (const auto* end = text.begin(); end != text.end();) {
        const auto* const begin = std::find_if(end, text.end(), base::isNameCharacter);
        end = std::find_if_not(begin, text.end(), base::isNameCharacter);
        words.emplace(std::string(begin, end), true);
    }
}

bool usesMacros(const policy::Transform& transform) {
    return std::ranges::any_of(transform.steps, [](const policy::TransformStep& step) {
        return step.dependsOnJob || step.kind == policy::TransformStep::Kind::Condition;
    });
}

}  // namespace

ProofSubject::ProofSubject(readers::Config config, readers::ReadOptions options, std::optional<readers::Job> job)
    : config_(std::move(config)),
      options_(std::move(options)),
      hasOneJob_(job.has_value()),
      job_(job ? std::move(*job) : readers::defaultJob(config_, release())),
      pool_(poolOf(config_, release())),
      policy_(job_, config_, pool_, release()) {
    for (const policy::PolicyExpression& each : pool_) addWordsOf(each.expression->text.text(), poolWords_);
    for (const policy::PolicyExpression& each : policy_.set()) {
        if (each.origin == policy::Origin::Job) addWordsOf(each.expression->text.text(), jobWords_);
    }
    for (const readers::JobAttribute& attribute : job_.attributes) {
        if (hasOneJob_ || attribute.statement)
            queueKey_ += fmt::format("{}={}\n", attribute.name, grammar::print(attribute.expression->root));
    }
    std::string steps;
    for (const policy::Transform* transform : transforms()) steps += keyOf(*transform);
    addWordsOf(steps, poolWords_);
    queueKey_ += steps;
    if (std::ranges::none_of(transforms(), [](const policy::Transform* each) { return usesMacros(*each); })) return;
    // Such steps are expanded only when a job comes, with whatever knobs they name.
    base::NameMap<bool> words;
    addWordsOf(steps, words);
    std::vector<std::string> knobs;
    for (const auto& [word, isThere] : words) {
        if (const auto text = config_.lookup(word, readers::Daemon::Schedd))
            knobs.push_back(fmt::format("{}={}", word, text->text()));
    }
    std::ranges::sort(knobs);
    for (const std::string& knob : knobs) queueKey_ += knob + '\n';
}

std::vector<const policy::Transform*> ProofSubject::transforms() const {
    std::vector<const policy::Transform*> applied;
    for (const policy::Transform& transform : pool_.transforms) {
        if (transform.kind == policy::Transform::Kind::Schedd && transform.state == policy::Transform::State::InForce)
            applied.push_back(&transform);
    }
    return applied;
}

base::Assumptions ProofSubject::assumptions() const {
    base::Assumptions kept;
    // These are about the one job that a simulation would make up, and a proof covers them all.
    for (const base::Assumption& each : policy_.assumptions()) {
        if (each.kind != "made-up-attribute" && (hasOneJob_ || each.kind != "refused-job")) kept.add(each);
    }
    return kept;
}

std::string refusingKnobOf(const policy::Policy& policy) { return policy.refusal() ? policy.refusal()->rule : ""; }

std::string keyOf(const policy::Transform& transform) {
    std::string key = fmt::format("{} {}\n", transform.universe.value_or(0),
                                  transform.requirements ? grammar::print(transform.requirements->root) : "");
    for (const policy::TransformStep& step : transform.steps) {
        const bool isPlain = step.expression && !step.dependsOnJob;
        key += fmt::format(
            "{} {} {} {}\n", static_cast<int>(step.kind), step.isPattern, step.name,
            isPlain ? grammar::print(step.expression->root) : fmt::format("{} {}", step.value.text(), step.target));
    }
    return key;
}

}  // namespace holdcheck::prover
