#include "evaluator/functions/call.h"

#include <stdexcept>

#include "grammar/printer.h"
#include "grammar/time_text.h"

namespace holdcheck::evaluator {

Call::Call(const grammar::Node& node, const Evaluation::Place& place, Evaluation& evaluation)
    : spelling_(node.name),
      context_(evaluation.context()),
      budget_(evaluation.budget()),
      node_(&node),
      place_(&place),
      evaluation_(&evaluation),
      evaluated_(node.operands.size()) {}

Call::Call(std::string_view spelling, std::span<const View> arguments, const Context& context, Budget& budget)
    : spelling_(spelling), context_(context), budget_(budget), given_(arguments) {}

Value Call::invoke(const Builtin& builtin) {
    builtin_ = &builtin;
    budget_.spend(2 + size());
    if (!builtin.takes(size())) return builtin.wrongCountAbandons ? evaluation().abandon() : Value::error();
    if (builtin.strictness != Strictness::Own)
        if (const std::optional<View> refused = screen(builtin.strictness)) return Value(*refused);
    if (builtin.exactCase && spelling_ != builtin.name && !has(htcondor::Behaviour::VersionFunctionsIgnoreCase))
        return Value::error();
    return builtin.apply(*this);
}

std::optional<View> Call::screen(Strictness strictness) {
    bool anyUndefined = false;
    bool anyError = false;
    bool anyRefused = false;
    for (std::size_t i = 0; i < size(); ++i) {
        const View argument = (*this)[i];
        if (argument.type == Type::String) budget_.spendBytes(argument.string->size());
        anyUndefined |= argument.type == Type::Undefined;
        anyError |= argument.type == Type::Error;
        anyRefused |= !builtin_->parameter(i).types.has(argument.type);
    }
    if (anyUndefined &&
        (strictness == Strictness::UndefinedFirst || (strictness == Strictness::ErrorFirst && !anyError)))
        return View::undefined();
    return anyRefused ? std::optional(View::error()) : std::nullopt;
}

View Call::operator[](std::size_t index) {
    if (node_ == nullptr) return given_[index];
    if (!evaluated_[index]) evaluated_[index] = evaluation_->run(node(index), *place_);
    return evaluated_[index]->view();
}

View Call::peek(std::size_t index) {
    if (node_ == nullptr) return given_[index];
    const Aggregate* const scope = evaluation_->scopeAt(*place_);
    if ((*this)[index].type != Type::List && evaluation_->scopeAt(*place_) != scope) {
        recover();
        evaluated_[index] = evaluation_->runUnobserved(node(index), *place_);
    }
    return (*this)[index];
}

Value Call::value(std::size_t index) {
    const View view = (*this)[index];
    return node_ != nullptr ? *evaluated_[index] : copyOf(view);
}

std::string_view Call::text(std::size_t index, std::string_view otherwise) {
    if (index >= size() || (*this)[index].type != Type::String) return otherwise;
    const std::string& text = *(*this)[index].string;
    budget_.spendBytes(text.size());
    return text;
}

Value Call::member(View list, std::size_t index, bool countsAsReference) {
    budget_.spend(1);
    const Evaluation::Binding binding =
        Evaluation::memberOf(*list.aggregate, index, place_ != nullptr ? place_->scope : nullptr, context_.release);
    Value value = binding.node == nullptr ? binding.value
                  : countsAsReference     ? evaluation().follow(binding)
                                          : evaluation().run(binding);
    if (value.isString()) budget_.spendBytes(value.string().size());
    return value;
}

std::optional<std::string> Call::toText(View view) {
    if (view.type == Type::Undefined || view.type == Type::Error) return std::nullopt;
    if (view.type == Type::String) {
        budget_.spendBytes(view.string->size());
        return *view.string;
    }
    std::string text = view.type == Type::AbsoluteTime ? textOf(grammar::AbsoluteTime{view.integer, view.zoneOffset})
                       : view.type == Type::RelativeTime
                           ? textOf(grammar::RelativeTime{static_cast<double>(wholeSeconds(view))})
                       : isAggregate(view) ? printAggregate(view, context_.release, grammar::Syntax::New)
                                           : grammar::print(literalOf(view), grammar::Syntax::New);
    budget_.spend(text.size());
    return text;
}

Value Call::result(std::string text) {
    base::kStringSize.check(text.size());
    budget_.spendBytes(text.size());
    return Value::ofString(std::move(text));
}

Evaluation& Call::evaluation() {
    if (evaluation_ == nullptr) throw std::logic_error("callOnValues() was given work for the interpreter");
    return *evaluation_;
}

}  // namespace holdcheck::evaluator
