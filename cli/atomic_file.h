#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace holdcheck::cli {

/// A file that is replaced whole or not at all, even on a full disk or Ctrl-C. Failures are thrown as InputError.
class AtomicFile {
public:
    explicit AtomicFile(std::string path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    const std::string& path() const { return path_; }
    void write(std::string_view text);
    /// Puts the file in place, with the permissions of the one that it replaces.
    void commit();

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::string target_;     ///< path_ with symbolic links followed.
    std::string temporary_;  ///< Empty for a device or pipe, which is written directly.
    std::FILE* stream_ = nullptr;
};

void writeFile(const std::string& path, std::string_view text);

}  // namespace holdcheck::cli
