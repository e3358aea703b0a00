#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/pool_request.h"
#include "evaluator/compiled.h"

namespace holdcheck::commands {

/// The values of all expressions on one ad. It lasts only for the call that it is passed to.
struct EvaluatedAd {
    const evaluator::Ad& ad;
    std::size_t number;  ///< Counts the records of the file from 1.
    const evaluator::Context& context;
    std::span<const evaluator::CompiledPtr> expressions;
    std::span<const evaluator::Value> values;
};

struct EvalRequest {
    PoolRequest pool;  ///< Only for its release, files and notes.
    std::vector<std::string> expressions;
    Assignments attributes;              ///< Added to each ad, or in place of its own.
    std::optional<std::string> adsPath;  ///< Without it there is one ad, of `attributes` alone.
    std::optional<std::string> targetPath;
    std::optional<std::int64_t> now;  ///< Else each ad's `ServerTime`, else the default date.
    /// Hears each ad as it is read, since a history may be of any size.
    std::function<void(const EvaluatedAd&)> onAd;
};

struct EvalResult {
    std::size_t records = 0;
    std::size_t damaged = 0;  ///< Records that were skipped.
    bool readDefaultDate = false;
};

/// Throws InputError.
EvalResult eval(const EvalRequest& request);

}  // namespace holdcheck::commands
