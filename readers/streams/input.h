#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/files.h"

namespace holdcheck::readers {

/// Somewhere that bytes come from.
class ByteSource {
public:
    virtual ~ByteSource() = default;
    /// Gives how many bytes were read, 0 only at the end. Throws InputError.
    virtual std::size_t read(char* into, std::size_t room) = 0;
};

/// A stream of text of any length, with gzip, zstd and UTF-16 undone, a byte-order mark dropped, and LF for the
/// bare CR of a file that has no other line ends.
class Input {
public:
    /// `-` is standard input. Throws InputError.
    static Input open(const std::string& path);
    /// The same, with no limit on the size of what `files` has on disk.
    static Input open(const base::Files& files, const std::string& path);
    static Input ofText(const base::SourcePtr& source);
    /// The bytes of `source` as they are.
    Input(std::string name, std::unique_ptr<ByteSource> source);

    const std::string& name() const { return name_; }
    /// The next `count` bytes, or all that are left, without taking them. Valid until the next call.
    std::string_view peek(std::size_t count);
    void skip(std::size_t count) { taken_ += count; }
    /// Appends the next `count` bytes, or all that are left, to `text`. Gives false if there were none.
    bool append(std::string& text, std::size_t count);

    /// How much of the file has been read, from 0 to 1, if its size is known.
    std::optional<double> progress() const;

private:
    struct Extent {
        std::uint64_t read = 0;
        std::uint64_t size = 0;
    };
    class FileSource;

    static Input decoded(Input raw);
    std::size_t fill(char* into, std::size_t count);

    std::string name_;
    std::unique_ptr<ByteSource> source_;
    std::shared_ptr<Extent> extent_;
    std::string buffer_;
    std::size_t taken_ = 0;
    bool ended_ = false;
};

}  // namespace holdcheck::readers
