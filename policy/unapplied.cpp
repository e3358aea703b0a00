#include "policy/unapplied.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.h"
#include "evaluator/references.h"
#include "readers/config/daemon_maps.h"
#include "readers/macros/macro_expander.h"

namespace holdcheck::policy {
namespace {

using base::Diagnostic;
using readers::Daemon;

struct UnappliedSetting {
    std::string_view name;
    std::string_view usual;  ///< The value with which it changes nothing.
    std::string_view effect;
};

constexpr std::string_view kEvictsForOthers = "the machine may evict the job for another";
constexpr std::string_view kLimitsTransfer = "a job whose files are larger is held";
constexpr std::string_view kDelaysStart = "the job starts later";
constexpr std::string_view kHookActs = "a hook may change the job or hold it";
constexpr std::string_view kNarrowsMatch = "the job may match fewer machines";

constexpr UnappliedSetting kUnappliedKnobs[] = {
    {"RANK", "0", kEvictsForOthers},
    {"PREEMPTION_REQUIREMENTS", "false", kEvictsForOthers},
    {"MAX_TRANSFER_INPUT_MB", "-1", kLimitsTransfer},
    {"MAX_TRANSFER_OUTPUT_MB", "-1", kLimitsTransfer},
    {"STARTER_JOB_HOOK_KEYWORD", "", kHookActs},
    {"STARTER_DEFAULT_JOB_HOOK_KEYWORD", "", kHookActs},
    {"SHADOW_JOB_HOOK_KEYWORD", "", kHookActs},
    {"APPEND_REQUIREMENTS", "", kNarrowsMatch},
    {"APPEND_REQ_VANILLA", "", kNarrowsMatch},
    {"USE_DEFAULT_CONTAINER", "false", "the job may run in a container, where usage is measured otherwise"},
    {"CGROUP_USE_PEAK_MEMORY", "false", "`MemoryUsage` is a true peak, not a sample"},
    {"DISABLE_SWAP_FOR_JOB", "true", "a job over its memory limit may swap instead of dying"},
    {"LOCAL_UNIVERSE_CGROUP_ENFORCEMENT", "false", "a job of the local universe has a memory limit"},
    {"SHADOW_LAZY_QUEUE_UPDATE", "true", "usage reaches the queue sooner"},
    {"DAGMAN_PUT_FAILED_JOBS_ON_HOLD", "false", "a DAG's node that is out of retries is submitted once more, on hold"},
    {"DAGMAN_MAX_JOB_HOLDS", "100", "DAGMan removes the jobs of a node once that many are held"},
    {"STRICT_CLASSAD_EVALUATION", "false", "`CurrentTime` and `MY` are undefined, and a name needs its `TARGET.`"},
    {"EXTENDED_SUBMIT_COMMANDS", "", "more submit commands set attributes"},
    {"JOB_ROUTER_ENTRIES_FILE", "", "the router has more routes"},
    {"JOB_ROUTER_ENTRIES_CMD", "", "the router has more routes"},
};

constexpr UnappliedSetting kUnappliedAttributes[] = {
    {"IsNoopJob", "false", "the job completes without running"},
    {"MaxTransferInputMB", "-1", kLimitsTransfer},
    {"MaxTransferOutputMB", "-1", kLimitsTransfer},
    {"CronMinute", "", kDelaysStart},
    {"CronHour", "", kDelaysStart},
    {"CronDayOfMonth", "", kDelaysStart},
    {"CronMonth", "", kDelaysStart},
    {"CronDayOfWeek", "", kDelaysStart},
    {"HookKeyword", "", kHookActs},
};

Diagnostic notApplied(std::string_view name, const base::Location& place, std::string_view effect) {
    return Diagnostic(fmt::format("`{}` is not applied", name)).label(place).note(fmt::format("with it, {}", effect));
}

/// `SLOT_TYPE_1_PREEMPT` and `SLOT1_PREEMPT` are `PREEMPT` for some slots; `PREEMPT_VM` is for some jobs.
bool overridesMachineKnob(std::string_view name, bool isVirtualMachine) {
    if (isVirtualMachine && base::endsWithName(name, "_VM")) {
        name.remove_suffix(3);
    } else if (base::startsWithName(name, "SLOT")) {
        name.remove_prefix(base::startsWithName(name, "SLOT_TYPE_") ? 10 : 4);
        const std::size_t end = name.find_first_not_of("0123456789");
        if (end == 0 || end == std::string_view::npos || name[end] != '_') return false;
        name.remove_prefix(end + 1);
    } else {
        return false;
    }
    const std::optional<PolicyKnob> knob = splitPolicyKnob(name);
    return knob && knob->origin == Origin::Machine;
}

void addKnobs(const readers::Config& config, const readers::Job& job, bool isRouted, base::Assumptions& assumptions) {
    const readers::JobAttribute* universe = job.find("JobUniverse");
    const auto isOfUniverse = [&](std::int64_t number) {
        return universe != nullptr && universe->expression->root.literal == grammar::Literal(number);
    };
    for (const readers::Definition* definition : config.table().inForce()) {
        const std::string_view knob = readers::splitDaemonPrefix(definition->name).first;
        const std::string_view value = base::trim(definition->value.text());
        if (value.empty() || (!isRouted && base::startsWithName(knob, "JOB_ROUTER_")) ||
            (job.find("DAGManJobId") == nullptr && base::startsWithName(knob, "DAGMAN_")) ||
            (!isOfUniverse(12) && base::startsWithName(knob, "LOCAL_UNIVERSE_")))
            continue;
        const auto* known = std::ranges::find_if(kUnappliedKnobs, [&](const UnappliedSetting& each) {
            return base::sameName(each.name, knob) && !base::sameName(each.usual, value);
        });
        if (known == std::end(kUnappliedKnobs) && !overridesMachineKnob(knob, isOfUniverse(13))) continue;
        assumptions.add({.kind = "unapplied-knob",
                         .subject = std::string(knob),
                         .detail = notApplied(
                             knob, definition->place,
                             known != std::end(kUnappliedKnobs) ? known->effect : "a slot may have another policy")});
    }
}

void addCommands(const readers::Job& job, base::Assumptions& assumptions) {
    for (const UnappliedSetting& known : kUnappliedAttributes) {
        const readers::JobAttribute* attribute = job.find(known.name);
        if (attribute == nullptr || base::sameName(base::trim(attribute->expression->text.text()), known.usual))
            continue;
        const bool isCommand = attribute->statement && attribute->transform.empty();
        assumptions.add({.kind = "unapplied-command",
                         .subject = attribute->name,
                         .detail = notApplied(isCommand ? attribute->statement.text() : attribute->name,
                                              attribute->statement, known.effect)});
    }
}

bool readsAttribute(const grammar::Expression& expression, std::string_view name) {
    return std::ranges::any_of(evaluator::readsOf(expression.root).references,
                               [&](const grammar::Node* node) { return base::sameName(node->name, name); });
}

/// Whether `test` holds for a step of a transform that the schedd applies.
template <class Test>
bool anyStep(const PolicySet& set, const Test& test) {
    return std::ranges::any_of(set.transforms, [&](const Transform& transform) {
        return transform.isAppliedBySchedd() && std::ranges::any_of(transform.steps, test);
    });
}

void addUnreadCommands(const PolicySet& set, const readers::Job& job, base::Assumptions& assumptions) {
    const auto buildsOnItself = [](const TransformStep& step) {
        return (step.kind == TransformStep::Kind::Copy && kindOfJobAttribute(step.name)) ||
               (step.setsAttribute() && base::isAnyOf(step.name, step.attributesRead()));
    };
    for (const readers::UnreadCommand& command : job.unread) {
        const std::string& name = command.attribute;
        const auto decidesBy = [&](const PolicyExpression& each) {
            return each.isInForce && each.part <= Part::Amount && readsAttribute(*each.expression, name);
        };
        const auto isReadBy = [&](const TransformStep& step) { return base::isAnyOf(name, step.attributesRead()); };
        const bool isRead = std::ranges::any_of(set, decidesBy) || anyStep(set, isReadBy);
        const bool repeats = name.starts_with("JobMaterialize") && anyStep(set, buildsOnItself);
        if (job.find(name) != nullptr || (!isRead && !repeats)) continue;
        assumptions.add(
            {.kind = "unread-command",
             .subject = name,
             .detail = notApplied(command.statement.text(), command.statement,
                                  isRead ? fmt::format("the job has a value for `{}`, which the policy reads", name)
                                         : "the job goes through the transforms twice")});
    }
}

void addMaps(const grammar::Expression& expression, const readers::Config& config, base::Assumptions& assumptions) {
    for (const grammar::Node* call : userMapCalls(expression.root)) {
        const std::string name = mapNamedBy(*call);
        bool isListed = name.empty();
        for (const Daemon daemon : {Daemon::Schedd, Daemon::Shadow, Daemon::Startd, Daemon::Starter}) {
            const readers::DaemonMaps& maps = config.maps(daemon);
            isListed = isListed || maps.names.contains(name);
            for (const auto& [unread, cause] : maps.unread) {
                if (!name.empty() && !base::sameName(name, unread)) continue;
                assumptions.add(
                    {.kind = "missing-map",
                     .subject = unread,
                     .detail =
                         Diagnostic(
                             fmt::format("the map `{}` could not be read, so `userMap` finds nothing in it", unread))
                             .label(cause.location(), cause.message)
                             .hint("to name a copy", "define", fmt::format("CLASSAD_USER_MAPFILE_{}=FILE", unread))});
            }
        }
        if (isListed) continue;
        assumptions.add(
            {.kind = "missing-map",
             .subject = name,
             .detail = Diagnostic(fmt::format("no daemon loads a map `{}`, so `userMap` finds nothing in it", name))
                           .label(expression.locate(*call))
                           .hint("if the pool has it", "config")});
    }
}

void addTransform(const Transform& transform, const readers::Config& config, base::Assumptions& assumptions) {
    const auto leftOut = [&](const std::string& what, const base::Location& place, std::string_view why) {
        assumptions.add(
            {.kind = "ignored-transform",
             .subject = transform.name,
             .detail = Diagnostic(fmt::format("HTCondor goes on without {}", what)).label(place, std::string(why))});
    };
    if (transform.state != Transform::State::InForce) {
        const base::Location place = transform.error.location() ? transform.error.location() : transform.statement;
        if (transform.state != Transform::State::Unlisted)
            leftOut(fmt::format("`{}`", transform.knob), place, describe(transform.state));
        return;
    }
    if (transform.requirements) addMaps(*transform.requirements, config, assumptions);
    for (const TransformStep& step : transform.steps) {
        if (step.expression) addMaps(*step.expression, config, assumptions);
        if (step.setsAttribute() && !step.expression && !step.dependsOnJob)
            leftOut(fmt::format("a step of `{}`", transform.knob), step.statement, "its value does not parse");
    }
}

}  // namespace

base::Assumptions unappliedInput(const PolicySet& set, const readers::Job& job, const readers::Config& config,
                                 bool isRouted) {
    base::Assumptions assumptions;
    for (const UnparsedKnob& unparsed : set.unparsed)
        assumptions.add({.kind = "unparsed-knob", .subject = unparsed.knob, .detail = unparsed.warning()});
    for (const auto* notes : {&config.notes(), &set.notes}) {
        for (const Diagnostic& note : *notes) {
            if (isSkippedInput(note)) assumptions.add(assumptionOfSkipped(note));
        }
    }
    addKnobs(config, job, isRouted, assumptions);
    addCommands(job, assumptions);
    addUnreadCommands(set, job, assumptions);
    for (const PolicyExpression& each : set) {
        if (each.isInForce && each.part <= Part::Amount) addMaps(*each.expression, config, assumptions);
    }
    for (const Transform& transform : set.transforms) {
        if (isRouted || transform.kind == Transform::Kind::Schedd) {
            addTransform(transform, config, assumptions);
        } else if (transform.kind == Transform::Kind::Route && transform.state == Transform::State::InForce) {
            assumptions.add(
                {.kind = "not-routed",
                 .weight = base::Assumption::Weight::Default,
                 .detail = Diagnostic("the job is taken to stay where it was submitted, though there are routes")
                               .label(transform.statement)
                               .hint("to follow this one", "route", transform.name)});
        }
    }
    return assumptions;
}

bool isSkippedInput(const Diagnostic& note) {
    return note.rule == "skipped-input" || note.rule == "missing-file" || note.rule == "outside-root";
}

base::Assumption assumptionOfSkipped(const Diagnostic& note) {
    const base::Location place = note.location();
    return {.kind = "skipped-input",
            .subject = place ? fmt::format("{}:{}", base::fileNameOf(place.source->name()), place.line()) : "",
            .detail = note};
}

std::vector<const grammar::Node*> userMapCalls(const grammar::Node& root) {
    std::vector<const grammar::Node*> calls;
    grammar::forEachNode(root, [&](const grammar::Node& node) {
        if (node.kind == grammar::Kind::Call && !node.operands.empty() && base::sameName(node.name, "userMap"))
            calls.push_back(&node);
    });
    return calls;
}

std::string mapNamedBy(const grammar::Node& call) {
    const auto* name = std::get_if<std::string>(&call.operands.front().bare().literal);
    return name != nullptr ? name->substr(0, name->find('.')) : "";
}

}  // namespace holdcheck::policy
