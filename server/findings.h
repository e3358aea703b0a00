#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/documents.h"
#include "server/protocol.h"

namespace holdcheck::server {

/// A diagnostic's advice, with its hints put in the terms of whoever started the server.
using HelpWording = std::function<std::vector<std::string>(const base::Diagnostic&)>;

/// Puts the linter's findings in the protocol's forms.
struct FindingWriter {
    const Documents& documents;
    Positions positions;
    HelpWording helpsOf;

    Message diagnosticOf(const linter::Finding& finding) const;
    /// One action that makes all of the finding's fixes; null if it has none.
    Message quickFixOf(const linter::Finding& finding) const;
};

}  // namespace holdcheck::server
