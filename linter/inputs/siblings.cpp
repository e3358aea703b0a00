#include "linter/inputs/siblings.h"

#include "base/limits.h"
#include "htcondor/knob_defaults.h"
#include "readers/embedded/drafts.h"
#include "readers/file_kind.h"

namespace holdcheck::linter {

MacroNames macrosLeftUnset(const std::vector<base::SourcePtr>& sources) {
    MacroNames unset;
    for (const base::SourcePtr& source : sources) {
        for (std::string& name : readers::macrosUsedIn(source->text())) {
            if (htcondor::findKnobDefault(name, {}) == nullptr && !readers::numbersJobs(name))
                unset.insert(std::move(name));
        }
    }
    if (unset.empty()) return unset;
    MacroNames own;
    for (const base::SourcePtr& source : sources) addNamesSetIn(source->text(), own);
    std::erase_if(unset, [&](const std::string& name) { return own.contains(name); });
    return unset;
}

bool SiblingMacros::areSetting(const std::string& name, const std::string& folder, const base::Files& files) {
    const auto [known, isNew] = byFolder_.try_emplace(folder);
    try {
        for (const std::string& path : isNew ? files.list(folder) : std::vector<std::string>()) {
            if (!files.exists(path) || files.isFolder(path) || files.isLink(path)) continue;
            const std::string text = files.readStart(path, base::kHostFileSize.value / 8);
            if (readers::isMadeOfStatements(text) && !readers::looksLike(readers::FileKind::Submit, text))
                addNamesSetIn(text, known->second);
        }
    } catch (const base::InputError&) {
        // What cannot be read supplies nothing, and the macro is reported.
        return false;
    }
    return known->second.contains(name);
}

}  // namespace holdcheck::linter
