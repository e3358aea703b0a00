#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "readers/embedded/host.h"
#include "readers/macros/read_options.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {

/// A submit description or a configuration that was put together from parts of another file. What is read from it
/// has its places in that file, and holes for what the file does not decide.
struct Draft {
    base::SourcePtr text;
    Language language = Language::Submit;
    std::vector<std::string> suppliedMacros;  ///< Those that it uses, and that may be set where we cannot see.
    bool isOpen = false;                      ///< The program may add commands to it that we do not see.
};

struct Drafts {
    std::vector<Draft> all;               ///< In the order of the file, one for each way through its conditions.
    std::vector<base::Diagnostic> notes;  ///< On policies that could not be put together.
};

/// The descriptions with a policy that a program, a file of settings or a document holds. Nothing is run. The
/// `defines` of `options` fill the holes of their names.
Drafts embeddedDrafts(const base::SourcePtr& source, Host host, const ReadOptions& options);

/// Enough renderings of a template to take each branch once; none if the file can be read as it stands.
Drafts templateDrafts(const base::SourcePtr& source, Language language, const ReadOptions& options);

/// For commands that need every value: the one description in a file that embeds it, or else the file itself. Throws
/// InputError if there is none or several, or if a hole could change the policy.
base::SourcePtr descriptionIn(const base::SourcePtr& source, Language language, const ReadOptions& options);

/// The job attributes that `text` sets anywhere, as `+Name` or `MY.Name`.
std::vector<std::string> attributesSetIn(std::string_view text);

/// The names in the `$(name)` references of `text` that have no default.
std::vector<std::string> macrosUsedIn(std::string_view text);

/// Whether it is one of the macros by which `condor_submit` numbers jobs, such as `Process`.
bool numbersJobs(std::string_view macro);

}  // namespace holdcheck::readers
