#pragma once

#include <string>
#include <vector>

#include "grammar/parser.h"
#include "grammar/printer.h"
#include "policy/policy_loader.h"
#include "tests/support/workspace.h"

namespace holdcheck::policy {

/// A configuration and a submit file in a folder of their own.
struct Site {
    tests::Workspace folder;
    base::DiskFiles files;
    PolicyFiles named;
    htcondor::Release release;

    /// With no `commands` there is no submit file.
    explicit Site(const std::string& config, const std::string& commands = {}, std::string_view version = "25.7.2")
        : release(htcondor::Release::parse(version)) {
        named.config = {folder.write("site.conf", config + "\n")};
        if (!commands.empty()) named.submit = folder.write("job.sub", "executable = x\n" + commands + "\nqueue\n");
    }

    PolicyLoader loader() const { return {named, {&files, release}}; }
    Policy policy() const {
        PolicyLoader made = loader();
        Policy result = made.policyOf(made.job());
        result.adopt({});
        return result;
    }
};

inline std::string transform(const std::string& statements) {
    return "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T @=end\n" + statements + "\n@end\n";
}

/// As the job now has it; `absent` if it does not.
inline std::string attributeOf(const Policy& policy, std::string_view name) {
    const evaluator::Ad::Attribute* attribute = policy.submitted().find(name);
    if (attribute == nullptr) return "absent";
    return attribute->expression ? grammar::print(attribute->expression->root) : print(attribute->value);
}

inline std::string assumedBy(const Policy& policy) {
    std::string names;
    for (const base::Assumption& assumption : policy.assumptions())
        names += (names.empty() ? "" : " ") + assumption.name();
    return names;
}

inline readers::Trace recordOf(const std::vector<std::pair<std::string, std::string>>& attributes) {
    readers::Trace trace;
    for (const auto& [name, text] : attributes) {
        if (const auto literal = grammar::readPlainLiteral(text)) {
            trace.attributes.set(name, evaluator::Value::ofLiteral(*literal));
        } else {
            trace.attributes.set(name, grammar::parseOrThrow(base::MappedText::generated(text), {}));
        }
    }
    return trace;
}

}  // namespace holdcheck::policy
