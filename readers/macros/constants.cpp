#include "readers/macros/constants.h"

#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "evaluator/interpreter.h"
#include "grammar/parser.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

std::optional<long long> truncatedToInteger(double value) {
    constexpr double kBeyond64Bits = 0x1p63;
    if (!(std::abs(value) < kBeyond64Bits)) return std::nullopt;
    return static_cast<long long>(value);
}

std::string_view takeSizeDigits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

}  // namespace

std::optional<evaluator::Value> evaluateConstant(std::string_view text, const htcondor::Release& release) {
    if (const auto literal = grammar::readPlainLiteral(text)) return evaluator::Value::ofLiteral(*literal);
    const grammar::Parsed parsed = grammar::parse(base::MappedText::generated(text), release);
    if (!parsed.expression) return std::nullopt;
    static const evaluator::Ad kNoAttributes;
    return evaluator::evaluate(parsed.expression, kNoAttributes, {.release = release});
}

std::optional<long long> constantInteger(std::string_view text, const htcondor::Release& release) {
    if (const auto plain = base::toInteger(base::trim(text))) return plain;
    const auto value = evaluateConstant(text, release);
    if (!value || !value->isNumber()) return std::nullopt;
    return value->type() == evaluator::Type::Real ? truncatedToInteger(value->real()) : value->integer();
}

std::optional<double> constantReal(std::string_view text, const htcondor::Release& release) {
    // As C reads it, hexadecimal included.
    const std::string plain(base::trim(text));
    char* end = nullptr;
    const double number = std::strtod(plain.c_str(), &end);
    if (!plain.empty() && *end == '\0') return number;
    const auto value = evaluateConstant(text, release);
    return value && value->isNumber() ? std::optional(value->number()) : std::nullopt;
}

std::optional<bool> constantBoolean(std::string_view text, const htcondor::Release& release) {
    const auto value = constantReal(text, release);
    return value ? std::optional(*value != 0) : std::nullopt;
}

std::optional<long long> readSize(std::string_view text, long long unit) {
    text = base::trim(text);
    const bool isNegative = text.starts_with('-');
    if (isNegative || text.starts_with('+')) text.remove_prefix(1);
    const std::string_view whole = takeSizeDigits(text);
    const bool hasPoint = text.starts_with('.');
    if (whole.empty() && !hasPoint) return std::nullopt;
    double number = base::toReal(whole).value_or(0) * (isNegative ? -1 : 1);
    if (hasPoint) {
        text.remove_prefix(1);
        // Only three decimals count.
        double fraction = 0;
        double divisor = 1;
        for (const char digit : takeSizeDigits(text).substr(0, 3)) fraction += (digit - '0') / (divisor *= 10);
        number += fraction;
    }
    auto multiplier = static_cast<double>(unit);
    if (text = skipBlanks(text); !text.empty()) {
        const std::size_t power = std::string_view("kmgt").find(base::lower(text.front()));
        if (power == std::string_view::npos || !(text.size() == 1 || base::sameName(text.substr(1), "b")))
            return std::nullopt;
        multiplier = std::pow(1024.0, static_cast<double>(power + 1));
    }
    const auto bytes = truncatedToInteger(number * multiplier + static_cast<double>(unit - 1));
    return bytes ? std::optional(*bytes / unit) : std::nullopt;
}

}  // namespace holdcheck::readers
