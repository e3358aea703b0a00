#include <fmt/core.h>

#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;

void checkHoldWithoutPreempt(Scene& scene) {
    const Policy* hold = scene.find("WANT_HOLD");
    const Policy* preempt = scene.find("PREEMPT");
    if (hold == nullptr || !scene.isReadable() || scene.reads(*hold).empty() || scene.context().isBlamed(*hold)) return;
    if (preempt != nullptr && (!scene.reads(*preempt).empty() || mayBeTrue(scene.reach().overall(preempt->root()))))
        return;
    Diagnostic diagnostic(fmt::format("`{}` never holds a job, because `PREEMPT` is {}", hold->name,
                                      preempt != nullptr ? "false" : "not set"));
    diagnostic.label(hold->statement, "asked only when `PREEMPT` evicts a job")
        .help("add the condition there too: `PREEMPT = $(PREEMPT) || $(WANT_HOLD)`");
    if (preempt != nullptr) diagnostic.label(preempt->statement);
    reportCause(scene, *hold, hold->root(), std::move(diagnostic), Severity::Warning);
}

}  // namespace

Check holdWithoutPreemptCheck() { return {Stage::Outcomes, inEachScene<checkHoldWithoutPreempt>}; }

}  // namespace holdcheck::linter
