#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/mapped_text.h"
#include "base/text.h"

namespace holdcheck::grammar {

struct Undefined {
    bool operator==(const Undefined&) const = default;
};
struct Error {
    bool operator==(const Error&) const = default;
};
struct AbsoluteTime {
    std::int64_t seconds = 0;  ///< Since the epoch.
    std::int32_t offset = 0;   ///< Seconds east of UTC.
    bool operator==(const AbsoluteTime&) const = default;
};
struct RelativeTime {
    double seconds = 0;
    bool operator==(const RelativeTime&) const = default;
};

using Literal = std::variant<Undefined, Error, bool, std::int64_t, double, std::string, AbsoluteTime, RelativeTime>;

enum class Op : std::uint8_t {
    // clang-format off
    None,
    Negate, Plus, Not, Complement,
    Add, Subtract, Multiply, Divide, Modulo,
    Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual, Is, IsNot,
    BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight, ShiftRightUnsigned,
    And, Or,
    Elvis,       ///< `a ?: b` where it binds tightly
    LooseElvis,  ///< `a ? : b`, and `a ?: b` on older releases
    // clang-format on
};

enum class Kind : std::uint8_t {
    Literal,
    Name,         ///< `name`
    RootName,     ///< `.name`
    Select,       ///< `operands[0].name`
    Subscript,    ///< `operands[0][operands[1]]`
    Unary,        ///< `op operands[0]`
    Binary,       ///< `operands[0] op operands[1]`
    Conditional,  ///< `operands[0] ? operands[1] : operands[2]`
    Parentheses,  ///< `(operands[0])`
    Call,         ///< `name(operands...)`
    List,         ///< `{operands...}`
    Record,       ///< `[operands...]`, each a Field, with no name repeated
    Field,        ///< `name = operands[0]`
};

/// The name of a real literal that was written, and so prints, as `relTime("...")`.
inline constexpr std::string_view kRelativeTimeMark = "relTime";

/// A reader that meets a value which the file alone does not decide writes a name that starts so: a hole.
inline constexpr std::string_view kHoleMark = "__unknown_";

struct Node {
    Kind kind = Kind::Literal;
    Op op = Op::None;
    base::Span span;       ///< In the text of the Expression.
    base::Span tokenSpan;  ///< The operator or the name.
    std::string name;      ///< For a literal: empty, kRelativeTimeMark, or the text of a number with a size suffix.
    Literal literal;
    std::vector<Node> operands;
    bool isHole = false;   ///< Its name or string is not wholly known.
    bool hasHole = false;  ///< It or a node below it is a hole.

    bool isReference() const { return kind == Kind::Name || kind == Kind::RootName || kind == Kind::Select; }
    /// The node less any parentheses around it.
    const Node& bare() const {
        const Node* node = this;
        while (node->kind == Kind::Parentheses) node = &node->operands.front();
        return *node;
    }
};

/// A syntax tree with the text that it was read from.
struct Expression {
    Node root;
    base::MappedText text;
    base::Span dropped;  ///< Text after a top-level `? :`, which HTCondor ignores; usually empty.
    /// The first middle of a `? :` that does not parse, as in `a ? b + : c`. HTCondor reads that as `a ? : c`.
    base::Span droppedBranch;

    base::Location locate(const Node& node) const { return text.locate(node.span); }
};

using ExpressionPtr = std::shared_ptr<const Expression>;

/// Calls `visit` on `node` and then on everything below it, in the order written.
template <class Visitor>
void forEachNode(const Node& node, const Visitor& visit) {
    visit(node);
    for (const Node& operand : node.operands) forEachNode(operand, visit);
}

/// Whether `test` holds for `node` or for anything below it.
template <class Test>
bool anyNode(const Node& node, const Test& test) {
    return test(node) ||
           std::ranges::any_of(node.operands, [&](const Node& operand) { return anyNode(operand, test); });
}

/// `a ? b : c` or `ifThenElse(a, b, c)`.
inline bool isChoice(const Node& node) {
    return node.kind == Kind::Conditional ||
           (node.kind == Kind::Call && node.operands.size() == 3 && base::sameName(node.name, "ifThenElse"));
}

}  // namespace holdcheck::grammar
