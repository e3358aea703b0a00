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

/// When the starter sends its timed updates, and how old their figures are.
struct UpdateSchedule {
    Seconds first = 0;
    Seconds interval = 0;  ///< 0 if there is only the first.
    Seconds sampleAge = 0;
    bool firstIsStale = false;  ///< It has the figures of second 0.
};

/// A size in KiB that steps at each sample.
class SizeCurve {
public:
    void load(const readers::Series* series, std::int64_t kibPerUnit);

    bool isKnown() const { return series_ != nullptr; }
    /// Whether the trace says `undefined` at that time.
    bool isWithdrawn(Seconds time) const;
    std::optional<std::int64_t> at(Seconds time) const;
    /// The most so far.
    std::optional<std::int64_t> peak(Seconds time) const { return peakIn(peaks_, time); }
    bool isEverNegative() const { return !peaks_.empty() && peaks_.front().kib < 0; }
    std::optional<Seconds> firstTimeAbove(std::int64_t kib) const;

    /// From now on, HTCondor sees the size only as it is at updates. Until then, it sees every peak.
    void sampleAt(const UpdateSchedule& updates);
    bool isSampled() const { return isSampled_; }
    /// The most that the timed updates up to `time` saw.
    std::optional<std::int64_t> peakSeen(Seconds time) const { return peakIn(seen_, time); }

private:
    struct Peak {
        Seconds time;
        std::int64_t kib;
    };

    static std::optional<std::int64_t> peakIn(const std::vector<Peak>& peaks, Seconds time);
    std::optional<std::int64_t> kibOf(const readers::Sample& sample) const;

    const readers::Series* series_ = nullptr;
    std::int64_t kibPerUnit_ = 1;
    std::vector<Peak> peaks_;
    std::vector<Peak> seen_;
    bool isSampled_ = false;
    bool isEverWithdrawn_ = false;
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
    explicit TrueUsage(const readers::Attempt& attempt) { load(attempt); }

    /// Keeps the memory that the last attempt took.
    void load(const readers::Attempt& attempt);

    void sampleSizesAt(const UpdateSchedule& updates) {
        memory.sampleAt(updates);
        disk.sampleAt(updates);
    }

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

[[gnu::always_inline]] inline std::optional<std::int64_t> SizeCurve::peakIn(const std::vector<Peak>& peaks,
                                                                            Seconds time) {
    const auto after = std::ranges::upper_bound(peaks, time, {}, &Peak::time);
    return after == peaks.begin() ? std::nullopt : std::optional((after - 1)->kib);
}

}  // namespace holdcheck::simulator
