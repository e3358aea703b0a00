#pragma once

#include <algorithm>

#include "evaluator/bounds.h"
#include "htcondor/attributes.h"
#include "linter/nodes.h"

// What attributes measure, by the catalogue, and what sets of values come to as truths.
namespace holdcheck::linter {

/// Null unless the node names an attribute of the catalogue.
const htcondor::AttributeInfo* catalogued(const grammar::Node& node);
bool namesAttribute(const grammar::Node& node, std::string_view attribute);
using base::isAnyOf;
/// `time()` or `CurrentTime`.
bool isClockReading(const grammar::Node& node);

using htcondor::isCpuFigure;
using htcondor::isCpuTime;
using htcondor::isDate;
using htcondor::isDiskUse;
using htcondor::isDuration;
using htcondor::isExitStatus;
using htcondor::isMemoryUse;

/// It says what kind of job this is, where the others say how far the job has got.
bool describesJob(const htcondor::AttributeInfo& info);
/// It grows from one attempt to the next, or recedes into the past: so it can end a loop.
bool marksProgress(const htcondor::AttributeInfo& info);

/// Of starts, holds and the like.
bool isCounter(const htcondor::AttributeInfo& info);
/// What the job asked for, or was given.
bool isSlotAmount(const htcondor::AttributeInfo& info);
bool isGpuUse(const htcondor::AttributeInfo& info);

using AttributeTest = bool (*)(const htcondor::AttributeInfo&);

/// The first node in the tree that names such an attribute; null if none does.
const grammar::Node* findAttributeIn(const grammar::Node& node, AttributeTest test);
const grammar::Node* findAttributeIn(const grammar::Node& node, std::string_view attribute);

/// `subject op constant`, turned round if the constant was written first.
struct ConstantTest {
    const grammar::Node* subject;
    grammar::Op op;
    double constant;
};
std::optional<ConstantTest> asConstantTest(const grammar::Node& node);
/// The operator that says the same with its operands swapped.
grammar::Op mirrored(grammar::Op op);

/// The operands of a run of `&&` or of `||`, through any parentheses.
std::vector<const grammar::Node*> chainOperands(const grammar::Node& node, grammar::Op op);
/// The clauses under `&&` and `||` alone, whose truth makes for the truth of `node`.
std::vector<const grammar::Node*> positiveClauses(const grammar::Node& node);

/// The numbers that those clauses ask the attribute to be, with `==`, `=?=` or `member`.
std::vector<std::int64_t> valuesAskedFor(const grammar::Node& node, std::string_view attribute);

bool mayBeTrue(const evaluator::Bounds& bounds);
bool mayBeFalse(const evaluator::Bounds& bounds);
/// These three are false for the empty set, which a node that is never reached has.
bool isSurelyTrue(const evaluator::Bounds& bounds);
bool isSurelyUndefined(const evaluator::Bounds& bounds);
bool isSurelyZero(const evaluator::Bounds& bounds);
/// So wide that it says nothing, as for a hole or a site's attribute.
bool isOpen(const evaluator::Bounds& bounds);

}  // namespace holdcheck::linter
