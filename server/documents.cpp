#include "server/documents.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>

#include "base/files.h"
#include "commands/overlay_files.h"
#include "readers/embedded/host.h"
#include "server/protocol.h"

namespace holdcheck::server {
namespace {

/// A name for a buffer that was never saved. It keeps the URI's ending, which may tell the kind of file.
std::string madeUpPathOf(const std::string& uri) {
    std::string name = uri;
    std::ranges::replace_if(
        name, [](char c) { return !base::isNameCharacter(c) && c != '.'; }, '-');
    return "unsaved-" + name;
}

}  // namespace

void Documents::open(const std::string& uri, std::string_view language, std::string text, long long version) {
    // Editors take many a pool's configuration for an INI file.
    const std::optional<readers::Host> host = readers::hostCalled(language == "shellscript" ? "sh" : language);
    open_[uri].isProgram = host && host != readers::Host::Ini;
    put(uri, std::move(text), version);
}

void Documents::put(const std::string& uri, std::string text, long long version) {
    const std::optional<std::string> path = pathOfUri(uri);
    Document& document = open_[uri];
    document.uri = uri;
    document.source = base::makeSource(path.value_or(madeUpPathOf(uri)), std::move(text));
    document.version = version;
    document.isOnDisk = path.has_value();
    markAllStale();
    std::erase(stale_, uri);
    stale_.push_back(uri);
}

void Documents::close(const std::string& uri) {
    open_.erase(uri);
    std::erase(stale_, uri);
    markAllStale();
}

void Documents::markAllStale() {
    for (const auto& [uri, document] : open_) {
        if (!isStale(uri)) stale_.insert(stale_.begin(), uri);
    }
}

bool Documents::isStale(const std::string& uri) const { return std::ranges::count(stale_, uri) > 0; }

const Documents::Document* Documents::find(const std::string& uri) const {
    const auto found = open_.find(uri);
    return found == open_.end() ? nullptr : &found->second;
}

std::optional<std::string> Documents::uriOf(const base::Source& source) const {
    std::error_code ignored;
    const std::string path = std::filesystem::absolute(source.name(), ignored).lexically_normal().string();
    for (const auto& [uri, document] : open_) {
        if (document.source->name() == (document.isOnDisk ? path : source.name())) return uri;
    }
    return std::filesystem::is_regular_file(path, ignored) ? std::optional(base::uriOfPath(path)) : std::nullopt;
}

commands::PoolRequest Documents::poolFor(const Document& document) const {
    commands::PoolRequest pool = request_.pool;
    const auto files = std::make_shared<commands::OverlayFiles>(commands::PoolInputs(pool).request().files);
    for (const auto& [uri, other] : open_) {
        if (other.isOnDisk || &other == &document) files->put(other.source->name(), other.source->text());
    }
    pool.files = files;
    return pool;
}

void Documents::checkNext() { check(std::string(stale_.back())); }

void Documents::check(const std::string& uri) {
    std::erase(stale_, uri);
    Document& document = open_.at(uri);
    document.findings.clear();
    commands::LintRequest request = request_;
    request.pool = poolFor(document);
    request.paths = {document.source->name()};
    request.detects = document.isProgram;
    try {
        commands::LintResult result = commands::lint(request);
        document.findings = std::move(result.report.findings);
        for (base::Diagnostic& assumption : result.assumed.diagnostics())
            if (assumption.severity != base::Severity::Note) document.findings.push_back({std::move(assumption)});
    } catch (const base::InputError& error) {
        // The cause may lie in a file that is not open, and the document must not look as if it had passed.
        base::Diagnostic failure("this file was not checked: " + error.diagnostic().message);
        failure.label({document.source, {}}).label(error.diagnostic().location(), "the cause");
        document.findings.push_back({std::move(failure)});
    }
    for (linter::Finding& finding : document.findings) {
        std::vector<base::Label>& labels = finding.diagnostic.labels;
        if (labels.empty() || !uriOf(*labels.front().location.source))
            labels.insert(labels.begin(), base::Label{{document.source, {}}});
    }
}

std::map<std::string, std::vector<const linter::Finding*>> Documents::findingsByFile() const {
    std::map<std::string, std::vector<const linter::Finding*>> byFile;
    std::set<std::tuple<std::string, std::uint32_t, std::string_view, std::string_view>> seen;
    for (const auto& [uri, document] : open_) {
        byFile.try_emplace(uri);
        for (const linter::Finding& finding : document.findings) {
            const base::Diagnostic& diagnostic = finding.diagnostic;
            const base::Location place = diagnostic.location();
            const std::string file = uriOf(*place.source).value_or(uri);
            // What a document that awaits its turn found in another may point into text that is gone.
            const Document* holder = find(file);
            if (holder != nullptr && isStale(uri) && holder->source->text() != place.source->text()) continue;
            if (seen.emplace(file, place.span.begin, diagnostic.rule, diagnostic.message).second)
                byFile[file].push_back(&finding);
        }
    }
    return byFile;
}

}  // namespace holdcheck::server
