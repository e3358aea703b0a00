#include <fmt/core.h>

#include <algorithm>

#include "linter/rules/fires_at_once/checks.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using simulator::Event;

void checkReversedExitTest(PolicyGroup& group) {
    Search& search = group.search();
    if (!group.anyReads(isExitStatus)) return;
    const auto keepsFinishedJob = [](const Event& event) {
        return event.exitCode == 0 && (event.kind == Event::Kind::Hold || event.kind == Event::Kind::Requeue);
    };
    search.forEachFiring(std::array{ProbeKind::None}, keepsFinishedJob, [&](const Sighting& sighting) {
        const auto isLetGo = [](const Trial* trial) {
            return trial->run.events.size() == 2 && trial->run.ending == simulator::Ending::Completed;
        };
        const Step* status = sighting.deciding(isExitStatus);
        if (status == nullptr || group.job().find("JobSuccessExitCode") != nullptr ||
            std::ranges::none_of(search.trials(ProbeKind::Failure), isLetGo))
            return;
        Diagnostic diagnostic(fmt::format("`{}` {} a job that succeeds, and lets one that fails go",
                                          sighting.policy.name,
                                          sighting.event->kind == Event::Kind::Hold ? "holds" : "reruns"));
        diagnostic.label(sighting.locate(*status), simulator::briefly(status->value));
        if (sighting.policy.role == Role::ExitRemove)
            diagnostic.help("`on_exit_remove` is true when the job is done, and false to run it again");
        search.report(sighting, sighting.step, std::move(diagnostic), Severity::Error);
    });
}

}  // namespace holdcheck::linter
