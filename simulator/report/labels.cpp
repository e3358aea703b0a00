#include "simulator/report/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/utf8.h"
#include "grammar/printer.h"

namespace holdcheck::simulator {
namespace {

using base::Diagnostic;
using evaluator::Step;
using grammar::Kind;
using grammar::Op;

constexpr std::size_t kMostLabels = 12;

base::Location whereWritten(const Step& step) { return step.expression->locate(*step.node); }
base::Location whereUsed(const Step& step) { return step.expression->text.locateUse(step.span); }

void addLabel(Diagnostic& diagnostic, const base::Location& location, std::string text) {
    const bool isNew =
        std::ranges::none_of(diagnostic.labels, [&](const base::Label& l) { return l.location == location; });
    if (isNew && diagnostic.labels.size() < kMostLabels) diagnostic.label(location, std::move(text));
}

bool isChoice(const Step& step) { return grammar::isChoice(*step.node) && step.operands.size() == 2; }

bool isComparisonStep(const Step& step) {
    return step.node->op >= Op::Less && step.node->op <= Op::IsNot && step.operands.size() == 2;
}

bool isZeroStep(const Step& step) { return step.value.isNumber() && step.value.number() == 0; }

void labelUnlessLiteral(Diagnostic& diagnostic, const Step& step) {
    if (step.node->kind != Kind::Literal) addLabel(diagnostic, whereUsed(step), briefly(step.value));
}

void labelChoice(Diagnostic& diagnostic, const Step& choice) {
    labelDecidingClauses(diagnostic, choice.operands[0]);
    const Step& chosen = choice.operands[1];
    addLabel(diagnostic, whereUsed(chosen),
             chosen.node->kind == Kind::Literal ? "chosen" : "chosen: " + briefly(chosen.value));
}

/// Shows both sides of the ratio that a compared figure rests on, if it rests on one.
void labelRatio(Diagnostic& diagnostic, const Step& step) {
    if (step.node->op == Op::Multiply) {
        for (const Step& factor : step.operands) labelRatio(diagnostic, factor);
    } else if (step.node->op == Op::Divide && step.operands.size() == 2 &&
               step.operands[1].node->kind != Kind::Literal) {
        for (const Step& side : step.operands) labelUnlessLiteral(diagnostic, side);
    }
}

/// The nearest step on the way from `step` down to `target` that has a place in a file.
const Step* nearestWritten(const Step& step, const Step& target, bool& found) {
    found = &step == &target;
    for (const Step& operand : step.operands) {
        if (found) break;
        if (const Step* inner = nearestWritten(operand, target, found)) return inner;
    }
    return found && whereWritten(step) ? &step : nullptr;
}

}  // namespace

std::string briefly(const evaluator::Value& value) {
    constexpr std::size_t kLongestValue = 60;
    if (value.type() != evaluator::Type::Real) return base::shortened(print(value), kLongestValue);
    if (std::isnan(value.real())) return "NaN";
    if (std::isinf(value.real())) return value.real() < 0 ? "-INF" : "INF";
    const std::string text =
        std::abs(value.real()) < 1000 ? fmt::format("{:.4g}", value.real()) : fmt::format("{:.1f}", value.real());
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string asWritten(const Step& step) {
    constexpr std::size_t kLongestQuote = 100;
    const base::Location place = step.expression->text.locateUse(step.node->span);
    const bool isOneLine = place && place.text().find('\n') == std::string_view::npos;
    return base::shortened(isOneLine ? std::string(place.text()) : grammar::print(*step.node), kLongestQuote);
}

std::string causeInBrief(const Step& born) {
    if (born.cause != evaluator::Cause::DivisionByZero || born.operands.empty()) return describeCause(born);
    return fmt::format("it divides {} by zero", briefly(born.operands.front().value));
}

void labelDecidingClauses(Diagnostic& diagnostic, const Step& condition) {
    const Op op = condition.node->op;
    if (op == Op::And || op == Op::Or || op == Op::Not) {
        // The one operand that settled it, if there is one; else all that were evaluated.
        const auto settles = [&](const Step& operand) {
            return op != Op::Not && operand.value.isNumber() && isZeroStep(operand) == (op == Op::And);
        };
        const auto settler = std::ranges::find_if(condition.operands, settles);
        // Last first: guards come in front, and the first label is the main one.
        for (auto operand = condition.operands.rbegin(); operand != condition.operands.rend(); ++operand) {
            if (settler == condition.operands.end() || &*operand == &*settler)
                labelDecidingClauses(diagnostic, *operand);
        }
    } else if (isChoice(condition)) {
        for (const Step& operand : condition.operands) labelDecidingClauses(diagnostic, operand);
    } else if (isComparisonStep(condition)) {
        addLabel(diagnostic, whereWritten(condition),
                 fmt::format("{}: {} {} {}", briefly(condition.value), briefly(condition.operands[0].value),
                             spelling(op), briefly(condition.operands[1].value)));
        for (const Step& side : condition.operands) labelRatio(diagnostic, side);
    } else {
        addLabel(diagnostic, whereWritten(condition), briefly(condition.value));
        const bool standsForExpression = condition.node->kind == Kind::Name && condition.operands.size() == 1;
        if (standsForExpression) labelDecidingClauses(diagnostic, condition.operands[0]);
    }
}

const Step* conditionalBehindZero(const Step& step) {
    if (!isZeroStep(step)) return nullptr;
    if (isChoice(step))
        return step.operands[1].node->kind == Kind::Literal ? &step : conditionalBehindZero(step.operands[1]);
    if (step.node->op == Op::Subtract || step.node->op == Op::Add) return nullptr;
    for (const Step& operand : step.operands) {
        if (const Step* choice = conditionalBehindZero(operand)) return choice;
    }
    return nullptr;
}

void labelBirth(Diagnostic& diagnostic, const Step& root, const Step& born) {
    bool found = false;
    const Step* written = nearestWritten(root, born, found);
    if (written != &born) {
        if (written != nullptr) addLabel(diagnostic, whereWritten(*written), briefly(written->value));
    } else if (born.cause == evaluator::Cause::DivisionByZero && born.operands.size() == 2) {
        const Step& divisor = born.operands[1];
        addLabel(diagnostic, whereUsed(divisor), briefly(divisor.value));
        labelUnlessLiteral(diagnostic, born.operands[0]);
        if (const Step* choice = conditionalBehindZero(divisor)) labelChoice(diagnostic, *choice);
    } else {
        addLabel(diagnostic, whereWritten(born), briefly(born.value));
        for (const Step& operand : born.operands) {
            if (born.node->kind != Kind::Select) labelUnlessLiteral(diagnostic, operand);
        }
    }
}

}  // namespace holdcheck::simulator
