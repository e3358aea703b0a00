#pragma once

#include <vector>

#include "base/duration.h"
#include "cli/render/svg.h"

namespace holdcheck::cli {

/// Places times across a chart so that seconds can be told apart beside days: time runs evenly from each landmark to
/// the next, and short gaps get far more than their share of the width.
class TimeScale {
public:
    /// Landmarks outside the two times are ignored.
    TimeScale(base::Seconds from, base::Seconds to, std::vector<base::Seconds> landmarks = {});

    base::Seconds from() const { return times_.front(); }
    base::Seconds to() const { return times_.back(); }
    /// Whether time runs at one speed throughout.
    bool isEven() const { return times_.size() == 2; }

    /// The share of the width at which a time lies; 0 or 1 if it is outside.
    double at(base::Seconds time) const;
    double timeAt(double share) const;

    /// Labels that do not collide: as many of `wanted` as fit, earlier ones first, then landmarks and round times.
    std::vector<Tick> ticks(std::vector<base::Seconds> wanted) const;

private:
    std::vector<base::Seconds> times_;
    std::vector<double> shares_;
};

/// The share of a chart's width that a label takes, on a phone or on the narrowest screen that shows minor labels.
double labelShare(std::size_t characters, bool onPhone);

}  // namespace holdcheck::cli
