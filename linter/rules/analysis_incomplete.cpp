#include <fmt/core.h>

#include "base/limits.h"
#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"
#include "readers/macros/holes.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;

void checkAnalysisIncomplete(PolicyGroup& group) {
    for (const PolicyExpression* policy : group.reach().givenUp()) {
        Diagnostic diagnostic(
            fmt::format("`{}` is too involved to analyse, so faults in it may have been missed", policy->name));
        group.context().report(diagnostic.label(policy->statement)
                                   .note(base::kAnalysisEffort.complaint())
                                   .help("split it into smaller policies"));
    }
    for (const ProbeKind kind : kEveryProbeKind) group.search().trials(kind);
    if (const std::optional<Diagnostic>& failure = group.search().failure()) {
        Diagnostic diagnostic("the policies could not be simulated, so faults in them may have been missed");
        diagnostic.label(failure->location() ? failure->location() : group.policies().front()->statement)
            .note(failure->message);
        // A hole in a template is no fault of the file.
        const bool isHole = failure->location() && readers::findTemplateTag(failure->location().text(), 0);
        group.context().report(std::move(diagnostic), isHole ? Severity::Note : Severity::Warning);
    }
}

}  // namespace

RuleCheck analysisIncompleteCheck() {
    return {base::Severity::Warning, Layer::Unchecked, inEachGroup<checkAnalysisIncomplete>};
}

}  // namespace holdcheck::linter
