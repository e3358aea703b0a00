#include "simulator/report/advice.h"

#include <fmt/core.h>

#include "evaluator/operators.h"
#include "htcondor/attributes.h"
#include "simulator/report/labels.h"

namespace holdcheck::simulator {
namespace {

using base::Diagnostic;
using evaluator::Step;

void adviseOnZeroDivisor(Diagnostic& diagnostic, const Step& divisor) {
    if (const Step* choice = conditionalBehindZero(divisor)) {
        const Step& guard = choice->operands[0];
        const bool zeroIfTrue = guard.value.isNumber() && guard.value.number() != 0;
        const bool needsBrackets =
            zeroIfTrue || guard.node->op == grammar::Op::Or || guard.node->kind == grammar::Kind::Conditional;
        diagnostic.help(fmt::format("put the guard in front: `{}{} && ...`", zeroIfTrue ? "!" : "",
                                    needsBrackets ? "(" + asWritten(guard) + ")" : asWritten(guard)));
        return;
    }
    const htcondor::AttributeInfo* info = htcondor::findAttribute(divisor.node->name);
    if (info != nullptr && !info->note.empty()) diagnostic.note(fmt::format("`{}`: {}", info->name, info->note));
    if (divisor.node->kind == grammar::Kind::Literal) return;
    const bool bindsTighter =
        divisor.node->kind != grammar::Kind::Conditional &&
        (divisor.node->kind != grammar::Kind::Binary || evaluator::isArithmetic(divisor.node->op));
    diagnostic.help(fmt::format("test the divisor first: `{} > 0 && ...`",
                                bindsTighter ? asWritten(divisor) : "(" + asWritten(divisor) + ")"));
}

std::optional<std::string> likelyMeant(const std::string& name, const evaluator::Ad& ad) {
    std::vector<std::string_view> known = htcondor::attributeNames();
    for (evaluator::Slot slot = 0; slot < ad.slotCount(); ++slot) {
        if (ad.at(slot).present && !base::sameName(ad.name(slot), name)) known.push_back(ad.name(slot));
    }
    return base::closestName(name, known);
}

void adviseOnMissing(Diagnostic& diagnostic, const Step& missing, const Moment& moment, AttributeHint hint) {
    const std::string& name = missing.node->name;
    const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
    if (info != nullptr && !info->existsIn(moment.context.release)) {
        diagnostic.note(fmt::format("HTCondor has `{}` only since {}", info->name, info->since->text()));
        return;
    }
    if (info != nullptr) diagnostic.note(fmt::format("`{}` {}", info->name, whenDefined(*info)));
    if (const auto meant = info == nullptr ? likelyMeant(name, moment.ad) : std::nullopt) {
        diagnostic.help(fmt::format("did you mean `{}`?", *meant));
    } else if (info != nullptr || htcondor::findAttributePattern(name) != nullptr) {
        diagnostic.help(fmt::format("put a guard in front: `{} =!= undefined && ...`", asWritten(missing)));
    } else if (moment.context.target != nullptr) {
        diagnostic.note(fmt::format("neither the slot nor the job has `{}` here", name));
    } else if (hint == AttributeHint::None) {
        diagnostic.note(fmt::format("HTCondor does not set `{}`", name));
    } else if (hint == AttributeHint::SetFlag) {
        diagnostic.hint(fmt::format("HTCondor does not set `{}`; if your site does", name), "set", name + "=VALUE");
    } else {
        diagnostic.help(fmt::format("HTCondor does not set `{0}`; if your site does, add `job: {{{0}: VALUE}}`", name));
    }
}

}  // namespace

std::string whenDefined(const htcondor::AttributeInfo& info) {
    using enum htcondor::DefinedFrom;
    switch (info.definedFrom) {
    case FirstUpdate: return "arrives with the job's first usage update";
    case Never: return "is never in the ad that a policy sees";
    case Exit: return "is set when the job exits, and not if a signal kills it";
    case WhileRunning:
    case WhileHeld: return fmt::format("exists only {}", nameOf(info.definedFrom));
    case Undescribed:
    case NeverGuaranteed:
    case Submit:
        return info.note.empty() ? "is not in every job's ad" : fmt::format("is not in every job's ad ({})", info.note);
    default: return fmt::format("does not exist before the job's {}", nameOf(info.definedFrom));
    }
}

void adviseOnBirth(Diagnostic& diagnostic, const Step& born, const Moment& moment, AttributeHint hint) {
    switch (born.cause) {
    case evaluator::Cause::DivisionByZero:
        if (born.operands.size() == 2) adviseOnZeroDivisor(diagnostic, born.operands[1]);
        return;
    case evaluator::Cause::MissingAttribute: return adviseOnMissing(diagnostic, born, moment, hint);
    case evaluator::Cause::NoTarget: diagnostic.help("job policy sees the job's ad alone; remove `TARGET.`"); return;
    case evaluator::Cause::TypeMismatch:
        diagnostic.help("convert one side, with `int()`, `real()` or `string()`");
        return;
    default: diagnostic.help("`holdcheck eval --explain` shows the value of each part");
    }
}

void adviseOnPrematurity(Diagnostic& diagnostic, const Prematurity& premature, const Moment& moment) {
    const std::string_view culprit =
        premature.culprits.empty() ? "" : std::string_view(premature.culprits.front().attribute);
    const htcondor::AttributeInfo* info = htcondor::findAttribute(culprit);
    const bool isPeak = info != nullptr && htcondor::isPeak(*info);
    if (premature.kind == Prematurity::Kind::TurnedTrue) {
        diagnostic.help("test for the missing value or the zero first, so that the clause is false without it");
    } else if (premature.kind == Prematurity::Kind::Misreported) {
        const bool isCpu = info != nullptr && isCpuFigure(*info);
        diagnostic.help(
            isCpu ? "usage arrives only with the starter's updates, and for some Docker and interactive jobs not at "
                    "all: wait many updates before judging it, and leave alone jobs that report nothing"
                  : "the queue rounds sizes up: test them only while `JobStatus == 2`, or use the `_RAW` attribute");
    } else if (info != nullptr && isExitStatus(*info)) {
        diagnostic.help("nothing clears the exit status; test `ExitBySignal` first, and only in `on_exit_*`");
    } else if (moment.status != htcondor::JobStatus::Running && !isPeak) {
        diagnostic.help("a release resets nothing; put `JobStatus == 2 &&` in front");
    } else if (info != nullptr && isDate(*info)) {
        diagnostic.help(
            "until the job executes, the date is the last attempt's; add `JobCurrentStartExecutingDate >= "
            "JobCurrentStartDate &&`");
    } else {
        diagnostic.help(
            "the figure carries over into the next attempt; release the job only if the limit grows past it");
    }
}

}  // namespace holdcheck::simulator
