#include <fmt/core.h>

#include <array>
#include <cmath>
#include <ctime>

#include "base/truncate.h"
#include "evaluator/functions/families.h"
#include "grammar/time_text.h"

namespace holdcheck::evaluator {
namespace {

using base::truncateTo;

/// A number or relative time in the 32 bits that HTCondor has for it.
std::int32_t smallSeconds(View view) {
    const bool isReal = view.type == Type::Real || view.type == Type::RelativeTime;
    return isReal ? truncateTo<std::int32_t>(view.real) : static_cast<std::int32_t>(view.integer);
}

Value currentTimeFunction(Call& call) { return Value(absoluteTime(call.context().now, 0)); }

Value dayTimeFunction(Call& call) {
    const std::tm now = grammar::calendarOf({call.context().now});
    return Value(relativeTime(now.tm_hour * 3600 + now.tm_min * 60 + now.tm_sec));
}

/// Only the parser reads strings; a computed one comes back as it is.
Value absoluteTimeFunction(Call& call) {
    if (call.size() == 0) return currentTimeFunction(call);
    const View time = call[0];
    const View zone = call.size() > 1 ? call[1] : View::ofInteger(0);
    if (zone.type != Type::Integer && zone.type != Type::Real && zone.type != Type::RelativeTime) return Value::error();
    const std::int32_t offset = smallSeconds(zone);
    switch (time.type) {
    case Type::Integer:
        return offset == -1 ? call.evaluation().abandon() : Value(absoluteTime(smallSeconds(time), offset));
    case Type::Real:
    case Type::RelativeTime: return Value(absoluteTime(smallSeconds(time), offset));
    case Type::Undefined:
    case Type::String:
    case Type::AbsoluteTime: return call.value(0);
    default: return Value::error();
    }
}

Value relativeTimeFunction(Call& call) {
    const View time = call[0];
    if (time.type == Type::Real || time.type == Type::RelativeTime) return Value(relativeTime(time.real));
    if (time.type == Type::AbsoluteTime) return Value(relativeTime(static_cast<double>(time.integer)));
    return Value(relativeTime(time.type == Type::String ? 0 : smallSeconds(time)));
}

template <int std::tm::*field, int base = 0>
Value calendarField(Call& call) {
    return Value::ofInteger(
        static_cast<std::int32_t>(std::int64_t{grammar::calendarOf({call[0].integer}).*field} + base));
}

template <int std::tm::*field, int unit, int span>
Value clockField(Call& call) {
    if (call[0].type == Type::AbsoluteTime) return calendarField<field>(call);
    return Value::ofInteger(wholeSeconds(call[0]) % span / unit);
}

grammar::AbsoluteTime momentOf(View time, const Call& call) {
    if (time.type == Type::AbsoluteTime) return {time.integer, time.zoneOffset};
    return {time.type == Type::Integer && call.has(htcondor::Behaviour::WideTimeArguments) ? time.integer
                                                                                           : smallSeconds(time)};
}

std::vector<Member> splitMoment(grammar::AbsoluteTime time) {
    const std::tm parts = grammar::calendarOf(time);
    return {
        {"Type", Value::ofString("AbsoluteTime")},     {"Year", Value::ofInteger(std::int64_t{parts.tm_year} + 1900)},
        {"Month", Value::ofInteger(parts.tm_mon + 1)}, {"Day", Value::ofInteger(parts.tm_mday)},
        {"Hours", Value::ofInteger(parts.tm_hour)},    {"Minutes", Value::ofInteger(parts.tm_min)},
        {"Seconds", Value::ofInteger(parts.tm_sec)},   {"Offset", Value::ofInteger(time.offset)}};
}

/// The sign goes on the first part that is not zero.
std::vector<Member> splitDuration(double duration) {
    const double size = std::abs(duration);
    grammar::DurationParts parts = grammar::partsOf(truncateTo<std::int32_t>(size));
    double seconds = parts.seconds + (size - std::floor(size));
    if (duration < 0) {
        if (parts.days > 0)
            parts.days = -parts.days;
        else if (parts.hours > 0)
            parts.hours = -parts.hours;
        else if (parts.minutes > 0)
            parts.minutes = -parts.minutes;
        else
            seconds = -seconds;
    }
    return {{"Type", Value::ofString("RelativeTime")},
            {"Days", Value::ofInteger(parts.days)},
            {"Hours", Value::ofInteger(parts.hours)},
            {"Minutes", Value::ofInteger(parts.minutes)},
            {"Seconds", Value::ofReal(seconds)}};
}

Value splitTimeFunction(Call& call) {
    Aggregate parts;
    parts.members =
        call[0].type == Type::RelativeTime ? splitDuration(call[0].real) : splitMoment(momentOf(call[0], call));
    call.budget().spend(4 * parts.members.size());
    return makeAggregate(Type::Ad, std::move(parts));
}

/// The fields are taken as they are, even a 40th of the month.
std::tm calendarOfAd(Call& call) {
    const auto field = [&](std::string_view name, int base) {
        Evaluation& evaluation = call.evaluation();
        const auto found = evaluation.findFrom(evaluation.keep(call.value(0)), name);
        const Value value = found ? evaluation.follow(*found) : Value();
        return !call.recover() && value.type() == Type::Integer
                   ? static_cast<int>(static_cast<std::uint64_t>(value.integer()) - base)
                   : 0;
    };
    std::tm parts{};
    parts.tm_sec = field("Seconds", 0);
    parts.tm_min = field("Minutes", 0);
    parts.tm_hour = field("Hours", 0);
    parts.tm_mday = field("Day", 0);
    parts.tm_mon = field("Month", 1);
    parts.tm_year = field("Year", 1900);
    return parts;
}

/// HTCondor counts the days itself, in 32 bits, so that any fields will do.
void numberTheDay(std::tm& parts) {
    const std::int64_t before = std::int64_t{parts.tm_year} + 1899;
    const std::int64_t month = std::int64_t{parts.tm_mon} + 1;
    const std::int64_t inCycle = (before + 1) % 400;
    const bool leap = inCycle % 4 == 0 && inCycle != 100 && inCycle != 200 && inCycle != 300;
    const std::int64_t dayOfYear = (367 * month - 362) / 12 - (month <= 2 ? 0 : leap ? 1 : 2) + parts.tm_mday;
    parts.tm_yday = static_cast<int>(dayOfYear - 1);
    parts.tm_wday = static_cast<int>(365 * before + before / 4 - before / 100 + before / 400 + dayOfYear) % 7;
}

/// Fills in `%s`, which strftime would work out in the time zone of this machine.
std::string withEpochSeconds(std::string_view format, std::tm parts) {
    const std::string seconds = std::to_string(timegm(&parts));
    std::string filled;
    while (!format.empty()) {
        const std::string_view piece = format.substr(0, format[0] == '%' ? 2 : 1);
        filled += piece == "%s" ? std::string_view(seconds) : piece;
        format.remove_prefix(piece.size());
    }
    return filled;
}

Value formatTimeFunction(Call& call) {
    const View time = call.size() > 0 ? call[0] : absoluteTime(call.context().now, 0);
    if (!(TypeSet(Type::Integer) | Type::Real | Type::AbsoluteTime | Type::Ad).has(time.type)) return Value::error();
    std::tm parts = time.type == Type::Ad ? calendarOfAd(call) : grammar::calendarOf(momentOf(time, call));
    if (call.size() > 1 && call[1].type != Type::String) return Value::error();
    numberTheDay(parts);
    parts.tm_zone = "UTC";
    call.budget().spend(50 + 4 * call.text(1).size());
    const std::string format = withEpochSeconds(call.text(1, "%c"), parts);
    std::array<char, 1023> text{};
    return call.result({text.data(), std::strftime(text.data(), text.size(), format.c_str(), &parts)});
}

Value intervalFunction(Call& call) {
    const std::optional<std::int64_t> total = convertToInteger(call[0], call);
    if (!total) return Value::error();
    const auto [days, hours, minutes, seconds] = grammar::partsOf(static_cast<std::int32_t>(*total));
    call.budget().spend(4);
    if (days != 0)
        return call.result(
            fmt::format("{}+{:02}:{:02}:{:02}", days, std::abs(hours), std::abs(minutes), std::abs(seconds)));
    if (hours != 0) return call.result(fmt::format("{}:{:02}:{:02}", hours, std::abs(minutes), std::abs(seconds)));
    return call.result(minutes != 0 ? fmt::format("{}:{:02}", minutes, std::abs(seconds)) : std::to_string(seconds));
}

}  // namespace

FunctionFamily timeFunctions() {
    constexpr Strictness kRejects = Strictness::Rejects;
    constexpr TypeSet kSeconds = TypeSet(Type::Integer) | Type::Real;
    const Parameter date{"time", Type::AbsoluteTime};
    const Parameter anyTime{"time", kTimes};
    // clang-format off
    return {"Times", {
        {"time", {}, Type::Integer, kRejects, "The seconds since 1970.",
         [](Call& call) { return Value::ofInteger(call.context().now); }, Needs::Clock},
        {"currentTime", {}, Type::AbsoluteTime, kRejects, "Now, as an absolute time.", currentTimeFunction, Needs::Clock},
        {"dayTime", {}, Type::RelativeTime, kRejects, "The time since midnight.", dayTimeFunction, Needs::Clock},
        {"timeZoneOffset", {}, Type::RelativeTime, kRejects, "The offset from UTC, which holdcheck takes to be 0.",
         [](Call& /*call*/) { return Value(relativeTime(0)); }},
        {"absTime", {{"time", kSeconds | kTimes | Type::String, Parameter::Optional},
                     {"offset", kSeconds | Type::RelativeTime, Parameter::Optional}},
         TypeSet(Type::AbsoluteTime) | Type::String | Type::Undefined, Strictness::Own,
         "An absolute time from seconds or a literal string; by default, now. An undefined time gives undefined.",
         absoluteTimeFunction, Needs::Interpreter},
        {"relTime", {{"time", kSeconds | kTimes | Type::String}}, Type::RelativeTime, Strictness::ErrorFirst,
         "A relative time from seconds or a literal string.", relativeTimeFunction},
        {"getYear", {date}, Type::Integer, kRejects, "The year.", calendarField<&std::tm::tm_year, 1900>},
        {"getMonth", {date}, Type::Integer, kRejects, "The month, from 1.", calendarField<&std::tm::tm_mon, 1>},
        {"getDayOfYear", {date}, Type::Integer, kRejects, "The day of the year, from 0.", calendarField<&std::tm::tm_yday>},
        {"getDayOfMonth", {date}, Type::Integer, kRejects, "The day of the month, from 1.", calendarField<&std::tm::tm_mday>},
        {"getDayOfWeek", {date}, Type::Integer, kRejects, "The day of the week; Sunday is 0.", calendarField<&std::tm::tm_wday>},
        {"getDays", {{"time", Type::RelativeTime}}, Type::Integer, kRejects, "The whole days.",
         [](Call& call) { return Value::ofInteger(wholeSeconds(call[0]) / 86400); }},
        {"getHours", {anyTime}, Type::Integer, kRejects, "The hours within the day.", clockField<&std::tm::tm_hour, 3600, 86400>},
        {"getMinutes", {anyTime}, Type::Integer, kRejects, "The minutes within the hour.", clockField<&std::tm::tm_min, 60, 3600>},
        {"getSeconds", {anyTime}, Type::Integer, kRejects, "The seconds within the minute.", clockField<&std::tm::tm_sec, 1, 60>},
        {"splitTime", {{"time", kSeconds | kTimes}}, Type::Ad, Strictness::ErrorFirst,
         "An ad of the parts: `Year`, `Month`, `Day` or `Days`, `Hours`, `Minutes`, `Seconds`.", splitTimeFunction},
        {"formatTime", {{"time", kSeconds | Type::AbsoluteTime | Type::Ad, Parameter::Optional},
                        {"format", Type::String, Parameter::Optional}}, Type::String, Strictness::Own,
         "The time as `strftime` writes it; by default, now. An undefined argument is an error.", formatTimeFunction, Needs::Clock},
        {"interval", {{"seconds", kScalars}}, Type::String, kRejects,
         "Such as `1+02:03:04`, without leading parts that are zero.", intervalFunction},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
