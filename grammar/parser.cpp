#include "grammar/parser.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "grammar/parse_tree.h"
#include "grammar/syntax_error.h"

namespace holdcheck::grammar {
namespace {

using base::Span;
using htcondor::Release;

/// The generated parser recurses once for each open bracket and each `?` that awaits its `:`.
void checkBracketNesting(const base::MappedText& text, const std::vector<Token>& tokens) {
    std::size_t depth = 0;
    for (const Token& token : tokens) {
        if (opensBracket(token.kind) || token.kind == TokenKind::Question) {
            if (++depth > base::kNesting.value) base::kNesting.refuse(text.locate(token.span));
        } else if ((closesBracket(token.kind) || token.kind == TokenKind::Colon) && depth > 0) {
            --depth;
        }
    }
}

/// Takes out the middle of a `? :` if HTCondor, having failed in it, comes upon the `:`. Gives the text taken out.
std::optional<Span> dropFailedBranch(std::vector<Token>& tokens, const SyntaxError& error, const Release& release) {
    auto next = std::ranges::lower_bound(tokens, error.stop, {}, [](const Token& token) { return token.span.begin; });
    std::vector<const Token*> questions = openTokensBefore(tokens, static_cast<std::size_t>(next - tokens.begin()));
    std::erase_if(questions, [](const Token* token) { return token->kind != TokenKind::Question; });
    const auto takeToken = [&] { next += next->kind != TokenKind::End ? 1 : 0; };
    if (error.takesToken) takeToken();
    // Each `?`, from the innermost outwards, looks at the next token for its `:`.
    for (; !questions.empty() && next->kind != TokenKind::Colon; questions.pop_back())
        if (!release.has(htcondor::Behaviour::MissingColonTakesNoToken)) takeToken();
    if (questions.empty()) return std::nullopt;
    const auto first = tokens.begin() + (questions.back() - tokens.data()) + 1;
    const Span branch{first->span.begin, std::prev(next)->span.end};
    tokens.erase(first, next);
    return branch;
}

TreeAndRest parseDroppingBranches(Expression& expression, std::vector<Token>& tokens, const Release& release) {
    for (std::size_t reread = 0;; reread += tokens.size()) {
        base::kExpressionSize.check(reread);
        try {
            checkBracketNesting(expression.text, tokens);
            return parseTree(expression.text, tokens, release);
        } catch (const SyntaxError& error) {
            if (release.has(htcondor::Behaviour::SpacedElvisIsTight)) throw;
            const std::optional<Span> branch = dropFailedBranch(tokens, error, release);
            if (!branch) throw;
            if (expression.droppedBranch.size() == 0) expression.droppedBranch = *branch;
        }
    }
}

/// HTCondor's parser goes a level down for each expression, each prefix operator, `?:` and twice for each operand.
void checkParserDepth(const Node& node, int depth) {
    constexpr int kDeepestParse = 500;
    const bool isOperator = node.kind == Kind::Unary || node.kind == Kind::Binary || node.kind == Kind::Conditional;
    if (!isOperator && node.kind != Kind::Field && depth + 2 > kDeepestParse)
        throw SyntaxError{node.span, "this lies deeper inside brackets than HTCondor reads",
                          "move the inner part to an attribute of its own"};
    for (const Node& operand : node.operands) {
        const bool isFirst = &operand == &node.operands.front();
        int more = 3;
        if (node.kind == Kind::Unary || (!isFirst && (node.kind == Kind::Conditional || node.op == Op::Elvis))) {
            more = 1;
        } else if (isOperator || node.kind == Kind::Field ||
                   (isFirst && (node.kind == Kind::Select || node.kind == Kind::Subscript))) {
            more = 0;
        }
        checkParserDepth(operand, depth + more);
    }
}

void markHoles(Node& node) {
    const auto* string = std::get_if<std::string>(&node.literal);
    node.isHole = node.hasHole = (string != nullptr ? *string : node.name).find(kHoleMark) != std::string::npos;
    for (Node& operand : node.operands) {
        markHoles(operand);
        node.hasHole |= operand.hasHole;
    }
}

void readInto(Expression& expression, const Release& release, Syntax syntax) {
    const std::string& text = expression.text.text();
    if (text.size() > base::kExpressionSize.value) base::kExpressionSize.refuse(expression.text.locate(Span::of(0, 1)));
    std::vector<Token> tokens = scan(text, release, syntax);
    auto [root, rest] = parseDroppingBranches(expression, tokens, release);
    if (tokens[rest].kind != TokenKind::End) {
        if (root.kind != Kind::Conditional && root.op != Op::LooseElvis) throw explainSyntaxError(text, tokens, rest);
        const std::size_t begin = tokens[rest].span.begin;
        expression.dropped = Span::of(begin, begin + base::trim(std::string_view(text).substr(begin)).size());
    }
    if (release.has(htcondor::Behaviour::ShallowParser)) checkParserDepth(root, 1);
    markHoles(root);
    expression.root = std::move(root);
}

}  // namespace

Parsed parse(base::MappedText text, const Release& release, Syntax syntax) {
    const auto expression = std::make_shared<Expression>();
    expression->text = std::move(text);
    try {
        readInto(*expression, release, syntax);
        return {.expression = expression};
    } catch (const SyntaxError& error) {
        base::Diagnostic diagnostic(error.message);
        diagnostic.as(base::Severity::Error, "syntax-error").label(expression->text.locate(error.span));
        if (!error.help.empty()) diagnostic.help(error.help);
        return {.error = std::move(diagnostic), .errorSpan = error.span};
    }
}

ExpressionPtr parseOrThrow(base::MappedText text, const Release& release, Syntax syntax) {
    Parsed parsed = parse(std::move(text), release, syntax);
    if (!parsed.expression) throw base::InputError(std::move(parsed.error));
    return std::move(parsed.expression);
}

}  // namespace holdcheck::grammar
