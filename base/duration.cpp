#include "base/duration.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace holdcheck::base {
namespace {

constexpr std::array<std::pair<char, Seconds>, 4> kUnits{{{'d', kDay}, {'h', kHour}, {'m', kMinute}, {'s', 1}}};

std::optional<double> takeNumber(std::string_view& text) {
    const std::size_t length = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::optional<double> number = toReal(text.substr(0, length));
    text.remove_prefix(length);
    return number;
}

std::optional<double> readClock(std::string_view text) {
    double days = 0;
    const bool hasDays = text.find('+') != std::string_view::npos;
    if (hasDays) {
        const std::optional<double> number = takeNumber(text);
        if (!number || !text.starts_with('+')) return std::nullopt;
        days = *number;
        text.remove_prefix(1);
    }
    double seconds = 0;
    for (int part = 1; part <= 3; ++part) {
        const std::optional<double> number = takeNumber(text);
        if (!number || (part > 1 && *number >= 60)) return std::nullopt;
        seconds = seconds * 60 + *number;
        if (text.empty()) return hasDays && part < 3 ? std::nullopt : std::optional(days * kDay + seconds);
        if (!text.starts_with(':')) break;
        text.remove_prefix(1);
    }
    return std::nullopt;
}

std::optional<double> readUnits(std::string_view text) {
    double seconds = 0;
    for (const auto& [letter, size] : kUnits) {
        std::string_view rest = text;
        const std::optional<double> number = takeNumber(rest);
        rest = trim(rest);
        if (!number || rest.empty() || lower(rest.front()) != letter) continue;
        seconds += *number * static_cast<double>(size);
        text = trim(rest.substr(1));
    }
    return text.empty() ? std::optional(seconds) : std::nullopt;
}

}  // namespace

std::optional<Seconds> parseDuration(std::string_view text) {
    text = trim(text);
    if (text.empty()) return std::nullopt;
    std::optional<double> seconds = toReal(text);
    if (!seconds) seconds = text.find(':') != std::string_view::npos ? readClock(text) : readUnits(text);
    if (!seconds || *seconds < 0 || *seconds > kLongestDuration) return std::nullopt;
    return std::llround(*seconds);
}

std::string formatDuration(Seconds seconds) {
    if (seconds == 0) return "0s";
    std::string text = seconds < 0 ? "-" : "";
    for (const auto& [letter, size] : kUnits) {
        if (seconds / size != 0) text += fmt::format("{}{}", std::abs(seconds / size), letter);
        seconds %= size;
    }
    return text;
}

std::string formatClock(Seconds seconds) {
    const std::string minutes = fmt::format("{:02}:{:02}", seconds % kHour / kMinute, seconds % kMinute);
    if (seconds < kDay) return fmt::format("{}:{}", seconds / kHour, minutes);
    return fmt::format("{}+{:02}:{}", seconds / kDay, seconds % kDay / kHour, minutes);
}

}  // namespace holdcheck::base
