#include <fmt/core.h>

#include "base/limits.h"
#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"
#include "readers/macros/holes.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;

void checkAnalysisIncomplete(Scene& scene) {
    for (const Policy* policy : scene.reach().givenUp()) {
        Diagnostic diagnostic(
            fmt::format("`{}` is too involved to analyse, so faults in it may have been missed", policy->name));
        scene.context().report(diagnostic.label(policy->statement)
                                   .note(base::kAnalysisEffort.complaint())
                                   .help("split it into smaller policies"));
    }
    for (const Trouble trouble : kEveryTrouble) scene.search().trials(trouble);
    if (const std::optional<Diagnostic>& failure = scene.search().failure()) {
        Diagnostic diagnostic("the policies could not be simulated, so faults in them may have been missed");
        diagnostic.label(failure->location() ? failure->location() : scene.policies().front()->statement)
            .note(failure->message);
        // A hole in a template is no fault of the file.
        const bool isHole = failure->location() && readers::findTemplateTag(failure->location().text(), 0);
        scene.context().report(std::move(diagnostic), isHole ? Severity::Note : Severity::Warning);
    }
}

}  // namespace

Check analysisIncompleteCheck() { return {Stage::Last, inEachScene<checkAnalysisIncomplete>}; }

}  // namespace holdcheck::linter
