#include <fmt/core.h>

#include "linter/context.h"

namespace holdcheck::linter {
namespace {

/// Routes are often put together by a script, and are holdcheck's concern only where they set policy.
bool mayConcernPolicy(const LintContext& context, const policy::Transform& transform) {
    const auto text = context.subject().macros->lookup(transform.knob);
    const std::string lower = text ? base::lower(text->text()) : "";
    return transform.kind == policy::Transform::Kind::Schedd || lower.find("periodic") != std::string::npos ||
           lower.find("onexit") != std::string::npos;
}

/// The readers report the policies themselves.
void checkTransformSyntax(LintContext& context) {
    using State = policy::Transform::State;
    if (context.subject().isSubmitFile) return;
    for (const policy::Transform& transform : context.subject().pool->transforms) {
        if (transform.error.message.empty() || !mayConcernPolicy(context, transform)) continue;
        base::Diagnostic diagnostic = transform.error;
        if (diagnostic.labels.empty()) diagnostic.label(transform.statement);
        context.report(diagnostic.note(fmt::format("HTCondor then goes on without all of `{}`", transform.knob)),
                       transform.state == State::Unlisted ? base::Severity::Note : base::Severity::Error);
    }
}

}  // namespace

RuleCheck syntaxErrorCheck() { return {base::Severity::Error, Layer::Spelling, checkTransformSyntax}; }

}  // namespace holdcheck::linter
