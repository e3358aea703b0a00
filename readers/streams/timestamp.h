#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace holdcheck::readers {

/// A date and time as a log or a spreadsheet writes it.
struct Timestamp {
    std::optional<int> year;
    int month = 1;
    int day = 1;
    int secondOfDay = 0;
    std::optional<int> zoneOffset;  ///< Seconds east of UTC.
    bool mayBeDayFirst = false;     ///< As in `01/02/2024`, which was read with the month first.

    /// Nothing unless `seconds` is too large to be a duration and small enough to be a date.
    static std::optional<Timestamp> ofUnixTime(double seconds);
    /// Since the epoch, taking an unstated zone as UTC. Nothing if there is no such date.
    std::optional<std::int64_t> unixTime(int assumedYear = 1970) const;
    Timestamp dayFirst() const;
};

/// Takes `2024-07-11 00:40:12`, `2024-07-11T00:40:12.345Z`, `07/11 00:40:12`, `07/11/24 0:40 AM`, `11.07.2024 00:40`
/// or the like from the front of `text`. Parts of a second are dropped.
std::optional<Timestamp> takeTimestamp(std::string_view& text);

/// The same for the whole of `text`.
std::optional<Timestamp> readTimestamp(std::string_view text);

/// Unix time from a date that a person wrote with its year in front, with or without a time of day.
std::optional<std::int64_t> readIsoDate(std::string_view text);

/// Puts the timestamps of one log on one scale, even those that have no year.
class LogClock {
public:
    /// Unix time if the log has years; a time without a zone is in this process's. Nothing if there is no such date.
    std::optional<std::int64_t> read(const Timestamp& stamp);

private:
    std::int64_t fromLocal(std::int64_t local);

    std::int64_t quarterHour_ = -1;  ///< Of local time, for which the next two are known.
    std::int64_t firstOffset_ = 0;
    std::int64_t secondOffset_ = 0;  ///< The same, but in an hour that comes twice.
    std::optional<Timestamp> last_;
    std::int64_t lastTime_ = 0;
};

}  // namespace holdcheck::readers
