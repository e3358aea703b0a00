#include "base/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "base/limits.h"
#include "base/output_guard.h"
#include "base/text.h"

namespace holdcheck::base {
namespace {

/// Absolute, with symbolic links followed as far as the path exists. Empty if the links form a loop.
std::filesystem::path realPath(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

std::filesystem::path rootOfFolder(const std::filesystem::path& folder) {
    std::error_code ignored;
    for (std::filesystem::path above = folder; above.has_relative_path(); above = above.parent_path()) {
        if (std::filesystem::exists(above / ".git", ignored)) return above;
    }
    return folder;
}

/// What is in `.git` is not part of the repository, and in CI it may hold a token.
bool liesUnder(const std::filesystem::path& path, const std::filesystem::path& root) {
    const std::filesystem::path relative = path.lexically_relative(root);
    return !relative.empty() && *relative.begin() != ".." && std::ranges::count(relative, ".git") == 0;
}

[[noreturn]] void refuseToRead(const std::string& path, const std::string& cause) {
    throw InputError(Diagnostic(fmt::format("cannot read `{}`: {}", path, cause)).as(Severity::Error, "missing-file"));
}

/// Stops once it has more than `most` bytes.
std::string readBytes(const std::string& path, std::size_t most, bool isInput) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
        path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
        [](std::FILE* stream) { return stream == stdin ? 0 : std::fclose(stream); });
    if (!file) refuseToRead(path, std::generic_category().message(errno));
    if (isInput) noteInput(fileno(file.get()));

    std::string text;
    std::array<char, 16384> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
        text.append(block.data(), size);
        if (text.size() > most) break;
    }
    if (std::ferror(file.get()) != 0) refuseToRead(path, std::generic_category().message(errno));
    return text;
}

SourcePtr readWhole(const std::string& path) {
    const std::string name = path == "-" ? "<stdin>" : path;
    const Limit& limit = path.ends_with(".dag") ? kDagSize : kFileSize;
    std::string text = readBytes(path, limit.value, true);
    limit.check(text.size(), fileLocation(name));
    return makeSource(name, std::move(text));
}

}  // namespace

std::string Files::canonical(const std::string& path) const {
    const std::string normal = (std::filesystem::path(path) / "").lexically_normal().string();
    return normal.size() > 1 && normal.ends_with('/') ? normal.substr(0, normal.size() - 1) : normal;
}

std::string Files::readStart(const std::string& path, std::size_t size) const {
    return read(path)->text().substr(0, size);
}

DiskFiles::DiskFiles(const std::vector<std::string>& extraRoots) {
    for (const std::string& root : extraRoots) extraRoots_.push_back(realPath(root).string());
}

SourcePtr DiskFiles::read(const std::string& path) const {
    if (path != "-" && exists(path)) return readWhole(path);
    const std::lock_guard lock(mutex_);
    SourcePtr& source = piped_[path];
    if (!source) source = readWhole(path);
    return source;
}

bool DiskFiles::exists(const std::string& path) const {
    // Not devices or pipes, on which a read could wait for ever.
    std::error_code ignored;
    const auto status = std::filesystem::status(path, ignored);
    return std::filesystem::is_regular_file(status) || std::filesystem::is_directory(status);
}

bool DiskFiles::isFolder(const std::string& path) const {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
}

std::vector<std::string> DiskFiles::list(const std::string& folder) const {
    std::vector<std::string> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        paths.push_back(folder == "." ? entry->path().filename().string() : entry->path().string());
    if (error) refuseToRead(folder, error.message());
    std::ranges::sort(paths);
    return paths;
}

std::string DiskFiles::resolve(const std::string& name, const Location& place) const {
    const std::filesystem::path folder = place ? folderOf(place.source->name()) : ".";
    const std::filesystem::path path = folder == "." && name != "-" ? std::filesystem::path(name) : folder / name;
    const std::filesystem::path target = realPath(path);
    const auto holdsTarget = [&](const std::filesystem::path& root) { return liesUnder(target, root); };
    if (holdsTarget(rootOfFolder(realPath(folder))) || std::ranges::any_of(extraRoots_, holdsTarget))
        return path.string();
    throw InputError(
        Diagnostic(fmt::format("`{}` lies outside the repository or folder of the file that names it", name))
            .as(Severity::Error, "outside-root")
            .label(place)
            .hint("to let holdcheck read its folder", "allow-path"));
}

std::string DiskFiles::canonical(const std::string& path) const { return realPath(path).string(); }

bool DiskFiles::isLink(const std::string& path) const {
    std::error_code ignored;
    return std::filesystem::is_symlink(path, ignored);
}

std::string DiskFiles::readStart(const std::string& path, std::size_t size) const {
    std::string text = readBytes(path == "-" ? "./-" : path, size, false);
    text.resize(std::min(text.size(), size));
    return text;
}

std::string_view fileNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string folderOf(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string normalPath(const std::string& path) { return std::filesystem::path(path).lexically_normal().string(); }

std::string uriOfPath(const std::string& path) {
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const char c : path) {
        const bool isPlain = isNameCharacter(c) || c == '/' || c == '.' || c == '-';
        uri += isPlain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

}  // namespace holdcheck::base
