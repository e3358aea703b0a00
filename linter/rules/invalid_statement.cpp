#include <fmt/core.h>

#include "linter/context.h"

namespace holdcheck::linter {
namespace {

/// The readers report the lines of the file itself.
void checkTransformStatements(LintContext& context) {
    if (context.subject().isSubmitFile) return;
    for (const policy::Transform& transform : context.subject().pool->transforms) {
        for (const policy::TransformStep& step : transform.steps) {
            if (step.kind != policy::TransformStep::Kind::Invalid) continue;
            base::Diagnostic diagnostic(step.value.text());
            diagnostic.label(step.statement ? step.statement : transform.statement)
                .note(transform.kind == policy::Transform::Kind::Schedd
                          ? fmt::format("the schedd then refuses every job that `{}` applies to", transform.knob)
                          : fmt::format("`{}` then fails for every job", transform.knob));
            const bool isUsed = transform.state == policy::Transform::State::InForce;
            context.report(std::move(diagnostic), isUsed ? base::Severity::Error : base::Severity::Note);
        }
    }
}

}  // namespace

RuleCheck invalidStatementCheck() { return {base::Severity::Error, Layer::Spelling, checkTransformStatements}; }

}  // namespace holdcheck::linter
