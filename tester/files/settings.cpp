#include "tester/files/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/printer.h"
#include "htcondor/attributes.h"
#include "readers/streams/timestamp.h"
#include "simulator/machine/machine.h"
#include "tester/files/for_all.h"
#include "tester/files/inline_trace.h"
#include "tester/files/values.h"

namespace holdcheck::tester {
namespace {

using base::Diagnostic;
using base::InputError;

struct SettingReading {
    const YamlNode& node;
    const base::Files& files;
    TestSettings& settings;
    TestCase& test = settings.test;
};

template <class Read>
auto eachSettingItem(const YamlNode& node, const Read& read) {
    std::vector<decltype(read(node))> values;
    for (const YamlNode* item : yaml::oneOrMore(node)) values.push_back(read(*item));
    return values;
}

Written settingPath(const YamlNode& node, const base::Files& files) {
    const Written name = yaml::text(node);
    std::string path = files.resolve(name.text, name.place);
    if (!files.exists(path))
        throw InputError(Diagnostic(fmt::format("there is no file `{}`", name.text))
                             .label(name.place)
                             .note("paths are relative to the test file"));
    return {std::move(path), name.place};
}

void readReleaseSetting(const SettingReading& reading) {
    std::vector<htcondor::Release>& releases = reading.settings.releases;
    releases.clear();
    for (const Written& list : eachSettingItem(reading.node, yaml::text)) {
        try {
            for (const std::string_view word : base::splitWords(list.text))
                releases.push_back(htcondor::Release::parse(word));
        } catch (const InputError& error) {
            throw InputError(Diagnostic(error.diagnostic()).label(list.place));
        }
    }
    if (releases.empty()) throw yaml::mismatch(reading.node, "a release such as 8.6 or 25");
}

base::MappedText attributeSetting(const std::string& name, const YamlNode& node) {
    if (node.kind == YamlNode::Kind::Map) {
        for (const YamlEntry& entry : node.entries) {
            if (entry.key->text != "expression") throw yaml::unknownKey(entry, {"expression"});
        }
        if (!node.entries.empty()) return yaml::expressionText(*node.entries.front().value);
    }
    const grammar::Literal value = yaml::literal(node);
    const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
    const bool isNumeric = info != nullptr && (info->type == htcondor::AttributeType::Integer ||
                                               info->type == htcondor::AttributeType::Real ||
                                               info->type == htcondor::AttributeType::Boolean);
    if (isNumeric && std::holds_alternative<std::string>(value)) {
        const std::string wanted = info->type == htcondor::AttributeType::Boolean ? "`true` or `false`"
                                   : info->unit == htcondor::AttributeUnit::None
                                       ? "a number"
                                       : fmt::format("a number of {}", nameOf(info->unit));
        throw InputError(
            Diagnostic(yaml::mismatch(node, wanted).diagnostic()).help("for an expression, write `{expression: ...}`"));
    }
    base::MappedText text;
    text.appendExpansion(base::MappedText::generated(grammar::print(value)), node.place, "");
    return text;
}

/// The keys of a map of names, which HTCondor compares without regard to case.
void checkSettingNames(const YamlNode& node, std::string_view alsoAllowed, std::string_view wanted) {
    base::NameMap<bool> seen;
    for (const YamlEntry& entry : yaml::entries(node)) {
        const auto fits = [&](char c) { return base::isNameCharacter(c) || alsoAllowed.find(c) != std::string::npos; };
        if (entry.key->text.empty() || !std::ranges::all_of(entry.key->text, fits))
            throw yaml::mismatch(*entry.key, wanted);
        if (!seen.emplace(entry.key->text, true).second)
            throw InputError(fmt::format("`{}` is given twice", entry.key->text), entry.key->place);
    }
}

void readJobSetting(const SettingReading& reading) {
    checkSettingNames(reading.node, "", "the name of a job attribute");
    for (const auto& [key, value] : reading.node.entries) {
        reading.test.job[base::lower(key->text)] =
            std::make_shared<TestAttribute>(TestAttribute{yaml::text(*key), attributeSetting(key->text, *value)});
    }
}

void readMacroSetting(const SettingReading& reading) {
    checkSettingNames(reading.node, ".+", "the name of a macro");
    for (const auto& [key, value] : reading.node.entries) {
        if (value->kind != YamlNode::Kind::Scalar) throw yaml::mismatch(*value, "text, or `\"\"` for none");
        reading.test.macros[base::lower(key->text)] =
            std::make_shared<TestMacro>(TestMacro{yaml::text(*key), value->text});
    }
}

void forgetInheritedTrace(TestSettings& settings) {
    settings.workloads.clear();
    settings.test.traceFile.reset();
    settings.test.rows.reset();
}

void readWorkloadSetting(const SettingReading& reading) {
    forgetInheritedTrace(reading.settings);
    reading.settings.workloads = eachSettingItem(reading.node, yaml::text);
}

void readTraceSetting(const SettingReading& reading) {
    forgetInheritedTrace(reading.settings);
    if (reading.node.kind == YamlNode::Kind::Scalar) {
        reading.test.traceFile = settingPath(reading.node, reading.files);
    } else {
        reading.test.rows = std::make_shared<InlineTrace>(readInlineTrace(reading.node));
    }
}

std::optional<base::Seconds> delaySetting(const YamlNode& node) {
    return base::sameName(node.text, "never") ? std::nullopt : std::optional(yaml::duration(node));
}

void readSubmitTimeSetting(const SettingReading& reading) {
    const std::string& text = reading.node.text;
    const std::optional<double> number = base::toReal(text);
    const std::optional<readers::Timestamp> stamp = number ? readers::Timestamp::ofUnixTime(*number) : std::nullopt;
    reading.test.submitTime = stamp ? stamp->unixTime() : readers::readIsoDate(text);
    if (reading.test.submitTime.value_or(0) <= 0)
        throw yaml::mismatch(reading.node, "a date such as `2026-01-03 18:00:00`");
}

void readSweepSetting(const SettingReading& reading) {
    const std::optional<bool> sweep = yaml::asBoolean(reading.node);
    if (!sweep) throw yaml::mismatch(reading.node, "`true` or `false`");
    reading.test.sweep = *sweep;
}

void readMachineSetting(const SettingReading& reading) {
    const Written written = yaml::text(reading.node);
    reading.test.machine =
        simulator::Machines::isShortForm(written.text) ? written : settingPath(reading.node, reading.files);
}

void readAssumeSetting(const SettingReading& reading) {
    for (const Written& name : eachSettingItem(reading.node, yaml::text)) reading.test.accepted.push_back(name.text);
}

struct TestSettingKey {
    std::string_view name;
    void (*read)(const SettingReading&);
};

constexpr std::array<TestSettingKey, 21> kTestSettingKeys{{
    {"submit", [](const SettingReading& r) { r.test.submit = settingPath(r.node, r.files); }},
    {"node", [](const SettingReading& r) { r.test.node = yaml::text(r.node); }},
    {"route", [](const SettingReading& r) { r.test.route = yaml::text(r.node); }},
    {"config",
     [](const SettingReading& r) {
         r.test.config = eachSettingItem(r.node, [&](const YamlNode& item) { return settingPath(item, r.files); });
     }},
    {"htcondor", readReleaseSetting},
    {"macros", readMacroSetting},
    {"job", readJobSetting},
    {"workload", readWorkloadSetting},
    {"trace", readTraceSetting},
    {"faults", [](const SettingReading& r) { r.test.faults = eachSettingItem(r.node, yaml::text); }},
    {"start-delay", [](const SettingReading& r) { r.test.startDelays = eachSettingItem(r.node, delaySetting); }},
    {"stop-delay", [](const SettingReading& r) { r.test.stopDelay = delaySetting(r.node); }},
    {"machine", readMachineSetting},
    {"schedd-phase", [](const SettingReading& r) { r.test.scheddPhase = yaml::duration(r.node); }},
    {"sample-age", [](const SettingReading& r) { r.test.sampleAge = yaml::duration(r.node); }},
    {"submit-time", readSubmitTimeSetting},
    {"until", [](const SettingReading& r) { r.test.until = yaml::duration(r.node); }},
    {"sweep", readSweepSetting},
    {"assume", readAssumeSetting},
    {"for-all", [](const SettingReading& r) { r.test.forAll = std::make_shared<ForAll>(readForAll(r.node)); }},
    {"expect", [](const SettingReading& r) { readExpectations(r.node, r.settings.expectations); }},
}};

}  // namespace

void applyTestSettings(const YamlNode& node, const std::vector<std::string_view>& ownKeys, const base::Files& files,
                       TestSettings& settings) {
    for (const YamlEntry& entry : yaml::entries(node)) {
        const auto* key = std::ranges::find(kTestSettingKeys, entry.key->text, &TestSettingKey::name);
        if (key != kTestSettingKeys.end()) {
            key->read({*entry.value, files, settings});
        } else if (std::ranges::count(expectationKeys(), entry.key->text) > 0) {
            throw InputError(fmt::format("`{}` belongs under `expect`", entry.key->text), entry.key->place);
        } else if (std::ranges::count(ownKeys, entry.key->text) == 0) {
            std::vector<std::string_view> known = ownKeys;
            std::ranges::copy(testSettingKeys(), std::back_inserter(known));
            throw yaml::unknownKey(entry, known);
        }
    }
    for (const char* key : {"trace", "workload", "job", "expect"}) {
        const YamlEntry* entry = node.find(key);
        if (entry == nullptr || !settings.test.forAll) continue;
        throw InputError(Diagnostic(fmt::format("a `for-all` test is about every job, so it takes no `{}`", key))
                             .label(entry->key->place)
                             .help("say which jobs it is about with `where`"));
    }
    if (const YamlEntry* trace = node.find("trace"); trace != nullptr && node.find("workload") != nullptr)
        throw InputError("give `trace` or `workload`, not both", trace->key->place);
}

std::vector<std::string_view> testSettingKeys() {
    std::vector<std::string_view> keys;
    std::ranges::transform(kTestSettingKeys, std::back_inserter(keys), &TestSettingKey::name);
    return keys;
}

}  // namespace holdcheck::tester
