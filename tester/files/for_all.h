#pragma once

#include "tester/files/test_case.h"
#include "tester/files/yaml.h"

namespace holdcheck::tester {

/// Reads the value of the key `for-all`. Throws InputError.
ForAll readForAll(const YamlNode& node);

std::vector<std::string_view> forAllKeys();

}  // namespace holdcheck::tester
