#include "grammar/template_parser.h"

#include <algorithm>

#include "base/limits.h"
#include "grammar/scanner.h"

namespace holdcheck::grammar {
namespace {

using base::Span;

bool isPlainValue(const Token& token) {
    return token.kind == TokenKind::Literal && !token.scaled &&
           (std::holds_alternative<std::int64_t>(token.literal) || std::holds_alternative<double>(token.literal) ||
            std::holds_alternative<std::string>(token.literal));
}

/// Whether each of `literals` is a node of the tree, just as it was written.
bool keepsEveryLiteral(const Expression& expression, const std::vector<Span>& literals) {
    std::size_t kept = 0;
    forEachNode(expression.root, [&](const Node& node) {
        if (node.kind == Kind::Literal && std::ranges::binary_search(literals, node.span.begin, {}, &Span::begin))
            ++kept;
    });
    return kept == literals.size() && expression.dropped.size() == 0 && expression.droppedBranch.size() == 0;
}

/// Gives a copy of a template's tree the values and places of another text.
class TemplateFiller {
public:
    TemplateFiller(const std::vector<Span>& old, std::vector<Token>& values) : old_(old), values_(values) {}

    void fill(Node& node) const {
        if (node.kind == Kind::Literal) {
            const auto literal = std::ranges::lower_bound(old_, node.span.begin, {}, &Span::begin);
            if (literal != old_.end() && literal->begin == node.span.begin)
                node.literal = std::move(values_[static_cast<std::size_t>(literal - old_.begin())].literal);
        }
        node.span = {moved(node.span.begin), moved(node.span.end)};
        node.tokenSpan = {moved(node.tokenSpan.begin), moved(node.tokenSpan.end)};
        for (Node& operand : node.operands) fill(operand);
    }

private:
    std::uint32_t moved(std::uint32_t offset) const {
        const auto before =
            static_cast<std::size_t>(std::ranges::upper_bound(old_, offset, {}, &Span::end) - old_.begin());
        return before == 0 ? offset : offset - old_[before - 1].end + values_[before - 1].span.end;
    }

    const std::vector<Span>& old_;
    std::vector<Token>& values_;
};

}  // namespace

Parsed TemplateParser::parse(base::MappedText text, Syntax syntax) {
    constexpr std::size_t kMostTemplateBytes = base::kMiB / 4;
    const std::string& written = text.text();
    if (written.size() > base::kExpressionSize.value || written.find(kHoleMark) != std::string::npos ||
        written.find('\0') != std::string::npos)
        return grammar::parse(std::move(text), release_, syntax);

    std::vector<Token> values = scan(written, release_, syntax);
    std::erase_if(values, [](const Token& token) { return !isPlainValue(token); });
    std::string key(1, static_cast<char>(syntax));
    key.reserve(written.size() + values.size() + 1);
    std::size_t copied = 0;
    for (const Token& value : values) {
        key.append(written, copied, value.span.begin - copied) += '\0';
        key += static_cast<char>(value.literal.index());
        copied = value.span.end;
    }
    key.append(written, copied);

    const auto known = templates_.find(key);
    if (known != templates_.end() && known->second.expression) {
        auto expression = std::make_shared<Expression>(Expression{known->second.expression->root, std::move(text)});
        TemplateFiller(known->second.literals, values).fill(expression->root);
        return {.expression = std::move(expression)};
    }
    Parsed parsed = grammar::parse(std::move(text), release_, syntax);
    if (known != templates_.end() || !parsed.expression) return parsed;
    if (bytes_ > kMostTemplateBytes) {
        templates_.clear();
        bytes_ = 0;
    }
    bytes_ += key.size();
    Template& added = templates_[std::move(key)];
    for (const Token& value : values) added.literals.push_back(value.span);
    if (keepsEveryLiteral(*parsed.expression, added.literals)) added.expression = parsed.expression;
    return parsed;
}

}  // namespace holdcheck::grammar
