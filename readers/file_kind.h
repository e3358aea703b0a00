#pragma once

#include <optional>
#include <string_view>

#include "base/source.h"

namespace holdcheck::readers {

enum class FileKind { Submit, Config, Dag };

/// By the name alone, less any ending of a template such as `.j2`; nothing if that does not tell.
std::optional<FileKind> kindOfName(std::string_view path);

/// By the name, else by what the lines look like.
FileKind kindOf(const base::Source& source);

/// Whether any line starts as one of that kind of file would.
bool looksLike(FileKind kind, std::string_view text);

}  // namespace holdcheck::readers
