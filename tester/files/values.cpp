#include "tester/files/values.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "readers/traces/csv_cells.h"

namespace holdcheck::tester::yaml {
namespace {

using base::Diagnostic;
using base::InputError;
using base::sameName;

std::string describeForm(const YamlNode& node) {
    if (node.kind == YamlNode::Kind::List) return node.items.empty() ? "an empty list" : "a list";
    if (node.kind == YamlNode::Kind::Map) return node.entries.empty() ? "an empty map" : "a map";
    constexpr std::size_t kLongestQuoted = 80;
    return node.text.empty() ? "nothing" : node.text.size() > kLongestQuoted ? "text" : "`" + node.text + "`";
}

std::optional<double> amountIn(std::string_view text, Unit unit) {
    if (unit == Unit::Number) {
        const std::optional<double> number = base::toReal(text);
        return number && std::isfinite(*number) ? number : std::nullopt;
    }
    const std::optional<long long> whole =
        unit == Unit::Count ? base::toInteger(text) : std::optional<long long>(base::parseDuration(text));
    return whole && *whole >= 0 ? std::optional(static_cast<double>(*whole)) : std::nullopt;
}

}  // namespace

InputError mismatch(const YamlNode& node, std::string_view wanted) {
    return InputError(fmt::format("expected {}, but found {}", wanted, describeForm(node)), node.place);
}

InputError unknownKey(const YamlEntry& entry, const std::vector<std::string_view>& known) {
    Diagnostic error(fmt::format("unknown key `{}`", entry.key->text));
    error.label(entry.key->place);
    if (const std::optional<std::string> meant = base::closestName(entry.key->text, known)) {
        error.help(fmt::format("did you mean `{}`?", *meant));
    } else if (entry.value->kind == YamlNode::Kind::Empty && entry.key->text.find_first_of("= ") != std::string::npos) {
        error.help("inside `{...}`, put quotes around text that holds a comma");
    } else {
        error.help("the keys here are " + base::listed({known.begin(), known.end()}));
    }
    return InputError(error);
}

Written text(const YamlNode& node) {
    if (base::trim(node.text).empty()) throw mismatch(node, "text");
    return {std::string(base::trim(node.text)), node.place};
}

std::optional<bool> asBoolean(const YamlNode& node) {
    if (sameName(node.text, "true")) return true;
    if (sameName(node.text, "false")) return false;
    return std::nullopt;
}

base::Seconds duration(const YamlNode& node) {
    if (const std::optional<base::Seconds> seconds = base::parseDuration(node.text)) return *seconds;
    throw mismatch(node, "a duration such as 90, 5m, 1h30m or 2d");
}

const std::vector<YamlEntry>& entries(const YamlNode& node) {
    if (node.kind != YamlNode::Kind::Map) throw mismatch(node, "keys with values");
    return node.entries;
}

std::vector<const YamlNode*> oneOrMore(const YamlNode& node) {
    if (node.kind != YamlNode::Kind::List) return {&node};
    std::vector<const YamlNode*> items;
    items.reserve(node.items.size());
    for (const YamlPtr& item : node.items) items.push_back(item.get());
    return items;
}

std::optional<Interval> asInterval(const YamlNode& node, Unit unit) {
    const std::string_view whole = base::trim(node.text);
    const std::size_t dots = whole.find("..");
    const std::string_view from = base::trim(whole.substr(0, dots));
    const std::string_view to = dots == std::string_view::npos ? from : base::trim(whole.substr(dots + 2));
    const std::optional<double> low = from.empty() ? -Interval::kOpen : amountIn(from, unit);
    const std::optional<double> high = to.empty() ? Interval::kOpen : amountIn(to, unit);
    if (!low || !high || (from.empty() && to.empty()) || to.starts_with('.')) return std::nullopt;
    if (*low > *high) throw InputError(fmt::format("the range `{}` ends before it begins", whole), node.place);
    return Interval{*low, *high, {std::string(whole), node.place}};
}

Interval interval(const YamlNode& node, Unit unit) {
    if (std::optional<Interval> read = asInterval(node, unit)) return std::move(*read);
    throw mismatch(node, unit == Unit::Duration ? "a duration or a range, such as `5m`, `5m..6m` or `1h..`"
                                                : "a number or a range, such as `3`, `1..3` or `..3`");
}

grammar::Literal literal(const YamlNode& node) {
    if (node.kind != YamlNode::Kind::Scalar) throw mismatch(node, "a number, `true`, `false`, `undefined` or text");
    if (!node.quoted) {
        if (const std::optional<bool> boolean = asBoolean(node)) return *boolean;
        if (sameName(node.text, "undefined")) return grammar::Undefined{};
        if (sameName(node.text, "error")) return grammar::Error{};
        if (const std::optional<long long> whole = base::toInteger(node.text)) return std::int64_t{*whole};
        if (const std::optional<double> number = amountIn(node.text, Unit::Number)) return *number;
    }
    return readers::readTextCell(node.text);
}

base::MappedText expressionText(const YamlNode& node) {
    const Written written = text(node);
    const std::size_t offset = written.place.text().find(written.text);
    if (offset != std::string_view::npos) {
        const std::size_t begin = written.place.span.begin + offset;
        return base::MappedText({written.place.source, base::Span::of(begin, begin + written.text.size())});
    }
    base::MappedText rewritten;
    rewritten.appendExpansion(base::MappedText::generated(written.text), written.place, "");
    return rewritten;
}

}  // namespace holdcheck::tester::yaml
