#include <algorithm>
#include <set>

#include "evaluator/functions/families.h"
#include "evaluator/operators.h"
#include "grammar/parser.h"
#include "grammar/printer.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Kind;
using grammar::Node;

Value ifThenElseFunction(Call& call) {
    const Truth truth = truthOf(call[0]);
    if (truth == Truth::True || truth == Truth::False) return call.value(truth == Truth::True ? 1 : 2);
    return Value(viewOf(truth));
}

grammar::ExpressionPtr parseForEval(Call& call) {
    constexpr std::size_t kStepsPerByteParsed = 16;
    const std::string text = *call.toText(call[0]);
    call.budget().spend(kStepsPerByteParsed * (text.size() + 16));
    return grammar::parse(base::MappedText::generated(text), call.context().release, grammar::Syntax::New).expression;
}

Value evalFunction(Call& call) {
    const grammar::ExpressionPtr expression = parseForEval(call);
    if (!expression) return Value::error();
    const Aggregate* const scope = call.evaluation().scopeAt(call.place());
    return call.evaluation().follow({{}, &expression->root, {&expression, scope, scope}});
}

Value unparseFunction(Call& call) {
    const Node& reference = call.node(0);
    if (!reference.isReference()) return Value::error();
    // HTCondor looks the reference up as it prints, and only in the ad itself.
    const std::string name = grammar::print(reference, call.context().release, grammar::Syntax::New);
    call.budget().spend(name.size());
    const Aggregate* const scope = call.evaluation().scopeAt(call.place());
    const auto found = scope != nullptr ? call.evaluation().findIn(*scope, name) : std::nullopt;
    if (!found) return call.result("");
    std::string text = found->node != nullptr ? printIndented(*found->node, call.context().release)
                                              : printIndented(toNode(found->value.view()), call.context().release);
    call.budget().spend(text.size());
    return call.result(std::move(text));
}

/// Collects the names that an expression needs and its ad does not have.
class UnresolvedNames {
public:
    explicit UnresolvedNames(Call& call) : call_(call), evaluation_(call.evaluation()) {}

    /// False if HTCondor gives up, on a cycle or on selecting from what is not an ad.
    bool collect(const Evaluation::Binding& binding, std::size_t references) {
        if (binding.node != nullptr) {
            const std::pair definition(binding.node, binding.place.scope);
            if (std::ranges::count(path_, definition) > 0) return false;
            path_.push_back(definition);
            const bool isWhole = collect(*binding.node, binding.place, references);
            path_.pop_back();
            return isWhole;
        }
        if (!isAggregate(binding.value.view())) return true;
        if (references == kDeepestReference) return false;
        const Aggregate* const owner = evaluation_.keep(binding.value);
        const std::vector<Member> members = membersOf(*owner);
        call_.budget().spend(2 * members.size());
        return std::ranges::all_of(members, [&](const Member& member) {
            return collect({member.value, member.node, {&member.expression, owner, owner}}, references + 1);
        });
    }

    struct IgnoringCase {
        bool operator()(std::string_view a, std::string_view b) const { return base::compareIgnoringCase(a, b) < 0; }
    };
    const std::set<std::string, IgnoringCase>& names() const { return names_; }

private:
    bool collect(const Node& node, const Evaluation::Place& place, std::size_t references) {
        const Evaluation::Level level(evaluation_, Evaluation::kCallLevels);
        if (node.isReference()) return collectReference(node, place, references);
        const bool goesDeeper = (node.kind == Kind::List || node.kind == Kind::Record) && !node.operands.empty();
        if (goesDeeper && references++ == kDeepestReference) return false;
        for (const Node& operand : node.operands)
            if (!collect(operand, place, references)) return false;
        return true;
    }

    bool collectReference(const Node& node, const Evaluation::Place& place, std::size_t references) {
        const Aggregate* start = node.kind == Kind::RootName ? evaluation_.root() : place.scope;
        if (node.kind == Kind::Select) {
            const Value owner = evaluation_.runAtDepth(node.operands.front(), place, references);
            if (call_.recover()) return false;
            if (owner.isUndefined()) return note(grammar::print(node, call_.context().release, grammar::Syntax::New));
            if (owner.type() != Type::Ad) return false;
            start = evaluation_.keep(owner);
        }
        const auto found = evaluation_.findFrom(start, node.name);
        if (!found) return note(node.name);
        return references < kDeepestReference && collect(*found, references + 1);
    }

    bool note(const std::string& name) {
        call_.budget().spend(name.size());
        names_.insert(name);
        return true;
    }

    Call& call_;
    Evaluation& evaluation_;
    std::set<std::string, IgnoringCase> names_;
    std::vector<std::pair<const Node*, const Aggregate*>>
        path_;  ///< The definitions being searched, with their scopes.
};

/// What the first argument refers to, if it is a reference to something.
std::optional<Evaluation::Binding> referent(Call& call) {
    if (!call.node(0).isReference()) return std::nullopt;
    std::optional<Evaluation::Binding> found = call.evaluation().resolveAndStray(call.node(0), call.place());
    return call.recover() || (found && found->failed) ? std::nullopt : found;
}

Value unresolvedFunction(Call& call) {
    if (!call.node(0).isReference()) return Value::error();
    const std::optional<Evaluation::Binding> found = referent(call);
    if (!found) return Value::undefined();
    if (call.size() > 1 && call[1].type != Type::String) return call.evaluation().abandon();
    const Regex regex = compilePattern(call, 1, "i");
    if (!regex.problem().empty()) return Value::error();

    UnresolvedNames unresolved(call);
    std::string text;
    if (unresolved.collect(*found, 0))
        for (std::string_view name : unresolved.names()) {
            constexpr std::string_view kTargetPrefix = "TARGET.";
            if (base::startsWithName(name, kTargetPrefix)) name.remove_prefix(kTargetPrefix.size());
            text.append(text.empty() ? "" : ",").append(name);
            if (call.size() == 1) continue;
            const std::optional<Regex::Groups> groups = regex.find(name, 0, Regex::Start::NotEmpty, call.budget());
            if (groups && !groups->empty()) return Value::ofBoolean(true);
        }
    return call.size() == 1 ? call.result(std::move(text)) : Value::ofBoolean(false);
}

/// A list of the values of the first argument in each ad, or undefined or error if there is no list of ads.
Value evalInEachContextFunction(Call& call) {
    const Evaluation::Binding expression =
        referent(call).value_or(Evaluation::Binding{{}, &call.node(0), call.place()});
    const View ads = call[1];
    call.recover();
    if (ads.type != Type::List) return ads.type == Type::Undefined ? Value::undefined() : Value::error();
    std::vector<Value> results;
    for (std::size_t i = 0; i < memberCount(ads); ++i) {
        Value ad = call.member(ads, i);
        if (call.recover()) ad = Value::error();
        if (ad.type() == Type::Ad)
            results.push_back(call.evaluation().asMember(call.evaluation().runInside(ad, expression)));
        else
            results.push_back(ad.isUndefined() ? ad : Value::error());
    }
    return computedList(std::move(results));
}

Value countMatchesFunction(Call& call) {
    const Value results = evalInEachContextFunction(call);
    if (results.type() != Type::List) return results.isUndefined() ? Value::ofInteger(0) : Value::error();
    return Value::ofInteger(std::ranges::count(results.view().aggregate->members, Truth::True,
                                               [](const Member& member) { return truthOf(member.value.view()); }));
}

}  // namespace

FunctionFamily expressionFunctions() {
    constexpr TypeSet kAnything = kAnyValue | Type::Undefined | Type::Error;
    const std::vector<Parameter> inEach{{"expression", kAnything}, {"ads", Type::List}};
    // clang-format off
    return {"Expressions", {
        {"ifThenElse", {{"condition", kNumbers}, {"then", kAnything}, {"else", kAnything}}, kAnything, Strictness::Own,
         "Evaluates one branch. An undefined condition gives undefined.", ifThenElseFunction, Needs::Interpreter},
        {"debug", {{"value", kAnything}}, kAnything, Strictness::Own,
         "The value; HTCondor also logs how it came about.", [](Call& call) { return call.value(0); }},
        {"eval", {{"text", kAnyValue}}, kAnything, Strictness::Rejects,
         "Reads the text in new syntax and evaluates it.", evalFunction, Needs::Scope},
        {"unparse", {{"attribute", kAnything}}, Type::String, Strictness::Own,
         "The text of an attribute in new syntax; empty if the ad has none.", unparseFunction, Needs::Scope},
        {"unresolved", {{"attribute", kAnything}, {"pattern", Type::String, Parameter::Optional}},
         TypeSet(Type::String) | Type::Boolean | Type::Undefined, Strictness::Own,
         "The names that an attribute needs and the ad lacks, or whether one matches the pattern.",
         unresolvedFunction, Needs::Scope, htcondor::Behaviour::UnresolvedFunction},
        {"evalInEachContext", inEach, TypeSet(Type::List) | Type::Undefined, Strictness::Own,
         "The values of the expression in each ad.", evalInEachContextFunction, Needs::Scope,
         htcondor::Behaviour::EvalInEachContextFunction},
        {"countMatches", inEach, Type::Integer, Strictness::Own,
         "In how many of the ads the expression is true; 0 for an undefined list.", countMatchesFunction, Needs::Scope,
         htcondor::Behaviour::CountMatchesFunction},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
