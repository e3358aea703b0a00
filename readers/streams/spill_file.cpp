#include "readers/streams/spill_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/limits.h"

namespace holdcheck::readers {
namespace {

std::string temporaryFolder() {
    const char* folder = std::getenv("TMPDIR");
    return folder != nullptr && *folder != 0 ? folder : "/tmp";
}

[[noreturn]] void refuseSpill() {
    const std::string cause = std::generic_category().message(errno);
    throw base::InputError(
        base::Diagnostic(fmt::format("cannot keep a temporary file in `{}`: {}", temporaryFolder(), cause))
            .help("set `TMPDIR` to a folder with as much room as the logs take"));
}

}  // namespace

SpillFile::~SpillFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::uint64_t SpillFile::append(std::string_view bytes) {
    if (tail_.size() > base::kMiB) flush();
    tail_ += bytes;
    return written_ + tail_.size() - bytes.size();
}

void SpillFile::flush() {
    if (descriptor_ < 0) {
        std::string path = temporaryFolder() + "/holdcheck-XXXXXX";
        descriptor_ = ::mkstemp(path.data());
        if (descriptor_ < 0) refuseSpill();
        ::unlink(path.c_str());
    }
    for (std::string_view rest = tail_; !rest.empty();) {
        const ssize_t count = ::write(descriptor_, rest.data(), rest.size());
        if (count < 0 && errno != EINTR) refuseSpill();
        if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
    }
    written_ += tail_.size();
    tail_.clear();
}

void SpillFile::read(std::uint64_t offset, char* into, std::size_t count) const {
    if (offset >= written_)
        tail_.copy(into, count, offset - written_);
    else if (::pread(descriptor_, into, count, static_cast<off_t>(offset)) != static_cast<ssize_t>(count))
        refuseSpill();
}

}  // namespace holdcheck::readers
