#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "readers/macros/problems.h"

namespace holdcheck::readers {

/// The files that an input names. HTCondor looks for them in its working directory, for which the folder of the
/// top input stands in.
class NamedFiles {
public:
    /// With null `files`, no file exists.
    NamedFiles(const base::Files* files, const std::string& topInput, Problems& problems);

    enum class Need { Required, Optional };

    /// The path of a file or folder that exists and may be read. If there is none, that is a problem or a note.
    std::optional<std::string> find(const std::string& name, const base::Location& place, Need need);
    /// Null if find() finds nothing, or if `name` is a command, which is never run.
    base::SourcePtr read(const std::string& name, const base::Location& place, Need need);
    /// The names that fit a shell pattern, in order; those of folders end in `/`.
    std::vector<std::string> match(const std::string& pattern, const base::Location& place);

private:
    const base::Files* files_;
    base::Location top_;
    Problems& problems_;
    std::size_t opened_ = 0;
    std::size_t matchingWork_ = 0;
    std::size_t bytesRead_ = 0;
};

/// The note for a command that HTCondor would run to get its input.
base::Diagnostic commandNotRun(const base::Location& place);

}  // namespace holdcheck::readers
