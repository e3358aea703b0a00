#include <algorithm>

#include "base/text.h"
#include "evaluator/functions/families.h"

namespace holdcheck::evaluator {

Builtin Builtin::with(Dependence how) const {
    Builtin result = *this;
    result.dependence = how;
    return result;
}

bool Builtin::takes(std::size_t count) const {
    const auto required = static_cast<std::size_t>(std::ranges::count(parameters, Parameter::One, &Parameter::count));
    return count >= required &&
           (count <= parameters.size() || (!parameters.empty() && parameters.back().count == Parameter::Many));
}

const Parameter& Builtin::parameter(std::size_t index) const {
    return parameters[std::min(index, parameters.size() - 1)];
}

std::string Builtin::signature() const {
    std::string text = std::string(name) + '(';
    std::string closers = ")";
    for (const Parameter& each : parameters) {
        const bool first = &each == parameters.data();
        if (each.count == Parameter::Optional) {
            text += first ? "[" : " [";
            closers.insert(0, "]");
        }
        text.append(first ? "" : ", ").append(each.name).append(each.count == Parameter::Many ? "..." : "");
    }
    return text + closers;
}

const std::vector<FunctionFamily>& functionFamilies() {
    static const std::vector<FunctionFamily> families{
        typeFunctions(),    numberFunctions(),     listFunctions(), stringFunctions(),     versionFunctions(),
        patternFunctions(), stringListFunctions(), timeFunctions(), expressionFunctions(), jobFunctions()};
    return families;
}

const Builtin* findBuiltin(std::string_view name) {
    static const auto byName = [] {
        base::NameMap<const Builtin*> map;
        for (const FunctionFamily& family : functionFamilies())
            for (const Builtin& builtin : family.functions) map.emplace(builtin.name, &builtin);
        return map;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

const Builtin* findBuiltin(std::string_view name, const htcondor::Release& release) {
    const Builtin* const builtin = findBuiltin(name);
    return builtin != nullptr && builtin->existsIn(release) ? builtin : nullptr;
}

Value callOnValues(const Builtin& builtin, std::string_view spelling, std::span<const View> arguments,
                   const Context& context, Budget& budget) {
    return Call(spelling, arguments, context, budget).invoke(builtin);
}

}  // namespace holdcheck::evaluator
