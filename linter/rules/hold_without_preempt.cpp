#include <fmt/core.h>

#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;

void checkHoldWithoutPreempt(PolicyGroup& group) {
    const PolicyExpression* hold = group.find("WANT_HOLD");
    const PolicyExpression* preempt = group.find("PREEMPT");
    if (hold == nullptr || !group.isReadable() || group.reads(*hold).empty()) return;
    if (group.find("PREEMPT_VANILLA") != nullptr) return;
    if (preempt != nullptr &&
        (!group.reads(*preempt).empty() || canBeTrue(*preempt, group.reach().overall(preempt->root()))))
        return;
    Diagnostic diagnostic(fmt::format("`{}` never holds a job, because `PREEMPT` is {}", hold->name,
                                      preempt != nullptr ? "false" : "not set"));
    diagnostic.label(hold->statement, "asked only when `PREEMPT` evicts a job")
        .help("add the condition there too: `PREEMPT = $(PREEMPT) || $(WANT_HOLD)`");
    if (preempt != nullptr) diagnostic.label(preempt->statement);
    reportCause(group, *hold, hold->root(), std::move(diagnostic),
                group.subject().mayBeGiven("PREEMPT") ? Severity::Note : Severity::Warning);
}

}  // namespace

RuleCheck holdWithoutPreemptCheck() {
    return {base::Severity::Warning, Layer::Outcome, inEachGroup<checkHoldWithoutPreempt>};
}

}  // namespace holdcheck::linter
