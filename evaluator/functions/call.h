#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluator/evaluation.h"
#include "evaluator/functions.h"

namespace holdcheck::evaluator {

/// One call of a built-in function, as its implementation sees it.
class Call {
public:
    Call(const grammar::Node& node, const Evaluation::Place& place, Evaluation& evaluation);
    Call(std::string_view spelling, std::span<const View> arguments, const Context& context, Budget& budget);

    /// Checks the arguments as `builtin` declares, and applies it.
    Value invoke(const Builtin& builtin);

    std::size_t size() const { return node_ != nullptr ? node_->operands.size() : given_.size(); }
    /// An argument, evaluated on first use.
    View operator[](std::size_t index);
    /// The same, for a function that looks at an argument, ignores failure, and later evaluates it anew. That gives
    /// another value only if the first time moved the scope.
    View peek(std::size_t index);
    /// The same, fit to be returned.
    Value value(std::size_t index);
    /// A string argument, or `otherwise` if it was left out or is of another type.
    std::string_view text(std::size_t index, std::string_view otherwise = {});
    /// An integer argument, cut to 32 bits as HTCondor does.
    std::int32_t smallInteger(std::size_t index) { return static_cast<std::int32_t>((*this)[index].integer); }
    /// What Strictness::ErrorFirst, or another, makes of the arguments, if it does not let them through.
    std::optional<View> screen(Strictness strictness);

    /// HTCondor's functions evaluate the members of a list where the call stands, not where the list was written.
    Value member(View list, std::size_t index, bool countsAsReference = false);
    /// As `string()` converts; nothing for undefined and error.
    std::optional<std::string> toText(View view);
    /// A string result. Throws LimitError past kStringSize.
    Value result(std::string text);

    /// Evaluation::recover(), for the functions that outlive an abandoned argument.
    bool recover() { return evaluation_ != nullptr && evaluation_->recover(); }

    const Context& context() const { return context_; }
    bool has(htcondor::Behaviour behaviour) const { return context_.release.has(behaviour); }
    Budget& budget() { return budget_; }

    // Only for functions that need the interpreter.
    Evaluation& evaluation();
    const Evaluation::Place& place() const { return *place_; }
    const grammar::Node& node(std::size_t index) const { return node_->operands[index]; }

private:
    std::string_view spelling_;
    const Context& context_;
    Budget& budget_;
    const Builtin* builtin_ = nullptr;

    std::span<const View> given_;

    const grammar::Node* node_ = nullptr;
    const Evaluation::Place* place_ = nullptr;
    Evaluation* evaluation_ = nullptr;
    std::vector<std::optional<Value>> evaluated_;
};

inline std::size_t memberCount(View list) { return list.aggregate->members.size(); }

}  // namespace holdcheck::evaluator
