// Causes in the user's words.
#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.h"
#include "evaluator/explanation.h"
#include "evaluator/functions.h"
#include "evaluator/interpreter.h"
#include "evaluator/operators.h"
#include "grammar/printer.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Kind;

/// Cuts at a whole character.
std::string abridged(std::string_view text) { return base::shortened(text, 100); }

std::string inBackticks(const Step& step) { return "`" + abridged(textOf(step)) + "`"; }

std::string typeWithArticle(const Step& step) {
    switch (step.value.type()) {
    case Type::Undefined:
    case Type::Error: return std::string(nameOf(step.value.type()));
    case Type::Integer: return "an integer";
    case Type::AbsoluteTime: return "an absolute time";
    case Type::RelativeTime: return "a relative time";
    case Type::Ad: return "an ad";
    default: return fmt::format("a {}", nameOf(step.value.type()));
    }
}

std::string describeMismatch(const Step& step) {
    const Step& first = step.operands.front();
    const Step& last = step.operands.back();
    switch (step.node->kind) {
    case Kind::Conditional:
    case Kind::Call: return fmt::format("the condition {} is {}", inBackticks(first), typeWithArticle(first));
    case Kind::Select: return fmt::format("{} is {}, not an ad", inBackticks(first), typeWithArticle(first));
    case Kind::Subscript:
        return fmt::format("{} looks up {} in {}", inBackticks(step), typeWithArticle(last), typeWithArticle(first));
    default: break;
    }
    std::string types = typeWithArticle(first);
    if (isLogical(step.node->op)) {
        types = typeWithArticle(truthOf(first.value.view()) == Truth::Error ? first : last);
    } else if (&last != &first) {
        types += " and " + typeWithArticle(last);
    }
    return fmt::format("`{}` cannot take {}", grammar::spelling(step.node->op), types);
}

std::string describeBadArgument(const Step& step) {
    const grammar::Node& node = *step.node;
    if (node.kind != Kind::Call)
        return fmt::format("{} has no member {}", inBackticks(step.operands.front()),
                           abridged(print(step.operands.back().value)));
    const Builtin& builtin = *findBuiltin(node.name);
    if (!builtin.takes(node.operands.size())) {
        return fmt::format("`{}` cannot take {}: it is `{}`", node.name,
                           base::counted(std::ssize(node.operands), "argument"), builtin.signature());
    }
    if (builtin.exactCase && node.name != builtin.name)
        return fmt::format("`{}` must be spelt `{}`", node.name, builtin.name);
    for (std::size_t i = 0; i < std::min(node.operands.size(), step.operands.size()); ++i) {
        const Step& argument = step.operands[i];
        if (argument.node != &node.operands[i].bare() || builtin.parameter(i).types.has(argument.value.type()))
            continue;
        return fmt::format("`{}` cannot take {} for `{}`", builtin.signature(), typeWithArticle(argument),
                           builtin.parameter(i).name);
    }
    return fmt::format("{} has no answer for these arguments", inBackticks(step));
}

std::string describeUnknownFunction(const std::string& name) {
    if (const Builtin* later = findBuiltin(name); later != nullptr && later->since)
        return fmt::format("`{}` needs HTCondor {}", name, firstReleaseWith(*later->since));
    std::vector<std::string_view> known;
    for (const FunctionFamily& family : functionFamilies()) {
        for (const Builtin& builtin : family.functions) known.push_back(builtin.name);
    }
    const std::optional<std::string> meant = base::closestName(name, known);
    return fmt::format("there is no function `{}`{}", abridged(name),
                       meant ? " (the nearest is `" + *meant + "`)" : "");
}

std::string describeCycle(const Step& step) {
    const bool isUnsure =
        step.node->kind == Kind::Conditional && !step.operands.empty() && step.operands.front().value.isUndefined();
    if (!step.node->isReference() && !isUnsure)
        return fmt::format("{} has more than {} operators and references inside each other", inBackticks(step),
                           kDeepestReference);
    if (step.operands.empty()) return inBackticks(step) + " refers to itself";
    if (step.node->kind != Kind::Conditional)
        return fmt::format("{} leads through more than {} references", inBackticks(step), kDeepestReference);
    return fmt::format("{} evaluates both branches when its condition is undefined, and one never ends",
                       inBackticks(step));
}

struct CauseWords {
    std::string_view name;
    std::string_view summary;
};

CauseWords wordsFor(Cause cause) {
    switch (cause) {
    case Cause::DivisionByZero: return {"division-by-zero", "division by zero"};
    case Cause::MissingAttribute: return {"undefined-attribute", "not defined"};
    case Cause::NoTarget: return {"no-target", "no target ad"};
    case Cause::TypeMismatch: return {"type-mismatch", "wrong type"};
    case Cause::Overflow: return {"overflow", "overflow"};
    case Cause::UnknownFunction: return {"unknown-function", "no such function"};
    case Cause::BadArgument: return {"bad-argument", "bad argument"};
    case Cause::Cycle: return {"cycle", "never ends"};
    case Cause::Written: return {"written", "written so"};
    case Cause::None: break;
    }
    return {"none", ""};
}

}  // namespace

std::string describeCause(const Step& step) {
    switch (step.cause) {
    case Cause::DivisionByZero:
        return fmt::format("{} divides {} by zero", inBackticks(step), print(step.operands.front().value));
    case Cause::MissingAttribute:
        return inBackticks(step) + (step.present ? " is set to undefined" : " is not in the ad");
    case Cause::NoTarget: return inBackticks(step) + " needs a target ad, and there is none";
    case Cause::TypeMismatch: return describeMismatch(step);
    case Cause::Overflow: return inBackticks(step) + " goes beyond the range of reals";
    case Cause::UnknownFunction: return describeUnknownFunction(step.node->name);
    case Cause::BadArgument: return describeBadArgument(step);
    case Cause::Cycle: return describeCycle(step);
    case Cause::Written:
        if (step.node->kind == Kind::Literal || step.node->kind == Kind::Call)
            return inBackticks(step) + " is written in the expression";
        return fmt::format("{} is set to {}", inBackticks(step), print(step.value));
    case Cause::None: break;
    }
    return "";
}

std::string summarise(Cause cause) { return std::string(wordsFor(cause).summary); }

std::string_view nameOf(Cause cause) { return wordsFor(cause).name; }

}  // namespace holdcheck::evaluator
