#include "backtester/thresholds.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace holdcheck::backtester {
namespace {

constexpr std::string_view kSucceededThreshold = "succeeded";
constexpr std::string_view kLostThreshold = "core-hours-lost";
constexpr std::string_view kSkippedThreshold = "skipped";

std::vector<std::string> thresholdNames() {
    std::vector<std::string> names;
    for (std::size_t measure = indexOf(Measure::Affected); measure < kMeasures.size(); ++measure)
        names.emplace_back(kMeasures[measure].name);
    for (const std::string_view name : {kSucceededThreshold, kLostThreshold, kSkippedThreshold})
        names.emplace_back(name);
    return names;
}

struct PartOfWhole {
    double part;
    double whole;
};

PartOfWhole amountIn(const BacktestReport& report, const Tally& total, std::string_view name) {
    const auto ofJobs = [&](std::int64_t count, std::int64_t more = 0) {
        return PartOfWhole{static_cast<double>(count), static_cast<double>(total[Measure::Replayed].jobs + more)};
    };
    if (name == kLostThreshold) return {coreHoursIn(total.leastLost), coreHoursIn(total.coreSeconds)};
    if (name == kSkippedThreshold) return ofJobs(report.skipped, report.skipped);
    if (name == kSucceededThreshold) return ofJobs(total[Measure::Affected].succeeded);
    return ofJobs(
        total.counts
            .at(static_cast<std::size_t>(std::ranges::find(kMeasures, name, &MeasureInfo::name) - kMeasures.begin()))
            .jobs);
}

}  // namespace

Threshold Threshold::parse(std::string_view text) {
    const std::size_t sign = text.find('>');
    Threshold threshold{std::string(text), std::string(base::trim(text.substr(0, sign)))};
    const std::vector<std::string> names = thresholdNames();
    if (std::ranges::find(names, threshold.name) == names.end())
        throw base::InputError(base::Diagnostic(fmt::format("`--fail-on` has no measure `{}`", threshold.name))
                                   .help("write `NAME`, `NAME>10` or `NAME>5%`, with " + base::listed(names, "or")));
    if (sign == std::string_view::npos) return threshold;
    std::string_view amount = base::trim(text.substr(sign + 1));
    threshold.isPercent = amount.ends_with('%');
    if (threshold.isPercent) amount.remove_suffix(1);
    threshold.most = base::toReal(amount).value_or(-1);
    if (threshold.most < 0)
        throw base::InputError(fmt::format("`--fail-on {}` needs a number or a percentage after `>`", text));
    return threshold;
}

bool Threshold::needsOldPolicy() const {
    return name == kMeasures[indexOf(Measure::Changed)].name || name == kMeasures[indexOf(Measure::NewlyAffected)].name;
}

double Threshold::valueIn(const BacktestReport& report) const {
    const auto valueOf = [&](const Tally& total) {
        const auto [part, whole] = amountIn(report, total, name);
        if (!isPercent) return part;
        return whole > 0 ? 100 * part / whole : 0;
    };
    double highest = valueOf(report.proposed.total);
    for (const Tally& variant : report.variants) highest = std::max(highest, valueOf(variant));
    return highest;
}

}  // namespace holdcheck::backtester
