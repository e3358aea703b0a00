#include "simulator/usage/true_usage.h"

#include <algorithm>
#include <array>

#include "policy/job_ad.h"

namespace holdcheck::simulator {
namespace {

using readers::Sample;
using readers::Series;

bool isAllNumbers(const Series* series) {
    return series == nullptr ||
           std::ranges::all_of(series->samples, [](const Sample& s) { return s.value.isNumber(); });
}

bool neverFalls(const Series* series) {
    return series == nullptr ||
           (isAllNumbers(series) &&
            std::ranges::is_sorted(series->samples, {}, [](const Sample& s) { return s.value.number(); }));
}

}  // namespace

evaluator::Range<double> CpuCurve::rates(Seconds from, Seconds to) const {
    const auto rateAt = [&](Seconds time) { return at(time + 1).value_or(0) - at(time).value_or(0); };
    evaluator::Range<double> range{rateAt(from), rateAt(from)};
    if (series_ == nullptr) return range;
    auto sample = std::ranges::lower_bound(series_->samples, from, {}, &Sample::time);
    for (; sample != series_->samples.end() && sample->time <= to; ++sample) {
        for (const double rate : {rateAt(sample->time - 1), rateAt(sample->time)})
            range = {std::min(range.low, rate), std::max(range.high, rate)};
    }
    return range;
}

void SizeCurve::load(const Series* series, std::int64_t kibPerUnit) {
    series_ = series;
    kibPerUnit_ = kibPerUnit;
    peaks_.clear();
    seen_.clear();
    isSampled_ = isEverWithdrawn_ = false;
    if (series == nullptr) return;
    for (const Sample& sample : series->samples) {
        const std::optional<std::int64_t> kib = kibOf(sample);
        isEverWithdrawn_ |= !sample.value.isNumber();
        if (kib && (peaks_.empty() || *kib > peaks_.back().kib)) peaks_.push_back({sample.time, *kib});
    }
}

std::optional<std::int64_t> SizeCurve::kibOf(const Sample& sample) const {
    if (!sample.value.isNumber()) return std::nullopt;
    return policy::wholeNumber(evaluator::Value::ofReal(sample.value.number() * static_cast<double>(kibPerUnit_)));
}

bool SizeCurve::isWithdrawn(Seconds time) const {
    const Sample* sample = isEverWithdrawn_ ? simulator::sampleAt(*series_, time) : nullptr;
    return sample != nullptr && !sample->value.isNumber();
}

std::optional<std::int64_t> SizeCurve::at(Seconds time) const {
    const Sample* sample = series_ != nullptr ? simulator::sampleAt(*series_, time) : nullptr;
    return sample != nullptr ? kibOf(*sample) : std::nullopt;
}

std::optional<Seconds> SizeCurve::firstTimeAbove(std::int64_t kib) const {
    const auto above = std::ranges::upper_bound(peaks_, kib, {}, &Peak::kib);
    return above == peaks_.end() ? std::nullopt : std::optional(std::max<Seconds>(above->time, 0));
}

void SizeCurve::sampleAt(const UpdateSchedule& updates) {
    isSampled_ = true;
    if (series_ == nullptr) return;
    const auto timeSeenBy = [&](Seconds update) {
        return update == updates.first && updates.firstIsStale ? 0 : std::max<Seconds>(update - updates.sampleAge, 0);
    };
    const std::vector<Sample>& samples = series_->samples;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::optional<std::int64_t> kib = kibOf(samples[i]);
        if (!kib || (!seen_.empty() && *kib <= seen_.back().kib)) continue;
        Seconds update = updates.first;
        if (timeSeenBy(update) < samples[i].time) {
            if (updates.interval == 0) return;
            const Seconds wait = std::max<Seconds>(samples[i].time + updates.sampleAge - update, 1);
            update += (wait + updates.interval - 1) / updates.interval * updates.interval;
        }
        if (i + 1 == samples.size() || timeSeenBy(update) < samples[i + 1].time) seen_.push_back({update, *kib});
    }
}

[[gnu::flatten]] void TrueUsage::load(const readers::Attempt& attempt) {
    constexpr std::array<std::string_view, 6> kNames{"RemoteUserCpu", "RemoteSysCpu", "ResidentSetSize",
                                                     "MemoryUsage",   "ImageSize",    "DiskUsage"};
    std::array<const Series*, kNames.size()> named{};
    others.clear();
    for (const Series& series : attempt.series) {
        std::size_t at = 0;
        while (at < kNames.size() && !base::sameName(series.attribute, kNames[at])) ++at;
        if (at == kNames.size() || named[at] != nullptr)
            others.push_back(&series);
        else if (!series.samples.empty())
            named[at] = &series;
    }
    const auto [user, system, resident, mebibytes, imageSize, diskUsage] = named;
    userCpu = CpuCurve(user);
    systemCpu = CpuCurve(system);
    resident != nullptr ? memory.load(resident, 1) : memory.load(mebibytes, 1024);
    if (imageSize != nullptr)
        image.load(imageSize, 1);
    else
        image = memory;  // Under cgroups the two are the same figure.
    disk.load(diskUsage, 1);
    onlyGrows = neverFalls(user) && neverFalls(system) && isAllNumbers(resident) && isAllNumbers(mebibytes) &&
                isAllNumbers(imageSize) && isAllNumbers(diskUsage);
}

double TrueUsage::cores(Seconds time) const {
    const Seconds window = std::clamp<Seconds>(time, 1, base::kMinute);
    const Seconds start = std::max<Seconds>(time - window, 0);
    return std::max(0.0, cpu(start + window) - cpu(start)) / static_cast<double>(window);
}

evaluator::Range<double> TrueUsage::coresBetween(Seconds from, Seconds to) const {
    constexpr double kRoundingSlack = 1e-6;
    from = std::max<Seconds>(from - base::kMinute, 0);
    const evaluator::Range<double> user = userCpu.rates(from, to);
    const evaluator::Range<double> system = systemCpu.rates(from, to);
    return {std::max(0.0, user.low + system.low - kRoundingSlack), user.high + system.high + kRoundingSlack};
}

}  // namespace holdcheck::simulator
