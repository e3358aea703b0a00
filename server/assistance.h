#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/cursor.h"
#include "server/document_macros.h"

// Hover, definition and completion at one place of a document, with nothing of the protocol's forms.
namespace holdcheck::server {

struct Enquiry {
    Cursor cursor;
    readers::FileKind kind = readers::FileKind::Submit;
    htcondor::Release release;
    DocumentMacros* macros = nullptr;  ///< Null if the document has none, or they cannot be read.
};

/// Markdown; empty if there is nothing to say.
std::string hoverText(const Enquiry& enquiry);

/// Where the macro, or the job's own attribute, was set; empty if nowhere.
base::Location definitionPlace(const Enquiry& enquiry);

struct Completion {
    /// The numbers are the protocol's.
    enum class Kind { Function = 3, Attribute = 5, Macro = 6, Setting = 10, HoldCode = 20 };

    std::string word;
    Kind kind = Kind::Attribute;
    std::string detail;
    std::string documentation;  ///< Markdown.
};

/// All that fits the place, each word once. The editor narrows them down as the user types.
std::vector<Completion> completionsFor(const Enquiry& enquiry);

}  // namespace holdcheck::server
