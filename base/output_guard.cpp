#include "base/output_guard.h"

#include <sys/stat.h>

#include <atomic>
#include <optional>
#include <utility>

namespace holdcheck::base {
namespace {

std::optional<std::pair<dev_t, ino_t>> guardedFile;  // Set before any thread starts.
std::atomic<bool> guardedFileWasRead;

}  // namespace

void guardOutput(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) guardedFile.emplace(status.st_dev, status.st_ino);
}

void noteInput(int descriptor) {
    struct stat status {};
    if (guardedFile && fstat(descriptor, &status) == 0 && *guardedFile == std::pair(status.st_dev, status.st_ino))
        guardedFileWasRead = true;
}

bool outputWasRead() { return guardedFileWasRead; }

}  // namespace holdcheck::base
