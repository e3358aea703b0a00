#pragma once

#include <optional>

#include "base/mapped_text.h"
#include "readers/macros/problems.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {

/// Gives a file's lines as HTCondor sees them: trimmed, with continuations joined.
class LineReader {
public:
    /// `text` may be part of a file, such as a submit description inside a DAG.
    LineReader(const base::Location& text, Language language, Problems& problems);

    /// The next line, which may be blank or a comment; nothing at the end.
    std::optional<base::MappedText> next();
    /// The same for a list of items, in which nothing is mended.
    std::optional<base::MappedText> nextVerbatim();
    /// The next line of the file, trimmed, without moving on.
    base::Location peek() const;
    /// Whether a template has decided which lines come out, so that some read here may never meet.
    bool sawTemplateLogic() const { return sawTemplateLogic_; }

private:
    base::Location take();
    base::MappedText join(bool mends);
    base::MappedText mendLine(const base::Location& line, bool isFirst);
    base::MappedText fillTemplateTags(const base::MappedText& line);
    bool skipsInnerComment(const base::Location& comment);

    base::Location rest_;
    Language language_;
    Problems& problems_;
    bool sawTemplateLogic_ = false;
};

}  // namespace holdcheck::readers
