#include "tester/policy_parts.h"

#include <filesystem>

namespace holdcheck::tester {

std::vector<const policy::PolicyExpression*> policyParts(const policy::Policy& policy) {
    std::vector<const policy::PolicyExpression*> parts;
    for (const policy::PolicyExpression& part : policy.set()) {
        if (part.isInForce && part.part != policy::Part::Reason && part.part != policy::Part::Subcode)
            parts.push_back(&part);
    }
    return parts;
}

bool isInPolicyFile(const base::Location& place) {
    if (!place || place.span.size() == 0) return false;
    const std::string& name = place.source->name();
    return !name.starts_with('<') && name != "-D" && !name.ends_with(".yaml") && !name.ends_with(".yml");
}

std::string normalPath(const std::string& path) { return std::filesystem::path(path).lexically_normal().string(); }

std::string oneLineAt(const base::Location& place) {
    std::string text;
    for (std::string_view line : base::splitWords(place.text(), "\r\n")) {
        line = base::trim(line);
        if (line.ends_with('\\')) line = base::trim(line.substr(0, line.size() - 1));
        if (!line.empty() && !line.starts_with('#')) text.append(text.empty() ? "" : " ").append(line);
    }
    return text;
}

bool isConditional(const grammar::Node& node) {
    return node.kind == grammar::Kind::Conditional ||
           (node.kind == grammar::Kind::Call && base::sameName(node.name, "ifThenElse"));
}

}  // namespace holdcheck::tester
