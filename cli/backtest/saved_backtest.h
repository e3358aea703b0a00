#pragma once

#include <string>

#include "cli/render/json.h"
#include "commands/backtest.h"

// A backtest's JSON is also its saved form, from which several can be merged.
namespace holdcheck::cli {

/// The value of the key `saved`: what merging needs beyond the documented keys.
Json savedPartOf(const commands::BacktestResult& result);

/// Whether the file is the JSON of a backtest. Nothing is read from a pipe.
bool isSavedBacktest(const base::Files& files, const std::string& path);
/// It may be compressed. Throws InputError.
commands::BacktestResult readSavedBacktest(const base::SourcePtr& source);

}  // namespace holdcheck::cli
