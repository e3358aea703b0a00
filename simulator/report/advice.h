#pragma once

#include "htcondor/attributes.h"
#include "simulator/run.h"

namespace holdcheck::simulator {

/// How the user of a command can give a job an attribute, if at all.
enum class AttributeHint { None, SetFlag, TestKey };

/// Why the attribute may be missing, to follow its name: "arrives with the job's first usage update".
std::string whenDefined(const htcondor::AttributeInfo& info);

/// Adds why the ERROR, UNDEFINED or NaN at `born` arises in a job ad, and what to do about it.
void adviseOnBirth(base::Diagnostic& diagnostic, const evaluator::Step& born, const Moment& moment,
                   AttributeHint hint = AttributeHint::None);

/// Adds how to keep the policy from misfiring in this way.
void adviseOnPrematurity(base::Diagnostic& diagnostic, const Prematurity& premature, const Moment& moment);

}  // namespace holdcheck::simulator
