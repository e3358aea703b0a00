#pragma once

#include <string>
#include <string_view>

namespace holdcheck::readers {

/// What `$F<letters>()` makes of a path: `p` its directory, `d` the last directory, `n` the stem, `x` the extension,
/// `b` without the trailing `/` or leading `.`, `q` quoted (with `a`, singly), `u` and `w` with `/` or `\`.
std::string pathParts(std::string_view path, std::string_view letters);

}  // namespace holdcheck::readers
