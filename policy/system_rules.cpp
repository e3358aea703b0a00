#include "policy/system_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"
#include "grammar/printer.h"
#include "policy/job_rules.h"

namespace holdcheck::policy {

std::optional<base::MappedText> KnobCompiler::lookup(const std::string& knob, readers::Daemon daemon) {
    auto expander = expanders_.find(daemon);
    if (expander == expanders_.end()) expander = expanders_.emplace(daemon, config_.expander(daemon, problems_)).first;
    const auto known = std::ssize(problems_.all());
    std::optional<base::MappedText> text = readers::Config::lookup(knob, expander->second);
    // Such as a value that stands in for one of the real machine.
    std::copy_if(problems_.all().begin() + known, problems_.all().end(), std::back_inserter(warnings_),
                 [&](const base::Diagnostic& note) {
                     return std::ranges::count(config_.notes(), note.message, &base::Diagnostic::message) == 0;
                 });
    return text;
}

evaluator::CompiledPtr KnobCompiler::compile(const std::string& knob, readers::Daemon daemon, evaluator::Ad& ad) {
    const std::optional<base::MappedText> text = lookup(knob, daemon);
    if (!text) return nullptr;
    std::string key = knob + "=" + text->text();
    if (const auto known = compiled_.find(key); known != compiled_.end()) return known->second;
    grammar::Parsed parsed = grammar::parse(*text, release_);
    if (!parsed.expression) {
        parsed.error.severity = base::Severity::Warning;
        warnings_.push_back(parsed.error.note(fmt::format("HTCondor cannot use `{}`, so it is left out", knob)));
    }
    auto compiled = parsed.expression ? evaluator::Compiled::compile(parsed.expression, ad, release_) : nullptr;
    return compiled_[std::move(key)] = std::move(compiled);
}

std::shared_ptr<Rule> KnobCompiler::rule(Role role, const std::string& knob, readers::Daemon daemon,
                                         evaluator::Ad& ad) {
    const evaluator::CompiledPtr condition = compile(knob, daemon, ad);
    if (!condition) return nullptr;
    const grammar::Node& root = condition->expression()->root;
    if (root.kind == grammar::Kind::Literal && root.literal == grammar::Literal(false)) return nullptr;
    return std::make_shared<Rule>(Rule{.role = role,
                                       .system = true,
                                       .name = knob,
                                       .condition = condition,
                                       .size = countNodes(*condition->expression())});
}

std::vector<std::string> KnobCompiler::knobsOf(const std::string& family, readers::Daemon daemon) {
    std::vector<std::string> knobs;
    const auto names = lookup(family + "_NAMES", daemon);
    if (names && release_.has(htcondor::Behaviour::NamedSystemPolicies)) {
        base::NameMap<bool> seen{{"NAMES", true}};
        for (const std::string_view tag : base::splitWords(names->text())) {
            if (seen.emplace(tag, true).second) knobs.push_back(fmt::format("{}_{}", family, tag));
        }
    }
    knobs.push_back(family);
    return knobs;
}

Rules KnobCompiler::systemRules(readers::Daemon daemon, evaluator::Ad& jobAd, const Rules& shared) {
    Rules rules;
    for (const auto& [role, family] :
         {std::pair(Role::Hold, "SYSTEM_PERIODIC_HOLD"), std::pair(Role::Release, "SYSTEM_PERIODIC_RELEASE"),
          std::pair(Role::Remove, "SYSTEM_PERIODIC_REMOVE")}) {
        for (const std::string& knob : knobsOf(family, daemon)) {
            const std::shared_ptr<Rule> made = rule(role, knob, daemon, jobAd);
            if (!made) continue;
            made->reason = compile(knob + "_REASON", daemon, jobAd);
            made->subcode = compile(knob + "_SUBCODE", daemon, jobAd);
            made->description = fmt::format("The system macro {} expression '{}'", family,
                                            release_.has(htcondor::Behaviour::NamedSystemPolicies)
                                                ? made->expression()->text.text()
                                                : grammar::print(made->expression()->root, release_));
            const auto same = std::ranges::find_if(shared, [&](const RulePtr& other) {
                return other->condition == made->condition && other->reason == made->reason &&
                       other->subcode == made->subcode;
            });
            rules.push_back(same != shared.end() ? *same : made);
        }
    }
    return rules;
}

}  // namespace holdcheck::policy
