#include "api/bridge.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"

namespace holdcheck {
namespace {

std::string placedMessage(const Finding& finding) {
    if (finding.file.empty()) return finding.message;
    if (finding.line == 0) return fmt::format("{}: {}", finding.file, finding.message);
    return fmt::format("{}:{}:{}: {}", finding.file, finding.line, finding.column, finding.message);
}

}  // namespace

std::string version() { return HOLDCHECK_VERSION; }

Error::Error(Finding finding) : std::runtime_error(placedMessage(finding)), finding_(std::move(finding)) {}

namespace api {

Finding findingOf(const base::Diagnostic& diagnostic) {
    Finding finding{.severity = diagnostic.severity == base::Severity::Error     ? Severity::Error
                                : diagnostic.severity == base::Severity::Warning ? Severity::Warning
                                                                                 : Severity::Note,
                    .rule = diagnostic.rule,
                    .message = diagnostic.message,
                    .notes = diagnostic.notes,
                    .helps = diagnostic.helps};
    const base::Location location = diagnostic.location();
    if (location) finding.file = location.source->name();
    if (location && !location.source->text().empty()) {
        finding.line = location.line();
        finding.column = location.column();
    }
    return finding;
}

htcondor::Release releaseNamed(const std::string& htcondor) {
    return htcondor.empty() ? htcondor::Release() : htcondor::Release::parse(htcondor);
}

grammar::ExpressionPtr parseNamed(const std::string& name, const std::string& text, const htcondor::Release& release) {
    return grammar::parseOrThrow(base::MappedText::standalone("<" + name + ">", text), release);
}

base::DiskFiles filesFor(const Pool& pool, std::vector<std::string> paths) {
    std::ranges::copy(pool.config, std::back_inserter(paths));
    std::erase_if(paths, [disk = base::DiskFiles()](const std::string& path) { return !disk.isFolder(path); });
    std::ranges::copy(pool.allowedPaths, std::back_inserter(paths));
    return base::DiskFiles(paths);
}

readers::ReadOptions readOptionsFor(const Pool& pool, const base::Files& files) {
    return {&files, releaseNamed(pool.htcondor), {pool.macros.begin(), pool.macros.end()}};
}

}  // namespace api
}  // namespace holdcheck
