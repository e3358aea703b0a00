#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"

namespace holdcheck::commands {

/// Texts in memory, such as an editor's unsaved ones, in front of other files.
class OverlayFiles : public base::Files {
public:
    /// With nothing `beneath`, there are only the texts, and nothing can be read from the disk.
    explicit OverlayFiles(std::shared_ptr<const base::Files> beneath = nullptr) : beneath_(std::move(beneath)) {}

    void put(const std::string& path, std::string text);

    base::SourcePtr read(const std::string& path) const override;
    bool exists(const std::string& path) const override;
    bool isFolder(const std::string& path) const override;
    std::vector<std::string> list(const std::string& folder) const override;
    std::string resolve(const std::string& name, const base::Location& place) const override;
    std::string canonical(const std::string& path) const override;
    bool isLink(const std::string& path) const override { return beneath_ && beneath_->isLink(path); }
    std::string readStart(const std::string& path, std::size_t size) const override;
    bool isOnDisk(const std::string& path) const override;

private:
    std::shared_ptr<const base::Files> beneath_;
    std::map<std::string, std::string> texts_;  ///< By path in normal form.
};

}  // namespace holdcheck::commands
