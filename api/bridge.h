// Conversions between the public types and the library's own.
#pragma once

#include <holdcheck/holdcheck.h>

#include "base/diagnostic.h"
#include "grammar/expression.h"
#include "readers/macros/read_options.h"

namespace holdcheck::api {

Finding findingOf(const base::Diagnostic& diagnostic);
htcondor::Release releaseNamed(const std::string& htcondor);
/// `name` stands for the file in an error.
grammar::ExpressionPtr parseNamed(const std::string& name, const std::string& text, const htcondor::Release& release);

/// The disk as `pool` allows inputs to see it: folders among `paths` and the configuration become roots.
base::DiskFiles filesFor(const Pool& pool, std::vector<std::string> paths = {});
readers::ReadOptions readOptionsFor(const Pool& pool, const base::Files& files);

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
