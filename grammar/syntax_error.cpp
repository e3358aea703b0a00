#include "grammar/syntax_error.h"

#include <fmt/core.h>

#include <optional>

#include "base/text.h"

namespace holdcheck::grammar {
namespace {

using base::Span;

constexpr bool isOperatorToken(TokenKind kind) { return kind >= TokenKind::Or && kind <= TokenKind::Colon; }
constexpr bool startsOperand(TokenKind kind) {
    return kind == TokenKind::Name || kind == TokenKind::Literal || kind == TokenKind::Negation || opensBracket(kind);
}

class SyntaxErrorExplainer {
public:
    SyntaxErrorExplainer(std::string_view text, const std::vector<Token>& tokens, std::size_t at)
        : text_(text), tokens_(tokens), at_(at), token_(tokens[at]), previous_(at > 0 ? tokens[at - 1] : none_) {
        const std::vector<const Token*> open = openTokensBefore(tokens, at);
        if (!open.empty()) open_ = open.back();
    }

    SyntaxError explain() const {
        if (token_.flaw != Flaw::None) return invalidToken();
        if (at_ == 0 && token_.kind == TokenKind::End) return {token_.span, "the expression is empty"};
        if (previous_.kind == TokenKind::Dot) return about(previous_, "a name must follow {}");
        if (const std::optional<SyntaxError> error = inField()) return *error;
        return endsOperand(previous_.kind) ? afterOperand() : beforeOperand();
    }

    /// HTCondor takes the token where only one will do, and merely looks at it where there is a choice.
    bool takesToken() const {
        if (previous_.kind == TokenKind::Dot || inField()) return true;
        if (!endsOperand(previous_.kind) || open_ == nullptr) return false;
        return followsOperand(*open_) ? open_->kind == TokenKind::OpenBracket : open_->kind == TokenKind::OpenParen;
    }

private:
    bool followsOperand(const Token& token) const {
        return &token != tokens_.data() && endsOperand((&token - 1)->kind);
    }
    std::string_view textOf(Span span) const { return text_.substr(span.begin, span.size()); }
    std::string shown(const Token& token) const {
        constexpr std::size_t kLongest = 40;
        return token.span.size() > kLongest ? "this" : fmt::format("`{}`", textOf(token.span));
    }
    SyntaxError about(const Token& token, std::string_view message, std::string help = {}) const {
        return {token.span, fmt::format(fmt::runtime(message), shown(token)), std::move(help)};
    }
    bool touchesPrevious() const { return previous_.span.end == token_.span.begin; }

    SyntaxError invalidToken() const {
        switch (token_.flaw) {
        case Flaw::OpenQuote:
            return {Span::of(token_.span.begin, token_.span.begin + 1), "this quote is never closed",
                    textOf(token_.span).find("\\\"") == std::string_view::npos
                        ? ""
                        : "`\\\"` is a quote inside a string, so it does not end one"};
        case Flaw::OpenComment:
            return {Span::of(token_.span.begin, token_.span.begin + 2), "this comment is never closed",
                    "end it with `*/`"};
        case Flaw::NullEscape: return {token_.span, "a string cannot hold the null character"};
        case Flaw::LeadingZero:
            return about(token_, "{} is not a number", "write integers in decimal, with no leading zero");
        case Flaw::Number:
            return about(token_, "{} is not a number",
                         "a digit must follow a point or an exponent, as in `1.0` and `1e3`");
        default: return strayCharacter();
        }
    }

    SyntaxError strayCharacter() const {
        const std::string_view character = textOf(token_.span);
        if (character == "#")
            return {token_.span, "`#` does not start a comment inside an expression",
                    "put the comment on a line of its own"};
        if (character == "$")
            return {token_.span, "`$` is left over after macros were expanded",
                    "a macro reference looks like `$(name)`"};
        if (character == "\\")
            return {token_.span, "a backslash cannot stand inside an expression",
                    "to continue a line, end it with the backslash"};
        if (character == "\u201C" || character == "\u201D" || character == "\u2018" || character == "\u2019")
            return {token_.span, "this is a typographic quote", "write strings between plain `\"` quotes"};
        if (character == "\u00A0") return {token_.span, "this is a no-break space", "replace it with a plain space"};
        if (character == "\u2013" || character == "\u2014" || character == "\u2212")
            return {token_.span, "this is a typographic dash", "write a plain `-`"};
        if (character[0] > ' ' && character[0] <= '~')
            return {token_.span, fmt::format("the character `{}` has no meaning in an expression", character)};
        return {token_.span, "only printable ASCII may stand outside quotes"};
    }

    /// Inside `[...]`, between the start of an attribute and its `=`.
    std::optional<SyntaxError> inField() const {
        if (open_ == nullptr || open_->kind != TokenKind::OpenBracket || token_.kind == TokenKind::End)
            return std::nullopt;
        if (followsOperand(*open_)) return std::nullopt;  // A subscript.
        const auto startsField = [&](const Token& before) {
            return &before == open_ || before.kind == TokenKind::Semicolon;
        };
        const std::string help = "an ad is written `[a = 1; b = 2]`, and a list `{1, 2}`";
        if (startsField(previous_)) return about(token_, "the name of an attribute is missing before {}", help);
        if (startsField(tokens_[at_ - 2])) return about(previous_, "`=` must follow {}", help);
        return std::nullopt;
    }

    SyntaxError afterOperand() const {
        if (token_.kind == TokenKind::Assign) return loneEquals();
        if (startsOperand(token_.kind)) return missingOperator();
        if (open_ != nullptr && open_->kind == TokenKind::Question)
            return about(*open_, "this {} has no `:`", "a conditional is written `condition ? a : b`");
        if (token_.kind == TokenKind::Colon) return about(token_, "this {} has no `?`");
        if (token_.kind == TokenKind::End || closesBracket(token_.kind)) return unbalanced();
        return about(token_, "{} cannot stand here");
    }

    SyntaxError unbalanced() const {
        if (open_ == nullptr) return about(token_, "this {} closes nothing");
        if (token_.kind == TokenKind::End) return about(*open_, "this {} is never closed");
        return {token_.span, fmt::format("{} cannot close {}", shown(token_), shown(*open_))};
    }

    SyntaxError loneEquals() const {
        const Token& next = tokens_[at_ + 1];
        const std::string_view after = textOf(next.span);
        if (next.span.begin == token_.span.end && (after == "<" || after == ">" || after == "!"))
            return {Span::of(token_.span.begin, next.span.end), fmt::format("`={}` is not an operator", after),
                    fmt::format("write `{}=`", after)};
        return about(token_, "{} does not compare", "write `==`, or `=?=` if a side may be undefined");
    }

    SyntaxError missingOperator() const {
        const std::string_view word = textOf(token_.span);
        const std::string_view before = textOf(previous_.span);
        if (token_.kind == TokenKind::Name && touchesPrevious() && previous_.kind == TokenKind::Literal &&
            before[0] != '"')
            return {Span::of(previous_.span.begin, token_.span.end), "a number in an expression cannot have a unit",
                    "multiply instead, as in `2 * 1024` or `2 * 3600`"};
        if (base::sameName(word, "and")) return about(token_, "{} is not an operator", "write `&&`");
        if (base::sameName(word, "or")) return about(token_, "{} is not an operator", "write `||`");
        if (base::sameName(before, "not")) return about(previous_, "{} is not an operator", "write `!`");
        return about(token_, "an operator is missing before {}");
    }

    SyntaxError beforeOperand() const {
        if (previous_.kind == TokenKind::Elvis &&
            (token_.kind == TokenKind::Sign || token_.kind == TokenKind::Negation))
            return about(token_, "{} cannot follow `?:`", "put the right side of `?:` in parentheses");
        if (isOperatorToken(previous_.kind) && touchesPrevious() &&
            (token_.kind == TokenKind::Assign || token_.kind == TokenKind::Relation))
            return about({.span = Span::of(previous_.span.begin, token_.span.end)}, "{} is not an operator");
        if (isOperatorToken(previous_.kind) || previous_.kind == TokenKind::Assign)
            return about(previous_, "{} has nothing on its right");
        if (isOperatorToken(token_.kind) || token_.kind == TokenKind::Assign)
            return about(token_, "{} has nothing on its left");
        if (token_.kind == TokenKind::End || (closesBracket(token_.kind) && open_ == nullptr)) return unbalanced();
        return about(token_, "a value is missing before {}");
    }

    const Token none_;
    std::string_view text_;
    const std::vector<Token>& tokens_;
    std::size_t at_;
    const Token& token_;
    const Token& previous_;
    const Token* open_ = nullptr;  ///< The innermost bracket or `?` that is still open.
};

}  // namespace

std::vector<const Token*> openTokensBefore(const std::vector<Token>& tokens, std::size_t at) {
    std::vector<const Token*> open;
    for (std::size_t i = 0; i < at; ++i) {
        const TokenKind kind = tokens[i].kind;
        if (opensBracket(kind) || kind == TokenKind::Question) open.push_back(&tokens[i]);
        if (closesBracket(kind) || kind == TokenKind::Colon) open.pop_back();
    }
    return open;
}

SyntaxError explainSyntaxError(std::string_view text, const std::vector<Token>& tokens, std::size_t at) {
    const SyntaxErrorExplainer explainer(text, tokens, at);
    SyntaxError error = explainer.explain();
    error.stop = tokens[at].span.begin;
    error.takesToken = explainer.takesToken();
    return error;
}

}  // namespace holdcheck::grammar
