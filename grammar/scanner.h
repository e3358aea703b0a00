#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "grammar/expression.h"
#include "grammar/syntax.h"
#include "htcondor/release.h"

namespace holdcheck::grammar {

/// Numbered as in ClassAd.g4.
enum class TokenKind : std::uint8_t {
    // clang-format off
    End,
    Or, And, BitOr, BitXor, BitAnd, Equality, Relation, Shift, Sign, Product, Negation, Elvis,
    Question, Colon, Comma, Semicolon, Assign, Dot,
    OpenParen, CloseParen, OpenBracket, CloseBracket, OpenBrace, CloseBrace,
    Name, Literal, Invalid,
    // clang-format on
};

/// Why a token is invalid.
enum class Flaw : std::uint8_t { None, Character, OpenQuote, OpenComment, NullEscape, LeadingZero, Number };

struct Token {
    TokenKind kind = TokenKind::End;
    Op op = Op::None;  ///< Add and Subtract for a sign.
    Flaw flaw = Flaw::None;
    bool scaled = false;  ///< A number with a size suffix.
    base::Span span;
    Literal literal;  ///< For a name, its text.
};

constexpr bool opensBracket(TokenKind kind) {
    return kind == TokenKind::OpenParen || kind == TokenKind::OpenBracket || kind == TokenKind::OpenBrace;
}
constexpr bool closesBracket(TokenKind kind) {
    return kind == TokenKind::CloseParen || kind == TokenKind::CloseBracket || kind == TokenKind::CloseBrace;
}
constexpr bool endsOperand(TokenKind kind) {
    return kind == TokenKind::Name || kind == TokenKind::Literal || closesBracket(kind);
}

/// The tokens of `text` as `release` sees them. The last is End.
std::vector<Token> scan(std::string_view text, const htcondor::Release& release, Syntax syntax);

/// What `B`, `K`, `M`, `G` or `T` after a number multiplies it by on releases that allow it; 0 for other characters.
double sizeSuffixFactor(char suffix);

}  // namespace holdcheck::grammar
