#include "readers/submit/job_draft.h"

#include <fmt/core.h>

#include "readers/macros/constants.h"
#include "readers/macros/expression_reader.h"
#include "readers/macros/holes.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {

Setting Setting::part(std::string_view view) const { return {name, value.slice(spanIn(text(), view)), place}; }

std::optional<Setting> JobDraft::command(std::string_view name) { return command(*htcondor::findSubmitCommand(name)); }

std::optional<Setting> JobDraft::command(const htcondor::SubmitCommand& command) {
    if (!command.existsIn(release())) return std::nullopt;
    // Even an empty command hides its other name.
    return macro(expander_.definitionOf(command.name) != nullptr ? command.name : command.attribute);
}

std::optional<Setting> JobDraft::macro(std::string_view name) {
    const Definition* definition = expander_.definitionOf(name);
    if (definition == nullptr) return std::nullopt;
    base::MappedText value = *expander_.lookup(name);
    if (value.empty()) return std::nullopt;
    return Setting{definition->name, std::move(value), definition->place};
}

std::optional<Setting> JobDraft::knob(std::string_view name) const {
    Problems problems(expander_.problems().tolerant());
    MacroExpander pool = config_.expander(Daemon::None, problems);
    std::optional<base::MappedText> value = Config::lookup(name, pool);
    if (pool.work() > 0) expander_.spend(pool.work(), value ? value->locateAll() : base::Location());
    for (const base::Diagnostic& note : problems.all()) {
        if (note.severity == base::Severity::Note) expander_.problems().add(note);
    }
    if (!value) return std::nullopt;
    return Setting{std::string(name), std::move(*value)};
}

grammar::ExpressionPtr JobDraft::expression(const Setting& setting) {
    // Built-in defaults are the same for every file.
    thread_local std::map<std::pair<std::string, htcondor::Version>, grammar::ExpressionPtr> defaults;
    if (!setting.place && !setting.value.locateAll()) {
        grammar::ExpressionPtr& known = defaults[{setting.text(), release().version()}];
        if (!known) known = readExpression(setting.value, setting.name, {}, expander_);
        return known;
    }
    auto& [text, parsed] = parsed_[{setting.name, setting.place ? setting.place.text().data() : nullptr}];
    if (text != setting.text()) {
        parsed = readExpression(setting.value, setting.name, setting.place, expander_);
        text = setting.text();
    }
    return parsed;
}

std::optional<long long> JobDraft::integer(const Setting& setting) {
    expander_.spend(setting.text().size(), setting.place);
    const auto value = constantInteger(setting.text(), release());
    if (!value) reject(setting, "a whole number");
    return value;
}

std::optional<bool> JobDraft::boolean(const Setting& setting) {
    expander_.spend(setting.text().size(), setting.place);
    const auto value = constantBoolean(setting.text(), release());
    if (!value) reject(setting, "`true` or `false`");
    return value;
}

void JobDraft::reject(const Setting& setting, std::string_view wanted) {
    if (hasHole(setting.text()) || (expander_.problems().tolerant() && setting.text().size() > 3 &&
                                    isPlaceholder(setting.text()) && setting.name != "universe"))
        return;
    const base::Location written = setting.value.locateAll();
    base::Diagnostic diagnostic =
        problem("invalid-value", fmt::format("`{}` must be {}, not `{}`", setting.name, wanted, setting.text()),
                written ? written : setting.place);
    if (setting.text().find('#') != std::string::npos)
        diagnostic.note("`#` starts a comment only at the start of a line");
    expander_.problems().reject(std::move(diagnostic));
}

void JobDraft::setExpression(std::string_view attribute, const Setting& setting) {
    if (grammar::ExpressionPtr parsed = expression(setting)) {
        job.set({std::string(attribute), std::move(parsed), setting.place});
    } else {
        setHole(attribute, setting.place);
    }
}

void JobDraft::setLiteral(std::string_view attribute, grammar::Literal literal, const base::Location& place) {
    const std::string* text = std::get_if<std::string>(&literal);
    if (text != nullptr && hasHole(*text)) {
        setHole(attribute, place);
    } else {
        job.set({std::string(attribute), literalExpression(std::move(literal)), place});
    }
}

void JobDraft::setInteger(std::string_view attribute, const Setting& setting) {
    if (const auto value = integer(setting)) {
        setLiteral(attribute, std::int64_t{*value}, setting.place);
    } else {
        setHole(attribute, setting.place);
    }
}

void JobDraft::setHole(std::string_view attribute, const base::Location& place) {
    grammar::Expression hole;
    hole.root.kind = grammar::Kind::Name;
    hole.root.name = holeFor(attribute);
    hole.root.span = hole.root.tokenSpan = base::Span::of(0, hole.root.name.size());
    hole.text.appendExpansion(base::MappedText::generated(hole.root.name), place, {});
    job.set({std::string(attribute), std::make_shared<const grammar::Expression>(std::move(hole)), place});
}

void JobDraft::setDefault(std::string_view attribute, grammar::Literal literal) {
    if (job.find(attribute) == nullptr) setLiteral(attribute, std::move(literal));
}

}  // namespace holdcheck::readers
