#pragma once

#include <optional>
#include <string>

#include "readers/streams/input.h"

namespace holdcheck::readers {

enum class AdFormat {
    Long,   ///< `-long` output, and history and epoch files.
    New,    ///< `[a = 1; b = 2]`
    Json,   ///< An array, JSON Lines, or objects one after another.
    Xml,    ///< With or without a root element.
    Table,  ///< `-af:h` output or CSV: a heading of attribute names, then a job on each line.
};

/// What the records of one file have in common.
struct AdFile {
    std::string name;
    AdFormat format = AdFormat::Long;
    std::size_t headingLine = 0;  ///< Table only, as are the next three.
    std::string heading;
    std::vector<std::string> columns;  ///< The cells of the heading, in HTCondor's spelling.
    char delimiter = ' ';

    /// Looks at the start of `input` without taking any of it. Nothing if it is not ads.
    static std::optional<AdFile> recognise(Input& input);
};

/// Whole records, which any thread can decode.
struct AdChunk {
    AdFile file;
    std::string text;
    std::size_t firstLine = 1;
    bool lacksBanner = false;  ///< It is the end of a history file that is still being written.

    /// A warning if this is the end of a file whose last line has no line break, and a value that could go on.
    std::optional<base::Diagnostic> doubtAboutEnd() const;
};

/// Cuts a stream of ads into chunks, with little more work than reading it.
class AdChunker {
public:
    /// Throws InputError if the input is neither empty nor ads.
    explicit AdChunker(Input input, std::size_t chunkSize = std::size_t{256} * 1024);

    /// Reuses the memory of `chunk`. False at the end. Throws InputError.
    bool next(AdChunk& chunk);
    const Input& input() const { return input_; }

private:
    Input input_;
    std::size_t chunkSize_;
    AdFile file_;
    std::string rest_;  ///< The start of a record that the last chunk had no room for.
    std::size_t line_ = 1;
    bool endedAtBanner_ = false;
};

}  // namespace holdcheck::readers
