#pragma once

#include <span>

#include "tester/files/test_case.h"
#include "tester/files/yaml.h"

// The forms that a value in a test file takes. A node of another form is thrown as InputError.
namespace holdcheck::tester::yaml {

/// "expected `wanted`, but found ...".
base::InputError mismatch(const YamlNode& node, std::string_view wanted);
/// With the closest of `known`, or else all of them.
base::InputError unknownKey(const YamlEntry& entry, const std::vector<std::string_view>& known);

/// Not empty.
Written text(const YamlNode& node);
std::optional<bool> asBoolean(const YamlNode& node);
base::Seconds duration(const YamlNode& node);
const std::vector<YamlEntry>& entries(const YamlNode& node);
/// The items of a list, or else the node itself.
std::vector<const YamlNode*> oneOrMore(const YamlNode& node);

enum class Unit { Count, Number, Duration };
std::optional<Interval> asInterval(const YamlNode& node, Unit unit);
Interval interval(const YamlNode& node, Unit unit);

/// A number, `true`, `false`, `undefined` or `error` unless it is in quotes; any other text is a string.
grammar::Literal literal(const YamlNode& node);
/// The text of an expression, which keeps its place unless YAML has rewritten it.
base::MappedText expressionText(const YamlNode& node);

}  // namespace holdcheck::tester::yaml
