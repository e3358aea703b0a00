#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace holdcheck::base {

/// The way to policy files, so that tests can replace the disk and inputs cannot reach outside their root.
class Files {
public:
    virtual ~Files() = default;

    /// A whole file that the user named, or standard input for `-`. Throws InputError.
    virtual SourcePtr read(const std::string& path) const = 0;
    virtual bool exists(const std::string& path) const = 0;
    virtual bool isFolder(const std::string& path) const = 0;
    /// The paths of a folder's entries, sorted bytewise.
    virtual std::vector<std::string> list(const std::string& folder) const = 0;
    /// The path of a file that an input names at `place`, relative to that input's folder. Throws InputError, with the
    /// rule `outside-root`, if the file or the target of a symbolic link lies outside the input's root.
    virtual std::string resolve(const std::string& name, const Location& place) const = 0;

    /// One spelling for all the ways to write a path.
    virtual std::string canonical(const std::string& path) const;
    virtual bool isLink(const std::string& /*path*/) const { return false; }
    /// At most the first `size` bytes of a file that exists, however large it is. Throws InputError.
    virtual std::string readStart(const std::string& path, std::size_t size) const;
    /// Whether a reader of long files may open the path itself, to stream it.
    virtual bool isOnDisk(const std::string& /*path*/) const { return false; }
};

/// The real disk. An input's root is the repository that holds it, else its folder.
class DiskFiles : public Files {
public:
    /// Files under `extraRoots` may be named too.
    explicit DiskFiles(const std::vector<std::string>& extraRoots = {});

    SourcePtr read(const std::string& path) const override;
    bool exists(const std::string& path) const override;
    bool isFolder(const std::string& path) const override;
    std::vector<std::string> list(const std::string& folder) const override;
    std::string resolve(const std::string& name, const Location& place) const override;
    std::string canonical(const std::string& path) const override;
    bool isLink(const std::string& path) const override;
    std::string readStart(const std::string& path, std::size_t size) const override;
    bool isOnDisk(const std::string& /*path*/) const override { return true; }

private:
    std::vector<std::string> extraRoots_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, SourcePtr> piped_;  ///< A pipe cannot be read twice.
};

/// The last part of a path.
std::string_view fileNameOf(std::string_view path);
/// The path less its last part; `.` if it has only one.
std::string folderOf(const std::string& path);

/// Without `.`, `..` and doubled slashes, as far as the text alone tells.
std::string normalPath(const std::string& path);
/// As a URI writes it: with `file://` if it is absolute, and percent-encoded.
std::string uriOfPath(const std::string& path);

}  // namespace holdcheck::base
