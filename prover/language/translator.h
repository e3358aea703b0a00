#pragma once

#include <array>
#include <optional>
#include <string>

#include "prover/language/functions.h"
#include "prover/language/symbolic_ad.h"

namespace holdcheck::prover {

/// Turns expressions into terms: the counterpart of evaluator::evaluate(). Its ads must not change while it is used.
///
/// Every value that the evaluator can give is one that the terms can take, rounding and overflow aside. Where an
/// expression has a part with no formula, such as `eval()` or a cycle, the whole of it may have any value, which is
/// only known to be the same for the same text in the same surroundings.
class Translator {
public:
    Translator(Theory& theory, Surroundings surroundings, SymbolicAd& my, SymbolicAd* target = nullptr);

    /// Throws LimitError.
    Symbolic translate(const Content& content);
    Symbolic translate(const grammar::ExpressionPtr& expression) {
        return translate(Content{.expression = expression});
    }
    /// The value of one of `my` attributes.
    Symbolic attribute(std::string_view name);

private:
    /// Where a node stands: in which content of which of the two ads.
    struct Place {
        const Content& content;
        std::size_t side;
    };
    struct Translated {
        std::optional<Symbolic> value;  ///< Nothing while it is being made.
        bool isPartial = false;
    };

    Symbolic valueOf(const grammar::Node& node, const Place& place);
    Symbolic dispatch(const grammar::Node& node, const Place& place);
    Symbolic valueOf(const Contents& contents, std::size_t side, Symbolic ifAbsent);
    Symbolic lookUp(std::string_view name, std::size_t side);
    Symbolic bareName(const grammar::Node& node, const Place& place);
    Symbolic selection(const grammar::Node& node, const Place& place);
    Symbolic binary(const grammar::Node& node, const Place& place);
    Symbolic conditional(const grammar::Node& node, const Place& place);
    Symbolic call(const grammar::Node& node, const Place& place);
    Symbolic draw(const grammar::Node& node, const Place& place);
    Symbolic list(const grammar::Node& node, const Place& place);
    Symbolic withoutFormula(const grammar::Node& node);
    Symbolic anyValue(const grammar::Node& node, std::string_view use, evaluator::TypeSet types);

    Theory& theory_;
    Surroundings surroundings_;
    std::array<SymbolicAd*, 2> ads_;
    std::array<base::NameMap<Translated>, 2> translated_;
    bool isPartial_ = false;  ///< The expression in hand has a part with no formula.
    std::size_t draws_ = 0;
    std::size_t depth_ = 0;
};

}  // namespace holdcheck::prover
