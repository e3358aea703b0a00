#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "evaluator/bounds.h"
#include "readers/traces/trace.h"

namespace holdcheck::simulator {

using base::Seconds;

/// The last sample at or before `time`; null if there is none yet.
inline const readers::Sample* sampleAt(const readers::Series& series, Seconds time) {
    const auto after = std::ranges::upper_bound(series.samples, time, {}, &readers::Sample::time);
    return after == series.samples.begin() ? nullptr : &*(after - 1);
}

/// CPU seconds: linear between samples, from 0 at the start.
class CpuCurve {
public:
    CpuCurve() = default;
    explicit CpuCurve(const readers::Series* series) : series_(series) {}

    bool isKnown() const { return series_ != nullptr; }
    /// Nothing while the trace says `undefined`.
    std::optional<double> at(Seconds time) const;
    /// The least and most cores in use between two times.
    evaluator::Range<double> rates(Seconds from, Seconds to) const;

private:
    const readers::Series* series_ = nullptr;
};

/// A size in KiB that steps at each sample.
class SizeCurve {
public:
    SizeCurve() = default;
    SizeCurve(const readers::Series* series, std::int64_t kibPerUnit);

    bool isKnown() const { return series_ != nullptr; }
    /// Whether the trace says `undefined` at that time.
    bool isWithdrawn(Seconds time) const;
    std::optional<std::int64_t> at(Seconds time) const;
    /// The most so far.
    std::optional<std::int64_t> peak(Seconds time) const;
    std::optional<Seconds> firstTimeAbove(std::int64_t kib) const;

private:
    struct Peak {
        Seconds time;
        std::int64_t kib;
    };

    std::optional<std::int64_t> kibOf(const readers::Sample& sample) const;

    const readers::Series* series_ = nullptr;
    std::int64_t kibPerUnit_ = 1;
    std::vector<Peak> peaks_;
};

/// What one attempt really uses, at any second of its run. The attempt must outlive it.
struct TrueUsage {
    CpuCurve userCpu;
    CpuCurve systemCpu;
    SizeCurve memory;
    SizeCurve image;
    SizeCurve disk;
    std::vector<const readers::Series*> others;
    /// CPU time never falls and no CPU or size is taken away, so the ad at two moments bounds all between them.
    bool onlyGrows = true;

    TrueUsage() = default;
    explicit TrueUsage(const readers::Attempt& attempt);

    bool knowsCpu() const { return userCpu.isKnown() || systemCpu.isKnown(); }
    double cpu(Seconds time) const { return userCpu.at(time).value_or(0) + systemCpu.at(time).value_or(0); }
    /// Busy cores over the last minute.
    double cores(Seconds time) const;
    /// Holds cores() at every time between the two.
    evaluator::Range<double> coresBetween(Seconds from, Seconds to) const;
};

// Every update calls these, and out of line an optional result costs more than the work.

[[gnu::always_inline]] inline std::optional<double> CpuCurve::at(Seconds time) const {
    if (series_ == nullptr) return 0.0;
    const readers::Sample* before = sampleAt(*series_, time);
    if (before != nullptr && !before->value.isNumber()) return std::nullopt;
    const Seconds start = before != nullptr ? before->time : 0;
    const double used = before != nullptr ? before->value.number() : 0;
    const readers::Sample* after = before != nullptr ? before + 1 : series_->samples.data();
    if (after == series_->samples.data() + series_->samples.size() || !after->value.isNumber() || time <= start)
        return used;
    // Multiplying first keeps a whole number of seconds whole.
    return used + (after->value.number() - used) * static_cast<double>(time - start) /
                      static_cast<double>(after->time - start);
}

[[gnu::always_inline]] inline std::optional<std::int64_t> SizeCurve::peak(Seconds time) const {
    const auto after = std::ranges::upper_bound(peaks_, time, {}, &Peak::time);
    return after == peaks_.begin() ? std::nullopt : std::optional((after - 1)->kib);
}

}  // namespace holdcheck::simulator
