#pragma once

#include <optional>
#include <string_view>

#include "evaluator/value.h"
#include "htcondor/release.h"

namespace holdcheck::readers {

/// The value of `text` as an expression that sees no attributes; nothing if it does not parse.
std::optional<evaluator::Value> evaluateConstant(std::string_view text, const htcondor::Release& release);

// These read a setting as HTCondor does: a plain number, else an expression that gives one.
std::optional<long long> constantInteger(std::string_view text, const htcondor::Release& release);
std::optional<double> constantReal(std::string_view text, const htcondor::Release& release);
std::optional<bool> constantBoolean(std::string_view text, const htcondor::Release& release);

/// A number with an optional `K`, `M`, `G` or `T`, in units of `unit` bytes, rounded up. A bare one is in those units.
std::optional<long long> readSize(std::string_view text, long long unit);

}  // namespace holdcheck::readers
