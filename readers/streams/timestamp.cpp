#include "readers/streams/timestamp.h"

#include <chrono>
#include <ctime>
#include <utility>

#include "base/duration.h"
#include "base/text.h"

namespace holdcheck::readers {
namespace {

class TimestampScanner {
public:
    explicit TimestampScanner(std::string_view text) : rest_(text) {}

    std::string_view rest() const { return rest_; }

    bool date(Timestamp& stamp) {
        const std::optional<int> first = digits(4);
        if (!first || rest_.empty()) return false;
        const std::string_view mark = rest_.substr(0, 1);
        if (!take("-") && !take("/") && !take(".")) return false;
        const std::optional<int> second = digits(2);
        const std::optional<int> third = take(mark) ? digits(4) : std::nullopt;
        if (!second || (!third && mark != "/")) return false;
        if (*first > 31) {
            stamp = {.year = first, .month = *second, .day = third.value_or(0)};
            return true;
        }
        stamp = {.month = *first, .day = *second, .mayBeDayFirst = third && mark != "."};
        if (third) stamp.year = *third < 100 ? *third + 2000 : *third;
        if (mark == ".") std::swap(stamp.month, stamp.day);
        return true;
    }

    bool clock(Timestamp& stamp) {
        if (!take("T") && !take(" ")) return false;
        std::optional<int> hour = digits(2);
        const std::optional<int> minute = take(":") ? digits(2) : std::nullopt;
        const std::optional<int> second = take(":") ? digits(2) : 0;
        if (!hour || !minute || !second || *hour > 23 || *minute > 59 || *second > 60) return false;
        if (take(".") || take(",")) digits(9);
        if (take(" PM"))
            hour = *hour % 12 + 12;
        else if (take(" AM"))
            hour = *hour % 12;
        stamp.secondOfDay = (*hour * 60 + *minute) * 60 + *second;
        return true;
    }

    std::optional<int> zone() {
        if (take("Z") || take(" UTC")) return 0;
        const bool isWest = take("-") || take(" -");
        if (!isWest && !take("+") && !take(" +")) return std::nullopt;
        const int hours = digits(2).value_or(0);
        take(":");
        return (isWest ? -60 : 60) * (hours * 60 + digits(2).value_or(0));
    }

private:
    bool take(std::string_view word) {
        if (!base::startsWithName(rest_, word)) return false;
        rest_.remove_prefix(word.size());
        return true;
    }

    std::optional<int> digits(int most) {
        std::optional<int> number;
        for (; most > 0 && !rest_.empty() && base::isDigit(rest_.front()); --most, rest_.remove_prefix(1))
            number = number.value_or(0) * 10 + (rest_.front() - '0');
        return number;
    }

    std::string_view rest_;
};

}  // namespace

std::optional<Timestamp> Timestamp::ofUnixTime(double seconds) {
    if (seconds < 1e9 || seconds >= 1e10) return std::nullopt;
    const auto whole = static_cast<std::int64_t>(seconds);
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(whole / base::kDay))};
    return Timestamp{.year = static_cast<int>(date.year()),
                     .month = static_cast<int>(static_cast<unsigned>(date.month())),
                     .day = static_cast<int>(static_cast<unsigned>(date.day())),
                     .secondOfDay = static_cast<int>(whole % base::kDay),
                     .zoneOffset = 0};
}

std::optional<std::int64_t> Timestamp::unixTime(int assumedYear) const {
    if (day > 31) return std::nullopt;
    const auto date = std::chrono::year(year.value_or(assumedYear)) / month / day;
    if (!date.ok()) return std::nullopt;
    const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
    return days * base::kDay + secondOfDay - zoneOffset.value_or(0);
}

Timestamp Timestamp::dayFirst() const {
    Timestamp other = *this;
    if (mayBeDayFirst) std::swap(other.month, other.day);
    return other;
}

std::optional<Timestamp> takeTimestamp(std::string_view& text) {
    TimestampScanner scanner(text);
    Timestamp stamp;
    if (!scanner.date(stamp) || !scanner.clock(stamp)) return std::nullopt;
    stamp.zoneOffset = scanner.zone();
    text = scanner.rest();
    return stamp;
}

std::optional<Timestamp> readTimestamp(std::string_view text) {
    const std::optional<Timestamp> stamp = takeTimestamp(text);
    return text.empty() ? stamp : std::nullopt;
}

std::optional<std::int64_t> readIsoDate(std::string_view text) {
    // Only a year in front leaves no doubt about which is the month.
    if (text.find('-') != std::string_view("2026").size()) return std::nullopt;
    const std::optional<Timestamp> stamp =
        readTimestamp(std::string(text) + (text.find(':') == std::string_view::npos ? " 00:00:00" : ""));
    return stamp ? stamp->unixTime() : std::nullopt;
}

/// The hour that repeats when summer time ends is its second turn once the clock has gone back.
std::int64_t LogClock::fromLocal(std::int64_t local) {
    constexpr std::int64_t kQuarterHour = 15 * base::kMinute;
    if (std::exchange(quarterHour_, local / kQuarterHour) != local / kQuarterHour) {
        ::tzset();
        const auto offsetAt = [](std::time_t time) -> std::int64_t {
            std::tm parts{};
            return ::localtime_r(&time, &parts) != nullptr ? parts.tm_gmtoff : 0;
        };
        const std::int64_t before = offsetAt(local - base::kDay);
        const std::int64_t after = offsetAt(local + base::kDay);
        firstOffset_ = offsetAt(local - before) == before ? before : after;
        secondOffset_ = offsetAt(local - after) == after ? after : before;
    }
    return local - (last_ && local - firstOffset_ < lastTime_ - base::kMinute ? secondOffset_ : firstOffset_);
}

std::optional<std::int64_t> LogClock::read(const Timestamp& stamp) {
    const auto isLeapDay = [](const Timestamp& date) { return date.month == 2 && date.day == 29; };
    const int year = isLeapDay(stamp) || (last_ && isLeapDay(*last_)) ? 2000 : 2001;
    std::optional<std::int64_t> time = stamp.unixTime(year);
    if (!time) return std::nullopt;
    if (stamp.year && !stamp.zoneOffset) time = fromLocal(*time);
    if (!stamp.year && last_) {
        // Logs run forwards, so a long step back is into the next year.
        std::int64_t step = *time - *last_->unixTime(year);
        if (step < -30 * base::kDay) step += (year == 2000 ? 366 : 365) * base::kDay;
        time = lastTime_ + step;
    }
    last_ = stamp;
    last_->year.reset();
    lastTime_ = *time;
    return time;
}

}  // namespace holdcheck::readers
