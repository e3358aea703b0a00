#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "readers/streams/input.h"

namespace holdcheck::readers {

/// The lines of a stream, ended by LF, CRLF or CR.
class InputLines {
public:
    explicit InputLines(Input& input) : input_(input) {}

    /// Moves to the next line; false at the end. Throws LimitError.
    bool next();
    /// Without its line break. Valid until the next line is read.
    std::string_view text() const { return text_; }
    std::size_t number() const { return number_; }
    base::Location location() const { return base::lineLocation(input_.name(), number_, text_); }

private:
    Input& input_;
    std::string_view text_;
    std::size_t number_ = 0;
};

/// The first lines of `input`, empty ones included, to recognise its format by. Valid until it is next used.
std::vector<std::string_view> firstLines(Input& input);

/// `line` with a plain space for each no-break space.
std::string withPlainSpaces(std::string_view line);
/// `text` without white space at its ends, the no-break spaces of pasted text included.
std::string_view trimPasted(std::string_view text);

}  // namespace holdcheck::readers
