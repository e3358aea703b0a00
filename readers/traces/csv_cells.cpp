#include "readers/traces/csv_cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grammar/parser.h"
#include "grammar/printer.h"
#include "readers/streams/cells.h"
#include "readers/streams/lines.h"

namespace holdcheck::readers {
namespace {

using base::Diagnostic;
using base::InputError;
using base::sameName;
using evaluator::Value;
using grammar::Syntax;

// Spreadsheets count days from 1900; these are the years 2000 and 2060.
constexpr double kFirstDayNumber = 36526;
constexpr double kLastDayNumber = 58441;

/// A number whose decimal mark is beyond doubt.
std::optional<std::string> certainNumber(std::string_view cell, char delimiter, bool isWhole = false) {
    std::optional<CellNumber> number = readCellNumber(cell);
    if (!number) return std::nullopt;
    if (number->doubtfulMark == 0 || (!isWhole && number->doubtfulMark == decimalMarkBeside(delimiter)))
        return std::move(number->plain);
    std::string large = number->plain;
    std::erase(large, '.');
    throw InputError(Diagnostic(fmt::format("`{}` could mean {} or {}", cell, *base::toReal(number->plain), large))
                         .help("save the file without thousands separators, or with another number of decimals"));
}

Value readNumberCell(std::string_view cell, const CsvColumn& column, char delimiter) {
    const bool isWhole = column.info->type == htcondor::AttributeType::Integer;
    if (const std::optional<long long> digits = base::toInteger(cell); digits >= 0)
        return isWhole ? Value::ofInteger(*digits) : Value::ofReal(static_cast<double>(*digits));
    const std::optional<std::string> plain = certainNumber(cell, delimiter, isWhole);
    if (!plain)
        throw InputError(Diagnostic(fmt::format("`{}` must be a number{}{}, not `{}`", column.name,
                                                column.info->unit == htcondor::AttributeUnit::None ? "" : " of ",
                                                nameOf(column.info->unit), cell))
                             .help("leave the cell empty if there is no new sample, or write `undefined`"));
    if (plain->starts_with('-') && column.info->least && !column.info->greatest)
        throw InputError(fmt::format("`{}` cannot be negative", column.name));
    if (!isWhole) return Value::ofReal(*base::toReal(*plain));
    if (const std::optional<long long> integer = base::toInteger(*plain)) return Value::ofInteger(*integer);
    const double real = *base::toReal(*plain);
    if (std::abs(real) > 9e18) throw InputError(fmt::format("`{}` is too large for `{}`", cell, column.name));
    return Value::ofInteger(std::llround(real));
}

std::optional<Value> readKeywordCell(std::string_view cell) {
    if (sameName(cell, "undefined")) return Value::undefined();
    if (sameName(cell, "true")) return Value::ofBoolean(true);
    if (sameName(cell, "false")) return Value::ofBoolean(false);
    return std::nullopt;
}

bool hasControlCharacter(std::string_view text) {
    const auto isC1 = [](unsigned char lead, unsigned char next) { return lead == 0xc2 && next < 0xa0; };
    return std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }) ||
           std::ranges::adjacent_find(text, isC1) != text.end();
}

grammar::ExpressionPtr parseCell(std::string_view text, Syntax syntax) {
    grammar::Parsed parsed = grammar::parse(base::MappedText::generated(text), {}, syntax);
    if (!parsed.expression) throw InputError(parsed.error.message);
    return std::move(parsed.expression);
}

std::string printAttribute(const evaluator::Ad::Attribute& attribute, Syntax syntax) {
    if (attribute.expression) return grammar::print(attribute.expression->root, {}, syntax);
    if (attribute.value.isString()) return grammar::print(grammar::Literal(attribute.value.string()), syntax);
    return evaluator::print(attribute.value);
}

}  // namespace

Value readValueCell(std::string_view cell, const CsvColumn& column, char delimiter) {
    const auto type = column.info != nullptr ? column.info->type : htcondor::AttributeType::Undescribed;
    std::optional<Value> keyword = readKeywordCell(cell);
    if (keyword && keyword->isUndefined()) return {};
    if (type == htcondor::AttributeType::Integer || type == htcondor::AttributeType::Real)
        return readNumberCell(cell, column, delimiter);
    if (type == htcondor::AttributeType::String) return Value::ofString(readTextCell(cell));
    if (keyword) return std::move(*keyword);
    if (const std::optional<std::string> plain = certainNumber(cell, delimiter)) {
        const std::optional<long long> integer = base::toInteger(*plain);
        return integer ? Value::ofInteger(*integer) : Value::ofReal(*base::toReal(*plain));
    }
    if (type == htcondor::AttributeType::Boolean)
        throw InputError(fmt::format("`{}` must be `true` or `false`, not `{}`", column.name, cell));
    return Value::ofString(readTextCell(cell));
}

std::string readTextCell(std::string_view cell) {
    if (cell.size() < 2 || !cell.starts_with('"') || !cell.ends_with('"')) return std::string(cell);
    std::optional<grammar::Literal> literal = grammar::readPlainLiteral(cell, Syntax::New);
    if (!literal)
        if (const grammar::Parsed parsed = grammar::parse(base::MappedText::generated(cell), {}, Syntax::New);
            parsed.expression)
            literal = parsed.expression->root.literal;
    const std::string* text = literal ? std::get_if<std::string>(&*literal) : nullptr;
    return text != nullptr ? *text : std::string(cell);
}

std::string writeTextCell(const std::string& text) {
    const bool isPlain = !looksLikeFormula(text) && !hasControlCharacter(text) && !text.starts_with('"') &&
                         !text.starts_with('#') && trimPasted(text) == text;
    return isPlain ? text : grammar::print(grammar::Literal(text), Syntax::New);
}

std::string writeValueCell(const Value& value) {
    if (value.type() == evaluator::Type::Real && std::isfinite(value.real())) {
        // The fewest digits that read back as the same real.
        const std::string digits = fmt::format("{}", value.real());
        return base::toInteger(digits) ? digits + ".0" : digits;
    }
    if (!value.isString()) return evaluator::print(value);
    const std::string& text = value.string();
    if (text.empty() || readKeywordCell(text) || readCellNumber(text))
        return grammar::print(grammar::Literal(text), Syntax::New);
    return writeTextCell(text);
}

bool readAttributeCell(std::string_view cell, evaluator::Ad& ad) {
    const Syntax syntax = cell.starts_with('[') && cell.ends_with(']') ? Syntax::New : Syntax::Old;
    if (syntax == Syntax::New) cell = cell.substr(1, cell.size() - 2);
    const std::size_t equals = cell.find('=');
    const std::string_view name = base::trim(cell.substr(0, equals));
    if (equals == std::string_view::npos || name.empty() || !std::ranges::all_of(name, base::isNameCharacter))
        throw InputError("the `detail` of a `submit` row must be `Name = value`");
    const std::string_view text = base::trim(cell.substr(equals + 1));
    if (const std::optional<grammar::Literal> literal = grammar::readPlainLiteral(text, syntax)) {
        ad.set(name, Value::ofLiteral(*literal));
        return false;
    }
    grammar::ExpressionPtr expression = parseCell(text, syntax);
    if (expression->root.kind == grammar::Kind::Literal)
        ad.set(name, Value::ofLiteral(expression->root.literal));
    else
        ad.set(name, std::move(expression));
    return true;
}

std::string writeAttributeCell(const evaluator::Ad& ad, evaluator::Slot slot) {
    const std::string old = printAttribute(ad.at(slot), Syntax::Old);
    // Old syntax has no sure way to write these.
    if (hasControlCharacter(old) || old.find('\\') != std::string::npos)
        return fmt::format("[{} = {}]", ad.name(slot), printAttribute(ad.at(slot), Syntax::New));
    return fmt::format("{} = {}", ad.name(slot), old);
}

Seconds AttemptClock::read(std::string_view cell, char delimiter) {
    const std::optional<std::string> plain = certainNumber(cell, delimiter);
    const double number = plain ? *base::toReal(*plain) : 0;
    std::optional<Timestamp> stamp = plain ? Timestamp::ofUnixTime(number) : readTimestamp(cell);
    if (stamp ? readsDurations_ : start_.has_value())
        throw InputError("one attempt cannot have both timestamps and durations in `time`");
    if (stamp) return sinceStart(*stamp, cell);
    if (!readsDurations_) startsAtDayNumber_ = number > kFirstDayNumber && number < kLastDayNumber;
    if (startsAtDayNumber_ && std::abs(number * 10 - std::round(number * 10)) > 1e-6)
        throw InputError(Diagnostic(fmt::format("`{}` looks like a spreadsheet's number for a date", cell))
                             .help("format the column as dates, or as seconds from 0"));
    readsDurations_ = true;
    const std::string_view text = plain ? *plain : cell;
    const bool isNegative = text.starts_with('-');
    const std::optional<Seconds> seconds = base::parseDuration(text.substr(isNegative ? 1 : 0));
    if (!seconds)
        throw InputError(Diagnostic(fmt::format("`{}` is not a time", cell))
                             .help("write seconds, a duration such as `1h30m` or `1:30:00`, or a timestamp such as "
                                   "`2024-07-11 10:00:00`"));
    return isNegative ? -*seconds : *seconds;
}

Seconds AttemptClock::sinceStart(const Timestamp& stamp, std::string_view cell) {
    if (!start_) start_ = stamp;
    const auto between = [](const Timestamp& from, const Timestamp& to) {
        const std::optional<std::int64_t> begin = from.unixTime();
        const std::optional<std::int64_t> end = to.unixTime();
        return begin && end && std::abs(*end - *begin) <= base::kLongestDuration ? std::optional(*end - *begin)
                                                                                 : std::nullopt;
    };
    const std::optional<Seconds> monthFirst = between(*start_, stamp);
    const std::optional<Seconds> dayFirst = between(start_->dayFirst(), stamp.dayFirst());
    if (!monthFirst && !dayFirst) throw InputError(fmt::format("`{}` is not a date that this attempt can have", cell));
    if (monthFirst && dayFirst && *monthFirst != *dayFirst)
        throw InputError(Diagnostic(fmt::format("`{}` could have the day or the month first", cell))
                             .help("write dates as `2024-07-11`"));
    return monthFirst ? *monthFirst : *dayFirst;
}

}  // namespace holdcheck::readers
