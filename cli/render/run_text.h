#pragma once

#include <string>

#include "cli/render/terminal.h"
#include "simulator/report/summary.h"

namespace holdcheck::cli {

Ink inkOf(simulator::Tone tone);

/// A line for each event, with HTCondor's reason under it.
std::string renderTimeline(const simulator::Run& run, const Style& style, std::string_view indent = "");
std::string renderVerdict(const simulator::Run& run, const Style& style);
/// `Name = expression` lines in order of name, as `condor_q -long` prints them.
std::string renderAd(const evaluator::Ad& ad, const htcondor::Release& release);

}  // namespace holdcheck::cli
