#include "simulator/report/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/printer.h"
#include "simulator/conditions.h"
#include "simulator/job_state.h"
#include "simulator/report/labels.h"
#include "simulator/report/summary.h"

namespace holdcheck::simulator {
namespace {

using base::Diagnostic;
using base::formatClock;
using base::Severity;
using evaluator::Step;
using htcondor::Behaviour;
using policy::Role;
using policy::Rule;

/// A policy that came from a record has no file to point at.
void quoteIfUnplaced(Diagnostic& diagnostic, const Rule& rule) {
    if (diagnostic.labels.empty()) diagnostic.label(rule.expression()->text.locateAll());
    if (diagnostic.labels.empty())
        diagnostic.note(fmt::format("`{}` is `{}`", rule.name, grammar::print(rule.expression()->root)));
}

void labelValueOfRule(Diagnostic& finding, const Rule& rule, const Step& root) {
    if (const Step* born = evaluator::birthplace(root)) {
        finding.note(causeInBrief(*born));
        labelBirth(finding, root, *born);
    }
    labelDecidingClauses(finding, root);
    quoteIfUnplaced(finding, rule);
}

/// Whether an old shadow would hold the job for it.
bool dependsOnRelease(const Hazard& hazard) {
    const Role role = hazard.rule->role;
    const bool inShadow =
        role == Role::Hold || role == Role::Remove || role == Role::ExitHold || role == Role::ExitRemove;
    return inShadow && !hazard.rule->system && hazard.kind != Hazard::Kind::NaN;
}

std::string consequenceOf(const Hazard& hazard, const Run& run) {
    if (hazard.heldJob)
        return fmt::format("HTCondor {} holds a job whose policy is not a number, with code 5", run.release.text());
    if (std::ranges::count(run.blind, hazard.rule) > 0)
        return "the policy is blind: it never gave a number, so it could never act";
    if (hazard.kind == Hazard::Kind::NaN)
        return "NaN compares false with everything, so the test does nothing, and no error shows";
    return "HTCondor ignores such a result, so the policy is off for that time";
}

const grammar::Node* birthNodeOf(const Hazard& hazard) {
    const Step root = hazard.moment->explain(*hazard.rule);
    const Step* born = evaluator::birthplace(root);
    return born != nullptr ? born->node : nullptr;
}

void addHazardFindings(std::vector<RunFinding>& findings, const Run& run, const std::string& elsewhere,
                       AttributeHint hint) {
    // One division gives NaN for 0.0 and ERROR for the rest: one cause, so one report.
    std::vector<const Hazard*> hazards;
    hazards.reserve(run.hazards.size());
    for (const Hazard& hazard : run.hazards) hazards.push_back(&hazard);
    std::ranges::stable_sort(hazards, {},
                             [](const Hazard* h) { return std::pair(!h->heldJob, h->kind == Hazard::Kind::NaN); });
    std::vector<std::pair<const Rule*, const grammar::Node*>> causes;
    const std::size_t first = findings.size();
    for (const Hazard* hazard : hazards) {
        const std::pair cause(hazard->rule.get(), birthNodeOf(*hazard));
        const auto known = std::ranges::find(causes, cause);
        if (known != causes.end()) {
            findings[first + static_cast<std::size_t>(known - causes.begin())].diagnostic.note(
                fmt::format("for the same cause, it {} {}", phraseOf(hazard->kind), whenOf(*hazard)));
            continue;
        }
        causes.push_back(cause);
        findings.push_back(hazardFindingOf(*hazard, run, {hint}));
        if (!elsewhere.empty() && dependsOnRelease(*hazard)) findings.back().diagnostic.note(elsewhere);
    }
}

void addEventFindings(std::vector<RunFinding>& findings, const Run& run) {
    std::vector<std::pair<const Rule*, std::string>> explained;
    for (const Event& event : run.events) {
        const bool isHazard = event.premature && event.premature->kind == Prematurity::Kind::NotANumber;
        if (!event.stopsJob() || !event.moment || isHazard) continue;
        Diagnostic finding = explainEvent(event);
        for (const auto& [rule, step] : run.transformSteps) {
            if (rule == event.rule) finding.label(step.location, step.text);
        }
        const std::pair key(event.rule.get(), finding.rule);
        if (std::ranges::count(explained, key) > 0) continue;
        explained.emplace_back(key);
        findings.push_back(
            {.diagnostic = std::move(finding), .event = static_cast<std::size_t>(&event - run.events.data())});
    }
}

void addLoopFinding(std::vector<RunFinding>& findings, const Run& run) {
    const auto restarts = [](const Event& event) {
        return event.moment && event.kind != Event::Kind::Hold && event.kind != Event::Kind::Remove;
    };
    const auto last = std::ranges::find_if(run.events.rbegin(), run.events.rend(), restarts);
    if (last == run.events.rend()) return;
    Diagnostic finding(fmt::format("`{}` restarts the job {}", last->rule->name,
                                   run.loopIsProved ? "for ever" : "with no end in sight"));
    finding.as(Severity::Error, "loop");
    labelDecidingClauses(finding, last->moment->explain(*last->rule));
    quoteIfUnplaced(finding, *last->rule);
    const Event& lastHold = *std::ranges::find_if(
        run.events.rbegin(), run.events.rend(), [](const Event& event) { return event.kind != Event::Kind::Release; });
    if (lastHold.kind == Event::Kind::Hold && lastHold.beforeExecute) {
        finding.note("the job is held before it executes, so `NumJobStarts` does not grow")
            .help("count `JobRunCount`, which does");
    } else if (lastHold.kind == Event::Kind::Hold && !lastHold.runTime) {
        finding.note("the job is held while idle, so neither `NumJobStarts` nor `JobRunCount` grows")
            .help("put `JobStatus == 2 &&` in front of the hold");
    } else {
        // Only a shadow counts completions.
        const char* retries = universeOf(run.final) == Universe::Vanilla
                                  ? "bound the retries: `... || NumJobCompletions >= 3`"
                                  : "bound the retries: `... || JobRunCount >= 3`";
        finding.help(last->rule->role == Role::ExitRemove ? retries : "bound the restarts: `... && JobRunCount < 3`");
    }
    findings.push_back({std::move(finding)});
}

/// Says so if `rule` would end the hold in time, but for an earlier rule that is not a number.
std::optional<Diagnostic> hiddenRuleFinding(const policy::RulePtr& rule, const Run& run) {
    Moment later = *run.last;
    later.context.now += Conditions().horizon;
    const policy::Pool pool;
    const policy::Check check{later.ad, later.context, pool, later.status};
    if (!policy::decide({rule}, check)) return std::nullopt;
    const auto place = std::ranges::find(run.lastRules, rule);
    const auto hider = std::find_if(run.lastRules.begin(), place, [&](const policy::RulePtr& earlier) {
        return !policy::decide({earlier, rule}, check);
    });
    if (hider == place) return std::nullopt;
    Diagnostic finding(fmt::format("`{}` would {} the job, but `{}` hides it", rule->name,
                                   rule->role == Role::Release ? "release" : "remove", (*hider)->name));
    quoteIfUnplaced(finding, *rule);
    return finding.as(Severity::Warning, "stranded")
        .note(fmt::format("HTCondor {} does not get to this rule while `{}` is not a number", run.release.text(),
                          (*hider)->name));
}

void addStrandedFindings(std::vector<RunFinding>& findings, const Run& run) {
    for (const policy::RulePtr& rule : run.lastRules) {
        if (std::optional<Diagnostic> hidden = hiddenRuleFinding(rule, run)) {
            findings.push_back({std::move(*hidden)});
            continue;
        }
        if (rule->role != Role::Release || std::ranges::count(run.blind, rule) > 0) continue;
        Diagnostic finding(fmt::format("`{}` never releases the job from {} hold", rule->name,
                                       run.count(Event::Kind::Hold) > 1 ? "its last" : "this"));
        labelValueOfRule(finding, *rule, run.last->explain(*rule));
        findings.push_back({finding.as(Severity::Note, "stranded")});
    }
}

}  // namespace

Diagnostic explainHazard(const Hazard& hazard, const Run& run, Wording wording) {
    const Step root = hazard.moment->explain(*hazard.rule);
    const Step* born = evaluator::birthplace(root);
    const bool isBlind = std::ranges::count(run.blind, hazard.rule) > 0;
    Diagnostic finding(fmt::format("`{}` {}{}{}", hazard.rule->name, phraseOf(hazard.kind),
                                   wording.showsTime ? " " + whenOf(hazard) : "",
                                   born != nullptr ? ": " + causeInBrief(*born) : ""));
    finding.as(hazard.heldJob || isBlind ? Severity::Error
               : isHarmless(hazard, run) ? Severity::Note
                                         : Severity::Warning,
               std::string(born != nullptr ? nameOf(born->cause) : "not-a-number"));
    finding.note(consequenceOf(hazard, run));
    if (born != nullptr) {
        labelBirth(finding, root, *born);
        adviseOnBirth(finding, *born, *hazard.moment, wording.hint);
    } else {
        finding.label(root.expression->locate(*root.node), briefly(root.value));
        if (root.value.isString()) finding.help("a policy is an expression; remove the quotes");
    }
    quoteIfUnplaced(finding, *hazard.rule);
    return finding;
}

RunFinding hazardFindingOf(const Hazard& hazard, const Run& run, Wording wording) {
    return {explainHazard(hazard, run, wording), static_cast<std::size_t>(&hazard - run.hazards.data())};
}

Diagnostic explainEvent(const Event& event, Wording wording) {
    const std::string_view verb = event.kind == Event::Kind::Vacate ? "evict" : nameOf(event.kind);
    Diagnostic finding(fmt::format("`{}` {}s the job{}{}", event.rule->name, verb,
                                   wording.showsTime ? " at " + formatClock(event.time) : "",
                                   event.premature ? ", prematurely: " + event.premature->explanation : ""));
    finding.as(Severity::Note, "policy-fires");
    labelDecidingClauses(finding, event.moment->explain(*event.rule));
    quoteIfUnplaced(finding, *event.rule);
    if (event.premature) {
        finding.as(Severity::Error, std::string(nameOf(event.premature->kind)));
        for (const Prematurity::Culprit& culprit : event.premature->culprits) {
            finding.note(fmt::format("`{}` reads {}; for this attempt, it is {}", culprit.attribute,
                                     briefly(culprit.seen), briefly(culprit.truth)));
        }
        adviseOnPrematurity(finding, *event.premature, *event.moment);
    } else if (event.holdsFinishedJob()) {
        finding.as(Severity::Warning, "held-at-exit")
            .note("the job had finished its work; if released, it runs again from the start")
            .note("periodic expressions are evaluated again as the job ends, on its last report")
            .help("leave room between the limit and what a sound job reaches");
    }
    return finding;
}

Diagnostic explainRule(const Rule& rule, const Moment& moment, std::string_view when) {
    const Step root = moment.explain(rule);
    Diagnostic finding(fmt::format("`{}` is {}{}{}", rule.name, briefly(root.value), when.empty() ? "" : " ", when));
    labelValueOfRule(finding.as(Severity::Note), rule, root);
    return finding;
}

std::vector<RunFinding> runFindingsOf(const Run& run, const std::string& elsewhere, AttributeHint hint) {
    std::vector<RunFinding> findings;
    addHazardFindings(findings, run, elsewhere, hint);
    addEventFindings(findings, run);
    if (run.loops) addLoopFinding(findings, run);
    if (run.ending == Ending::Stranded) addStrandedFindings(findings, run);
    std::ranges::stable_sort(findings, std::greater{},
                             [](const RunFinding& finding) { return finding.diagnostic.severity; });
    return findings;
}

std::vector<Diagnostic> findingsOf(const Run& run, const std::string& elsewhere, AttributeHint hint) {
    std::vector<Diagnostic> diagnostics;
    for (RunFinding& finding : runFindingsOf(run, elsewhere, hint))
        diagnostics.push_back(std::move(finding.diagnostic));
    return diagnostics;
}

std::optional<htcondor::Release> contrastingRelease(const Run& run) {
    if (std::ranges::none_of(run.hazards, dependsOnRelease)) return std::nullopt;
    if (!run.release.has(Behaviour::NonNumberIsIgnored)) return htcondor::Release();
    const std::vector<htcondor::Release>& releases = htcondor::longLivedReleases();
    return *std::ranges::find_if(releases.rbegin(), releases.rend(), [](const htcondor::Release& release) {
        return !release.has(Behaviour::NonNumberIsIgnored);
    });
}

}  // namespace holdcheck::simulator
