#include "linter/macro_uses.h"

namespace holdcheck::linter {

MacroUses::MacroUses(LintContext& context) : macros_(*context.subject().macros) {
    using Origin = readers::Definition::Origin;
    readers::MacroScanner scanner;
    for (const readers::Definition& definition : macros_.table().definitions()) {
        const std::string& text = definition.value.text();
        for (std::size_t at = 0; const auto reference = scanner.find(text, at); at = reference->span.begin + 1) {
            for (const std::string_view name : base::splitWords(reference->name)) {
                if (!definition.isSelf(name)) users_[std::string(name)].push_back(&definition);
            }
        }
        const bool isInFile = definition.origin == Origin::File || definition.origin == Origin::Alternative;
        if (isInFile && macros_.table().find(definition.name) == &definition) written_.push_back(&definition);
    }
}

const std::vector<const readers::Definition*>& MacroUses::of(std::string_view name) const {
    static const std::vector<const readers::Definition*> kNone;
    const auto found = users_.find(name);
    return found == users_.end() ? kNone : found->second;
}

bool MacroUses::isUsed(const readers::Definition& definition) const {
    return macros_.used().contains(&definition) || !of(readers::splitDaemonPrefix(definition.name).first).empty();
}

bool sameLetters(std::string_view left, std::string_view right) {
    const auto letters = [](std::string_view name) {
        std::string result(name);
        std::erase(result, '_');
        return result;
    };
    return base::sameName(letters(left), letters(right));
}

}  // namespace holdcheck::linter
