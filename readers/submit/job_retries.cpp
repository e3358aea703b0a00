// `max_retries`, `retry_until` and `success_exit_code`, which together write `OnExitRemove`.

#include <fmt/core.h>

#include <climits>

#include "grammar/parser.h"
#include "readers/macros/constants.h"
#include "readers/submit/job_attributes.h"

namespace holdcheck::readers {
namespace {

/// Appends `|| expression`, in brackets only if it is a conditional.
void appendAlternative(base::MappedText& text, const grammar::Expression& expression,
                       const htcondor::Release& release) {
    const bool isLoose =
        expression.root.kind == grammar::Kind::Conditional ||
        (expression.root.op == grammar::Op::LooseElvis && !release.has(htcondor::Behaviour::TightElvis));
    text.appendGenerated(isLoose ? " || (" : " || ");
    // Otherwise it is pasted as written, so a `//` comment swallows what follows.
    text.append(expression.text, isLoose ? expression.root.span : base::Span::of(0, expression.text.text().size()));
    if (isLoose) text.appendGenerated(")");
}

/// Appends text that condor_submit writes on behalf of a command.
void appendFor(base::MappedText& text, const std::string& generated, const Setting& setting) {
    text.appendExpansion(base::MappedText::generated(generated), setting.place, {});
}

}  // namespace

void applyRetries(JobDraft& draft) {
    const auto limit = draft.command("max_retries");
    const auto success = draft.command("success_exit_code");
    const auto until = draft.command("retry_until");
    const auto own = draft.command("on_exit_remove");
    if (!limit && !success && !until) {
        if (own) draft.setExpression("OnExitRemove", *own);
        return;
    }
    const Setting& first = limit ? *limit : success ? *success : *until;

    if (limit || draft.job.find("JobMaxRetries") == nullptr)
        draft.setInteger("JobMaxRetries", limit ? *limit : *draft.knob("DEFAULT_JOB_MAX_RETRIES"));
    if (success) draft.setInteger("JobSuccessExitCode", *success);
    draft.setDefault("OnExitHold", false);
    // A limit alone leaves an inherited test as it is.
    if (!success && !until && draft.job.find("OnExitRemove") != nullptr) return;

    const std::string_view equals = draft.release().has(htcondor::Behaviour::RetryTestSurvivesSignals) ? "=?=" : "==";
    Setting combined{"OnExitRemove", {}, first.place};
    appendFor(combined.value,
              fmt::format("NumJobCompletions > JobMaxRetries || ExitCode {} {}", equals,
                          success ? "JobSuccessExitCode" : "0"),
              first);
    if (const grammar::ExpressionPtr condition = until ? draft.expression(*until) : nullptr) {
        const bool namesAttribute =
            anyNode(condition->root, [](const grammar::Node& node) { return node.kind == grammar::Kind::Name; });
        const auto code = namesAttribute ? std::nullopt : constantInteger(until->text(), draft.release());
        if (code && (*code < INT_MIN || *code > INT_MAX)) draft.reject(*until, "an exit code or a condition");
        if (code) {
            appendFor(combined.value, fmt::format(" || ExitCode {} {}", equals, *code), *until);
        } else {
            appendAlternative(combined.value, *condition, draft.release());
        }
    }
    if (own) {
        combined.place = own->place;
        if (const grammar::ExpressionPtr condition = draft.expression(*own))
            appendAlternative(combined.value, *condition, draft.release());
    }
    draft.setExpression("OnExitRemove", combined);
}

}  // namespace holdcheck::readers
