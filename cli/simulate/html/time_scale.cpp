#include "cli/simulate/html/time_scale.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace holdcheck::cli {
namespace {

using base::kDay;
using base::kHour;
using base::kMinute;
using base::Seconds;

/// A step that people count time in, of which `length` holds at most four.
Seconds roundTimeStep(Seconds length) {
    constexpr std::array<Seconds, 13> kSteps{
        1, 5, 10, 30, kMinute, 5 * kMinute, 10 * kMinute, 30 * kMinute, kHour, 2 * kHour, 6 * kHour, 12 * kHour, kDay};
    const auto* step = std::ranges::find_if(kSteps, [&](Seconds s) { return 4 * s >= length; });
    return step != kSteps.end() ? *step : kDay * std::llround(roundCeiling(static_cast<double>(length) / (4 * kDay)));
}

bool ticksCollide(const Tick& left, const Tick& right, bool onPhone) {
    const auto extent = [&](const Tick& tick) {
        const double width = labelShare(tick.label.size(), onPhone);
        const double begin = tick.at - width * svgAnchorShare(tick.at);
        return std::pair(begin, begin + width);
    };
    return extent(left).first < extent(right).second && extent(right).first < extent(left).second;
}

}  // namespace

double labelShare(std::size_t characters, bool onPhone) {
    constexpr double kPixelsPerCharacter = 6.6;
    constexpr double kPadding = 8;
    return (static_cast<double>(characters) * kPixelsPerCharacter + kPadding) / (onPhone ? 330 : 600);
}

TimeScale::TimeScale(Seconds from, Seconds to, std::vector<Seconds> landmarks) : times_(std::move(landmarks)) {
    to = std::max(to, from + 1);
    std::erase_if(times_, [&](Seconds time) { return time < from || time > to; });
    times_.insert(times_.end(), {from, to});
    std::ranges::sort(times_);
    times_.erase(std::unique(times_.begin(), times_.end()), times_.end());

    constexpr Seconds kMostGapsOnAnEvenScale = 30;
    const auto isCramped = [&](Seconds left, Seconds right) {
        return (right - left) * kMostGapsOnAnEvenScale < to - from;
    };
    if (std::ranges::adjacent_find(times_, isCramped) == times_.end()) times_ = {from, to};

    // A gap a thousand times as long is drawn five times as wide.
    constexpr double kPower = 0.23;
    shares_ = {0};
    for (std::size_t i = 1; i < times_.size(); ++i)
        shares_.push_back(shares_.back() + std::pow(static_cast<double>(times_[i] - times_[i - 1]), kPower));
    const double total = shares_.back();
    for (double& share : shares_) share /= total;
}

double TimeScale::at(Seconds time) const {
    if (time <= from()) return 0;
    if (time >= to()) return 1;
    const auto i = static_cast<std::size_t>(std::ranges::upper_bound(times_, time) - times_.begin());
    return std::lerp(shares_[i - 1], shares_[i],
                     static_cast<double>(time - times_[i - 1]) / static_cast<double>(times_[i] - times_[i - 1]));
}

double TimeScale::timeAt(double share) const {
    const auto above = static_cast<std::size_t>(std::ranges::upper_bound(shares_, share) - shares_.begin());
    const std::size_t i = std::clamp<std::size_t>(above, 1, shares_.size() - 1);
    return std::lerp(static_cast<double>(times_[i - 1]), static_cast<double>(times_[i]),
                     (share - shares_[i - 1]) / (shares_[i] - shares_[i - 1]));
}

std::vector<Tick> TimeScale::ticks(std::vector<Seconds> wanted) const {
    wanted.insert(wanted.end(), times_.begin(), times_.end());
    for (std::size_t i = 1; i < times_.size(); ++i) {
        const Seconds step = roundTimeStep(times_[i] - times_[i - 1]);
        for (Seconds time = (times_[i - 1] / step + 1) * step; time < times_[i]; time += step) wanted.push_back(time);
    }
    std::vector<Tick> placed;
    for (const Seconds time : wanted) {
        Tick tick{at(time), base::formatClock(time)};
        if (std::ranges::any_of(placed, [&](const Tick& other) { return ticksCollide(tick, other, false); })) continue;
        tick.minor = std::ranges::any_of(
            placed, [&](const Tick& other) { return !other.minor && ticksCollide(tick, other, true); });
        placed.push_back(std::move(tick));
    }
    return placed;
}

}  // namespace holdcheck::cli
