#include "evaluator/bounds.h"

#include <array>
#include <vector>

#include "base/text.h"
#include "evaluator/domain/pieces.h"

namespace holdcheck::evaluator {
namespace {

/// The members that each stand for a fixed set of values.
constexpr std::array kBoundsFlags{&Bounds::undefined, &Bounds::error,     &Bounds::isFalse, &Bounds::isTrue,
                                  &Bounds::nan,       &Bounds::anyString, &Bounds::other};

template <class Number>
bool rangeCovers(const std::optional<Range<Number>>& outer, const std::optional<Range<Number>>& inner) {
    return !inner || (outer && !comesBefore(inner->low, outer->low) && !comesBefore(outer->high, inner->high));
}

template <class Number>
bool reachesZero(const std::optional<Range<Number>>& range) {
    return range && range->low <= 0 && range->high >= 0;
}

bool rangesReachZero(const Bounds& bounds) { return reachesZero(bounds.integers) || reachesZero(bounds.reals); }

bool holdsZero(const Bounds& bounds) { return !bounds.notZero && rangesReachZero(bounds); }

std::int64_t nextTowards(std::int64_t from, std::int64_t to) { return from < to ? from + 1 : from - 1; }
double nextTowards(double from, double to) { return std::nextafter(from, to); }

template <class Number>
std::optional<Range<Number>> commonRange(const std::optional<Range<Number>>& left,
                                         const std::optional<Range<Number>>& right, bool notZero) {
    if (!left || !right) return std::nullopt;
    Range<Number> range{comesBefore(left->low, right->low) ? right->low : left->low,
                        comesBefore(left->high, right->high) ? left->high : right->high};
    if (notZero && range.low == 0) range.low = nextTowards(Number{0}, Number{1});
    if (notZero && range.high == 0) range.high = nextTowards(Number{0}, Number{-1});
    return comesBefore(range.high, range.low) ? std::nullopt : std::optional(range);
}

bool holdsString(const Bounds& bounds, const Value& string) {
    return bounds.anyString || (bounds.string && bounds.string->string() == string.string());
}

std::string printRange(const Value& low, const Value& high) {
    return print(low) == print(high) ? print(low) : print(low) + ".." + print(high);
}

}  // namespace

Bounds Bounds::anything() {
    Bounds bounds;
    for (const Type type :
         {Type::Undefined, Type::Error, Type::Boolean, Type::Integer, Type::Real, Type::String, Type::List})
        addAll(bounds, type);
    return bounds;
}

Bounds Bounds::of(const Value& value) {
    Bounds bounds;
    add(bounds, value);
    return bounds;
}

void Bounds::include(const Value& value) { add(*this, value); }

bool Bounds::empty() const { return !(mayBeNonNumber() || isFalse || isTrue || nan || integers || reals); }

bool Bounds::contains(const Value& value) const { return covers(*this, of(value)); }

std::optional<Value> Bounds::only() const {
    const Pieces pieces(*this);
    if (pieces.size() != 1 || !pieces.begin()->single()) return std::nullopt;
    return string ? *string : Value(pieces.begin()->low);
}

Bounds join(const Bounds& left, const Bounds& right) {
    Bounds result = left;
    for (const auto flag : kBoundsFlags) result.*flag |= right.*flag;
    if (right.integers) widen(result.integers, right.integers->low, right.integers->high);
    if (right.reals) widen(result.reals, right.reals->low, right.reals->high);
    if (right.string) addString(result, *right.string);
    result.notZero = rangesReachZero(result) && !holdsZero(left) && !holdsZero(right);
    return result;
}

Bounds meet(const Bounds& left, const Bounds& right) {
    Bounds result;
    for (const auto flag : kBoundsFlags) result.*flag = left.*flag && right.*flag;
    const bool notZero = left.notZero || right.notZero;
    result.integers = commonRange(left.integers, right.integers, notZero);
    result.reals = commonRange(left.reals, right.reals, notZero);
    result.notZero = notZero && rangesReachZero(result);
    if (left.string && holdsString(right, *left.string)) result.string = left.string;
    if (right.string && holdsString(left, *right.string)) addString(result, *right.string);
    return result;
}

bool covers(const Bounds& outer, const Bounds& inner) {
    for (const auto flag : kBoundsFlags) {
        if (inner.*flag && !(outer.*flag)) return false;
    }
    return rangeCovers(outer.integers, inner.integers) && rangeCovers(outer.reals, inner.reals) &&
           !(outer.notZero && holdsZero(inner)) && (!inner.string || holdsString(outer, *inner.string));
}

std::string print(const Bounds& bounds) {
    std::vector<std::string> parts;
    const std::string gap = bounds.notZero ? " but not 0" : "";
    if (bounds.undefined) parts.emplace_back("undefined");
    if (bounds.error) parts.emplace_back("error");
    if (bounds.isFalse) parts.emplace_back("false");
    if (bounds.isTrue) parts.emplace_back("true");
    if (const auto& range = bounds.integers)
        parts.push_back(printRange(Value::ofInteger(range->low), Value::ofInteger(range->high)) + gap);
    if (const auto& range = bounds.reals)
        parts.push_back(printRange(Value::ofReal(range->low), Value::ofReal(range->high)) + gap);
    if (bounds.nan) parts.emplace_back("NaN");
    if (bounds.anyString || bounds.string) parts.push_back(bounds.anyString ? "any string" : print(*bounds.string));
    if (bounds.other) parts.emplace_back("any time, list or ad");
    return parts.empty() ? "nothing" : base::listed(parts, "or");
}

}  // namespace holdcheck::evaluator
