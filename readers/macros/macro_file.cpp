#include "readers/macros/macro_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "readers/macros/characters.h"
#include "readers/macros/continuation.h"
#include "readers/macros/holes.h"
#include "readers/macros/templates.h"

namespace holdcheck::readers {
namespace {

bool isBlankOrComment(const base::MappedText& line) { return line.empty() || line.text().starts_with('#'); }

}  // namespace

MacroFileReader::MacroFileReader(Language language, MacroTable& table, MacroExpander& expander, NamedFiles& files,
                                 QueueHandler onQueue)
    : language_(language),
      table_(table),
      expander_(expander),
      problems_(expander.problems()),
      files_(files),
      onQueue_(std::move(onQueue)) {}

void MacroFileReader::read(const base::Location& text) { readFile(text, {}); }

void MacroFileReader::readFile(const base::Location& text, const base::Location& usedAt) {
    OpenFile file{LineReader(text, language_, problems_), IfBlocks(expander_), usedAt};
    ++depth_;
    while (!stopped_) {
        std::optional<base::MappedText> line = file.lines.next();
        if (!line) break;
        if (!isBlankOrComment(*line)) readStatement(std::move(*line), file);
    }
    --depth_;
    if (!stopped_ && !file.hasQueued) file.conditions.finish();
}

void MacroFileReader::readStatement(base::MappedText line, OpenFile& file) {
    // A leading colon hides a line from releases that have no conditionals.
    if (line.text().starts_with(':') && (file.conditions.isOpen() || line.text().starts_with(":if ")))
        line = line.slice(base::Span::of(1, line.text().size()));
    Statement statement = classifyLine(line.text(), language_);
    if (statement.isConditional()) {
        file.conditions.read(line, statement);
        file.hasQueued = file.hasQueued && statement.kind != Statement::Kind::If;
        return;
    }
    if (!file.conditions.isActive()) return;
    const std::optional<std::string> separator = appendSeparator(line.text(), statement);
    if (separator && expander_.options().release.has(htcondor::Behaviour::AppendAssignment)) {
        line = spellOutAppend(line, statement, *separator);
        statement = classifyLine(line.text(), language_);
    }

    const auto place = [&] { return file.usedAt ? file.usedAt : line.locateAll(); };
    const auto message = [&] { return expander_.expand(line.slice(statement.value)).text(); };
    switch (statement.kind) {
    case Statement::Kind::Assignment:
        mendLostContinuation(line, file.lines, language_, problems_);
        statement = classifyLine(line.text(), language_);
        [[fallthrough]];
    case Statement::Kind::Block: define(line, statement, file); break;
    case Statement::Kind::Include: include(line, statement); break;
    case Statement::Kind::Use: use(line, statement, place()); break;
    case Statement::Kind::Error:
        if (file.conditions.isAssumed()) break;
        // A submit file guards itself so against a macro that its command line lacks.
        if (language_ == Language::Submit && file.conditions.isOpen() && expander_.options().tolerant)
            problems_.add(problem("invalid-statement",
                                  "as it stands, the file stops HTCondor with an error: " + message(), place())
                              .as(base::Severity::Note, "invalid-statement"));
        else
            problems_.reject(
                problem("invalid-statement", "the file stops HTCondor with an error: " + message(), place()));
        break;
    case Statement::Kind::Queue:
        if (depth_ > 1) problems_.reject(problem("invalid-statement", "an included file cannot hold `queue`", place()));
        stopped_ = !onQueue_(line.slice(statement.value), line.locate(statement.name), file.lines);
        file.hasQueued = true;
        break;
    case Statement::Kind::Invalid: rejectLine(line); break;
    default: break;
    }
}

/// `X += v` as `X = $(X) v`, or as `X = v` if there is nothing to append to.
base::MappedText MacroFileReader::spellOutAppend(const base::MappedText& line, const Statement& statement,
                                                 const std::string& separator) {
    std::string name = expander_.expand(line.slice(statement.name)).text();
    if (language_ == Language::Submit && name.starts_with('+')) name.replace(0, 1, "MY.");
    base::MappedText plain = line.slice(statement.name);
    plain.appendGenerated(expander_.isDefined(name) ? fmt::format(" = $({}){}", name, separator) : " = ");
    plain.append(line, statement.value);
    return plain;
}

void MacroFileReader::define(const base::MappedText& line, const Statement& statement, OpenFile& file) {
    const bool isBlock = statement.kind == Statement::Kind::Block;
    Definition definition{std::string(partOf(line.text(), statement.name)),
                          isBlock ? readBlock(line, statement, file) : line.slice(statement.value),
                          line.locate(statement.name)};
    if (definition.name.find('$') != std::string::npos)
        definition.name = expander_.expand(line.slice(statement.name)).text();
    if (language_ == Language::Submit && !isBlock &&
        (definition.name.starts_with('+') || definition.name.starts_with('-'))) {
        if (definition.name.starts_with('-')) definition.value = {};
        definition.name.replace(0, 1, "MY.");
    } else if (!isMacroName(definition.name)) {
        rejectLine(line);
        return;
    }
    if (file.usedAt) {
        definition.value = base::MappedText::generated(definition.value.text());
        definition.place = file.usedAt;
        definition.origin = Definition::Origin::Template;
    } else if (file.conditions.isAssumed() || file.lines.sawTemplateLogic()) {
        definition.origin = Definition::Origin::Alternative;
    }
    definition.isConditional = file.conditions.isOpen();
    table_.define(std::move(definition));
}

base::MappedText MacroFileReader::readBlock(const base::MappedText& line, const Statement& statement, OpenFile& file) {
    const std::string end = fmt::format("@{}", partOf(line.text(), statement.value));
    base::MappedText value;
    while (const auto next = file.lines.next()) {
        if (next->text() == end) return value;
        if (isBlankOrComment(*next)) continue;
        if (!value.empty()) value.appendGenerated("\n");
        value.append(*next);
        if (value.text().size() > base::kMacroSize.value) base::kMacroSize.refuse(line.locateAll());
    }
    problems_.reject(
        problem("invalid-statement", fmt::format("this block has no closing `{}`", end), line.locateAll()));
    return base::MappedText::generated(holeFor(end));
}

void MacroFileReader::include(const base::MappedText& line, const Statement& statement) {
    const base::Location place = line.locateAll();
    std::vector<std::string_view> words = base::splitWords(partOf(line.text(), statement.words), " \t");
    const bool isOptional = !words.empty() && (words.front() == "ifexist" || words.front() == "ifexists");
    if (isOptional) words.erase(words.begin());
    if (!words.empty() && (words.front() == "command" || words.front() == "output")) {
        problems_.add(commandNotRun(place));
    } else if (!words.empty()) {
        problems_.reject(problem("invalid-statement", fmt::format("`include` has no option `{}`", words.front()), place)
                             .help("write `include : FILE` or `include ifexist : FILE`"));
    } else if (const auto source = files_.read(expander_.expand(line.slice(statement.value)).text(), place,
                                               isOptional ? NamedFiles::Need::Optional : NamedFiles::Need::Required)) {
        base::kIncludeDepth.check(depth_ + 1, place);
        readFile(wholeFile(source), {});
    }
}

void MacroFileReader::use(const base::MappedText& line, const Statement& statement, const base::Location& place) {
    const std::string category = expander_.expand(line.slice(statement.words)).text();
    for (const TemplateUse& use : splitTemplateUses(partOf(line.text(), statement.value))) {
        const std::string name = fmt::format("{}:{}", category, use.name);
        const bool isConfig = language_ == Language::Config;
        if (auto text = isConfig ? expandTemplate(category, use) : std::nullopt) {
            expander_.spend(text->size(), place);
            readFile(wholeFile(base::makeSource("use " + name, std::move(*text))), place);
        } else if (isConfig && isHarmlessTemplate(category, use.name)) {
            continue;
        } else if (hasHole(name) || (isConfig ? isKnownTemplate(name) : base::sameName(category, "template"))) {
            problems_.add(skippedInput(
                fmt::format("holdcheck does not have the template `{}`, so what it sets is left out", name), place));
        } else {
            base::Diagnostic diagnostic =
                problem("invalid-statement", fmt::format("there is no template `{}`", name), place);
            if (const auto meant = isConfig ? base::closestName(use.name, templateNames(category)) : std::nullopt)
                diagnostic.help(fmt::format("did you mean `{}`?", *meant));
            problems_.reject(std::move(diagnostic));
        }
    }
}

void MacroFileReader::rejectLine(const base::MappedText& line) {
    if (hasHole(line.text())) return;
    if (problems_.tolerant() && isPlaceholder(line.text())) {
        problems_.add(problem({}, "HTCondor refuses this line, unless a script replaces it first", line.locateAll())
                          .as(base::Severity::Note, "invalid-statement"));
        return;
    }
    // Tolerant reading has mended the line already.
    if (!problems_.tolerant()) mendCharacters(line, problems_);
    problems_.reject(
        problem("invalid-statement", "this line is neither `name = value` nor a statement", line.locateAll()));
}

Definition definitionFromOutside(const std::string& from, const std::string& name, const std::string& value,
                                 Definition::Origin origin) {
    const base::SourcePtr source = base::makeSource(from, fmt::format("{}={}", name, value));
    const base::Location written{source, base::Span::of(name.size() + 1, source->text().size())};
    return {name.starts_with('+') ? "MY." + name.substr(1) : name,
            base::MappedText(written).trimmed(),
            {source, base::Span::of(0, name.size())},
            origin};
}

void defineFromCommandLine(MacroTable& table, const ReadOptions& options) {
    for (const auto& [name, value] : options.defines)
        table.define(definitionFromOutside("-D", name, value, Definition::Origin::CommandLine));
}

}  // namespace holdcheck::readers
