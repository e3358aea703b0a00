#include "policy/transform_macros.h"

#include <utility>

#include "grammar/printer.h"
#include "readers/macros/holes.h"

namespace holdcheck::policy {

TransformMacros::TransformMacros(const readers::Config& config, const evaluator::Ad& job,
                                 const htcondor::Release& release)
    : job_(job),
      release_(release),
      pool_(config.expander(readers::Daemon::Schedd, problems_)),
      expander_(
          table_, [this](std::string_view name) { return builtIn(name); }, pool_, problems_),
      conditions_(expander_) {}

bool TransformMacros::reaches(const TransformStep& step) {
    if (step.kind != TransformStep::Kind::Condition)
        return conditions_.isActive() || (step.kind == TransformStep::Kind::Invalid && !step.isConditional);
    pasteAttributes(step);
    conditions_.read(step.value, readers::classifyLine(step.value.text(), readers::Language::Submit));
    return false;
}

void TransformMacros::define(const TransformStep& step, base::MappedText value) {
    table_.define({step.name, std::move(value), step.statement});
}

base::MappedText TransformMacros::expand(const TransformStep& step) {
    pasteAttributes(step);
    base::MappedText text = expander_.expand(step.value);
    if (step.value.text().find("$EVAL(") != std::string::npos)
        problems_.add(readers::skippedInput("`$EVAL()` is worked out without the job", step.statement));
    if (readers::hasHole(text.text()))
        problems_.add(readers::skippedInput("a macro here depends on the machine or the day", step.statement));
    return text;
}

std::optional<base::Diagnostic> TransformMacros::endTransform() {
    const std::size_t first = std::exchange(problemsSaid_, problems_.all().size());
    return first < problemsSaid_ ? std::optional(problems_.all()[first]) : std::nullopt;
}

std::optional<readers::BuiltInMacro> TransformMacros::builtIn(std::string_view name) const {
    if (base::startsWithName(name, "MY.")) return readers::BuiltInMacro{textOfAttribute(name.substr(3)).text()};
    if (base::sameName(name, "IsLinux")) return readers::BuiltInMacro{"1"};
    for (const std::string_view flag : {"IsWindows", "IsClusterAd", "Iterating", "LateMaterialization"}) {
        if (base::sameName(name, flag)) return readers::BuiltInMacro{"0"};
    }
    return std::nullopt;
}

base::MappedText TransformMacros::textOfAttribute(std::string_view name) const {
    const evaluator::Ad::Attribute* attribute = job_.find(name);
    // Every real job has the clauses that condor_submit writes, which are taken to be met.
    if (attribute == nullptr) return base::MappedText::generated(base::sameName(name, "Requirements") ? "true" : "");
    const grammar::Expression* expression = attribute->expression.get();
    if (expression == nullptr)
        return base::MappedText::generated(attribute->value.isString() ? attribute->value.string()
                                                                       : print(attribute->value));
    if (const auto* text = std::get_if<std::string>(&expression->root.literal))
        return base::MappedText::generated(*text);
    // The text as written keeps its place in the submit file; but only what is printed is free of comments and breaks.
    const bool isPlain =
        expression->text.text().find_first_of("\\\n$") == std::string::npos && expression->text.locateAll();
    return isPlain ? expression->text.slice(expression->root.span)
                   : base::MappedText::generated(grammar::print(expression->root, release_));
}

// A built-in macro's text has no place, so the attributes that a step names are defined as if a file had them.
void TransformMacros::pasteAttributes(const TransformStep& step) {
    for (const std::string& name : step.attributesPasted()) pasted_.insert("MY." + name);
    expander_.spend(pasted_.size(), step.statement);
    for (const std::string& name : pasted_) {
        const readers::Definition* own = table_.find(name);
        if (own == nullptr || own->origin == readers::Definition::Origin::QueueItem)
            table_.define(
                {name, textOfAttribute(name.substr(3)), step.statement, readers::Definition::Origin::QueueItem});
    }
}

}  // namespace holdcheck::policy
