#include "api/bridge.h"
#include "evaluator/interpreter.h"
#include "evaluator/references.h"
#include "grammar/printer.h"

namespace holdcheck {
namespace {

/// Each once. A member of a named ad is given with that ad's name, unless the ad is the expression's own.
std::vector<std::string> namesReadBy(const grammar::Node& root) {
    std::vector<std::string> names;
    base::NameMap<bool> seen;
    const grammar::Node* owner = nullptr;
    for (const grammar::Node* reference : evaluator::readsOf(root).references) {
        if (reference == owner) continue;
        std::string name = reference->name;
        if (reference->kind == grammar::Kind::Select) {
            if (reference->operands.front().kind != grammar::Kind::Name) continue;
            owner = &reference->operands.front();
            if (evaluator::specialMeaning(owner->name) != evaluator::Special::Self) name.insert(0, owner->name + '.');
        }
        if (seen.emplace(name, true).second) names.push_back(std::move(name));
    }
    return names;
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
        return Expression{grammar::print(parsed->root, release), namesReadBy(parsed->root)};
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
