#pragma once

#include "cli/simulate/html/recording.h"

// The rows of a chart. Each is a name beside a drawing, with a line across it at each of `guides`.
namespace holdcheck::cli {

using Guides = std::vector<double>;

Html chartRow(const Html& name, const Html& drawing);

/// `lasts` is for a last state that goes on for good.
Html statusLane(const Recording& recording, bool lasts, const Guides& guides);
/// A row for each rule, those with most to show first if there are too many.
Html ruleLanes(const Recording& recording, const policy::Rules& rules, const Guides& guides);
Html usageLane(const Html& name, const UsageCurves& curves, std::string_view unit, const Guides& guides);

/// What the fills and lines that appear in the recording stand for.
Html lanesLegend(const Recording& recording);

/// How the whole run's time divides among the states.
Html timeShares(const simulator::Run& run);

}  // namespace holdcheck::cli
