#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/report/advice.h"

namespace holdcheck::simulator {

/// How a finding is put.
struct Wording {
    AttributeHint hint = AttributeHint::SetFlag;
    bool showsTime = true;
};

/// A finding, and which of a run's hazards or events it explains, if it explains one.
struct RunFinding {
    base::Diagnostic diagnostic;
    std::optional<std::size_t> hazard;
    std::optional<std::size_t> event;

    bool isAboutSameAs(const RunFinding& other) const {
        return (hazard || event) && hazard == other.hazard && event == other.event;
    }
};

/// What a user should know about a run, gravest first: its hazards and verdicts, and why each rule fired.
/// `elsewhere`, such as "on 9.0.20 the job is held", is added to the hazards that another release treats differently.
std::vector<RunFinding> runFindingsOf(const Run& run, const std::string& elsewhere = {},
                                      AttributeHint hint = AttributeHint::SetFlag);
/// The same, as diagnostics alone.
std::vector<base::Diagnostic> findingsOf(const Run& run, const std::string& elsewhere = {},
                                         AttributeHint hint = AttributeHint::SetFlag);

base::Diagnostic explainHazard(const Hazard& hazard, const Run& run, Wording wording = {});
/// The same for one of `run.hazards`.
RunFinding hazardFindingOf(const Hazard& hazard, const Run& run, Wording wording = {});
/// For an event that has a rule and a moment.
base::Diagnostic explainEvent(const Event& event, Wording wording = {});
/// "`periodic_hold` is false", with the clauses that make it so. `when`, such as "at exit", ends the headline.
base::Diagnostic explainRule(const policy::Rule& rule, const Moment& moment, std::string_view when = {});

/// The release nearest to `run`'s that treats its hazards differently, if it has any such hazard.
std::optional<htcondor::Release> contrastingRelease(const Run& run);

}  // namespace holdcheck::simulator
