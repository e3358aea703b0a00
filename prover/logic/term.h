#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// Formulas over truth values and unbounded numbers. Equal terms are one object, and constants fold as terms are made.
namespace holdcheck::prover {

class Formula;
struct TermNode;

struct Term {
    const TermNode* node = nullptr;  ///< Null for a constant.
    std::int64_t constant = 0;

    bool isConstant() const { return node == nullptr; }
    bool operator==(const Term&) const = default;
};

struct Fact : Term {
    Fact(bool value = false) : Term{nullptr, value ? 1 : 0} {}
    explicit Fact(Term term) : Term(term) {}

    bool isTrue() const { return isConstant() && constant != 0; }
    bool isFalse() const { return isConstant() && constant == 0; }
};

struct Number : Term {
    Number(std::int64_t value = 0) : Term{nullptr, value} {}
    explicit Number(Term term) : Term(term) {}

    /// Bounds that its variables' ranges give it.
    double low() const;
    double high() const;
    bool isWhole() const;
};

enum class Sort : std::uint8_t { Truth, Integer, Real };

enum class Operation : std::uint8_t {
    Variable,
    Rank,  ///< The place of a known string in the order that ignores case.
    Not,
    And,
    Less,
    Equal,
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Choose,
};

struct TermNode {
    Formula* owner = nullptr;
    std::uint32_t id = 0;  ///< Higher than those of its operands.
    Operation operation = Operation::Variable;
    Sort sort = Sort::Truth;
    std::array<Term, 3> operands{};
    double low = 0;
    double high = 0;
    bool holdsHardDivision = false;  ///< By a variable, which solvers do badly.
};

/// Thrown where folding two constants does not fit in 64 bits.
class ConstantTooLarge : public std::exception {};

Fact operator!(Fact fact);
Fact operator&&(Fact left, Fact right);
Fact operator||(Fact left, Fact right);
Fact implies(Fact condition, Fact consequence);
Fact iff(Fact left, Fact right);
Fact choose(Fact condition, Fact then, Fact otherwise);

Fact less(Number left, Number right);
Fact atMost(Number left, Number right);
Fact equal(Number left, Number right);
Number operator+(Number left, Number right);
Number operator-(Number left, Number right);
Number operator-(Number number);
Number operator*(Number left, Number right);
/// Means nothing unless `divisor` is positive.
Number floorDivide(Number dividend, Number divisor);
Number choose(Fact condition, Number then, Number otherwise);

/// A number for each variable and rank of a formula, by id; truth is 1. Evaluation is in doubles, so it only guides
/// a search, and proves nothing.
class Assignment {
public:
    explicit Assignment(const Formula& formula);

    /// Takes effect at the next recompute().
    void set(Term variable, double value) { values_[variable.node->id] = value; }
    void recompute();
    /// The same for these nodes alone, which must have their operands first.
    void recompute(const std::vector<const TermNode*>& nodes);
    /// A term that was made after this object counts as 0.
    double valueOf(Term term) const;
    bool holds(Fact fact) const { return valueOf(fact) != 0; }

private:
    void recompute(const TermNode& node);

    const Formula* formula_;
    std::vector<double> values_;
};

/// Owns terms, and the facts that hold of its variables.
class Formula {
public:
    /// Between the ranks of two known strings there is room for any number of others that a policy could name.
    static constexpr std::int64_t kRankGap = std::int64_t{1} << 20;
    /// Up to here, a double holds every integer.
    static constexpr std::int64_t kLargestVariable = std::int64_t{1} << 52;

    Formula() { rankOf(""); }
    Formula(const Formula&) = delete;
    Formula& operator=(const Formula&) = delete;

    Fact newFact();
    Number newNumber(Sort sort, double low, double high);
    Number rankOf(std::string_view text);
    void require(Fact fact);

    const std::vector<Fact>& requirements() const { return requirements_; }
    const std::deque<TermNode>& nodes() const { return nodes_; }
    /// By the string in lower case.
    const std::map<std::string, Number>& ranks() const { return ranks_; }

    /// The one node with this operation and these operands. Throws LimitError.
    Term intern(const TermNode& node);
    /// What less() has made of comparisons with a division.
    std::map<std::pair<std::uint32_t, std::int64_t>, Fact>& rewritten() { return rewritten_; }

private:
    using Key = std::pair<Operation, std::array<Term, 3>>;
    struct KeyHash {
        std::size_t operator()(const Key& key) const;
    };

    Term add(TermNode node);

    std::deque<TermNode> nodes_;
    std::unordered_map<Key, Term, KeyHash> interned_;
    std::map<std::string, Number> ranks_;
    std::vector<Fact> requirements_;
    std::map<std::pair<std::uint32_t, std::int64_t>, Fact> rewritten_;
};

/// The nodes that `roots` are made of, operands first.
std::vector<const TermNode*> nodesUnder(const Formula& formula, const std::vector<Fact>& roots);
/// Those of such `nodes` that depend on the variable.
std::vector<const TermNode*> nodesOver(const std::vector<const TermNode*>& nodes, Term variable);

}  // namespace holdcheck::prover
