#pragma once

#include <string>
#include <vector>

#include "policy/policy.h"

namespace holdcheck::tester {

struct PolicyPart {
    enum class Kind {
        Condition,  ///< A rule that is true or false.
        Value,      ///< A limit or date, or an attribute of the user's that a rule reads.
        Request,    ///< A `request_*` expression, which is evaluated at the match and not by a rule.
    };

    grammar::ExpressionPtr expression;
    Kind kind = Kind::Condition;
};

/// The expressions that decide what happens to the job, each once. Reasons and subcodes decide nothing, and
/// the rules that a trace recorded are not under test.
std::vector<PolicyPart> policyParts(const policy::Policy& policy);

/// Whether the text was written in a submit or config file, and not in a test or by HTCondor.
bool isInPolicyFile(const base::Location& place);

/// One name for a file, however tests reach it.
std::string normalPath(const std::string& path);

/// The text at `place` on one line, without its line continuations.
std::string oneLineAt(const base::Location& place);

/// `ifThenElse()` or `? :`.
bool isConditional(const grammar::Node& node);

}  // namespace holdcheck::tester
