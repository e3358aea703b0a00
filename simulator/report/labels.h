#pragma once

#include <string>

#include "base/diagnostic.h"
#include "evaluator/explanation.h"

namespace holdcheck::simulator {

/// A value as people read it in a label: `NaN`, `0.0621`, `undefined`, a long string cut short.
std::string briefly(const evaluator::Value& value);

/// The step as its author wrote it, macro references unexpanded, on one line and cut short if long.
std::string asWritten(const evaluator::Step& step);

/// What went wrong at a step that has a cause, for a headline above the labels.
std::string causeInBrief(const evaluator::Step& born);

/// Labels the clauses that gave `condition` its value, such as "true: 7325 > 2048".
void labelDecidingClauses(base::Diagnostic& diagnostic, const evaluator::Step& condition);

/// Labels `born`, a step below `root` at which an ERROR, UNDEFINED or NaN arose, and the values that led to it.
void labelBirth(base::Diagnostic& diagnostic, const evaluator::Step& root, const evaluator::Step& born);

/// If `step` is zero because a conditional chose a literal zero, that conditional.
const evaluator::Step* conditionalBehindZero(const evaluator::Step& step);

}  // namespace holdcheck::simulator
