#include "policy/transform_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "grammar/parser.h"
#include "policy/policy_set.h"
#include "readers/macros/expression_reader.h"
#include "readers/macros/holes.h"
#include "readers/macros/statement.h"

namespace holdcheck::policy {
namespace {

using StepKind = TransformStep::Kind;
using StepKeyword = std::pair<std::string_view, StepKind>;

constexpr std::array<StepKeyword, 7> kStepKeywords{{{"SET", StepKind::Set},
                                                    {"DEFAULT", StepKind::Default},
                                                    {"EVALSET", StepKind::EvalSet},
                                                    {"EVALMACRO", StepKind::EvalMacro},
                                                    {"COPY", StepKind::Copy},
                                                    {"RENAME", StepKind::Rename},
                                                    {"DELETE", StepKind::Delete}}};
/// In the order applied.
constexpr std::array<StepKeyword, 4> kFieldPrefixes{{{"copy_", StepKind::Copy},
                                                     {"delete_", StepKind::Delete},
                                                     {"set_", StepKind::Set},
                                                     {"eval_set_", StepKind::EvalSet}}};

std::string_view takeTransformWord(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    text = readers::skipBlanks(text.substr(word.size()));
    return word;
}

base::MappedText partOfLine(const base::MappedText& line, std::string_view part) {
    return line.slice(readers::spanIn(line.text(), part));
}

TransformStep invalidStep(const base::Location& place, const std::string& why) {
    return {.kind = StepKind::Invalid, .value = base::MappedText::generated(why), .statement = place};
}

TransformStep readKeywordStep(const base::MappedText& line) {
    std::string_view rest = line.text();
    const std::string_view word = takeTransformWord(rest);
    const auto* keyword =
        std::ranges::find_if(kStepKeywords, [&](const StepKeyword& each) { return base::sameName(each.first, word); });
    if (keyword == kStepKeywords.end())
        return invalidStep(partOfLine(line, word).locateAll(),
                           fmt::format("`{}` is not a statement of transforms", word));

    TransformStep step{.kind = keyword->second};
    const bool takesPattern = !step.setsAttribute() && step.kind != StepKind::EvalMacro;
    const std::size_t patternEnd = takesPattern && rest.starts_with('/') ? rest.find('/', 1) : std::string_view::npos;
    step.isPattern = patternEnd != std::string_view::npos;
    std::string_view name = step.isPattern ? rest.substr(1, patternEnd - 1) : takeTransformWord(rest);
    if (step.isPattern) takeTransformWord(rest = rest.substr(patternEnd));
    if (!takesPattern && (name.ends_with('=') || name.ends_with(','))) name.remove_suffix(1);
    if (std::string_view after = rest; std::ranges::count(std::array{"=", ","}, takeTransformWord(after)) > 0)
        rest = after;
    if (name.empty() || (rest.empty() && step.kind != StepKind::Delete)) {
        return invalidStep(line.locateAll(), fmt::format("`{}` needs a name{}", keyword->first,
                                                         step.kind == StepKind::Delete ? "" : ", a blank and a value"));
    }
    step.name = name;
    step.value = partOfLine(line, rest);
    step.statement = line.locate(base::Span::of(0, readers::spanIn(line.text(), name).end));
    return step;
}

std::optional<int> universeNumber(std::string_view text) {
    for (const auto& [name, number] : {std::pair("vanilla", 5), std::pair("scheduler", 7), std::pair("grid", 9),
                                       std::pair("parallel", 11), std::pair("local", 12)}) {
        if (base::sameName(text, name) || base::toInteger(text) == number) return number;
    }
    return std::nullopt;
}

}  // namespace

// HTCondor pastes in a knob's earlier value as it reads the file. Any other macro stays until a job comes.
void TransformReader::addLines(const readers::Definition& definition, std::vector<base::MappedText>& lines,
                               std::size_t depth) {
    base::kMacroDepth.check(depth, definition.place);
    pool_.spend(1 + definition.value.text().size() / 16, definition.place);
    for (const std::string_view untrimmed : base::splitWords(definition.value.text(), "\r\n")) {
        const std::string_view line = base::trim(untrimmed);
        const std::string_view macro =
            line.starts_with("$(") && line.ends_with(')') ? line.substr(2, line.size() - 3) : "";
        if (definition.isSelf(macro)) {
            if (const auto* earlier = pool_.table().find(macro, definition.order)) addLines(*earlier, lines, depth + 1);
        } else if (!line.empty() && !line.starts_with('#')) {
            lines.push_back(partOfLine(definition.value, line));
        }
    }
}

/// Whether the line is one of those that say which jobs the transform takes, and where to.
bool TransformReader::readEnvelope(const base::MappedText& line, Transform& transform) {
    std::string_view rest = line.text();
    const std::string_view word = takeTransformWord(rest);
    if (rest.empty() || rest.starts_with('=') || rest.starts_with(':')) return false;
    if (base::sameName(word, "UNIVERSE")) {
        transform.universe = universeNumber(rest);
    } else if (base::sameName(word, "REQUIREMENTS")) {
        const grammar::Parsed parsed = grammar::parse(partOfLine(line, rest), release_);
        transform.requirements = parsed.expression;
        if (!parsed.expression && !readers::hasHole(rest)) {
            transform.state = Transform::State::BadRequirements;
            transform.error = parsed.error;
        }
    } else {
        return base::sameName(word, "NAME");
    }
    return true;
}

void TransformReader::readStatements(const readers::Definition& definition, Transform& transform) {
    std::vector<base::MappedText> lines;
    addLines(definition, lines, 0);
    std::vector<base::Location> openIfs;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const base::MappedText& line = lines[at];
        const readers::Statement statement = readers::classifyLine(line.text(), readers::Language::Submit);
        const std::string_view name = readers::partOf(line.text(), statement.name);
        const bool isMacro =
            statement.kind == readers::Statement::Kind::Assignment || statement.kind == readers::Statement::Kind::Block;
        if (!isMacro && base::sameName(name, "TRANSFORM")) break;
        if (readEnvelope(line, transform) || statement.kind == readers::Statement::Kind::Warning) continue;
        if (readers::hasHole(name)) continue;

        TransformStep step{.statement = line.locate(statement.name)};
        if (statement.isConditional()) {
            step.kind = StepKind::Condition;
            step.value = line;
            if (statement.kind == readers::Statement::Kind::If) openIfs.push_back(step.statement);
            if (openIfs.empty()) step = invalidStep(step.statement, fmt::format("`{}` has no `if`", name));
            if (statement.kind == readers::Statement::Kind::Endif && !openIfs.empty()) openIfs.pop_back();
        } else if (isMacro) {
            step.kind = StepKind::Macro;
            step.name = name.starts_with('+') ? fmt::format("MY.{}", name.substr(1)) : std::string(name);
            step.value = line.slice(statement.value);
            if (base::sameName(name, "TargetUniverse") && !transform.universe)
                transform.universe = universeNumber(step.value.text());
        } else {
            step = readKeywordStep(line);
        }
        if (statement.kind == readers::Statement::Kind::Block) {
            const std::string end = "@" + std::exchange(step.value, {}).text();
            while (++at < lines.size() && lines[at].text() != end) {
                step.value.append(lines[at]);
                step.value.appendGenerated("\n");
            }
        }
        step.isConditional = !openIfs.empty();
        transform.steps.push_back(std::move(step));
    }
    if (!openIfs.empty()) transform.steps.push_back(invalidStep(openIfs.back(), "`if` has no `endif`"));
    expandSteps(transform);
}

void TransformReader::expandSteps(Transform& transform) {
    readers::MacroTable locals;
    bool metUnknown = false;
    const auto unknown = [&](std::string_view name) -> std::optional<readers::BuiltInMacro> {
        if (!unsure_.contains(name) && pool_.isDefined(name)) return std::nullopt;
        metUnknown = true;
        return readers::BuiltInMacro{readers::holeFor(name)};
    };
    // What is wrong with a value shows when a job meets it, so it does not stop the reading.
    readers::Problems tolerant(true);
    readers::MacroExpander expander(locals, unknown, pool_, pool_.problems().tolerant() ? pool_.problems() : tolerant);
    for (TransformStep& step : transform.steps) {
        if (step.kind == StepKind::Macro || step.kind == StepKind::EvalMacro) {
            const bool isKnown = step.kind == StepKind::Macro && !step.isConditional;
            // No file can set a macro of this name, so the reference is sure to count as unknown.
            const auto unsure = base::MappedText::generated(fmt::format("$(MY.{})", step.name));
            locals.define({step.name, isKnown ? step.value : unsure, step.statement});
        }
        if (step.kind == StepKind::Macro || step.kind == StepKind::Condition || step.kind == StepKind::Invalid)
            continue;
        const base::MappedText text = expander.expand(step.value);
        step.dependsOnJob = std::exchange(metUnknown, false) || readers::hasHole(text.text());
        step.target = text.text();
        if (step.setsAttribute() || step.kind == StepKind::EvalMacro) parseValue(step, text, step.syntax());
    }
    pool_.spend(expander.work(), transform.statement);
    for (const readers::Definition& local : locals.definitions()) unsure_.insert(local.name);
}

void TransformReader::parseValue(TransformStep& step, const base::MappedText& text, grammar::Syntax syntax) {
    pool_.spend(text.text().size() / 4, step.statement);
    grammar::Parsed parsed = grammar::parse(text, release_, syntax);
    step.target = text.text();
    step.expression = parsed.expression;
    if (step.expression) return;
    if (pool_.problems().tolerant() && step.setsAttribute() && kindOfJobAttribute(step.name))
        step.expression = readers::readExpression(text, step.name, step.statement, pool_);
}

void TransformReader::readAd(const base::MappedText& text, Transform& transform) {
    transform.isClassAd = true;
    pool_.spend(text.text().size(), text.locateAll());
    const grammar::Parsed ad = grammar::parse(text, release_, grammar::Syntax::New);
    if (!ad.expression || ad.expression->root.kind != grammar::Kind::Record) {
        if (readers::hasHole(text.text())) return;
        transform.state = Transform::State::BadAd;
        transform.error =
            ad.expression ? readers::problem("syntax-error", "this is not one ad", text.locateAll()) : ad.error;
        return;
    }
    const auto stringOf = [](const grammar::Node& field) {
        const auto* value = std::get_if<std::string>(&field.operands[0].literal);
        return value != nullptr ? *value : "";
    };
    std::vector<const grammar::Node*> fields;
    for (const grammar::Node& field : ad.expression->root.operands) {
        fields.push_back(&field);
        const base::MappedText value = text.slice(field.operands[0].span);
        if (base::sameName(field.name, "Requirements"))
            transform.requirements = grammar::parse(value, release_, grammar::Syntax::New).expression;
        if (base::sameName(field.name, "TargetUniverse")) transform.universe = universeNumber(value.text());
        if (base::sameName(field.name, "Name") && base::sameName(transform.knob, "JOB_ROUTER_ENTRIES"))
            transform.name = stringOf(field);
    }
    std::ranges::sort(fields, [](const grammar::Node* left, const grammar::Node* right) {
        return base::compareIgnoringCase(left->name, right->name) < 0;
    });
    for (const auto& [prefix, kind] : kFieldPrefixes) {
        for (const grammar::Node* field : fields) {
            if (!base::startsWithName(field->name, prefix)) continue;
            TransformStep step{.kind = kind,
                               .name = field->name.substr(prefix.size()),
                               .statement = text.locate(field->tokenSpan),
                               .target = stringOf(*field)};
            if (step.setsAttribute()) parseValue(step, text.slice(field->operands[0].span), grammar::Syntax::New);
            transform.steps.push_back(std::move(step));
        }
    }
}

std::vector<base::MappedText> splitAds(const base::MappedText& text) {
    const std::vector<bool> inString = readers::stringMask(text.text());
    std::vector<base::MappedText> ads;
    std::size_t begin = 0;
    std::size_t depth = 0;
    for (std::size_t at = 0; at < text.text().size(); ++at) {
        const char c = inString[at] ? ' ' : text.text()[at];
        if (c == '[' && depth++ == 0) begin = at;
        if (c == ']' && depth > 0 && --depth == 0) ads.push_back(text.slice(base::Span::of(begin, at + 1)));
    }
    if (depth > 0) ads.push_back(text.slice(base::Span::of(begin, text.text().size())));
    return ads;
}

}  // namespace holdcheck::policy
