#pragma once

#include <string>
#include <vector>

#include "cli/simulate/html/recording.h"
#include "simulator/report/findings.h"
#include "simulator/report/summary.h"

namespace holdcheck::cli {

/// The class that gives a tone its colour and sign.
std::string toneClass(simulator::Tone tone);

/// A run's charts, each with the explanation of any event on it. Of a long run, the start and the end are drawn.
/// `id` must be unique on the page. Takes from `findings` those that are explained without a click.
Html runCharts(const DrawnRun& drawn, const std::string& id, std::vector<simulator::RunFinding>& findings);

}  // namespace holdcheck::cli
