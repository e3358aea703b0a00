// Conversions between the public types and the library's own.
#pragma once

#include <holdcheck/holdcheck.h>

#include "base/diagnostic.h"
#include "commands/assumed.h"
#include "commands/pool_request.h"
#include "grammar/expression.h"

namespace holdcheck::api {

Finding findingOf(const base::Diagnostic& diagnostic);
std::vector<Finding> findingsOf(const std::vector<base::Diagnostic>& diagnostics);
htcondor::Release releaseNamed(const std::string& htcondor);
/// `name` stands for the file in an error.
grammar::ExpressionPtr parseNamed(const std::string& name, const std::string& text, const htcondor::Release& release);

/// Remarks about the inputs are appended to `notes`, which must outlive the request.
commands::PoolRequest requestOf(const Pool& pool, std::vector<Finding>& notes);
commands::AttributeTexts textsOf(const Attributes& attributes);
std::vector<Assumption> assumptionsOf(const commands::Assumed& assumed);

/// Runs `work`, so that no internal exception reaches the caller.
template <class Work>
auto withPublicErrors(const Work& work) {
    try {
        return work();
    } catch (const base::InputError& error) {
        throw Error(findingOf(error.diagnostic()));
    }
}

}  // namespace holdcheck::api
