#include "cli/render/svg.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace holdcheck::cli {
namespace {

std::string fillName(Fill fill) {
    constexpr std::array<std::string_view, 7> kNames{"faint",      "solid", "stripes", "hatch",
                                                     "crosshatch", "dots",  "strong"};
    return std::string(kNames[static_cast<std::size_t>(fill)]);
}

Html fillPattern(Fill fill, const std::string& path) {
    return tag("pattern", {{"id", fillName(fill)}, {"width", "8"}, {"height", "8"}, {"patternUnits", "userSpaceOnUse"}},
               tag("rect", {{"width", "8"}, {"height", "8"}}, {}) + tag("path", {{"d", path}}, {}));
}

double barTotal(const Bar& bar) { return std::accumulate(bar.values.begin(), bar.values.end(), 0.0); }

}  // namespace

Html fillPatterns() {
    const std::string rising = "M-2 2l4-4M0 8l8-8M6 10l4-4";
    const std::string falling = "M-2 6l4 4M0 0l8 8M6-2l4 4";
    return tag("svg", {{"class", "patterns"}, {"aria-hidden", "true"}},
               fillPattern(Fill::Stripes, "M2 0v8M6 0v8") + fillPattern(Fill::Hatch, rising) +
                   fillPattern(Fill::Crosshatch, rising + falling) + fillPattern(Fill::Dots, "M2 2h0M6 6h0"));
}

std::string svgPercent(double share) {
    return fmt::format("{:g}%", std::isnan(share) ? 0 : std::round(std::clamp(share, 0.0, 1.0) * 10000) / 100);
}

Html svgCanvas(int height, const std::string& description, const Html& content) {
    return tag("svg",
               {{"class", "canvas"},
                {"height", std::to_string(height)},
                {"role", description.empty() ? "none" : "img"},
                {"aria-label", description}},
               content);
}

Html svgBox(double from, double to, int top, int height, Fill fill, const std::string& tooltip) {
    constexpr double kThinnest = 0.003;
    const double width = std::max(to - from, kThinnest);
    return tag("rect",
               {{"class", fillName(fill)},
                {"x", svgPercent(std::min(from, 1 - width))},
                {"y", std::to_string(top)},
                {"width", svgPercent(width)},
                {"height", std::to_string(height)}},
               tooltip.empty() ? Html() : tag("title", tooltip));
}

double svgAnchorShare(double at) {
    constexpr double kEdge = 0.07;
    return at < kEdge ? 0 : at > 1 - kEdge ? 1 : 0.5;
}

Html svgLabel(double at, int baseline, const std::string& text, const std::string& classes) {
    const char* anchor = svgAnchorShare(at) == 0 ? "start" : svgAnchorShare(at) == 1 ? "end" : "middle";
    return tag("text",
               {{"class", classes}, {"x", svgPercent(at)}, {"y", std::to_string(baseline)}, {"text-anchor", anchor}},
               text);
}

Html svgAxis(const std::vector<Tick>& ticks) {
    Html marks = tag("line", {{"class", "axis"}, {"x2", "100%"}}, {});
    for (const Tick& tick : ticks) {
        marks +=
            tag("line", {{"class", "axis"}, {"x1", svgPercent(tick.at)}, {"x2", svgPercent(tick.at)}, {"y2", "5"}}, {});
        marks += svgLabel(tick.at, 18, tick.label, tick.minor ? "minor" : "");
    }
    return svgCanvas(22, "", marks);
}

double roundCeiling(double value) {
    if (!std::isnormal(value) || value < 0) return 1;
    const double power = std::pow(10, std::floor(std::log10(value)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * power >= value) return factor * power;
    }
    return 10 * power;
}

Html chartLegend(const std::vector<ChartSeries>& series) {
    Html entries;
    for (const ChartSeries& one : series)
        entries += tag("li", svgCanvas(12, "", svgBox(0, 1, 0, 12, one.fill)) + one.name);
    return tag("ul.legend", entries);
}

Html barChart(const std::vector<ChartSeries>& series, const std::vector<Bar>& bars) {
    constexpr int kBarHeight = 18;
    double longest = 0;
    for (const Bar& bar : bars) longest = std::max(longest, barTotal(bar));
    Html rows;
    for (const Bar& bar : bars) {
        Html boxes;
        double from = 0;
        for (std::size_t i = 0; i < bar.values.size(); ++i) {
            if (bar.values[i] <= 0) continue;
            const double to = from + bar.values[i] / longest;
            boxes += svgBox(from, to, 0, kBarHeight, series.at(i).fill,
                            fmt::format("{}: {:.10g}", series[i].name, bar.values[i]));
            from = to;
        }
        rows += tag("span", breakable(bar.label)) + svgCanvas(kBarHeight, bar.figure, boxes) +
                tag("span.number", bar.figure);
    }
    return tag("figure", tag("div.bars", rows) + (series.size() > 1 ? chartLegend(series) : Html()));
}

}  // namespace holdcheck::cli
