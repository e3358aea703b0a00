#include "linter/inputs/siblings.h"

#include "base/limits.h"
#include "htcondor/knob_defaults.h"
#include "readers/embedded/drafts.h"
#include "readers/embedded/policy_words.h"

namespace holdcheck::linter {
namespace {

void addNamesSetIn(std::string_view text, MacroNames& names) {
    for (const std::string_view line : base::splitWords(text, "\n")) names.emplace(readers::assignedName(line));
}

}  // namespace

MacroNames SiblingMacros::suppliedTo(const base::Source& source, const base::Files& files) {
    MacroNames own;
    addNamesSetIn(source.text(), own);
    MacroNames supplied;
    for (std::string& name : readers::macrosUsedIn(source.text())) {
        if (!own.contains(name) && htcondor::findKnobDefault(name, {}) == nullptr) supplied.insert(std::move(name));
    }
    if (supplied.empty()) return supplied;
    const auto [folder, isNew] = byFolder_.try_emplace(base::folderOf(source.name()));
    try {
        for (const std::string& path : isNew ? files.list(folder->first) : std::vector<std::string>()) {
            if (!files.exists(path) || files.isFolder(path) || files.isLink(path)) continue;
            const std::string text = files.readStart(path, base::kHostFileSize.value / 8);
            if (readers::isMadeOfStatements(text) && !readers::looksLike(readers::FileKind::Submit, text))
                addNamesSetIn(text, folder->second);
        }
    } catch (const base::InputError&) {
        // What cannot be read supplies nothing, and the macro is reported.
    }
    std::erase_if(supplied, [&names = folder->second](const std::string& name) { return !names.contains(name); });
    return supplied;
}

}  // namespace holdcheck::linter
