#include <fmt/core.h>

#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using grammar::Op;

void checkAlwaysTrue(Scene& scene) {
    for (const Policy* policy : scene.policies()) {
        const Node& root = policy->root();
        if (policy->role != Role::Condition || !isSurelyTrue(scene.reach().overall(root))) continue;
        if (scene.context().isBlamed(*policy) || scene.variesByJob(*policy->expression, root)) continue;
        const bool stopsJobs =
            policy->scope != Scope::Startd &&
            (policy->action == Action::Hold || policy->action == Action::Remove || policy->action == Action::Vacate);
        // For the rest, a plain `true` is a way to say "always". A release is judged by what it releases.
        if (policy->action == Action::Release || (!stopsJobs && scene.reads(*policy).empty())) continue;
        Diagnostic diagnostic(fmt::format("`{}` is always true", policy->name));
        const std::vector<const Node*> alternatives = chainOperands(root, Op::Or);
        const auto settler = std::ranges::find_if(
            alternatives, [&](const Node* node) { return isSurelyTrue(scene.reach().overall(*node)); });
        const bool hasSettler = settler != alternatives.end();
        diagnostic.label(policy->locate(hasSettler ? **settler : root),
                         hasSettler && settler != alternatives.begin() ? "true whenever the tests before it are not"
                                                                       : "true in every state of a job");
        if (stopsJobs) diagnostic.note("it stops every job at the first check");
        reportCause(scene, *policy, root, std::move(diagnostic), stopsJobs ? Severity::Error : Severity::Warning);
    }
}

}  // namespace

Check alwaysTrueCheck() { return {Stage::Outcomes, inEachScene<checkAlwaysTrue>}; }

}  // namespace holdcheck::linter
