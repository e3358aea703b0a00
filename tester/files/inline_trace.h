#pragma once

#include "tester/files/test_case.h"
#include "tester/files/yaml.h"

namespace holdcheck::tester {

/// Reads a list of rows, whose keys are the columns of a CSV trace. Throws InputError.
InlineTrace readInlineTrace(const YamlNode& list);

}  // namespace holdcheck::tester
