#pragma once

#include <string>

// Tells whether the file that a result will replace is also an input. Inputs name further inputs, under any number of
// names, so only the places that open files can know. There is one guarded file for the whole process.
namespace holdcheck::base {

/// From now on, watches the regular file at `path`, if there is one.
void guardOutput(const std::string& path);

/// To be called for each file that is opened as an input.
void noteInput(int descriptor);

bool outputWasRead();

}  // namespace holdcheck::base
