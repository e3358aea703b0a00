#include "readers/macros/macro_table.h"

#include <algorithm>

#include "base/limits.h"
#include "readers/macros/macro_reference.h"

namespace holdcheck::readers {

bool Definition::isSelf(std::string_view other, std::string_view prefix) const {
    if (base::sameName(name, other)) return true;
    return !prefix.empty() && base::startsWithName(name, prefix) &&
           base::sameName(std::string_view(name).substr(prefix.size()), other);
}

bool MacroTable::findsSelfReference(const Definition& definition) {
    const std::string_view prefix = std::string_view(definition.name).substr(0, definition.name.find('.') + 1);
    for (std::size_t at = 0; const auto reference = scanner_.find(definition.value.text(), at);
         at = reference->span.begin + 1) {
        if (definition.isSelf(reference->name, prefix)) return true;
    }
    return false;
}

void MacroTable::define(Definition definition) {
    std::vector<Definition*>& history = byName_[definition.name];
    Definition* last = history.empty() ? nullptr : history.back();
    if (last != nullptr && last->origin == Definition::Origin::CommandLine && definition.origin != last->origin) return;
    if (last != nullptr && last->origin == Definition::Origin::QueueItem && definition.origin == last->origin) {
        last->value = std::move(definition.value);
        return;
    }
    base::kDefinitions.check(definitions_.size() + 1, definition.place);
    definition.order = definitions_.size();
    definition.refersToItself = findsSelfReference(definition);
    history.push_back(&definitions_.emplace_back(std::move(definition)));
}

const Definition* MacroTable::find(std::string_view name, std::size_t before) const {
    const auto history = byName_.find(name);
    if (history == byName_.end()) return nullptr;
    const auto next =
        std::ranges::partition_point(history->second, [&](const Definition* d) { return d->order < before; });
    return next == history->second.begin() ? nullptr : *(next - 1);
}

std::vector<const Definition*> MacroTable::inForce() const {
    std::vector<const Definition*> result;
    for (const Definition& definition : definitions_) {
        if (find(definition.name) == &definition) result.push_back(&definition);
    }
    return result;
}

}  // namespace holdcheck::readers
