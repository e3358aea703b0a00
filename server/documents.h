#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands/lint.h"

namespace holdcheck::server {

/// The documents that an editor has open, in front of the disk, and what the linter finds in them.
class Documents {
public:
    struct Document {
        std::string uri;
        base::SourcePtr source;  ///< Its name is the document's path.
        long long version = 0;
        bool isOnDisk = true;                   ///< Otherwise it has no folder, and its path is made up.
        bool isProgram = false;                 ///< The editor says so, whatever its name.
        std::vector<linter::Finding> findings;  ///< From checking it; some may lie in files that it names.
    };

    /// `request` says how each document is checked; its paths are not used.
    explicit Documents(commands::LintRequest request) : request_(std::move(request)) {}

    /// `language` is the editor's name for the kind of file.
    void open(const std::string& uri, std::string_view language, std::string text, long long version);
    /// Replaces the document's text.
    void put(const std::string& uri, std::string text, long long version);
    void close(const std::string& uri);
    /// For when something that any document may draw on has changed.
    void markAllStale();

    /// Null if it is not open.
    const Document* find(const std::string& uri) const;
    /// The URI that the client knows the file by; nothing for a source that is no file, such as a `-D` value.
    std::optional<std::string> uriOf(const base::Source& source) const;
    /// The pool, with the open documents among its files.
    commands::PoolRequest poolFor(const Document& document) const;

    bool hasStale() const { return !stale_.empty(); }
    bool isStale(const std::string& uri) const;
    /// Checks the stale document that was changed last.
    void checkNext();
    void check(const std::string& uri);
    /// The findings of all documents, by the URI of the file that each lies in. Each cause is there once.
    std::map<std::string, std::vector<const linter::Finding*>> findingsByFile() const;

private:
    commands::LintRequest request_;
    std::map<std::string, Document> open_;  ///< By URI.
    std::vector<std::string> stale_;        ///< The most urgent last.
};

}  // namespace holdcheck::server
