#pragma once

#include <functional>

#include "readers/macros/conditions.h"
#include "readers/macros/lines.h"
#include "readers/macros/macro_expander.h"
#include "readers/macros/named_files.h"

namespace holdcheck::readers {

/// Reads the statements that submit and config files share into a table of macros.
class MacroFileReader {
public:
    /// Takes the text after `queue`, the place of that word, and the lines that follow. False stops the reading.
    using QueueHandler = std::function<bool(const base::MappedText&, const base::Location&, LineReader&)>;

    /// `expander` must work on `table`.
    MacroFileReader(Language language, MacroTable& table, MacroExpander& expander, NamedFiles& files,
                    QueueHandler onQueue = {});

    void read(const base::Location& text);

private:
    struct OpenFile {
        LineReader lines;
        IfBlocks conditions;
        base::Location usedAt;  ///< The `use` line, if this is a template.
        bool hasQueued = false;
    };

    void readFile(const base::Location& text, const base::Location& usedAt);
    void readStatement(base::MappedText line, OpenFile& file);
    base::MappedText spellOutAppend(const base::MappedText& line, const Statement& statement,
                                    const std::string& separator);
    void define(const base::MappedText& line, const Statement& statement, OpenFile& file);
    base::MappedText readBlock(const base::MappedText& line, const Statement& statement, OpenFile& file);
    void include(const base::MappedText& line, const Statement& statement);
    void use(const base::MappedText& line, const Statement& statement, const base::Location& place);
    void rejectLine(const base::MappedText& line);

    Language language_;
    MacroTable& table_;
    MacroExpander& expander_;
    Problems& problems_;
    NamedFiles& files_;
    QueueHandler onQueue_;
    std::size_t depth_ = 0;
    bool stopped_ = false;
};

/// A definition that stands in no file; `from` takes the place of the file's name.
Definition definitionFromOutside(const std::string& from, const std::string& name, const std::string& value,
                                 Definition::Origin origin);
/// Sets the `-D` macros, which no file can change.
void defineFromCommandLine(MacroTable& table, const ReadOptions& options);

inline base::Location wholeFile(const base::SourcePtr& source) {
    return {source, base::Span::of(0, source->text().size())};
}

}  // namespace holdcheck::readers
