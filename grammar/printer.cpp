#include "grammar/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "grammar/scanner.h"
#include "grammar/time_text.h"

namespace holdcheck::grammar {
namespace {

using htcondor::Release;

std::string escapedFor(std::string_view text, char quote, Syntax syntax) {
    constexpr std::string_view kSpecial = "\a\b\f\n\r\t\v\\";
    constexpr std::string_view kLetters = "abfnrtv\\";
    std::string escaped;
    for (const char c : text) {
        const bool printable = c >= ' ' && c <= '~';
        if (c == quote) {
            escaped += {'\\', c};
        } else if (syntax == Syntax::Old || (printable && c != '\\')) {
            escaped += c;
        } else if (const std::size_t special = kSpecial.find(c); special != std::string_view::npos) {
            escaped += {'\\', kLetters[special]};
        } else {
            escaped += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
        }
    }
    return escaped;
}

bool isBareName(std::string_view name) {
    constexpr std::array<std::string_view, 7> kReserved{"error", "false", "is", "isnt", "parent", "true", "undefined"};
    return base::isName(name) && !base::isAnyOf(name, kReserved);
}

struct LiteralText {
    Syntax syntax;

    std::string operator()(Undefined /*value*/) const { return "undefined"; }
    std::string operator()(Error /*value*/) const { return "error"; }
    std::string operator()(bool value) const { return value ? "true" : "false"; }
    std::string operator()(std::int64_t value) const { return std::to_string(value); }
    std::string operator()(const std::string& value) const { return '"' + escapedFor(value, '"', syntax) + '"'; }
    std::string operator()(AbsoluteTime value) const { return "absTime(\"" + textOf(value) + "\")"; }
    std::string operator()(RelativeTime value) const { return "relTime(\"" + textOf(value) + "\")"; }
    std::string operator()(double value) const {
        if (std::isnan(value)) return "real(\"NaN\")";
        if (std::isinf(value)) return value > 0 ? "real(\"INF\")" : "real(\"-INF\")";
        if (syntax == Syntax::New && value != 0) return fmt::format("{:.15E}", value);
        const std::string text = fmt::format("{:.16G}", value);
        return text.find_first_of(".E") == std::string::npos ? text + ".0" : text;
    }
};

class TreePrinter {
public:
    TreePrinter(const Release& release, Syntax syntax, bool indented)
        : release_(release), syntax_(syntax), indented_(indented) {}

    std::string print(const Node& node) {
        write(node);
        return std::move(out_);
    }

private:
    void write(const Node& node) {
        const std::vector<Node>& operands = node.operands;
        const bool tight = release_.has(htcondor::Behaviour::TightParentheses);
        switch (node.kind) {
        case Kind::Literal: return literal(node);
        case Kind::Name: return name(node.name);
        case Kind::RootName: out_ += '.'; return name(node.name);
        case Kind::Select: return writeAll(operands[0], ".", node.name);
        case Kind::Subscript: return writeAll(operands[0], "[", operands[1], "]");
        case Kind::Unary: return writeAll(" ", spelling(node.op), operands[0]);
        case Kind::Binary: return writeAll(operands[0], " ", binarySpelling(node.op), " ", operands[1]);
        case Kind::Conditional: return writeAll(operands[0], " ? ", operands[1], " : ", operands[2]);
        case Kind::Parentheses: return writeAll(tight ? "(" : "( ", operands[0], tight ? ")" : " )");
        case Kind::Call: return call(node);
        case Kind::List:
        case Kind::Record: return aggregate(node);
        case Kind::Field: name(node.name); return writeAll(" = ", operands[0]);
        }
    }
    void write(std::string_view text) { out_ += text; }
    template <class... Parts>
    void writeAll(const Parts&... parts) {
        (write(parts), ...);
    }

    std::string_view binarySpelling(Op op) const {
        if (syntax_ == Syntax::New && op == Op::Is) return "is";
        return syntax_ == Syntax::New && op == Op::IsNot ? "isnt" : spelling(op);
    }

    void literal(const Node& node) {
        if (node.name.empty()) return write(grammar::print(node.literal, syntax_));
        if (node.name == kRelativeTimeMark) return write(grammar::print(RelativeTime{std::get<double>(node.literal)}));
        const std::string_view number = std::string_view(node.name).substr(0, node.name.size() - 1);
        out_ +=
            grammar::print(scan(number, release_, syntax_).front().literal, syntax_) + base::upper(node.name.back());
    }

    void name(std::string_view text) {
        if (isBareName(text)) return write(text);
        writeAll("'", escapedFor(text, '\'', syntax_), "'");
    }

    void call(const Node& node) {
        writeAll(node.name, "(");
        for (const Node& argument : node.operands) writeAll(&argument == node.operands.data() ? "" : ",", argument);
        out_ += ')';
    }

    void aggregate(const Node& node) {
        const bool isList = node.kind == Kind::List;
        std::vector<const Node*> members;
        members.reserve(node.operands.size());
        for (const Node& member : node.operands) members.push_back(&member);
        if (!isList) std::ranges::sort(members, printsBefore, &Node::name);

        const std::size_t step = isList ? 3 : 4;
        breakLine(indent_ += step, "");
        out_ += isList ? '{' : '[';
        indent_ += step;
        if (!indented_) out_ += ' ';
        for (const Node* member : members) {
            if (member != members.front()) out_ += isList ? "," : "; ";
            breakLine(indent_, "");
            write(*member);
        }
        breakLine(indent_ -= step, " ");
        out_ += isList ? '}' : ']';
        indent_ -= step;
    }

    void breakLine(std::size_t indent, std::string_view otherwise) {
        if (!indented_) return write(otherwise);
        out_ += '\n';
        out_.append(indent, ' ');
        base::kStringSize.check(out_.size());
    }

    const Release& release_;
    Syntax syntax_;
    bool indented_;
    std::size_t indent_ = 0;
    std::string out_;
};

}  // namespace

std::string print(const Node& node, const Release& release, Syntax syntax) {
    return TreePrinter(release, syntax, false).print(node);
}

std::string printIndented(const Node& node, const Release& release) {
    return TreePrinter(release, Syntax::New, true).print(node);
}

std::string print(const Literal& literal, Syntax syntax) { return std::visit(LiteralText{syntax}, literal); }

bool printsBefore(std::string_view name, std::string_view other) {
    return name.size() != other.size() ? name.size() < other.size() : base::compareIgnoringCase(name, other) < 0;
}

std::string_view spelling(Op op) {
    switch (op) {
    case Op::None: return "";
    case Op::Plus:
    case Op::Add: return "+";
    case Op::Negate:
    case Op::Subtract: return "-";
    case Op::Not: return "!";
    case Op::Complement: return "~";
    case Op::Multiply: return "*";
    case Op::Divide: return "/";
    case Op::Modulo: return "%";
    case Op::Less: return "<";
    case Op::LessOrEqual: return "<=";
    case Op::Greater: return ">";
    case Op::GreaterOrEqual: return ">=";
    case Op::Equal: return "==";
    case Op::NotEqual: return "!=";
    case Op::Is: return "=?=";
    case Op::IsNot: return "=!=";
    case Op::BitAnd: return "&";
    case Op::BitOr: return "|";
    case Op::BitXor: return "^";
    case Op::ShiftLeft: return "<<";
    case Op::ShiftRight: return ">>";
    case Op::ShiftRightUnsigned: return ">>>";
    case Op::And: return "&&";
    case Op::Or: return "||";
    case Op::Elvis:
    case Op::LooseElvis: return "?:";
    }
    return "";
}

}  // namespace holdcheck::grammar
