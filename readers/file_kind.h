#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/source.h"
#include "readers/embedded/host.h"

namespace holdcheck::readers {

enum class FileKind { Submit, Config, Dag };

/// By the name alone, less any ending of a template such as `.j2`; nothing if that does not tell.
std::optional<FileKind> kindOfName(std::string_view path);

/// Of a file that is taken to be HTCondor's: by the name, else by what it embeds, else by what the lines look like.
FileKind kindOf(const base::Source& source);

/// Whether any line starts as one of that kind of file would.
bool looksLike(FileKind kind, std::string_view text);

/// What a file is, if it is either of these.
struct Recognition {
    std::optional<FileKind> kind;  ///< One of HTCondor's own.
    std::optional<Host> host;      ///< In another language, which may embed a policy.
};

/// For text whose lines end in bare carriage returns, the same with line feeds; nothing for any other.
std::optional<std::string> withLineFeeds(std::string_view text);

/// For a file that may be anything. The lines decide, and the name only breaks ties.
Recognition recognise(std::string_view path, std::string_view text);

/// Whether most lines are statements of HTCondor's macro language. It gives up early on other text.
bool isMadeOfStatements(std::string_view text);

}  // namespace holdcheck::readers
