#include "cli/simulate/html/lanes.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"

namespace holdcheck::cli {
namespace {

using htcondor::JobStatus;

constexpr int kLaneHeight = 28;
constexpr int kLaneMargin = 3;

/// Columns that look the same.
struct LaneBlock {
    double from = 0;
    double to = 0;
    Fill fill = Fill::Faint;
    std::string label;
};

double columnShare(std::size_t column) { return static_cast<double>(column) / Recording::kColumns; }

template <class State, class Visit>
void forEachStretch(const std::vector<State>& columns, const Visit& visit) {
    for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
        while (end < columns.size() && columns[end] == columns[first]) ++end;
        visit(columnShare(first), columnShare(end), columns[first]);
    }
}

Html horizontalAt(double share, const std::string& classes) {
    return tag("line", {{"class", classes}, {"y1", svgPercent(share)}, {"y2", svgPercent(share)}, {"x2", "100%"}}, {});
}

Html guideLines(const Guides& guides) {
    Html lines;
    for (const double at : guides)
        lines += tag("line", {{"class", "guide"}, {"x1", svgPercent(at)}, {"x2", svgPercent(at)}, {"y2", "100%"}}, {});
    return lines;
}

/// The label inside its block, or else in the free room that follows, up to `roomEnd`.
Html blockLabel(const LaneBlock& block, double roomEnd) {
    const auto fits = [&](double room, bool onPhone) { return labelShare(block.label.size(), onPhone) <= room; };
    const bool inside = fits(block.to - block.from, false);
    const double room = inside ? block.to - block.from : roomEnd - block.to;
    if (!fits(room, false)) return {};
    const std::string minor = fits(room, true) ? "" : " minor";
    if (!inside)
        return tag("text", {{"class", "beside" + minor}, {"x", svgPercent(block.to)}, {"y", "18"}, {"dx", "5"}},
                   block.label);
    const std::string middle = svgPercent((block.from + block.to) / 2);
    const std::string ink = block.fill == Fill::Solid || block.fill == Fill::Strong ? "on-solid" : "on-faint";
    Html text =
        tag("text", {{"class", ink + minor}, {"x", middle}, {"y", "18"}, {"text-anchor", "middle"}}, block.label);
    if (ink == "on-solid" || block.fill == Fill::Faint) return text;
    // Letters cannot be read against a pattern.
    const std::size_t halfWidth = 4 * block.label.size() + 4;
    return tag("rect",
               {{"class", "plate" + minor},
                {"x", middle},
                {"y", "6"},
                {"width", std::to_string(2 * halfWidth)},
                {"height", "16"},
                {"transform", fmt::format("translate(-{})", halfWidth)}},
               {}) +
           text;
}

Html blockLane(const Html& name, const std::vector<LaneBlock>& blocks, const Guides& guides) {
    constexpr std::size_t kMostBlocksSpoken = 12;
    Html boxes;
    Html labels;
    std::string spoken;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        boxes += svgBox(blocks[i].from, blocks[i].to, kLaneMargin, kLaneHeight - 2 * kLaneMargin, blocks[i].fill,
                        blocks[i].label);
        labels += blockLabel(blocks[i], i + 1 < blocks.size() ? blocks[i + 1].from : 1);
        if (i < kMostBlocksSpoken) spoken += (i == 0 ? "" : ", then ") + blocks[i].label;
    }
    if (blocks.empty()) labels = svgLabel(0.5, 18, "not evaluated", "empty");
    return chartRow(name,
                    svgCanvas(kLaneHeight, spoken, horizontalAt(0.5, "track") + guideLines(guides) + boxes + labels));
}

Fill statusFill(JobStatus status) {
    return status == JobStatus::Running ? Fill::Solid : status == JobStatus::Held ? Fill::Stripes : Fill::Faint;
}

ChartSeries ruleStateSeries(RuleState state) {
    switch (state) {
    case RuleState::NaN: return {"NaN", Fill::Dots};
    case RuleState::Undefined: return {"UNDEFINED", Fill::Hatch};
    case RuleState::Error: return {"ERROR", Fill::Crosshatch};
    case RuleState::Fires: return {"fires", Fill::Strong};
    default: return {"does not fire", Fill::Faint};
    }
}

/// A state that lasts an instant, as when a rule fires, takes enough room from its neighbours for its pattern to show.
std::vector<RuleState> withInstantsWidened(const std::vector<RuleState>& columns) {
    constexpr std::size_t kNarrowest = 10;
    std::vector<RuleState> widened = columns;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (column > 0 && columns[column] == columns[column - 1]) continue;
        const std::size_t first = std::min(column, columns.size() - kNarrowest);
        for (std::size_t i = first; i < first + kNarrowest; ++i) widened[i] = std::max(widened[i], columns[column]);
    }
    return widened;
}

Html ruleLane(const policy::Rule& rule, const std::vector<RuleState>& columns, const Guides& guides) {
    const bool firesIfFalse = rule.role == policy::Role::ExitRemove || rule.role == policy::Role::LeaveInQueue;
    const std::string quiet = !rule.isCondition() ? "not reached" : firesIfFalse ? "true" : "false";
    std::vector<LaneBlock> blocks;
    forEachStretch(withInstantsWidened(columns), [&](double from, double to, RuleState state) {
        const ChartSeries look = ruleStateSeries(state);
        if (state != RuleState::Unchecked)
            blocks.push_back({from, to, look.fill, state == RuleState::Quiet ? quiet : look.name});
    });
    return blockLane(tag("code", breakable(rule.name)), blocks, guides);
}

/// In a box of kColumns by 100 units, with `top` at the top. An area is closed along the bottom.
Html curvePath(const Curve& curve, double top, const std::string& classes, bool area = false) {
    const auto height = [&](std::size_t column) {
        return fmt::format("{:.1f}", 100 - 100 * std::clamp(*curve[column] / top, 0.0, 1.0));
    };
    std::string path;
    for (std::size_t column = 0; column < curve.size(); ++column) {
        if (!curve[column]) continue;
        const bool starts = column == 0 || !curve[column - 1];
        const bool ends = column + 1 == curve.size() || !curve[column + 1];
        const std::string y = height(column);
        if (starts) path += area ? fmt::format("M{} 100V{}", column, y) : fmt::format("M{} {}", column, y);
        if (!starts && (y != height(column - 1) || (!ends && y != height(column + 1))))
            path += fmt::format("L{}.5 {}", column, y);
        if (ends) path += fmt::format("H{}{}", column + 1, area ? "V100Z" : "");
    }
    return path.empty() ? Html() : tag("path", {{"class", classes}, {"d", path}}, {});
}

std::optional<double> highestOf(const Curve& curve) { return curve.empty() ? std::nullopt : std::ranges::max(curve); }

std::string amountText(double amount) {
    return amount < 100 ? fmt::format("{:.3g}", amount) : fmt::format("{:.0f}", amount);
}

Html requestCaption(const Curve& request) {
    const std::optional<double> highest = highestOf(request);
    if (!highest) return {};
    return tag("small", (std::ranges::min(request) == highest ? "request " : "request up to ") + amountText(*highest));
}

Html lineKey(const std::string& classes, const char* name) {
    return tag("li", svgCanvas(12, "", horizontalAt(0.5, classes)) + name);
}

}  // namespace

Html chartRow(const Html& name, const Html& drawing) { return tag("div.name", name) + tag("div", drawing); }

Html statusLane(const Recording& recording, bool lasts, const Guides& guides) {
    std::vector<LaneBlock> blocks;
    forEachStretch(recording.status, [&](double from, double to, JobStatus status) {
        blocks.push_back({from, to, statusFill(status), std::string(nameOf(status))});
    });
    if (lasts && !blocks.empty()) {
        const std::string label = blocks.back().label + " for good";
        if (labelShare(label.size(), true) <= 1 - blocks.back().from) blocks.back().label = label;
    }
    return blockLane(tag("b", "Job"), blocks, guides);
}

Html ruleLanes(const Recording& recording, const policy::Rules& rules, const Guides& guides) {
    constexpr std::size_t kMostLanes = 12;
    std::vector<std::size_t> shown(rules.size());
    std::iota(shown.begin(), shown.end(), 0);
    std::ranges::stable_sort(shown, std::greater{},
                             [&](std::size_t i) { return std::ranges::max(recording.rules[i]); });
    shown.resize(std::min(shown.size(), kMostLanes));
    std::ranges::sort(shown);
    Html lanes;
    for (const std::size_t i : shown) lanes += ruleLane(*rules[i], recording.rules[i], guides);
    if (shown.size() < rules.size())
        lanes += chartRow(
            {}, tag("small.muted", "and " + base::counted(std::ssize(rules) - std::ssize(shown), "more rule")));
    return lanes;
}

Html usageLane(const Html& name, const UsageCurves& curves, std::string_view unit, const Guides& guides) {
    constexpr int kHeight = 76;
    constexpr double kHeadroom = 1.3;
    // CPU time left over from an earlier attempt, over one second of this one, would flatten all else.
    constexpr double kWildestReport = 3;
    const std::optional<double> real = highestOf(curves.real);
    const std::optional<double> reported = highestOf(curves.reported);
    if (!real && !reported) return {};
    double highest = std::max({real, highestOf(curves.request), highestOf(curves.limit)}).value_or(0);
    highest = std::max(highest, std::min(reported.value_or(0), real ? kWildestReport * highest : *reported));
    if (highest <= 0) highest = 1;

    const double top = kHeadroom * highest;
    const Html paths = curvePath(curves.real, top, "real-area", true) + curvePath(curves.real, top, "real") +
                       curvePath(curves.request, top, "request") + curvePath(curves.limit, top, "limit") +
                       curvePath(curves.reported, top, "reported");
    const Html plot = tag(
        "svg", {{"viewBox", fmt::format("0 0 {} 100", Recording::kColumns)}, {"preserveAspectRatio", "none"}}, paths);
    const std::string peaks = fmt::format("peak: true {}, reported {}", real ? amountText(*real) : "unknown",
                                          reported ? amountText(*reported) : "nothing");
    const Html scale = horizontalAt(1 - 1 / kHeadroom, "track") + horizontalAt(1, "axis");
    const Html topLabel = svgLabel(0, 11, fmt::format("{} {}", amountText(highest), unit), "beside");
    return chartRow(
        name + requestCaption(curves.request),
        tag("div.usage",
            svgCanvas(kHeight, peaks, scale + guideLines(guides) + plot + topLabel + svgLabel(1, 11, peaks, "empty"))));
}

Html lanesLegend(const Recording& recording) {
    std::vector<ChartSeries> fills;
    for (const JobStatus status : {JobStatus::Running, JobStatus::Held}) {
        if (std::ranges::count(recording.status, status) > 0)
            fills.push_back({std::string(nameOf(status)), statusFill(status)});
    }
    for (const RuleState state : {RuleState::Fires, RuleState::NaN, RuleState::Undefined, RuleState::Error}) {
        const auto shows = [&](const std::vector<RuleState>& lane) { return std::ranges::count(lane, state) > 0; };
        if (std::ranges::any_of(recording.rules, shows)) fills.push_back(ruleStateSeries(state));
    }
    Html lines = lineKey("real", "true") + lineKey("reported", "reported in the ad") + lineKey("request", "request");
    if (highestOf(recording.mebibytes.limit)) lines += lineKey("limit", "limit");
    return tag("div.keys", chartLegend(fills) + tag("ul.legend", lines));
}

Html timeShares(const simulator::Run& run) {
    using Kind = simulator::Event::Kind;
    const std::vector<JobStatus> statuses{JobStatus::Running, JobStatus::Held, JobStatus::Idle};
    std::map<JobStatus, base::Seconds> spent;
    JobStatus status = run.events.front().kind == Kind::Release ? JobStatus::Held : JobStatus::Idle;
    base::Seconds since = 0;
    for (const simulator::Event& event : run.events) {
        spent[status] += event.time - std::exchange(since, event.time);
        const bool runs = event.kind == Kind::Execute || event.kind == Kind::Suspend || event.kind == Kind::Resume;
        status = runs ? JobStatus::Running : event.kind == Kind::Hold ? JobStatus::Held : JobStatus::Idle;
    }
    spent[status] += std::max<base::Seconds>(run.endTime - since, 0);
    std::vector<ChartSeries> series;
    Bar bar{.figure = base::formatClock(run.endTime)};
    for (const JobStatus each : statuses) {
        const std::string_view name = each == JobStatus::Idle ? "waiting to execute" : nameOf(each);
        series.push_back({fmt::format("{} {}", name, base::formatDuration(spent[each])), statusFill(each)});
        bar.values.push_back(static_cast<double>(spent[each]));
    }
    bar.label = fmt::format("{}, {}", base::counted(run.count(Kind::Execute), "attempt"),
                            base::counted(run.count(Kind::Hold), "hold"));
    return barChart(series, {bar});
}

}  // namespace holdcheck::cli
