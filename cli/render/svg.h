#pragma once

#include <string>
#include <vector>

#include "cli/render/html.h"

// Charts are placed across in percent and down in pixels, so they fit any width while text and patterns keep their
// size.
namespace holdcheck::cli {

/// Each has a pattern or a shade of its own as well as a colour.
enum class Fill { Faint, Solid, Stripes, Hatch, Crosshatch, Dots, Strong };

/// The patterns that fills refer to; htmlPage() includes them.
Html fillPatterns();

/// `12.5%` for 0.125.
std::string svgPercent(double share);

/// A drawing as wide as its container. `description` is for screen readers.
Html svgCanvas(int height, const std::string& description, const Html& content);
/// A rectangle between two shares of the width.
Html svgBox(double from, double to, int top, int height, Fill fill, const std::string& tooltip = {});
/// How much of a label at that share of the width lies to its left: 0, a half or 1.
double svgAnchorShare(double at);
/// Text centred on a share of the width, or kept inside the canvas if that is near an edge.
Html svgLabel(double at, int baseline, const std::string& text, const std::string& classes = {});

struct Tick {
    double at = 0;  ///< A share of the width.
    std::string label;
    bool minor = false;  ///< Left out on a narrow screen.
};

Html svgAxis(const std::vector<Tick>& ticks);

/// The least of 1, 2 or 5 times a power of ten that is not below `value`; 1 unless `value` is positive and finite.
double roundCeiling(double value);

struct ChartSeries {
    std::string name;
    Fill fill = Fill::Solid;
};

Html chartLegend(const std::vector<ChartSeries>& series);

struct Bar {
    std::string label;
    std::vector<double> values;  ///< One for each series, stacked.
    std::string figure;          ///< Written beside the bar.
};

/// Horizontal bars on one scale, with a legend if there are several series. It serves for histograms too.
Html barChart(const std::vector<ChartSeries>& series, const std::vector<Bar>& bars);

}  // namespace holdcheck::cli
