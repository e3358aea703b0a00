#include "server/document_macros.h"

#include <algorithm>

#include "linter/settings.h"

namespace holdcheck::server {
namespace {

bool holdsPlace(const base::Location& outer, const base::Location& inner) {
    return outer && outer.source->name() == inner.source->name() && outer.span.contains(inner.span);
}

/// The pool's files, and then the document: with its siblings, if it lies in a config.d folder.
std::vector<std::string> configPathsFor(const std::string& path, const commands::PoolInputs& inputs) {
    const std::string folder = base::folderOf(path);
    std::vector<std::string> paths = inputs.request().configPaths;
    if (const auto settings = paths.empty() ? linter::findSettingsFile(folder, inputs.files()) : std::nullopt)
        paths = linter::Settings::read(*settings, inputs.files()).configPaths;
    if (folder.ends_with(".d")) paths.push_back(folder);
    paths.push_back(path);
    return paths;
}

}  // namespace

DocumentMacros::DocumentMacros(const base::SourcePtr& source, readers::FileKind kind,
                               const commands::PoolInputs& inputs)
    : options_(inputs.options(inputs.release())), config_(inputs.release()) {
    options_.tolerant = true;
    if (kind == readers::FileKind::Config) {
        config_ = readers::Config::read(configPathsFor(source->name(), inputs), options_);
        expander_ = &knobs_.emplace(config_.expander(readers::Daemon::Schedd, problems_));
        return;
    }
    submit_.emplace(config_, options_, problems_).read(readers::wholeFile(source), [](const readers::Job&) {
        return readers::SubmitReader::Next::QueueLine;
    });
    expander_ = &submit_->expander();
}

const readers::Definition* DocumentMacros::definitionAround(std::string_view name, const base::Location& use) const {
    const std::deque<readers::Definition>& all = expander_->table().definitions();
    const auto found = std::ranges::find_if(all, [&](const readers::Definition& definition) {
        return definition.refersToItself && definition.isSelf(name) && holdsPlace(definition.value.locateAll(), use);
    });
    return found == all.end() ? nullptr : &*found;
}

const readers::Definition* DocumentMacros::definitionFor(std::string_view name, const base::Location& use) const {
    const readers::Definition* around = definitionAround(name, use);
    return around != nullptr ? expander_->table().find(name, around->order) : expander_->definitionOf(name);
}

std::optional<std::string> DocumentMacros::expansionOf(std::string_view name, const base::Location& use) {
    const std::optional<base::MappedText> value = expander_->lookup(name);
    if (!value) return std::nullopt;
    if (definitionAround(name, use) == nullptr) return value->text();
    for (const base::MappedText::Expansion& expansion : value->expansions()) {
        if (holdsPlace(expansion.reference, use)) return value->slice(expansion.span).text();
    }
    // A later definition has replaced the one that holds the reference.
    const readers::Definition* before = definitionFor(name, use);
    return before == nullptr ? std::nullopt : std::optional(before->value.text());
}

}  // namespace holdcheck::server
