#pragma once

#include "base/files.h"
#include "tester/files/expectations.h"

namespace holdcheck::tester {

/// What a file, a test or a case says, on top of what it inherits.
struct TestSettings {
    TestCase test;  ///< All but what follows.
    std::vector<htcondor::Release> releases{htcondor::Release()};
    std::vector<Written> workloads;
    ExpectationMap expectations;
};

/// Applies the keys of a map, but for `ownKeys`, which are the caller's to read. Throws InputError.
void applyTestSettings(const YamlNode& node, const std::vector<std::string_view>& ownKeys, const base::Files& files,
                       TestSettings& settings);

std::vector<std::string_view> testSettingKeys();

}  // namespace holdcheck::tester
