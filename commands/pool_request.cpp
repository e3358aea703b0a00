#include "commands/pool_request.h"

#include <algorithm>
#include <iterator>

namespace holdcheck::commands {

PoolInputs::PoolInputs(PoolRequest request, const std::vector<std::string>& paths) : request_(std::move(request)) {
    if (request_.files) return;
    const base::DiskFiles disk;
    const auto isFolder = [&](const std::string& path) { return disk.isFolder(path); };
    std::vector<std::string> roots = request_.allowedPaths;
    std::ranges::copy_if(paths, std::back_inserter(roots), isFolder);
    std::ranges::copy_if(request_.configPaths, std::back_inserter(roots), isFolder);
    request_.files = std::make_shared<base::DiskFiles>(roots);
}

std::vector<htcondor::Release> PoolInputs::releases() const {
    return request_.releases.empty() ? std::vector{htcondor::Release()} : request_.releases;
}

readers::ReadOptions PoolInputs::options(const htcondor::Release& release) const {
    return {&files(), release, request_.macros, request_.useEnvironment};
}

readers::Config PoolInputs::config(const htcondor::Release& release) const {
    return readers::Config::read(request_.configPaths, options(release));
}

void PoolInputs::say(const std::vector<base::Diagnostic>& notes) {
    for (const base::Diagnostic& note : notes) {
        if (request_.onNote && !said_.contains(note.message)) request_.onNote(note);
    }
    for (const base::Diagnostic& note : notes) said_.insert(note.message);
}

}  // namespace holdcheck::commands
