#include "cli/atomic_file.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/diagnostic.h"

namespace holdcheck::cli {
namespace {

/// The temporary files open now: at most a report and a file being fixed.
std::array<std::atomic<const char*>, 4> unfinishedFiles;

void swapUnfinished(const char* from, const char* to) {
    for (std::atomic<const char*>& entry : unfinishedFiles) {
        const char* expected = from;
        if (entry.compare_exchange_strong(expected, to)) return;
    }
}

void removeUnfinishedAndDie(int signal) {
    for (const std::atomic<const char*>& entry : unfinishedFiles) {
        if (const char* path = entry.load()) unlink(path);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)) {
    struct stat existing {};
    const bool exists = stat(path_.c_str(), &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
        stream_ = std::fopen(path_.c_str(), "wb");
        if (stream_ == nullptr) fail();
        return;
    }
    if (exists && access(path_.c_str(), W_OK) != 0) fail();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        if (std::signal(signal, removeUnfinishedAndDie) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
    std::signal(SIGXFSZ, SIG_IGN);  // A quota then fails the write instead of killing us.

    std::error_code ignored;
    target_ = exists ? std::filesystem::canonical(path_, ignored).string() : path_;
    temporary_ = target_ + ".XXXXXX";
    const int descriptor = mkstemp(temporary_.data());
    if (descriptor < 0) fail();
    swapUnfinished(nullptr, temporary_.c_str());
    const mode_t mask = umask(0);
    umask(mask);
    // Only root may keep another user's ownership; for others the file becomes theirs, as with any editor.
    if (exists) std::ignore = fchown(descriptor, existing.st_uid, existing.st_gid);
    fchmod(descriptor, exists ? existing.st_mode & 07777 : 0666 & ~mask);
    stream_ = fdopen(descriptor, "wb");
    if (stream_ == nullptr) fail();
}

AtomicFile::~AtomicFile() {
    if (stream_ != nullptr) std::fclose(stream_);
    if (temporary_.empty()) return;
    unlink(temporary_.c_str());
    swapUnfinished(temporary_.c_str(), nullptr);
}

void AtomicFile::write(std::string_view text) {
    if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) fail();
}

void AtomicFile::commit() {
    if (std::fflush(stream_) != 0 || (!temporary_.empty() && fsync(fileno(stream_)) != 0)) fail();
    if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void AtomicFile::fail() const {
    throw base::InputError(fmt::format("cannot write `{}`: {}", path_, std::strerror(errno)));
}

void writeFile(const std::string& path, std::string_view text) {
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace holdcheck::cli
