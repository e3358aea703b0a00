#include "tester/files/expectations.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"
#include "tester/files/values.h"

namespace holdcheck::tester {
namespace {

using base::InputError;
using yaml::Unit;

std::optional<bool> whetherItHappens(const YamlNode& node) {
    return base::sameName(node.text, "never") ? false : yaml::asBoolean(node);
}

EventPattern readEventPattern(const YamlNode& node, const std::vector<std::string_view>& keys) {
    if (yaml::entries(node).empty()) throw yaml::mismatch(node, "something to check, such as `at: 5m..6m`");
    EventPattern pattern;
    for (const YamlEntry& entry : node.entries) {
        if (std::ranges::count(keys, entry.key->text) == 0) throw yaml::unknownKey(entry, keys);
        if (entry.key->text == "reason") pattern.reason = yaml::text(*entry.value);
        for (const EventDetail& detail : kEventDetails) {
            if (detail.key == entry.key->text) pattern.*detail.member = yaml::interval(*entry.value, detail.unit);
        }
    }
    return pattern;
}

EventExpectation readEventExpectation(TestedEvent event, const YamlNode& node) {
    EventExpectation expected{event, {1, Interval::kOpen, {"", node.place}}};
    expected.place = node.place;
    std::vector<std::string_view> keys = eventKeys(event);
    if (const std::optional<bool> happens = whetherItHappens(node)) {
        if (!*happens) expected.times.low = expected.times.high = 0;
    } else if (!node.items.empty()) {
        expected.form = EventExpectation::Form::List;
        std::erase(keys, "times");
        expected.times.low = expected.times.high = static_cast<double>(node.items.size());
        for (const YamlPtr& item : node.items) expected.patterns.push_back(readEventPattern(*item, keys));
    } else if (node.kind == YamlNode::Kind::Map) {
        expected.form = EventExpectation::Form::Map;
        const EventPattern pattern = readEventPattern(node, keys);
        const YamlEntry* times = node.find("times");
        if (times != nullptr) expected.times = yaml::interval(*times->value, Unit::Count);
        if (times == nullptr || node.entries.size() > 1) expected.patterns.push_back(pattern);
        // What is said of the first such event cannot hold unless there is one.
        expected.times.low = std::max(expected.times.low, static_cast<double>(expected.patterns.size()));
    } else {
        throw yaml::mismatch(node, "`true`, `never`, or details such as `{times: 2}`");
    }
    if (expected.times.low > expected.times.high)
        throw InputError("an event that happens 0 times has no details to check", node.place);
    if (expected.times.low == 0 && expected.times.high == Interval::kOpen)
        throw InputError("this range allows any count, so it checks nothing", expected.times.written.place);
    return expected;
}

VerdictExpectation readVerdictExpectation(const std::string& verdict, const YamlNode& node) {
    if (const std::optional<bool> found = whetherItHappens(node)) return {verdict, *found, std::nullopt, node.place};
    if (node.text.empty() || (verdict != "premature" && verdict != "hazard"))
        throw yaml::mismatch(node, "`true` or `never`");
    return {verdict, true, yaml::text(node), node.place};
}

FactExpectation readFactExpectation(const std::string& fact, const YamlNode& node) {
    FactExpectation expected{fact, yaml::text(node)};
    if (fact == "tries") expected.count = yaml::interval(node, Unit::Count);
    if (const std::optional<bool> happens = whetherItHappens(node); happens && fact == "refused")
        expected.wanted.text = *happens ? "true" : "never";
    return expected;
}

StateExpectation readStateExpectation(std::optional<base::Seconds> time, const YamlEntry& entry) {
    if (entry.key->text == "status") return {time, nullptr, yaml::text(*entry.value)};
    StateExpectation expected{time, grammar::parseOrThrow(yaml::expressionText(*entry.key), {}),
                              Written{entry.value->text, entry.value->place},
                              evaluator::Value::ofLiteral(yaml::literal(*entry.value))};
    if (!entry.value->quoted && entry.value->text.find("..") != std::string::npos)
        expected.value = yaml::interval(*entry.value, Unit::Number);
    return expected;
}

void readStateExpectations(const YamlNode& node, ExpectationMap& expectations) {
    if (yaml::entries(node).empty()) throw yaml::mismatch(node, "times, such as `10m: {status: running}`");
    std::map<std::optional<base::Seconds>, base::Location> seen;
    for (const auto& [when, states] : node.entries) {
        const std::optional<base::Seconds> time =
            when->text == "end" ? std::nullopt : std::optional(yaml::duration(*when));
        if (const auto [first, isNew] = seen.emplace(time, when->place); !isNew)
            throw InputError(
                base::Diagnostic("this time is given twice").label(when->place).label(first->second, "first here"));
        if (yaml::entries(*states).empty()) throw yaml::mismatch(*states, "something to check");
        for (const YamlEntry& entry : states->entries) {
            expectations[fmt::format("at {} {}", time.value_or(-1), entry.key->text)] =
                std::make_shared<Expectation>(Expectation{entry.key->place, readStateExpectation(time, entry)});
        }
    }
}

}  // namespace

void readExpectations(const YamlNode& node, ExpectationMap& expectations) {
    for (const YamlEntry& entry : yaml::entries(node)) {
        const std::string& key = entry.key->text;
        const auto add = [&](auto expected) {
            expectations[key] = std::make_shared<Expectation>(Expectation{entry.key->place, std::move(expected)});
        };
        const auto* event = std::ranges::find(kTestedEventNames, key);
        if (event != kTestedEventNames.end()) {
            add(readEventExpectation(static_cast<TestedEvent>(event - kTestedEventNames.begin()), *entry.value));
        } else if (std::ranges::count(kTestedVerdictNames, key) > 0) {
            add(readVerdictExpectation(key, *entry.value));
        } else if (std::ranges::count(kTestedFactNames, key) > 0) {
            add(readFactExpectation(key, *entry.value));
        } else if (key == "at") {
            readStateExpectations(*entry.value, expectations);
        } else {
            throw yaml::unknownKey(entry, expectationKeys());
        }
    }
}

std::vector<std::string_view> expectationKeys() {
    std::vector<std::string_view> keys(kTestedEventNames.begin(), kTestedEventNames.end());
    keys.insert(keys.end(), kTestedVerdictNames.begin(), kTestedVerdictNames.end());
    keys.insert(keys.end(), kTestedFactNames.begin(), kTestedFactNames.end());
    keys.emplace_back("at");
    return keys;
}

std::vector<std::string_view> eventKeys(TestedEvent event) {
    switch (event) {
    case TestedEvent::Started: return {"times", "at"};
    case TestedEvent::Held:
    case TestedEvent::Evicted: return {"times", "at", "run-time", "code", "subcode", "reason"};
    case TestedEvent::Released: return {"times", "at", "held-for", "reason"};
    case TestedEvent::Removed: return {"times", "at", "run-time", "held-for", "reason"};
    case TestedEvent::Requeued:
    case TestedEvent::Completed: return {"times", "at", "run-time", "exit-code"};
    }
    return {};
}

}  // namespace holdcheck::tester
