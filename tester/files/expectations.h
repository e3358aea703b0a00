#pragma once

#include "tester/files/test_case.h"
#include "tester/files/values.h"

namespace holdcheck::tester {

struct EventDetail {
    std::string_view key;
    std::optional<Interval> EventPattern::*member;
    yaml::Unit unit;
};

inline constexpr std::array<EventDetail, 6> kEventDetails{{
    {"at", &EventPattern::at, yaml::Unit::Duration},
    {"run-time", &EventPattern::runTime, yaml::Unit::Duration},
    {"held-for", &EventPattern::heldFor, yaml::Unit::Duration},
    {"code", &EventPattern::code, yaml::Unit::Number},
    {"subcode", &EventPattern::subcode, yaml::Unit::Number},
    {"exit-code", &EventPattern::exitCode, yaml::Unit::Number},
}};

/// By what each is about, so that a case can replace one that it inherits.
using ExpectationMap = std::map<std::string, std::shared_ptr<const Expectation>>;

/// Reads the value of `expect` into `expectations`. Throws InputError.
void readExpectations(const YamlNode& node, ExpectationMap& expectations);

std::vector<std::string_view> expectationKeys();
/// Those of a map that describes the event.
std::vector<std::string_view> eventKeys(TestedEvent event);

}  // namespace holdcheck::tester
