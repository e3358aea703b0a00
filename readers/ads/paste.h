#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "htcondor/release.h"

namespace holdcheck::readers {

/// In bytes. Longer text comes from a program, and not from a person.
inline constexpr std::size_t kLongestPaste = std::size_t{1} << 20;

/// What can be used of text that a person copied from a terminal or a mail.
struct Paste {
    /// A line that gave nothing.
    struct PassedLine {
        base::Location place;
        std::string lostAttribute;  ///< The job attribute whose value it was meant to give, if any.
    };

    std::string text;  ///< For AdReader, or for readTraces() if `isLog`.
    bool isLog = false;
    std::vector<PassedLine> passedOver;
    std::vector<std::string> notes;  ///< What was not read as it was written.
};

/// Undoes quoting, indenting and wrapping, and leaves out prose, prompts and command lines. Clean ads and logs come
/// back with the same meaning. Throws LimitError.
Paste readPaste(const std::string& name, std::string_view text, const htcondor::Release& release);

}  // namespace holdcheck::readers
