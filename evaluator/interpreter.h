#pragma once

#include <cstddef>
#include <string_view>

#include "evaluator/ad.h"
#include "evaluator/context.h"

namespace holdcheck::evaluator {

/// HTCondor abandons an evaluation that is more than this many references deep; so older releases end a cycle.
inline constexpr std::size_t kDeepestReference = 400;

/// Whether the release counts this node, which is no reference, towards kDeepestReference too.
inline bool countsAsDepth(const grammar::Node& node, const htcondor::Release& release) {
    using enum grammar::Kind;
    return release.has(htcondor::Behaviour::OperatorsCountAsDepth) &&
           (node.kind == Unary || node.kind == Binary || node.kind == Conditional || node.kind == Parentheses ||
            node.kind == Subscript);
}

/// Sees every node that an evaluation visits, those of attributes referred to included. Calls nest.
class Observer {
public:
    virtual ~Observer() = default;
    virtual void enter(const grammar::ExpressionPtr& expression, const grammar::Node& node) = 0;
    virtual void leave(const Value& value) = 0;
};

/// Evaluates by walking the tree: all of the language, at no cost in preparation. Throws LimitError.
Value evaluate(const grammar::ExpressionPtr& expression, const Ad& ad, const Context& context,
               Observer* observer = nullptr);

/// The same for one node of `expression`.
Value evaluate(const grammar::ExpressionPtr& expression, const grammar::Node& node, const Ad& ad,
               const Context& context, Observer* observer = nullptr);

/// The value of an attribute, undefined if it is absent.
Value evaluateAttribute(std::string_view name, const Ad& ad, const Context& context);

}  // namespace holdcheck::evaluator
