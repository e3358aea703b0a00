#include "api/bridge.h"
#include "evaluator/interpreter.h"
#include "grammar/printer.h"

namespace holdcheck {
namespace {

bool isMy(const grammar::Node& node) { return node.kind == grammar::Kind::Name && base::sameName(node.name, "MY"); }

void collectNames(const grammar::Node& node, base::NameMap<bool>& seen, std::vector<std::string>& names) {
    const grammar::Node* owner = node.kind == grammar::Kind::Select ? &node.operands.front() : nullptr;
    std::string name;
    if (node.kind == grammar::Kind::Name || node.kind == grammar::Kind::RootName ||
        (owner != nullptr && isMy(*owner))) {
        name = node.name;
    } else if (owner != nullptr && owner->kind == grammar::Kind::Name) {
        name = owner->name + "." + node.name;
    } else {
        for (const grammar::Node& operand : node.operands) collectNames(operand, seen, names);
        return;
    }
    if (seen.emplace(name, true).second) names.push_back(name);
}

evaluator::Ad adOf(const Attributes& attributes, const htcondor::Release& release) {
    evaluator::Ad ad;
    for (const auto& [name, text] : attributes) ad.set(name, api::parseNamed(name, text, release));
    return ad;
}

Value publicValue(const evaluator::Value& value) {
    using Type = evaluator::Type;
    const std::string text = evaluator::print(value);
    switch (value.type()) {
    case Type::Undefined: return {Value::Type::Undefined, text};
    case Type::Error: return {Value::Type::Error, text};
    case Type::Boolean: return {.type = Value::Type::Boolean, .text = text, .boolean = value.boolean()};
    case Type::Integer: return {.type = Value::Type::Integer, .text = text, .integer = value.integer()};
    case Type::Real: return {.type = Value::Type::Real, .text = text, .real = value.real()};
    case Type::String: return {.type = Value::Type::String, .text = text, .string = value.string()};
    case Type::AbsoluteTime: return {Value::Type::AbsoluteTime, text};
    case Type::RelativeTime: return {Value::Type::RelativeTime, text};
    case Type::List: return {Value::Type::List, text};
    case Type::Ad: break;
    }
    return {Value::Type::Ad, text};
}

}  // namespace

Expression parse(const std::string& expression, const std::string& htcondor) {
    return api::withPublicErrors([&] {
        const htcondor::Release release = api::releaseNamed(htcondor);
        const grammar::ExpressionPtr parsed = api::parseNamed("expression", expression, release);
        Expression result{grammar::print(parsed->root, release)};
        base::NameMap<bool> seen;
        collectNames(parsed->root, seen, result.names);
        return result;
    });
}

Value evaluate(const std::string& expression, const Attributes& ad, const EvaluateOptions& options) {
    return api::withPublicErrors([&] {
        evaluator::Context context{api::releaseNamed(options.htcondor), options.now};
        const evaluator::Ad my = adOf(ad, context.release);
        const evaluator::Ad target = adOf(options.target.value_or(Attributes()), context.release);
        if (options.target) context.target = &target;
        return publicValue(
            evaluator::evaluate(api::parseNamed("expression", expression, context.release), my, context));
    });
}

}  // namespace holdcheck
