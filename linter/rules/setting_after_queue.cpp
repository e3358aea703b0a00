#include <fmt/core.h>

#include "linter/context.h"

namespace holdcheck::linter {
namespace {

void checkSettingAfterQueue(LintContext& context) {
    const Subject& subject = context.subject();
    if (subject.queuedAt.empty()) return;
    for (const readers::Definition& definition : subject.macros->table().definitions()) {
        const bool isLate =
            definition.order >= subject.queuedAt.back() && definition.origin == readers::Definition::Origin::File;
        if (!isLate || !isPolicySetting(definition.name, true)) continue;
        context.report(base::Diagnostic(
                           fmt::format("`{}` comes after the last `queue`, so no job gets it", definition.place.text()))
                           .label(definition.place)
                           .help("move it above `queue`"));
    }
}

}  // namespace

RuleCheck settingAfterQueueCheck() { return {base::Severity::Error, Layer::Spelling, checkSettingAfterQueue}; }

}  // namespace holdcheck::linter
