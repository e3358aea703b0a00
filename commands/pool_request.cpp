#include "commands/pool_request.h"

#include <algorithm>
#include <iterator>

#include "base/limits.h"
#include "grammar/parser.h"

namespace holdcheck::commands {

std::vector<readers::JobAttribute> attributesOf(const AttributeTexts& texts, const htcondor::Release& release) {
    std::vector<readers::JobAttribute> attributes;
    attributes.reserve(texts.size());
    for (const auto& [name, text] : texts) {
        const grammar::ExpressionPtr expression = grammar::parseOrThrow(text, release);
        attributes.push_back({name, expression, expression->text.locateAll()});
    }
    return attributes;
}

void checkRoomInReport(std::size_t jobs, const base::Location& file) {
    if (jobs < base::kJobsPerReport.value) return;
    throw base::LimitError(base::Diagnostic(base::kJobsPerReport.complaint())
                               .as(base::Severity::Error, "limit-exceeded")
                               .label(file)
                               .help("`holdcheck backtest` takes any number of jobs")
                               .hint("to pick one", "job"));
}

simulator::PolicySources sourcesOf(const PoolRequest& request, const htcondor::Release& release) {
    return {.configPaths = request.configPaths,
            .macros = request.macros,
            .release = request.releases.empty() ? "" : release.text(),
            .allowedPaths = request.allowedPaths,
            .useEnvironment = request.useEnvironment};
}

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

readers::Input PoolInputs::open(const std::string& path) const { return readers::Input::open(files(), path); }

void PoolInputs::readTraces(const std::string& path, const readers::TraceOptions& options,
                            const std::function<void(readers::Trace)>& take) {
    say(readers::readTraces(files(), {path}, options, take));
}

void PoolInputs::say(const std::vector<base::Diagnostic>& notes) {
    for (const base::Diagnostic& note : notes) {
        if (request_.onNote && !said_.contains(note.message)) request_.onNote(note);
    }
    for (const base::Diagnostic& note : notes) said_.insert(note.message);
}

}  // namespace holdcheck::commands
