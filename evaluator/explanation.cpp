#include "evaluator/explanation.h"

#include <algorithm>

#include "evaluator/explain/causes.h"
#include "evaluator/explain/recorder.h"
#include "evaluator/nan.h"
#include "evaluator/operators.h"
#include "grammar/printer.h"

namespace holdcheck::evaluator {
namespace {

bool isOverruled(const Step& step, const Step& operand) {
    if (!isLogical(step.node->op) || step.cause == Cause::Cycle) return false;
    return truthOf(operand.value.view()) != truthOf(step.value.view());
}

void addDecidingSteps(const Step& step, std::vector<const Step*>& steps) {
    for (const Step& operand : step.operands) {
        if (isOverruled(step, operand)) continue;
        steps.push_back(&operand);
        addDecidingSteps(operand, steps);
    }
}

}  // namespace

Step explain(const grammar::ExpressionPtr& expression, const Ad& ad, const Context& context) {
    Step root = recordSteps(expression, expression->root, ad, context, base::kEvaluationSteps);
    addExactResults(root, ad, context);
    return root;
}

const Step* birthplace(const Step& step) {
    if (step.value.isUndefined() || step.value.isError() || isNaN(step.value.view())) return originOf(step);
    const std::vector<const Step*> steps = decidingSteps(step);
    const auto nan = std::ranges::find_if(steps, [](const Step* below) { return isNaN(below->value.view()); });
    return nan == steps.end() ? nullptr : originOf(**nan);
}

std::vector<const Step*> decidingSteps(const Step& step) {
    std::vector<const Step*> steps{&step};
    addDecidingSteps(step, steps);
    return steps;
}

bool losesExactness(const Step& step) {
    return !step.exact.empty() && std::ranges::all_of(step.operands, &std::string::empty, &Step::exact);
}

std::string textOf(const Step& step) {
    const std::string_view whole = step.expression ? std::string_view(step.expression->text.text()) : "";
    const base::Span span = step.node->span;
    if (span.size() == 0 || span.end > whole.size()) return grammar::print(*step.node);
    const std::string_view written = whole.substr(span.begin, span.size());
    return written.find_first_of("\t\r\n") == std::string_view::npos ? std::string(written)
                                                                     : grammar::print(*step.node);
}

}  // namespace holdcheck::evaluator
