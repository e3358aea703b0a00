#pragma once

#include <optional>
#include <string_view>

namespace holdcheck::readers {

/// A language that policies are embedded in. R, Ruby and Julia are read as Python; Java, Go and their kin as Groovy;
/// JSON as YAML; and TOML as INI.
enum class Host { Python, Groovy, Cxx, Perl, Shell, Yaml, Ini, Markdown, Rst };

std::string_view nameOf(Host host);

/// By a file's ending or a code block's label, such as `py` or `bash`, in lower case.
std::optional<Host> hostCalled(std::string_view word);

/// By the `#!` line at the start of `text`.
std::optional<Host> hostOfInterpreter(std::string_view text);

}  // namespace holdcheck::readers
