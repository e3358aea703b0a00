#include <fmt/core.h>

#include "linter/context.h"
#include "readers/embedded/policy_words.h"

namespace holdcheck::linter {
namespace {

void checkLinesOfValue(LintContext& context, const readers::Definition& definition) {
    const base::Location value = definition.value.locateAll();
    // A ClassAd, such as a route, has settings of its own.
    if (!value || definition.value.text().starts_with('[')) return;
    const auto language = context.subject().isSubmitFile ? readers::Language::Submit : readers::Language::Config;
    std::string_view before;
    for (const std::string_view written : base::splitWords(value.text(), "\n")) {
        const std::string_view line = base::trim(written);
        const std::string_view name = readers::assignedName(line);
        if (before.ends_with('\\') && readers::languageOfPolicy(name) == language &&
            readers::isPlainStatement(line, language)) {
            const auto placeOf = [&](std::string_view part) {
                return base::Location{value.source, readers::spanIn(value.source->text(), part)};
            };
            context.report(base::Diagnostic(fmt::format("`{}` is not set, as this line is part of the value of `{}`",
                                                        name, definition.name))
                               .label(placeOf(name))
                               .label(placeOf(before.substr(before.size() - 1)), "joins the next line to this one")
                               .help("take the `\\` off the line before"));
        }
        before = line;
    }
}

void checkStrayContinuation(LintContext& context) {
    for (const readers::Definition& definition : context.subject().macros->table().definitions()) {
        if (definition.origin == readers::Definition::Origin::File) checkLinesOfValue(context, definition);
    }
}

}  // namespace

RuleCheck strayContinuationCheck() { return {base::Severity::Error, Layer::Spelling, checkStrayContinuation}; }

}  // namespace holdcheck::linter
