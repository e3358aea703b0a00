#include <fmt/core.h>

#include <algorithm>

#include "htcondor/submit_commands.h"
#include "linter/analysis/quantities.h"
#include "linter/context.h"
#include "linter/macro_uses.h"

namespace holdcheck::linter {
namespace {

const std::vector<std::string>& policyKnobNames() {
    static const std::vector<std::string> kNames = [] {
        std::vector<std::string> names{
            "PERIODIC_EXPR_INTERVAL", "SYSTEM_MAX_RELEASES", "SYSTEM_ON_VACATE_COOL_DOWN", "PREEMPT", "WANT_HOLD",
            "WANT_HOLD_REASON",       "WANT_HOLD_SUBCODE"};
        for (const std::string_view base : systemKnobs()) {
            for (const std::string_view suffix : {"", "_REASON", "_SUBCODE", "_NAMES"})
                names.push_back(fmt::format("{}{}", base, suffix));
        }

        return names;
    }();
    return kNames;
}

/// The knob that `name` is a slip for: near it in spelling, and not that knob with a tag of its own.
std::optional<std::string> knobMeantBy(std::string_view name, const Subject& subject) {
    for (const std::string_view family : {"JOB_TRANSFORM", "SUBMIT_REQUIREMENT", "JOB_ROUTER_ROUTE",
                                          "JOB_ROUTER_PRE_ROUTE_TRANSFORM", "JOB_ROUTER_POST_ROUTE_TRANSFORM"}) {
        if (base::startsWithName(name, family) && isAnyOf(name.substr(family.size()), {"S", "S_NAMES"}))
            return fmt::format("{}_NAMES", family);
    }
    const std::vector<std::string_view> known(policyKnobNames().begin(), policyKnobNames().end());
    auto meant = base::closestName(name, known);
    const auto knob = splitSystemKnob(name);
    if (!meant || !knob) return meant;
    const auto names = subject.config.lookup(fmt::format("{}_NAMES", knob->family), readers::Daemon::Schedd);
    const auto isTag = [&](std::string_view tag) { return base::sameName(tag, knob->tag); };
    const bool isListed = names && std::ranges::any_of(base::splitWords(names->text()), isTag);
    // `_REASONS` and `_SUB_CODE` read as tags, and a short tag is near to no tag at all.
    const auto other = splitSystemKnob(*meant);
    const bool mistypesSuffix =
        other && (other->kind.part != knob->kind.part || !other->tag.empty()) && name.size() + 1 >= meant->size();
    return !isListed && mistypesSuffix ? meant : std::nullopt;
}

void checkUnknownKnob(LintContext& context) {
    if (context.subject().isSubmitFile) return;
    const MacroUses& uses = context.shared<MacroUses>();
    for (const readers::Definition* definition : uses.written()) {
        const std::string_view name = readers::splitDaemonPrefix(definition->name).first;
        const auto isThis = [&](const std::string& known) { return base::sameName(known, name); };
        if (uses.isUsed(*definition) || std::ranges::any_of(policyKnobNames(), isThis) ||
            context.subject().job.find(name) != nullptr)
            continue;

        base::Diagnostic diagnostic(fmt::format("HTCondor has no knob `{}`, so this line does nothing", name));
        diagnostic.label(definition->place);
        const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(name);
        if (base::startsWithName(name, "SYSTEM_ON_EXIT_")) {
            diagnostic.note("`on_exit_hold` and `on_exit_remove` have no system form")
                .help("set the job's attribute in a `JOB_TRANSFORM`");
        } else if (command != nullptr && command->name.starts_with("periodic_") &&
                   base::sameName(command->name, name)) {
            diagnostic.help(fmt::format("it is a submit command; the pool's policy is `SYSTEM_{}`", base::upper(name)));
        } else if (const auto meant = knobMeantBy(name, context.subject())) {
            diagnostic.help(fmt::format("did you mean `{}`?", *meant));
            if (name == definition->name) diagnostic.fix(definition->place, *meant, base::FixSafety::ChangesBehaviour);
        } else if (!base::startsWithName(name, "SYSTEM_PERIODIC_") || splitSystemKnob(name)) {
            continue;
        }
        context.report(std::move(diagnostic)).blames(*definition);
    }
}

}  // namespace

RuleCheck unknownKnobCheck() { return {base::Severity::Error, Layer::Spelling, checkUnknownKnob}; }

}  // namespace holdcheck::linter
