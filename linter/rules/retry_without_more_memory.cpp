#include <fmt/core.h>

#include <algorithm>

#include "htcondor/hold_codes.h"
#include "linter/analysis/ladder.h"
#include "linter/analysis/witness.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using simulator::Event;

/// Whether the release is written for this hold, and does not merely let it through among many.
bool isWrittenFor(const PolicyExpression& release, const Resource& resource, int code) {
    const auto asksForReason = [](const Node* clause) {
        return isCallTo(*clause, "regexp") || !valuesAskedFor(*clause, "HoldReasonSubCode").empty();
    };
    return findAttributeIn(release.root(), resource.isUse) != nullptr ||
           std::ranges::count(valuesAskedFor(release.root(), "HoldReasonCode"), code) > 0 ||
           std::ranges::any_of(positiveClauses(release.root()), asksForReason);
}

/// Whether a transform, or whatever fills a hole, may make the request grow.
bool mayGrowUnseen(PolicyGroup& group, const Resource& resource) {
    const PolicyExpression* request = group.find(resource.attribute);
    const auto isRequest = [&](const std::string& name) { return base::sameName(name, resource.attribute); };
    return std::ranges::any_of(group.subject().siteAttributes, isRequest) ||
           (request != nullptr
                ? request->root().hasHole
                : group.subject().isSubmitFile && group.subject().mayBeGiven(fmt::format("request_{}", resource.word)));
}

/// The release that led to the rung.
std::optional<Sighting> releaseBefore(Search& search, Trial& trial, const Rung& rung) {
    const auto release = std::ranges::find_if(trial.run.events, [&](const Event& event) {
        return event.kind == Event::Kind::Release && event.time == rung.moment.time;
    });
    if (release == trial.run.events.end()) return std::nullopt;
    return search.sight(trial, static_cast<std::size_t>(release - trial.run.events.begin()));
}

RuleReport& reportNoGrowth(PolicyGroup& group, const Resource& resource, const Sighting& release, const Ladder& ladder,
                           std::size_t retry, std::string_view cause, Severity severity) {
    const PolicyExpression* asked = group.find(resource.attribute);
    const PolicyExpression* formula = formulaFor(group, resource);
    const Rung& rung = ladder.rungs[retry];
    const bool shrinks = rung.mebibytes < ladder.rungs[retry - 1].mebibytes;
    Diagnostic diagnostic(fmt::format("`{}` retries a job {}, with {} than before", release.policy.name, cause,
                                      shrinks ? "less" : "no more"));
    if (formula != nullptr) {
        diagnostic.label(formula->locate(formula->root()),
                         fmt::format("{} for {}", describeSize(static_cast<double>(rung.mebibytes)),
                                     retry == 1 ? "the first retry" : fmt::format("retry {}", retry)));
        labelChoices(diagnostic, *formula, rung);
    }
    diagnostic.label(release.policy.locate(release.policy.root()), "releases it");
    if (formula == nullptr && asked != nullptr)
        diagnostic.label(asked->locate(asked->root()), "the same for every attempt");
    const bool canRetry = &resource == &kMemoryResource && formula == nullptr &&
                          group.subject().release.has(htcondor::Behaviour::RetryRequestMemory);
    diagnostic.help(!group.subject().isSubmitFile && formula == nullptr
                        ? "leave this hold out of the release, or make the request grow in a `JOB_TRANSFORM`"
                    : canRetry ? "use `retry_request_memory` in place of the release"
                               : "make the request grow with each retry, as in `2048 * (NumJobStarts + 1)`");
    RuleReport& report = group.search().report(release, release.step, std::move(diagnostic),
                                               mayGrowUnseen(group, resource) ? Severity::Note : severity);
    return asked != nullptr ? report.restsOn(*asked) : report;
}

/// A job that the files' own limits hold, or the machine's.
void checkFirstRetry(PolicyGroup& group, const Resource& resource, Trial& trial) {
    Search& search = group.search();
    const std::vector<Event>& events = trial.run.events;
    if (events.size() < 3 || events[1].kind != Event::Kind::Hold || events[2].kind != Event::Kind::Release) return;
    const Ladder ladder = ladderOf(search, trial, resource);
    if (ladder.rungs.size() < 2 || ladder.rungs[1].mebibytes > ladder.rungs[0].mebibytes) return;
    std::optional<Sighting> release = search.sight(trial, 2);
    const Event& hold = events[1];
    if (!release || !isHoldFor(hold, resource)) return;
    const PolicyExpression* holder = search.policyOf(hold.rule);
    if (holder != nullptr) {
        const std::optional<Sighting> holding = search.sight(trial, 1);
        // A fixed limit is met again whatever the job asks for.
        const auto isRequest = [&](const evaluator::Step* step) {
            return namesAttribute(*step->node, resource.attribute);
        };
        if (!holding || (&resource == &kDiskResource && std::ranges::none_of(holding->decidingAttributes(), isRequest)))
            return;
        std::ranges::copy(holding->grounds, std::back_inserter(release->grounds));
    }
    const bool isMeant = holder != nullptr || formulaFor(group, resource) != nullptr ||
                         isWrittenFor(release->policy, resource, hold.reason.code);
    RuleReport& report =
        reportNoGrowth(group, resource, *release, ladder, 1, fmt::format("that ran out of {}", resource.word),
                       isMeant ? Severity::Warning : Severity::Note);
    // What the leftover peak does to the retry has the same cause.
    if (holder != nullptr) report.blames(*holder);
}

/// A ladder that starts well, and then stands still or steps back.
void checkLaterRetries(PolicyGroup& group, const Resource& resource, const Ladder& ladder) {
    for (std::size_t retry = 2; retry < ladder.rungs.size(); ++retry) {
        const std::int64_t step = ladder.rungs[retry].mebibytes - ladder.rungs[retry - 1].mebibytes;
        if (step > 0) continue;
        // To stand still at a ceiling wastes a retry, but harms no job.
        if (const auto release = releaseBefore(group.search(), *ladder.trial, ladder.rungs[retry]))
            reportNoGrowth(group, resource, *release, ladder, retry,
                           fmt::format("that ran out of {} again", resource.word),
                           step < 0 ? Severity::Warning : Severity::Note);
        return;
    }
}

/// Pools and machines that poll memory hold with codes of their own. A release that lists one beside the kernel's
/// means it for memory, and so should the request.
void checkOtherMemoryHolds(PolicyGroup& group, const PolicyExpression& formula) {
    namespace hold_code = htcondor::hold_code;
    const auto isAskedFor = [&](int code) {
        return std::ranges::any_of(group.conditions({Role::Release}), [&](const PolicyExpression* release) {
            return std::ranges::count(valuesAskedFor(release->root(), "HoldReasonCode"), code) > 0;
        });
    };
    const auto tellsCodesApart = [](const htcondor::AttributeInfo& info) {
        return isAnyOf(info.name, {"LastHoldReasonCode", "NumHoldsByReason"});
    };
    if (!group.reads(formula, tellsCodesApart)) return;
    const auto grows = [](const Ladder& ladder) { return ladder.rungs[1].mebibytes > ladder.rungs[0].mebibytes; };
    std::vector<std::pair<int, Ladder>> ladders;
    for (const int code : {hold_code::kOutOfResources, hold_code::kSystemPolicy, hold_code::kStartdHeldJob}) {
        Ladder ladder = isAskedFor(code) ? climb(group, kMemoryResource, code, 1) : Ladder();
        if (ladder.trial != nullptr) ladders.emplace_back(code, std::move(ladder));
    }
    if (std::ranges::none_of(ladders, [&](const auto& entry) { return grows(entry.second); })) return;
    for (const auto& [code, ladder] : ladders) {
        const Origin holder = code == hold_code::kSystemPolicy ? Origin::System : Origin::Machine;
        // Where the files have the policy that gives the code, a job has been run into it.
        const auto givesCode = [&](const PolicyExpression& other) {
            return other.origin == holder && (other.role == Role::Hold || other.role == Role::WantHold);
        };
        if (grows(ladder) || code == hold_code::kOutOfResources ||
            std::ranges::any_of(*group.subject().pool, givesCode))
            continue;
        const auto release = releaseBefore(group.search(), *ladder.trial, ladder.rungs[1]);
        if (!release) continue;
        const std::string cause = fmt::format("that was held for its memory with code {}", code);
        reportNoGrowth(group, kMemoryResource, *release, ladder, 1, cause, Severity::Warning)
            .finding->assumptions.add(
                {.kind = "hold-is-for-memory",
                 .subject = std::to_string(code),
                 .weight = base::Assumption::Weight::Default,
                 .detail = Diagnostic(fmt::format("a hold with code {} was taken to be for memory", code))
                               .hint("to have the pool's own holds judged", "config", "FILE")});
    }
}

/// Few machines enforce the disk, so a job is run into that hold only if a release asks for it by its subcode.
void checkDiskRetry(PolicyGroup& group) {
    const auto asksForIt = [](const PolicyExpression* release) {
        return std::ranges::count(valuesAskedFor(release->root(), "HoldReasonSubCode"), kDiskResource.subcode) > 0;
    };
    if (std::ranges::none_of(group.conditions({Role::Release}), asksForIt)) return;
    const Ladder ladder = climb(group, kDiskResource, htcondor::hold_code::kOutOfResources, 1);
    if (ladder.trial == nullptr || ladder.rungs[1].mebibytes > ladder.rungs[0].mebibytes) return;
    if (const auto release = releaseBefore(group.search(), *ladder.trial, ladder.rungs[1]))
        reportNoGrowth(group, kDiskResource, *release, ladder, 1, "that ran out of disk", Severity::Warning);
}

void checkRetryCommand(PolicyGroup& group) {
    const readers::Definition* command = group.subject().macros->definitionOf("retry_request_memory");
    if (command == nullptr || !group.subject().isSubmitFile || mayGrowUnseen(group, kMemoryResource)) return;
    const Ladder ladder = climb(group, kMemoryResource, htcondor::hold_code::kOutOfResources, 1);
    if (ladder.trial == nullptr || ladder.rungs[1].mebibytes > ladder.rungs[0].mebibytes) return;
    Diagnostic diagnostic(fmt::format("`{}` asks for no more than the first attempt had", command->place.text()));
    diagnostic.label(command->place,
                     fmt::format("{}, after {}", describeSize(static_cast<double>(ladder.rungs[1].mebibytes)),
                                 describeSize(static_cast<double>(ladder.rungs[0].mebibytes))));
    group.context().report(std::move(diagnostic), Severity::Warning, witnessOf(group, *ladder.trial));
}

void checkRetryWithoutMoreMemory(PolicyGroup& group) {
    checkRetryCommand(group);
    checkDiskRetry(group);
    if (group.conditions({Role::Release}).empty()) return;
    for (const Resource* resource : {&kMemoryResource, &kDiskResource}) {
        for (Trial* trial : group.search().trials(resource->probe)) checkFirstRetry(group, *resource, *trial);
        const PolicyExpression* formula = formulaFor(group, *resource);
        if (formula == nullptr) continue;
        const Ladder& ladder = group.ladder(*resource);
        if (ladder.rungs.size() > 1 && ladder.rungs[1].mebibytes > ladder.rungs[0].mebibytes)
            checkLaterRetries(group, *resource, ladder);
        if (resource == &kMemoryResource) checkOtherMemoryHolds(group, *formula);
    }
}

}  // namespace

RuleCheck retryWithoutMoreMemoryCheck() {
    return {Severity::Warning, Layer::Retry, inEachGroup<checkRetryWithoutMoreMemory>};
}

}  // namespace holdcheck::linter
