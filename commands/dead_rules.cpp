#include "commands/dead_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "linter/lint.h"

namespace holdcheck::commands {
namespace {

constexpr std::array<std::string_view, 9> kRulesOnDeadPolicy{
    "hold-without-preempt", "macro-without-dollar", "names-mismatch", "never-true",   "not-in-release",
    "unknown-attribute",    "unknown-function",     "unknown-knob",   "unknown-macro"};

bool showsDeadRule(const base::Diagnostic& finding) {
    if (finding.severity == base::Severity::Note) return false;
    // The jobs of a history may well have an attribute that the linter has not heard of.
    if (finding.rule == "unknown-attribute") return !finding.fixes.empty();
    return std::ranges::count(kRulesOnDeadPolicy, finding.rule) > 0;
}

}  // namespace

std::vector<std::string> notesOnDeadRules(const policy::PolicyFiles& files, const readers::ReadOptions& options) {
    constexpr std::size_t kMostNotes = 10;
    linter::LintOptions lint{options, {options.release}, files.config, std::make_shared<linter::Settings>()};
    // The other rules run simulations, which take as long as thousands of jobs.
    std::vector<linter::LintRule> rules;
    std::ranges::copy_if(linter::allRules(), std::back_inserter(rules), [](const linter::LintRule& rule) {
        return std::ranges::count(kRulesOnDeadPolicy, rule.name()) > 0;
    });
    lint.rules = rules;
    // An empty file after the others has them judged as one configuration.
    std::vector<base::SourcePtr> sources;
    if (!files.config.empty() || !options.defines.empty()) sources.push_back(base::makeSource("<end>.conf", ""));
    if (!files.submit.empty()) sources.push_back(options.files->read(files.submit));

    std::vector<std::string> notes;
    for (const base::SourcePtr& source : sources) {
        for (const linter::Finding& found : linter::lintSource(source, lint).findings) {
            const base::Diagnostic& finding = found.diagnostic;
            if (!showsDeadRule(finding)) continue;
            const base::Location place = finding.location();
            const std::string where = !place ? ""
                                      : place.source->name() == "-D"
                                          ? "in `-D`, "
                                          : fmt::format("at {}:{}, ", place.source->name(), place.line());
            std::string note = where + finding.message;
            if (!finding.helps.empty()) note += "; " + finding.helps.front();
            if (notes.size() < kMostNotes && std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
        }
    }
    return notes;
}

}  // namespace holdcheck::commands
