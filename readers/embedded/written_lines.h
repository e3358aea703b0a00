#pragma once

#include <string>
#include <vector>

#include "readers/embedded/passage.h"
#include "readers/macros/read_options.h"

namespace holdcheck::readers {

/// A line that a program writes, with its continuations or its block.
struct WrittenLine {
    base::MappedText text;
    std::string name;  ///< Of what it sets; empty if it is no assignment.
    bool isKeyed = false;
    bool isGuessed = false;  ///< It may not have been put together as the program would.

    /// What follows the `=`.
    std::string_view value() const;
    base::Location place() const;
};

/// The lines of one run, less blank ones and comments. Fields that the program left unfilled become holes.
std::vector<WrittenLine> writtenLines(const std::vector<const Snippet*>& run, const ReadOptions& options);

}  // namespace holdcheck::readers
