#include "readers/macros/expression_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"
#include "grammar/printer.h"
#include "readers/embedded/policy_words.h"
#include "readers/macros/characters.h"
#include "readers/macros/holes.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

using Expansion = base::MappedText::Expansion;

/// Finds the cause of a syntax error, where it lies in the file around the expression.
class SyntaxDiagnosis {
public:
    SyntaxDiagnosis(const base::MappedText& text, std::string_view name, MacroExpander& expander)
        : text_(text), name_(name), expander_(expander), inString_(stringMask(text.text())) {}

    /// The text with the cause mended, once that has been rejected; nothing if the cause is the expression's own.
    std::optional<base::MappedText> mend() {
        if (auto mended = trailingComment()) return mended;
        if (auto mended = malformedMacro()) return mended;
        if (auto mended = emptyMacros()) return mended;
        return unquotedReason();
    }

private:
    std::size_t findInCode(char c) const {
        std::size_t at = text_.text().find(c);
        while (at != std::string::npos && inString_[at]) at = text_.text().find(c, at + 1);
        return at;
    }

    void reject(base::Diagnostic diagnostic) {
        expander_.problems().reject(diagnostic.note(fmt::format("that leaves `{}` with a syntax error", name_)));
    }

    base::MappedText replaced(base::Span part, std::string_view replacement) const {
        base::MappedText mended = text_;
        mended.replace(part, base::MappedText::generated(replacement), {});
        return mended;
    }

    std::optional<base::MappedText> trailingComment() {
        const std::size_t hash = findInCode('#');
        if (hash == std::string::npos) return std::nullopt;
        base::Location comment = text_.locate(base::Span::of(hash, hash + 1));
        if (!comment || comment.text() != "#") return std::nullopt;
        const base::Span line = comment.source->lineSpan(comment.line());
        comment.span.end = line.end;
        const std::string_view code = base::trim(partOf(comment.source->text(), {line.begin, comment.span.begin}));
        const base::Location gap{comment.source, {spanIn(comment.source->text(), code).end, comment.span.begin}};
        base::Diagnostic diagnostic = problem("trailing-comment", "`#` starts a comment only at the start of a line",
                                              comment, "part of the value");
        if (!comment.text().ends_with('\\')) diagnostic.fix(gap, "\n", base::FixSafety::ChangesBehaviour);
        reject(diagnostic.help("move the comment to a line of its own"));

        std::size_t end = std::min(text_.text().find('\n', hash), text_.text().size());
        for (const Expansion& expansion : text_.expansions()) {
            if (expansion.span.begin <= hash && hash < expansion.span.end)
                end = std::min<std::size_t>(end, expansion.span.end);
        }
        return replaced(base::Span::of(hash, end), " ");
    }

    std::optional<base::MappedText> malformedMacro() {
        const std::string& text = text_.text();
        const std::size_t dollar = findInCode('$');
        if (dollar == std::string::npos) return std::nullopt;
        std::size_t end = dollar + 1;
        while (end < text.size() && (text[end] == '$' || base::isNameCharacter(text[end]))) ++end;
        for (int depth = 0; end < text.size() && (depth > 0 || text[end] == '(' || text[end] == '{'); ++end)
            depth += text[end] == '(' || text[end] == '{' ? 1 : text[end] == ')' || text[end] == '}' ? -1 : 0;
        const base::Span span = base::Span::of(dollar, end);
        const std::string_view written = partOf(text, span);
        reject(describeMalformed(written, text_.locate(span)));
        return replaced(span, holeFor(written));
    }

    static base::Diagnostic describeMalformed(std::string_view written, const base::Location& place) {
        base::Diagnostic diagnostic =
            problem("malformed-macro", "this is not a macro reference, so it stays as it is written", place);
        const std::vector<std::string_view> words = base::splitWords(written, "$(){} \t");
        if (written.starts_with("$$"))
            return diagnostic.note("`$$()` is filled in at match time, and only inside strings");
        if (words.size() == 1 && isMacroName(words.front())) {
            const std::string meant = fmt::format("$({})", words.front());
            return diagnostic.help(fmt::format("write `{}`", meant))
                .fix(place, meant, base::FixSafety::ChangesBehaviour);
        }
        if (!written.starts_with("$("))
            return diagnostic.note("the names of macro functions, such as `$INT()`, are in capitals");
        if (isMacroName(written.substr(2, written.find(':') - 2)))
            return diagnostic.note("a default cannot hold operators or quotes")
                .help("put the default in a macro of its own");
        if (place && place.text().starts_with('$'))
            diagnostic.fix({place.source, {place.span.begin, place.span.begin + 1}}, "",
                           base::FixSafety::ChangesBehaviour);
        return diagnostic.note("`$()` takes a name, not an expression").help("for plain brackets, drop the `$`");
    }

    base::MappedText filled(const std::vector<const Expansion*>& empties) const {
        base::MappedText mended;
        std::uint32_t done = 0;
        for (const Expansion* empty : empties) {
            mended.append(text_, {done, empty->span.begin});
            mended.appendExpansion(base::MappedText::generated(holeFor(empty->macro)), empty->reference, {});
            done = empty->span.begin;
        }
        mended.append(text_, base::Span::of(done, text_.text().size()));
        return mended;
    }

    /// Blames the empty macros that stand where an operand is missing.
    std::optional<base::MappedText> emptyMacros() {
        std::vector<const Expansion*> empties;
        for (const Expansion& expansion : text_.expansions()) {
            if (expansion.span.size() > 0 || !expansion.reference || inString_[expansion.span.begin] ||
                !lacksOperandAt(expansion.span.begin))
                continue;
            // Of macros that are empty through each other, the innermost is the cause.
            if (!empties.empty() && empties.back()->span == expansion.span) empties.pop_back();
            empties.push_back(&expansion);
        }
        if (empties.empty()) return std::nullopt;
        base::MappedText mended = filled(empties);
        if (!grammar::parse(mended, expander_.options().release).expression) return std::nullopt;
        for (const Expansion* empty : empties) reject(emptyExpansionProblem(*empty, expander_));
        return mended;
    }

    std::optional<base::MappedText> unquotedReason() {
        const std::string& text = text_.text();
        const bool callsFunction = text.find('(') < text.find(' ');
        if (!base::endsWithName(name_, "reason") || text.find('"') != std::string::npos || callsFunction ||
            hasHole(text))
            return std::nullopt;
        reject(unquotedReasonProblem(text_, name_));
        return base::MappedText::generated('"' + text + '"');
    }

    bool lacksOperandAt(std::size_t at) const {
        const std::string& text = text_.text();
        const std::size_t before = at == 0 ? std::string::npos : text.find_last_not_of(" \t\n", at - 1);
        const std::size_t after = text.find_first_not_of(" \t\n", at);
        const auto isAmong = [&](std::size_t index, std::string_view marks) {
            return index == std::string::npos || marks.find(text[index]) != std::string_view::npos;
        };
        return isAmong(before, "&|+-*/%<>=?:(,!{[") &&
               (isAmong(after, "&|*/%<>=?:),}]") || text.substr(after, 2) == "!=");
    }

    const base::MappedText& text_;
    std::string_view name_;
    MacroExpander& expander_;
    std::vector<bool> inString_;
};

/// Whether each hole stands where only a value fits, so that a syntax error is there whatever fills it. Any other hole
/// may bring operators and brackets of its own.
bool holesAreOperands(std::string_view text) {
    const std::vector<bool> inString = stringMask(text);
    const std::string mark = holeFor("");
    for (std::size_t at = 0, end = 0; (at = text.find(mark, end)) != std::string_view::npos;) {
        for (end = at; end < text.size() && base::isNameCharacter(text[end]);) ++end;
        if (inString[at]) continue;
        const std::string_view before = base::trim(text.substr(0, at));
        const std::string_view after = base::trim(text.substr(end));
        const auto isAmong = [](std::string_view character, std::string_view marks) {
            return !character.empty() && marks.find(character) != std::string_view::npos;
        };
        const std::string_view last = before.substr(before.empty() ? 0 : before.size() - 1);
        const bool isQuantity = isAmong(last, "<>=+-*/") || isAmong(after.substr(0, 1), "<>=+-*/");
        if (before.empty() ? !isQuantity : !isAmong(last, "<>=+-*/%&|!?:,({")) return false;
        if (after.empty() ? !isQuantity : !isAmong(after.substr(0, 1), "<>=+-*/%&|!?:,)}")) return false;
    }
    return true;
}

}  // namespace

grammar::ExpressionPtr readExpression(const base::MappedText& text, std::string_view name,
                                      const base::Location& statement, MacroExpander& expander) {
    constexpr int kMostCauses = 20;
    Problems& problems = expander.problems();
    base::MappedText attempt = text;
    for (int causes = 0; causes < kMostCauses; ++causes) {
        expander.spend(attempt.text().size(), statement);
        if (problems.tolerant()) attempt = mendCharacters(attempt, problems);
        grammar::Parsed parsed = grammar::parse(attempt, expander.options().release);
        if (parsed.expression) return parsed.expression;
        if (!problems.tolerant()) mendCharacters(attempt, problems);
        std::optional<base::MappedText> mended = SyntaxDiagnosis(attempt, name, expander).mend();
        if (mended) {
            attempt = std::move(*mended);
            continue;
        }
        if (!holesAreOperands(attempt.text())) {
            const std::string message =
                fmt::format("`{}` was not checked, since its shape depends on what is filled in", name);
            if (languageOfPolicy(name))
                problems.readingValuesOnly([&] {
                    problems.add(skippedInput(message, statement));
                    return true;
                });
            break;
        }
        const base::Location place = parsed.error.location();
        parsed.error.message = fmt::format("`{}` cannot be parsed: {}", name, parsed.error.message);
        if (!place || (statement && (place.source != statement.source || place.line() != statement.line())))
            parsed.error.label(statement, "while reading this");
        problems.reject(std::move(parsed.error));
        break;
    }
    return nullptr;
}

grammar::ExpressionPtr literalExpression(grammar::Literal literal) {
    grammar::Expression expression;
    expression.text = base::MappedText::generated(grammar::print(literal));
    expression.root.span = expression.root.tokenSpan = base::Span::of(0, expression.text.text().size());
    expression.root.literal = std::move(literal);
    return std::make_shared<const grammar::Expression>(std::move(expression));
}

std::vector<bool> stringMask(std::string_view text) {
    std::vector<bool> mask(text.size() + 1);
    for (std::size_t at = 0; at < text.size(); ++at)
        mask[at + 1] = mask[at] != (text[at] == '"' && (!mask[at] || text[at - 1] != '\\'));
    return mask;
}

std::vector<std::string_view> splitAtCommas(std::string_view text) {
    const std::vector<bool> inString = stringMask(text);
    std::vector<std::string_view> parts;
    int depth = 0;
    for (std::size_t begin = 0, at = 0; at <= text.size(); ++at) {
        const char c = at == text.size() ? ',' : inString[at] ? ' ' : text[at];
        if (c == '(' || c == '{' || c == '[') ++depth;
        if (c == ')' || c == '}' || c == ']') --depth;
        if (c != ',' || (depth > 0 && at < text.size())) continue;
        parts.push_back(base::trim(text.substr(begin, at - begin)));
        begin = at + 1;
    }
    return parts;
}

base::Diagnostic unquotedReasonProblem(const base::MappedText& text, std::string_view name) {
    const base::Location place = text.locateAll();
    std::string_view words = place ? place.text() : "";
    if (words.size() > 1 && words.starts_with('\'') && words.ends_with('\'')) words = words.substr(1, words.size() - 2);
    return problem("unquoted-reason", fmt::format("`{}` is an expression, so its text needs double quotes", name),
                   place)
        .fix(place, fmt::format("\"{}\"", words), base::FixSafety::ChangesBehaviour);
}

base::Diagnostic emptyExpansionProblem(const Expansion& expansion, const MacroExpander& expander) {
    const std::string& macro = expansion.macro;
    const Definition* definition = expander.definitionOf(macro);
    if (definition != nullptr && !definition->refersToItself) {
        return problem("empty-macro", fmt::format("`$({})` is empty", macro), expansion.reference)
            .label(definition->place, "set to nothing here");
    }
    if (definition != nullptr) {
        return problem("unknown-macro", fmt::format("`$({})` has no earlier value to add to", macro),
                       expansion.reference)
            .help(fmt::format("give it a default, as in `$({}:false)`", macro));
    }
    base::Diagnostic diagnostic = problem(
        "unknown-macro", fmt::format("`$({})` is not set, so it expands to nothing", macro), expansion.reference);
    std::vector<std::string_view> names;
    for (const Definition& other : expander.table().definitions()) names.push_back(other.name);
    if (const auto meant = base::closestName(macro, names)) {
        return diagnostic.help(fmt::format("did you mean `$({})`?", *meant))
            .fix(expansion.reference, fmt::format("$({})", *meant), base::FixSafety::ChangesBehaviour);
    }
    if (expander.definitionOf("MY." + macro) != nullptr)
        return diagnostic.help(fmt::format("`+{0}` is an attribute: write `{0}` or `$(MY.{0})`", macro));
    if (base::sameName(macro, "MINUTE") || base::sameName(macro, "HOUR") || base::sameName(macro, "DAY"))
        diagnostic.note("only configuration files have `MINUTE` and `HOUR` built in, and not `DAY`");
    return diagnostic.help(fmt::format("set it; if it is set elsewhere, give that file too, or `-D {}=VALUE`", macro));
}

}  // namespace holdcheck::readers
