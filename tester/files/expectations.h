#pragma once

#include "tester/files/test_case.h"
#include "tester/files/yaml.h"

namespace holdcheck::tester {

/// By what each is about, so that a case can replace one that it inherits.
using ExpectationMap = std::map<std::string, std::shared_ptr<const Expectation>>;

/// Reads the value of `expect` into `expectations`. Throws InputError.
void readExpectations(const YamlNode& node, ExpectationMap& expectations);

std::vector<std::string_view> expectationKeys();
/// Those of a map that describes the event.
std::vector<std::string_view> eventKeys(TestedEvent event);

}  // namespace holdcheck::tester
