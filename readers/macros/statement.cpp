#include "readers/macros/statement.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"

namespace holdcheck::readers {
namespace {

using StatementKeyword = std::pair<std::string_view, Statement::Kind>;
using StatementKeywords = std::array<StatementKeyword, 4>;

constexpr StatementKeywords kConditionalKeywords{{{"if", Statement::Kind::If},
                                                  {"elif", Statement::Kind::Elif},
                                                  {"else", Statement::Kind::Else},
                                                  {"endif", Statement::Kind::Endif}}};
constexpr StatementKeywords kColonKeywords{{{"include", Statement::Kind::Include},
                                            {"use", Statement::Kind::Use},
                                            {"error", Statement::Kind::Error},
                                            {"warning", Statement::Kind::Warning}}};

std::optional<Statement::Kind> kindOfKeyword(std::string_view word, const StatementKeywords& keywords) {
    for (const auto& [keyword, kind] : keywords) {
        if (base::sameName(word, keyword)) return kind;
    }
    return std::nullopt;
}

Statement::Kind kindOfOperatorLine(const Statement& statement, std::string_view name, Language language) {
    if (statement.op == ':') {
        if (const auto kind = kindOfKeyword(name.substr(name.starts_with('@') ? 1 : 0), kColonKeywords)) return *kind;
    }
    const bool isMalformedSubmit = statement.words.size() > 0 || statement.op == ':' || base::sameName(name, "queue");
    if (language == Language::Submit && isMalformedSubmit) return Statement::Kind::Invalid;
    return statement.op == '@' ? Statement::Kind::Block : Statement::Kind::Assignment;
}

}  // namespace

bool isMacroNameCharacter(char c) { return base::isNameCharacter(c) || c == '.' || c == '/'; }

bool isMacroName(std::string_view name) { return !name.empty() && std::ranges::all_of(name, isMacroNameCharacter); }

std::string_view skipBlanks(std::string_view text) {
    while (!text.empty() && base::isSpace(text.front())) text.remove_prefix(1);
    return text;
}

Statement classifyLine(std::string_view line, Language language) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t\r\v\f"));
    const std::string_view afterWord = skipBlanks(line.substr(word.size()));
    Statement statement{.name = spanIn(line, word), .value = spanIn(line, afterWord)};
    if (const auto kind = kindOfKeyword(word, kConditionalKeywords)) {
        statement.kind = *kind;
        return statement;
    }
    const bool queues =
        base::sameName(word, "queue") || (base::sameName(word, "iterate") && !afterWord.starts_with('='));
    if (language == Language::Submit && queues) {
        statement.kind = Statement::Kind::Queue;
        return statement;
    }

    const std::string_view name = word.substr(0, word.find_first_of("=:"));
    const std::size_t op = line.find_first_of("=:@", name.size());
    if (op == std::string_view::npos || (line[op] == '@' && line.substr(op, 2) != "@=")) {
        if (language == Language::Config && word == line && line.starts_with('['))
            statement.kind = Statement::Kind::Section;
        return statement;
    }
    statement.op = line[op];
    statement.name = spanIn(line, name);
    const std::string_view words = base::trim(line.substr(name.size(), op - name.size()));
    if (!words.empty()) statement.words = spanIn(line, words);
    statement.value = spanIn(line, skipBlanks(line.substr(op + (statement.op == '@' ? 2 : 1))));
    statement.kind = kindOfOperatorLine(statement, name, language);
    return statement;
}

std::optional<std::string> appendSeparator(std::string_view line, const Statement& statement) {
    const std::string_view words = partOf(line, statement.words);
    if (statement.op != '=' || !words.starts_with('+') || line[statement.words.end] != '=') return std::nullopt;
    const std::string marks(words.substr(1));
    if (marks.empty()) return " ";
    const bool isDoubled = marks.size() == 2 && marks[0] == marks[1];
    if (marks.find_first_of(",;|&*") != 0 || (marks.size() > 1 && !isDoubled)) return std::nullopt;
    return isDoubled ? " " + marks + " " : marks;
}

bool isPlainStatement(std::string_view line, Language language) {
    const Statement statement = classifyLine(line, language);
    if (appendSeparator(line, statement)) return true;
    if (statement.kind != Statement::Kind::Assignment) return statement.kind != Statement::Kind::Invalid;
    std::string_view name = partOf(line, statement.name);
    if (language == Language::Submit && (name.starts_with('+') || name.starts_with('-'))) name.remove_prefix(1);
    const std::string_view value = partOf(line, statement.value);
    const bool compares = value.starts_with('=') || value.starts_with("?=") || value.starts_with("!=");
    const bool hasName = isMacroName(name) || (name.find("$(") != std::string_view::npos && !name.starts_with('('));
    return hasName && statement.words.size() == 0 && !compares;
}

}  // namespace holdcheck::readers
