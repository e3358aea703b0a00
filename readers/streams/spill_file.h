#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace holdcheck::readers {

/// Bytes that are written once and then read in any order. Past a megabyte they go to a temporary file, which has no
/// name and so is gone when the process ends. Everything throws InputError if the disk fails.
class SpillFile {
public:
    SpillFile() = default;
    SpillFile(const SpillFile&) = delete;
    SpillFile& operator=(const SpillFile&) = delete;
    ~SpillFile();

    /// Gives the offset of `bytes`.
    std::uint64_t append(std::string_view bytes);
    /// Reads within what one append() wrote. Any number of threads may do so at once.
    void read(std::uint64_t offset, char* into, std::size_t count) const;

private:
    void flush();

    std::string tail_;  ///< What follows the `written_` bytes in the file.
    std::uint64_t written_ = 0;
    int descriptor_ = -1;
};

}  // namespace holdcheck::readers
