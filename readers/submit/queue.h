#pragma once

#include <string>
#include <vector>

#include "readers/macros/lines.h"
#include "readers/macros/macro_expander.h"
#include "readers/macros/named_files.h"

namespace holdcheck::readers {

struct QueueItem {
    long long index = 0;  ///< Its place before any slice.
    base::Location row;   ///< Not yet split into fields.
};

/// What one `queue` line asks for: `count` jobs for each item.
struct Queue {
    long long count = 1;
    std::vector<std::string> variables;
    std::vector<QueueItem> items;
    bool hasUnknownItems = false;  ///< Their source could not be read; one blank item stands in.
};

/// Reads the text after the word `queue`, which stands at `place`, and any list that goes on in `lines`.
Queue readQueue(const base::MappedText& arguments, const base::Location& place, LineReader& lines,
                MacroExpander& expander, NamedFiles& files);

/// At most `count` fields; the last takes the rest of the row.
std::vector<base::Location> splitQueueRow(const base::Location& row, std::size_t count);

}  // namespace holdcheck::readers
