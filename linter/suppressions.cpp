#include "linter/suppressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>

#include "base/text.h"
#include "linter/rule.h"
#include "readers/embedded/statement_extent.h"
#include "readers/file_kind.h"
#include "readers/macros/statement.h"

namespace holdcheck::linter {
namespace {

constexpr std::string_view kSuppressionMark = "holdcheck";
/// Ignoring this would pass a file that was not checked.
constexpr std::string_view kNeverSuppressed = "limit-exceeded";

/// One rule named in one comment.
struct Suppression {
    base::Location rule;  ///< The whole comment, if it names none.
    base::Span covered;
    bool isUsed = false;
};

std::string_view trimmedLine(const base::Source& source, std::size_t line) {
    return base::trim(readers::partOf(source.text(), source.lineSpan(line)));
}

/// Those of HTCondor, of the languages that embed it, and of templates.
constexpr std::array<std::string_view, 8> kCommentMarks{"<!--", "<%#", "{#", "//", "/*", "..", "#", ";"};

std::size_t firstCodeFrom(const base::Source& source, std::size_t line) {
    const auto isCode = [&] {
        const std::string_view text = trimmedLine(source, line);
        const auto isComment = [&](std::string_view mark) { return text.starts_with(mark); };
        return !text.empty() && (text.starts_with(".. code") || std::ranges::none_of(kCommentMarks, isComment));
    };
    while (line < source.lastLine() && !isCode()) ++line;
    return line;
}

/// The comment that the mark at `at` is the first word of; empty if there is none. In HTCondor's own files it must have
/// its line to itself.
std::string_view commentAround(const base::Source& source, std::size_t at, bool mayTrail) {
    const base::Span line = source.lineSpan(source.lineOf(static_cast<std::uint32_t>(at)));
    std::string_view before = std::string_view(source.text()).substr(line.begin, at - line.begin);
    before = before.substr(0, before.find_last_not_of(" \t") + 1);
    for (const std::string_view mark : kCommentMarks) {
        if (!before.ends_with(mark)) continue;
        while (before.ends_with(mark)) before.remove_suffix(mark.size());
        if (mayTrail || base::trim(before).empty())
            return base::trim(readers::partOf(source.text(), base::Span::of(line.begin + before.size(), line.end)));
    }
    return {};
}

/// The statement that starts at `line`, with its continuations or its block.
base::Span statementAt(const base::Source& source, std::size_t line) {
    const std::uint32_t begin = source.lineSpan(line).begin;
    const std::string_view first = trimmedLine(source, line);
    const readers::Statement statement = readers::classifyLine(first, readers::Language::Config);
    const std::string closing = fmt::format("@{}", readers::partOf(first, statement.value));
    const auto goesOn = [&] {
        const std::string_view text = trimmedLine(source, line);
        return statement.kind == readers::Statement::Kind::Block ? text != closing : text.ends_with('\\');
    };
    while (line < source.lastLine() && goesOn()) ++line;
    return {begin, source.lineSpan(line).end};
}

/// What a comment asks for.
struct Directive {
    bool coversFile = false;
    std::vector<std::string_view> rules;  ///< Empty if it is malformed.
};

/// Takes `word` and any colons and blanks after it off the front of `text`, unless it starts a longer word.
bool takeDirectiveWord(std::string_view& text, std::string_view word) {
    if (!text.starts_with(word)) return false;
    const std::string_view rest = text.substr(word.size());
    if (!rest.empty() && std::string_view(" \t:=-_").find(rest.front()) == std::string_view::npos) return false;
    text = rest.substr(std::min(rest.find_first_not_of(" \t:="), rest.size()));
    return true;
}

/// Also reads the spellings that people bring from other linters, such as `# holdcheck: disable=rule - reason`.
std::optional<Directive> directiveIn(std::string_view line) {
    line.remove_prefix(std::min(line.find(kSuppressionMark), line.size()));
    if (!takeDirectiveWord(line, kSuppressionMark)) return std::nullopt;
    if (!takeDirectiveWord(line, "ignore") && !takeDirectiveWord(line, "disable")) return std::nullopt;
    Directive directive{takeDirectiveWord(line, "-file")};
    bool hasStranger = false;
    for (const std::string_view word : base::splitWords(line.substr(0, line.find("--")), ", \t\\")) {
        if (word.find_first_of("-_#(%*\"'") == 0) break;
        // One note is enough for a reason that was not set apart.
        if (findRule(word) != nullptr || !std::exchange(hasStranger, true)) directive.rules.push_back(word);
    }
    return directive;
}

std::vector<Suppression> suppressionsIn(const base::SourcePtr& source) {
    std::vector<Suppression> found;
    const std::string_view text = source->text();
    if (text.find(kSuppressionMark) == std::string_view::npos) return found;
    const std::optional<readers::Host> host = readers::recognise(source->name(), text).host;
    const auto extents = host ? std::make_unique<readers::StatementExtents>(source, *host) : nullptr;
    base::Span statement;
    for (std::size_t at = text.find(kSuppressionMark); at != std::string_view::npos;
         at = text.find(kSuppressionMark, at)) {
        const std::size_t line = source->lineOf(static_cast<std::uint32_t>(at));
        const std::string_view comment = commentAround(*source, at, host.has_value());
        const std::optional<Directive> directive = directiveIn(comment);
        if (directive && statement.begin <= at) {
            const bool trails = comment.size() < trimmedLine(*source, line).size();
            const std::size_t first = trails ? line : firstCodeFrom(*source, line);
            statement = statementAt(*source, first);
            if (extents) statement.end = std::max(statement.end, extents->from(first).end);
        }
        at = source->lineSpan(line).end;
        if (!directive) continue;

        const base::Span covered = directive->coversFile ? base::Span::of(0, text.size()) : statement;
        if (directive->rules.empty()) found.push_back({{source, readers::spanIn(text, comment)}});
        for (const std::string_view rule : directive->rules)
            found.push_back({{source, readers::spanIn(text, rule)}, covered});
    }
    return found;
}

Finding unusedSuppression(const Suppression& suppression) {
    const std::string_view rule = suppression.rule.text();
    base::Diagnostic diagnostic = noSuchRule(rule);
    if (rule.find(kSuppressionMark) != std::string_view::npos) {
        diagnostic =
            base::Diagnostic("this comment ignores nothing").help("write `# holdcheck ignore: rule-name -- reason`");
    } else if (rule == kNeverSuppressed) {
        diagnostic = base::Diagnostic(fmt::format("a comment cannot ignore `{}`", rule))
                         .note("what is past a limit has not been checked");
    } else if (findRule(rule) == nullptr) {
        diagnostic.help("a reason goes after `--`, as in `# holdcheck ignore: rule-name -- reason`");
    } else {
        diagnostic = base::Diagnostic(fmt::format("`{}` finds nothing here to ignore", rule));
    }
    return {diagnostic.as(base::Severity::Note, "unused-suppression").label(suppression.rule)};
}

}  // namespace

void applySuppressions(std::vector<Finding>& findings, const std::vector<base::Location>& texts) {
    std::map<std::string, std::vector<Suppression>> byFile;
    const auto of = [&](const base::SourcePtr& source) -> std::vector<Suppression>& {
        const auto [entry, isNew] = byFile.try_emplace(source->name());
        if (isNew) entry->second = suppressionsIn(source);
        return entry->second;
    };
    const auto isSuppressed = [&](const Finding& finding) {
        if (finding.diagnostic.rule == kNeverSuppressed) return false;
        bool isCovered = false;
        for (const base::Label& label : finding.diagnostic.labels) {
            const base::Span start{label.location.span.begin, label.location.span.begin};
            for (Suppression& suppression : of(label.location.source)) {
                if (suppression.rule.text() == finding.diagnostic.rule && suppression.covered.contains(start))
                    isCovered = suppression.isUsed = true;
            }
        }
        return isCovered;
    };
    for (const base::Location& text : texts) of(text.source);
    std::erase_if(findings, isSuppressed);
    for (const base::Location& text : texts) {
        for (const Suppression& suppression : of(text.source)) {
            if (!suppression.isUsed && text.span.contains(suppression.rule.span))
                findings.push_back(unusedSuppression(suppression));
        }
    }
}

}  // namespace holdcheck::linter
