#include "grammar/scanner.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>

#include "base/text.h"
#include "grammar/parser.h"
#include "grammar/whole_number.h"

namespace holdcheck::grammar {
namespace {

using base::isDigit;
using base::lower;
using base::sameName;
using htcondor::Behaviour;

struct Punctuation {
    std::string_view text;
    TokenKind kind;
    Op op = Op::None;
};

// Each comes before those that it starts with.
constexpr auto kPunctuation = std::to_array<Punctuation>({
    {"(", TokenKind::OpenParen},
    {")", TokenKind::CloseParen},
    {",", TokenKind::Comma},
    {"&&", TokenKind::And, Op::And},
    {"||", TokenKind::Or, Op::Or},
    {"==", TokenKind::Equality, Op::Equal},
    {"!=", TokenKind::Equality, Op::NotEqual},
    {"=?=", TokenKind::Equality, Op::Is},
    {"=!=", TokenKind::Equality, Op::IsNot},
    {"<<", TokenKind::Shift, Op::ShiftLeft},
    {">>>", TokenKind::Shift, Op::ShiftRightUnsigned},
    {">>", TokenKind::Shift, Op::ShiftRight},
    {"<=", TokenKind::Relation, Op::LessOrEqual},
    {"<", TokenKind::Relation, Op::Less},
    {">=", TokenKind::Relation, Op::GreaterOrEqual},
    {">", TokenKind::Relation, Op::Greater},
    {"+", TokenKind::Sign, Op::Add},
    {"-", TokenKind::Sign, Op::Subtract},
    {"*", TokenKind::Product, Op::Multiply},
    {"/", TokenKind::Product, Op::Divide},
    {"%", TokenKind::Product, Op::Modulo},
    {"!", TokenKind::Negation, Op::Not},
    {"~", TokenKind::Negation, Op::Complement},
    {"|", TokenKind::BitOr, Op::BitOr},
    {"^", TokenKind::BitXor, Op::BitXor},
    {"&", TokenKind::BitAnd, Op::BitAnd},
    {"?:", TokenKind::Elvis, Op::Elvis},
    {"?", TokenKind::Question},
    {":", TokenKind::Colon},
    {";", TokenKind::Semicolon},
    {"=", TokenKind::Assign},
    {"..", TokenKind::Dot},
    {".", TokenKind::Dot},
    {"[", TokenKind::OpenBracket},
    {"]", TokenKind::CloseBracket},
    {"{", TokenKind::OpenBrace},
    {"}", TokenKind::CloseBrace},
});

constexpr bool isOctalDigit(char c) { return c >= '0' && c <= '7'; }
constexpr bool isHexadecimalDigit(char c) { return isDigit(c) || (lower(c) >= 'a' && lower(c) <= 'f'); }

std::optional<Literal> keywordValue(std::string_view word) {
    if (sameName(word, "true")) return true;
    if (sameName(word, "false")) return false;
    if (sameName(word, "undefined")) return Undefined{};
    if (sameName(word, "error")) return Error{};
    return std::nullopt;
}

/// Nothing if a backslash stands for the null character.
std::optional<std::string> withoutEscapes(std::string_view text) {
    constexpr std::string_view kLetters = "abfnrtv";
    constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
    std::string plain;
    for (std::size_t at = 0; at < text.size();) {
        char c = text[at++];
        if (c == '\\' && at < text.size()) {
            c = text[at++];
            if (isOctalDigit(c)) {
                int code = c - '0';
                for (int digits = 1; digits < 3 && code < 040 && at < text.size() && isOctalDigit(text[at]); ++digits)
                    code = code * 8 + (text[at++] - '0');
                if (code == 0) return std::nullopt;
                c = static_cast<char>(code);
            } else if (const std::size_t control = kLetters.find(c); control != std::string_view::npos) {
                c = kControls[control];
            }
        }
        plain += c;
    }
    return plain;
}

class TokenScanner {
public:
    TokenScanner(std::string_view text, const htcondor::Release& release, Syntax syntax)
        : text_(text.substr(0, text.find('\0'))), release_(release), syntax_(syntax) {}

    Token next(TokenKind previous) {
        const bool commentsClosed = skipBlanks();
        start_ = at_;
        Token token = commentsClosed ? read(previous) : flawed(Flaw::OpenComment, text_.size() - at_);
        if (!commentsClosed && closesBracket(previous) && release_.has(Behaviour::OpenCommentRepeatsBracket))
            token.kind = previous;
        token.span = base::Span::of(start_, at_);
        return token;
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    std::string_view taken() const { return text_.substr(start_, at_ - start_); }
    bool skipWhile(bool (*test)(char)) {
        const std::size_t from = at_;
        while (test(peek())) ++at_;
        return at_ > from;
    }
    Token flawed(Flaw flaw, std::size_t more = 0) {
        at_ += more;
        return {.kind = TokenKind::Invalid, .flaw = flaw};
    }

    bool skipBlanks() {
        for (skipWhile(base::isSpace); peek() == '/' && (peek(1) == '/' || peek(1) == '*'); skipWhile(base::isSpace)) {
            const std::string_view closer = peek(1) == '/' ? "\n" : "*/";
            const std::size_t end = text_.find(closer, at_ + 2);
            if (end == std::string_view::npos && peek(1) == '*') return false;
            at_ = end == std::string_view::npos ? text_.size() : end + closer.size();
        }
        return true;
    }

    Token read(TokenKind previous) {
        const char c = peek();
        if (c == '\0') return {};
        if (startsNumber(previous)) return readNumber();
        if (base::isNameCharacter(c)) return readWord();
        if (c == '"' || c == '\'') return readQuoted();
        if (c == '?' && release_.has(Behaviour::SpacedElvisIsTight)) {
            std::size_t length = 1;
            while (base::isSpace(peek(length))) ++length;
            if (peek(length) == ':') {
                at_ += length + 1;
                return {.kind = TokenKind::Elvis, .op = Op::Elvis};
            }
        }
        for (const Punctuation& mark : kPunctuation) {
            if (mark.text[0] != c || !text_.substr(at_).starts_with(mark.text)) continue;
            if (mark.kind == TokenKind::Elvis && !release_.has(Behaviour::TightElvis)) continue;
            at_ += mark.text.size();
            return {.kind = mark.kind, .op = mark.op};
        }
        ++at_;
        skipWhile([](char byte) { return (byte & 0xC0) == 0x80; });
        return flawed(Flaw::Character);
    }

    Token readWord() {
        skipWhile(base::isNameCharacter);
        if (std::optional<Literal> value = keywordValue(taken()))
            return {.kind = TokenKind::Literal, .literal = std::move(*value)};
        if (sameName(taken(), "is")) return {.kind = TokenKind::Equality, .op = Op::Is};
        if (sameName(taken(), "isnt")) return {.kind = TokenKind::Equality, .op = Op::IsNot};
        return {.kind = TokenKind::Name, .literal = std::string(taken())};
    }

    bool startsNumber(TokenKind previous) const {
        const std::size_t sign = peek() == '-' && !endsOperand(previous) && previous != TokenKind::Dot ? 1 : 0;
        return isDigit(peek(sign)) || (peek(sign) == '.' && isDigit(peek(sign + 1))) ||
               (peek() == '.' && peek(1) == '.' && isDigit(peek(2)));
    }

    Token readNumber() {
        if (peek() == '-') ++at_;
        if (peek() == '0' && lower(peek(1)) == 'x') {
            at_ += 2;
            return skipWhile(isHexadecimalDigit) ? readInteger() : flawed(Flaw::Number);
        }
        const bool leadingZero = peek() == '0';
        if (peek() == '.' && peek(1) == '.') ++at_;  // HTCondor reads `..5` as a real, of value 0.
        skipWhile(base::isDigit);
        if (peek() != '.' && lower(peek()) != 'e') {
            const bool badOctal = leadingZero && taken().find_first_of("89") != std::string_view::npos;
            return badOctal ? flawed(Flaw::LeadingZero) : readInteger();
        }
        if (peek() == '.') {
            ++at_;
            if (!skipWhile(base::isDigit)) return flawed(Flaw::Number);
        }
        if (lower(peek()) == 'e') {
            at_ += peek(1) == '+' || peek(1) == '-' ? 2 : 1;
            if (!skipWhile(base::isDigit)) return flawed(Flaw::Number);
        }
        return withSuffix(std::strtod(std::string(taken()).c_str(), nullptr));
    }

    // A minus sign hides a leading zero from HTCondor's check: `-010` is -10, and `-0x1F` is 0.
    Token readInteger() {
        const std::string_view digits = taken();
        if (digits.size() > 1 && digits[0] == '0') return flawed(Flaw::LeadingZero);
        std::int64_t value = 0;
        const bool fits = std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc();
        if (!fits && !release_.has(Behaviour::OversizedIntegerIsZero))
            value =
                digits[0] == '-' ? std::numeric_limits<std::int64_t>::min() : std::numeric_limits<std::int64_t>::max();
        return withSuffix(value);
    }

    template <class Number>
    Token withSuffix(Number value) {
        const double factor = release_.has(Behaviour::NoSizeSuffixes) ? 0 : sizeSuffixFactor(peek());
        if (factor == 0) return {.kind = TokenKind::Literal, .literal = value};
        ++at_;
        return {.kind = TokenKind::Literal, .scaled = true, .literal = static_cast<double>(value) * factor};
    }

    Token readQuoted() {
        const char quote = peek();
        std::string content;
        if (!(syntax_ == Syntax::Old ? readOldString(quote, content) : readNewString(quote, content)))
            return flawed(Flaw::OpenQuote);
        if (syntax_ == Syntax::New) {
            std::optional<std::string> plain = withoutEscapes(content);
            if (!plain) return flawed(Flaw::NullEscape);
            content = std::move(*plain);
        }
        return {.kind = quote == '"' ? TokenKind::Literal : TokenKind::Name, .literal = std::move(content)};
    }

    // A backslash is ordinary except before a quote that does not end the line.
    bool readOldString(char quote, std::string& content) {
        for (++at_; peek() != '\0'; ++at_) {
            if (peek() != quote) {
                content += peek();
            } else if (text_[at_ - 1] == '\\' && peek(1) != '\0' && peek(1) != '\n') {
                content.back() = quote;
            } else {
                ++at_;
                return true;
            }
        }
        return false;
    }

    // Strings with only blanks between them are joined before their escapes are read.
    bool readNewString(char quote, std::string& content) {
        for (++at_; peek() != '\0'; ++at_) {
            if (peek() != quote) {
                if (peek() == '\\' && peek(1) != '\0') content += text_[at_++];
                content += peek();
                continue;
            }
            const std::size_t end = ++at_;
            skipWhile(base::isSpace);
            if (peek() == quote) continue;
            at_ = end;
            return true;
        }
        return false;
    }

    std::string_view text_;
    const htcondor::Release& release_;
    Syntax syntax_;
    std::size_t start_ = 0;
    std::size_t at_ = 0;
};

std::optional<Literal> plainNumber(std::string_view text) {
    const std::string_view digits = text.substr(text[0] == '-' ? 1 : 0);
    if (digits.empty() || !isDigit(digits[0])) return std::nullopt;
    if (const WholeNumber quick = readWholeNumber(text); quick.isValid)
        return quick.isReal ? Literal(static_cast<double>(quick.value)) : Literal(quick.value);
    const char* const end = text.data() + text.size();
    std::int64_t integer = 0;
    if (const auto read = std::from_chars(text.data(), end, integer); read.ptr == end) {
        if (read.ec != std::errc() || (digits.size() > 1 && digits[0] == '0')) return std::nullopt;
        return integer;
    }
    const std::size_t point = text.find('.');
    if (point != std::string_view::npos && (point + 1 == text.size() || !isDigit(text[point + 1]))) return std::nullopt;
    double real = 0;
    const auto read = std::from_chars(text.data(), end, real);
    if (read.ptr != end || read.ec != std::errc()) return std::nullopt;
    return real;
}

}  // namespace

std::vector<Token> scan(std::string_view text, const htcondor::Release& release, Syntax syntax) {
    TokenScanner scanner(text, release, syntax);
    std::vector<Token> tokens;
    tokens.reserve(text.size() / 4 + 2);
    do {
        tokens.push_back(scanner.next(tokens.empty() ? TokenKind::End : tokens.back().kind));
    } while (tokens.back().kind != TokenKind::End);
    return tokens;
}

double sizeSuffixFactor(char suffix) {
    const std::size_t power = std::string_view("BKMGT").find(base::upper(suffix));
    return power == std::string_view::npos ? 0 : static_cast<double>(std::uint64_t{1} << (10 * power));
}

std::optional<Literal> readPlainLiteral(std::string_view text, Syntax syntax) {
    text = base::trim(text);
    if (text.empty()) return std::nullopt;
    if (base::isLetter(text[0])) return keywordValue(text);
    if (text[0] != '"') return plainNumber(text);
    const std::string_view content = text.substr(1, text.size() - 2);
    if (text.size() < 2 || text.back() != '"' || content.ends_with('\\')) return std::nullopt;
    const auto holds = [&](char c) { return content.find(c) != std::string_view::npos; };
    if (holds('"') || holds('\0') || (syntax == Syntax::New && holds('\\'))) return std::nullopt;
    return std::string(content);
}

}  // namespace holdcheck::grammar
