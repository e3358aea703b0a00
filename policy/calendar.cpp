#include "policy/calendar.h"

#include <algorithm>

#include "base/text.h"
#include "evaluator/operators.h"
#include "htcondor/attributes.h"

namespace holdcheck::policy {
namespace {

using grammar::Kind;
using grammar::Node;
using grammar::Op;

bool isLargeAsDate(const Node& node) {
    constexpr double kEarliestDate = 1e9;
    const auto* integer = std::get_if<std::int64_t>(&node.literal);
    const auto* real = std::get_if<double>(&node.literal);
    return (integer != nullptr && static_cast<double>(*integer) >= kEarliestDate) ||
           (real != nullptr && *real >= kEarliestDate);
}

/// What one part of an expression has to do with dates.
struct DateContent {
    int dates = 0;                ///< Those added, less those subtracted.
    bool mayHoldDate = false;     ///< Any part reads the clock, a date or an attribute that HTCondor does not define.
    bool hasLargeNumber = false;  ///< That no comparison has shown to be a size or a count.
    bool tellsTimesApart = false;
};

DateContent dateContentOf(const Node& node) {
    DateContent content{.hasLargeNumber = isLargeAsDate(node)};
    if (node.isReference()) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(node.name);
        content.dates =
            base::sameName(node.name, "CurrentTime") || (info != nullptr && info->unit == "epoch s") ? 1 : 0;
        content.mayHoldDate = content.dates != 0 || info == nullptr;
        if (node.kind != Kind::Select || node.operands[0].isReference()) return content;
    }
    if (node.kind == Kind::Call && base::sameName(node.name, "time")) return {.dates = 1, .mayHoldDate = true};
    content.tellsTimesApart = node.op == Op::Modulo ||
                              (node.kind == Kind::Call && (base::lower(node.name).find("time") != std::string::npos ||
                                                           base::sameName(node.name, "random")));
    const bool scales = node.op == Op::Multiply || node.op == Op::Divide;
    for (const Node& operand : node.operands) {
        const DateContent part = dateContentOf(operand);
        if (node.op == Op::Add || node.op == Op::Subtract) {
            content.dates += node.op == Op::Subtract && &operand != node.operands.data() ? -part.dates : part.dates;
        } else if (node.op == Op::None || evaluator::isElvis(node.op)) {
            content.dates = std::max(content.dates, part.dates);
        }
        content.mayHoldDate |= part.mayHoldDate;
        content.hasLargeNumber |= part.hasLargeNumber;
        content.tellsTimesApart |= part.tellsTimesApart || (scales && part.dates > 0);
    }
    if (evaluator::isAnyComparison(node.op) && !content.mayHoldDate) content.hasLargeNumber = false;
    return content;
}

}  // namespace

bool tellsTimesApart(const Node& root) {
    const DateContent content = dateContentOf(root);
    return content.tellsTimesApart || content.hasLargeNumber;
}

}  // namespace holdcheck::policy
