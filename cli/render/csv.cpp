#include "cli/render/csv.h"

#include "cli/render/terminal.h"
#include "readers/streams/cells.h"

namespace holdcheck::cli {

std::string csvCell(std::string_view text) {
    const std::string shown = printable(text);
    // An apostrophe is how spreadsheets mark text.
    return readers::quoteCell(readers::looksLikeFormula(shown) ? '\'' + shown : shown);
}

}  // namespace holdcheck::cli
