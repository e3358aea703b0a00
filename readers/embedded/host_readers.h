#pragma once

#include "readers/embedded/host.h"
#include "readers/embedded/script.h"

namespace holdcheck::readers {

// Each of these tells `script` what `text`, which may be part of a file, does with strings.

void readHost(const base::Location& text, Host host, Script& script);

/// Python, Groovy, C++ or Perl.
void readProgram(const base::Location& text, Host host, Script& script);
void readShellScript(const base::Location& text, Script& script);
void readYamlKeys(const base::Location& text, Script& script);
void readIniKeys(const base::Location& text, Script& script);
/// The examples in Markdown or reStructuredText.
void readDocument(const base::Location& text, Host host, Script& script);

}  // namespace holdcheck::readers
