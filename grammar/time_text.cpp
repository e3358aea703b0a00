#include "grammar/time_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "base/truncate.h"

namespace holdcheck::grammar {
namespace {

/// Zero if there are no digits or too many.
int digitsValue(std::string_view digits) {
    int value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

/// Takes `Z`, `+hhmm` or `+hh:mm` off the end of `text`.
int takeZoneOffset(std::string& text) {
    const std::size_t last = text.find_last_not_of(" \t\n\v\f\r");
    if (last != std::string::npos && base::lower(text[last]) == 'z') {
        text.erase(last, 1);
        return 0;
    }
    const auto signBeforeLast = [&](std::size_t count) {
        const char c = text.size() > count + 1 ? text[text.size() - count - 1] : ' ';
        return c == '+' || c == '-';
    };
    if (!signBeforeLast(4) && signBeforeLast(5) && text[text.size() - 3] == ':') text.erase(text.size() - 3, 1);
    if (!signBeforeLast(4) || !std::all_of(text.end() - 4, text.end(), base::isDigit)) return 0;
    const std::string zone = text.substr(text.size() - 5);
    text.resize(text.size() - 5);
    const int seconds = digitsValue(zone.substr(1, 2)) * 3600 + digitsValue(zone.substr(3)) * 60;
    return zone[0] == '-' ? -seconds : seconds;
}

/// A duration is read from its end.
class DurationTail {
public:
    explicit DurationTail(std::string_view text) : rest_(base::trim(text)) {}

    bool done() const { return rest_.empty(); }
    bool take(std::string_view anyOf) {
        if (done() || anyOf.find(rest_.back()) == std::string_view::npos) return false;
        rest_ = base::trim(rest_.substr(0, rest_.size() - 1));
        return true;
    }
    double takeSeconds() {
        if (done() || !(base::isDigit(rest_.back()) || take("sS"))) return 0;
        std::size_t start = digitsBefore(rest_.size());
        if (start > 0 && rest_[start - 1] == '.') start = digitsBefore(start - 1);
        return std::strtod(std::string(takeFrom(start)).c_str(), nullptr);
    }
    std::uint32_t takeCount(std::string_view marks) {
        return take(marks) ? static_cast<std::uint32_t>(digitsValue(takeFrom(digitsBefore(rest_.size())))) : 0;
    }

private:
    std::size_t digitsBefore(std::size_t end) const {
        while (end > 0 && base::isDigit(rest_[end - 1])) --end;
        return end;
    }
    std::string_view takeFrom(std::size_t start) {
        const std::string_view tail = rest_.substr(start);
        rest_ = base::trim(rest_.substr(0, start));
        return tail;
    }

    std::string_view rest_;
};

}  // namespace

std::optional<AbsoluteTime> readAbsoluteTime(std::string_view text) {
    std::string date(text);
    const int offset = takeZoneOffset(date);
    std::string_view rest = date;
    const auto skipToDigit = [&] {
        while (!rest.empty() && !base::isDigit(rest.front())) rest.remove_prefix(1);
    };
    // A field is a fixed number of characters from the next digit on, whatever they are.
    const auto takeField = [&](std::size_t width, int ifMissing) {
        if (rest.size() < width) return ifMissing;
        const int value = digitsValue(rest.substr(0, width));
        rest.remove_prefix(width);
        skipToDigit();
        return value;
    };
    skipToDigit();
    if (rest.size() < 4) return std::nullopt;
    std::tm parts{};
    parts.tm_year = takeField(4, 0) - 1900;
    parts.tm_mon = takeField(2, 1) - 1;
    for (int* field : {&parts.tm_mday, &parts.tm_hour, &parts.tm_min, &parts.tm_sec}) *field = takeField(2, 0);
    const std::int64_t seconds = timegm(&parts);
    if (!rest.empty() || seconds == -1) return std::nullopt;
    return AbsoluteTime{seconds - offset, offset};
}

std::optional<RelativeTime> readRelativeTime(std::string_view text) {
    DurationTail tail(text);
    const double seconds = tail.takeSeconds();
    std::uint32_t whole = tail.takeCount("mM:") * 60;
    whole += tail.takeCount("hH:") * 3600;
    whole += tail.takeCount("dD+") * 86400;
    const double sign = tail.take("-") ? -1 : 1;
    if (!tail.done()) return std::nullopt;
    return RelativeTime{sign * (static_cast<std::int32_t>(whole) + seconds)};
}

std::tm calendarOf(AbsoluteTime time) {
    const auto local = static_cast<std::time_t>(static_cast<std::uint64_t>(time.seconds) + time.offset);
    std::tm parts{};
    return gmtime_r(&local, &parts) != nullptr ? parts : std::tm{};
}

DurationParts partsOf(std::int32_t seconds) {
    return {seconds / 86400, seconds % 86400 / 3600, seconds % 3600 / 60, seconds % 60};
}

std::string textOf(AbsoluteTime time) {
    const std::tm parts = calendarOf(time);
    const std::int64_t offset = std::abs(std::int64_t{time.offset});
    return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}{}{:02}:{:02}", std::int64_t{parts.tm_year} + 1900,
                       parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                       time.offset > 0 ? '+' : '-', offset / 3600, offset / 60 % 60);
}

std::string textOf(RelativeTime time) {
    const double size = time.seconds < 0 ? -time.seconds : time.seconds;
    const DurationParts parts = partsOf(base::truncateTo<std::int32_t>(size));
    std::string text = time.seconds < 0 ? "-" : "";
    if (parts.days != 0) text += fmt::format("{}+", parts.days);
    if (parts.days != 0 || parts.hours != 0) text += fmt::format("{:02}:", parts.hours);
    if (parts.days != 0 || parts.hours != 0 || parts.minutes != 0) text += fmt::format("{:02}:", parts.minutes);
    return text + fmt::format("{:02g}", parts.seconds + (size - std::floor(size)));
}

}  // namespace holdcheck::grammar
