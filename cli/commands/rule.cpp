#include "linter/rule.h"

#include "cli/command.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/render/lint_report.h"

namespace holdcheck::cli {
namespace {

int runRule(const Arguments& arguments, Console& console) {
    const bool asJson = arguments.value("--format") == "json";
    if (!arguments.has("NAME")) {
        console.write(asJson ? renderRulesAsJson(linter::allRules()) : renderRuleList(console.style()));
        return kExitFine;
    }
    const linter::LintRule* rule = linter::findRule(arguments.value("NAME"));
    if (rule == nullptr) throw base::InputError(linter::noSuchRule(arguments.value("NAME")));
    console.write(asJson ? renderRulesAsJson({*rule}) : renderRulePage(*rule, console.style()));
    return kExitFine;
}

}  // namespace

Command ruleCommand() {
    return {"rule",
            "Explain one of the linter's rules, or list them all",
            {{"NAME", "", "The rule, as a finding names it"}, formatOption({"text", "json"})},
            {"holdcheck rule undefined-comparison", "holdcheck rule"},
            runRule};
}

}  // namespace holdcheck::cli
