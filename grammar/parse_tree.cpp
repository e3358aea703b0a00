// The one file that knows ANTLR: it runs the generated parser and turns its tree into ours.
#include "grammar/parse_tree.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "grammar/syntax_error.h"
#include "grammar/time_text.h"

// Last, because it undefines EOF.
#include "ClassAd.h"

namespace holdcheck::grammar {
namespace {

using generated::ClassAd;
using Tree = antlr4::tree::ParseTree;

static_assert(ClassAd::OR == static_cast<int>(TokenKind::Or) &&
              ClassAd::INVALID == static_cast<int>(TokenKind::Invalid));

std::vector<std::unique_ptr<antlr4::Token>> antlrTokens(const std::vector<Token>& tokens) {
    std::vector<std::unique_ptr<antlr4::Token>> converted;
    converted.reserve(tokens.size() + 1);
    for (const Token& token : tokens)
        if (token.kind != TokenKind::End)
            converted.push_back(std::make_unique<antlr4::CommonToken>(static_cast<std::size_t>(token.kind)));
    converted.push_back(std::make_unique<antlr4::CommonToken>(std::size_t{antlr4::Token::EOF}));
    return converted;
}

class TreeBuilder {
public:
    struct Built {
        Node node;
        std::size_t depth = 1;
    };

    TreeBuilder(const base::MappedText& text, const std::vector<Token>& tokens, const htcondor::Release& release)
        : text_(text), tokens_(tokens), release_(release) {}

    Built literal(const Token& token) const {
        Built built = leaf(Kind::Literal, token);
        built.node.literal = token.literal;
        if (token.scaled) built.node.name = text_.text().substr(token.span.begin, token.span.size());
        return built;
    }

    Built build(Tree* tree) const {
        while (tree->children.size() == 1 && !isToken(tree->children.front())) tree = tree->children.front();
        switch (static_cast<antlr4::RuleContext*>(tree)->getRuleIndex()) {
        case ClassAd::RuleExpression: return conditional(tree->children);
        case ClassAd::RuleUnary: return unary(tree->children);
        case ClassAd::RuleFallback: return fallback(tree->children);
        case ClassAd::RulePostfix: return postfix(tree->children);
        case ClassAd::RulePrimary: return primary(tree->children);
        case ClassAd::RuleField: return field(tree->children);
        default: return leftToRight(tree->children);
        }
    }

    /// Throws for the first time or attribute name, of those whole in `tree`, that HTCondor refuses although it parses.
    void checkInReadingOrder(Tree* tree, const std::vector<Tree*>& unfinished = {}) const {
        auto* const rule = dynamic_cast<antlr4::RuleContext*>(tree);
        if (rule == nullptr) return;
        const Parts& parts = tree->children;
        for (Tree* part : parts) checkInReadingOrder(part, unfinished);
        const bool isField = rule->getRuleIndex() == ClassAd::RuleField;
        if ((!isField && rule->getRuleIndex() != ClassAd::RulePrimary) || std::ranges::count(unfinished, tree) > 0)
            return;
        const Token& first = token(parts.front());
        const bool isCallOfOneToken =
            first.kind == TokenKind::Name && parts.size() == 4 && &token(parts.back()) == &first + 3;
        if (isField ? std::get<std::string>(first.literal).empty() : isCallOfOneToken) build(tree);
    }

private:
    using Parts = std::vector<Tree*>;

    // Every rule matches at least one token.
    static bool isToken(const Tree* tree) { return tree->children.empty(); }
    const Token& token(Tree* tree) const {
        return tokens_[static_cast<antlr4::tree::TerminalNode*>(tree)->getSymbol()->getTokenIndex()];
    }

    static Built leaf(Kind kind, const Token& token) {
        Built built{{.kind = kind, .op = token.op, .span = token.span, .tokenSpan = token.span}};
        if (token.kind == TokenKind::Name) built.node.name = std::get<std::string>(token.literal);
        return built;
    }
    static void cover(Node& node, base::Span span) {
        node.span = {std::min(node.span.begin, span.begin), std::max(node.span.end, span.end)};
    }
    void adopt(Built& parent, Built&& child) const {
        if (child.depth >= base::kTreeDepth.value) base::kTreeDepth.refuse(text_.locate(parent.node.tokenSpan));
        parent.depth = std::max(parent.depth, child.depth + 1);
        cover(parent.node, child.node.span);
        parent.node.operands.push_back(std::move(child.node));
    }
    template <class... Children>
    Built branch(Kind kind, const Token& token, Children&&... children) const {
        Built parent = leaf(kind, token);
        parent.node.operands.reserve(sizeof...(children));
        (adopt(parent, std::forward<Children>(children)), ...);
        return parent;
    }

    Built conditional(const Parts& parts) const {
        Built result = build(parts.back());
        for (std::size_t colon = parts.size() - 1; colon-- > 0;) {
            const bool hasMiddle = !isToken(parts[colon - 1]);
            const std::size_t question = colon - (hasMiddle ? 2 : 1);
            Built condition = build(parts[question - 1]);
            if (hasMiddle) {
                result = branch(Kind::Conditional, token(parts[question]), std::move(condition),
                                build(parts[colon - 1]), std::move(result));
            } else {
                if (!release_.has(htcondor::Behaviour::Elvis))
                    throw SyntaxError{token(parts[question]).span,
                                      "`?:` needs HTCondor " + htcondor::firstReleaseWith(htcondor::Behaviour::Elvis),
                                      "write `ifThenElse(isUndefined(a), b, a)`"};
                if (release_.has(htcondor::Behaviour::SpacedElvisIsTight))
                    throw SyntaxError{token(parts[colon]).span, "a value is missing between `?` and `:`",
                                      "for a default value, write `?:` with no comment inside"};
                result = branch(Kind::Binary, token(parts[question]), std::move(condition), std::move(result));
                result.node.op = Op::LooseElvis;
                result.node.tokenSpan.end = token(parts[colon]).span.end;
            }
            colon = question - 1;
        }
        return result;
    }

    Built leftToRight(const Parts& parts) const {
        Built result = build(parts.front());
        for (std::size_t i = 1; i < parts.size(); i += 2)
            result = branch(Kind::Binary, token(parts[i]), std::move(result), build(parts[i + 1]));
        return result;
    }

    Built unary(const Parts& parts) const {
        if (parts.size() - 1 > base::kNesting.value) base::kNesting.refuse(text_.locate(token(parts.front()).span));
        Built result = build(parts.back());
        for (std::size_t i = parts.size() - 1; i-- > 0;) {
            result = branch(Kind::Unary, token(parts[i]), std::move(result));
            if (result.node.op == Op::Add) result.node.op = Op::Plus;
            if (result.node.op == Op::Subtract) result.node.op = Op::Negate;
        }
        return result;
    }

    Built fallback(const Parts& parts) const {
        Built result = build(parts.back());
        for (std::size_t i = parts.size() - 1; i > 0; i -= 2)
            result = branch(Kind::Binary, token(parts[i - 1]), build(parts[i - 2]), std::move(result));
        return result;
    }

    Built postfix(const Parts& parts) const {
        Built result = build(parts.front());
        for (std::size_t i = 1; i < parts.size(); i += 2) {
            if (token(parts[i]).kind == TokenKind::Dot) {
                result = branch(Kind::Select, token(parts[i + 1]), std::move(result));
            } else {
                result = branch(Kind::Subscript, token(parts[i]), std::move(result), build(parts[i + 1]));
                cover(result.node, token(parts[++i + 1]).span);
            }
        }
        return result;
    }

    Built primary(const Parts& parts) const {
        const Token& first = token(parts.front());
        switch (first.kind) {
        case TokenKind::Literal: return literal(first);
        case TokenKind::Name: return parts.size() == 1 ? leaf(Kind::Name, first) : call(parts);
        case TokenKind::OpenParen: return bracketed(Kind::Parentheses, parts);
        case TokenKind::OpenBrace: return bracketed(Kind::List, parts);
        case TokenKind::OpenBracket: return record(parts);
        default: break;
        }
        Built rootName = leaf(Kind::RootName, token(parts.back()));
        cover(rootName.node, first.span);
        return rootName;
    }

    Built bracketed(Kind kind, const Parts& parts) const {
        Built built = leaf(kind, token(parts.front()));
        for (Tree* part : parts)
            if (!isToken(part)) adopt(built, build(part));
        cover(built.node, token(parts.back()).span);
        return built;
    }

    Built call(const Parts& parts) const {
        Built built = bracketed(Kind::Call, parts);
        const Node& node = built.node;
        const bool ofOneString =
            node.operands.size() == 1 && std::holds_alternative<std::string>(node.operands[0].literal);
        if (ofOneString && (base::sameName(node.name, "absTime") || base::sameName(node.name, "relTime")))
            return {timeLiteral(node)};
        return built;
    }

    Node timeLiteral(const Node& call) const {
        const auto& text = std::get<std::string>(call.operands[0].literal);
        const bool strict = release_.has(htcondor::Behaviour::TimeLiteralsReadByParser);
        Node node{.span = call.span, .tokenSpan = call.span, .literal = Error{}};
        if (base::sameName(call.name, "absTime")) {
            if (const std::optional<AbsoluteTime> time = readAbsoluteTime(text))
                node.literal = *time;
            else if (strict)
                throw SyntaxError{call.operands[0].span, "this is not a date",
                                  "write it as `2024-02-29T12:00:00+01:00`", call.span.end};
        } else if (const std::optional<RelativeTime> time = readRelativeTime(text)) {
            node.literal = strict ? Literal(time->seconds) : Literal(*time);
            if (strict) node.name = kRelativeTimeMark;
        } else if (strict) {
            throw SyntaxError{call.operands[0].span, "this is not a length of time",
                              "write it as `1d2h30m` or `1+02:30:00`", call.span.end};
        }
        return node;
    }

    Built field(const Parts& parts) const {
        Built built = branch(Kind::Field, token(parts.front()), build(parts.back()));
        if (built.node.name.empty())
            throw SyntaxError{built.node.tokenSpan, "the name of an attribute cannot be empty", "",
                              built.node.span.end};
        return built;
    }

    /// A repeated name keeps its first spelling and its last value.
    Built record(const Parts& parts) const {
        Built built = bracketed(Kind::Record, parts);
        std::vector<Node> fields;
        base::NameMap<std::size_t> positions;
        for (Node& field : built.node.operands) {
            const auto [known, isNew] = positions.emplace(field.name, fields.size());
            if (isNew) fields.emplace_back();
            field.name = known->first;
            fields[known->second] = std::move(field);
        }
        built.node.operands = std::move(fields);
        return built;
    }

    const base::MappedText& text_;
    const std::vector<Token>& tokens_;
    const htcondor::Release& release_;
};

/// Gives up at the first thing that does not fit, as HTCondor does.
class StopAtFirstError : public antlr4::BailErrorStrategy {
public:
    StopAtFirstError(const TreeBuilder& builder, std::string_view text, const std::vector<Token>& tokens)
        : builder_(builder), text_(text), tokens_(tokens) {}

    void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& /*error*/) override { stop(*parser); }
    antlr4::Token* recoverInline(antlr4::Parser* parser) override { stop(*parser); }

private:
    [[noreturn]] void stop(antlr4::Parser& parser) const {
        std::vector<Tree*> unfinished;
        for (Tree* rule = parser.getContext(); rule != nullptr; rule = rule->parent) unfinished.push_back(rule);
        builder_.checkInReadingOrder(unfinished.back(), unfinished);
        throw explainSyntaxError(text_, tokens_, parser.getCurrentToken()->getTokenIndex());
    }

    const TreeBuilder& builder_;
    std::string_view text_;
    const std::vector<Token>& tokens_;
};

}  // namespace

TreeAndRest parseTree(const base::MappedText& text, const std::vector<Token>& tokens,
                      const htcondor::Release& release) {
    const TreeBuilder builder(text, tokens, release);
    // Many settings are one number or string, which costs less than setting up a parser.
    if (tokens.size() == 2 && tokens.front().kind == TokenKind::Literal)
        return {builder.literal(tokens.front()).node, 1};
    antlr4::ListTokenSource source(antlrTokens(tokens));
    antlr4::CommonTokenStream stream(&source);
    ClassAd parser(&stream);
    parser.setErrorHandler(std::make_shared<StopAtFirstError>(builder, text.text(), tokens));
    Tree* const tree = parser.expression();
    try {
        return {builder.build(tree).node, parser.getCurrentToken()->getTokenIndex()};
    } catch (const SyntaxError&) {
        builder.checkInReadingOrder(tree);  // Some chains are built from the right.
        throw;
    }
}

}  // namespace holdcheck::grammar
