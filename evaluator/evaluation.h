#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "evaluator/aggregate.h"
#include "evaluator/budget.h"
#include "evaluator/interpreter.h"

namespace holdcheck::evaluator {

/// The state of the interpreter during one evaluation. Only it and the built-in functions use this.
class Evaluation {
public:
    /// Where a node stands. Either ad is null for the members of a list that was copied out of its ad.
    struct Place {
        const grammar::ExpressionPtr* expression = nullptr;
        const Aggregate* written = nullptr;  ///< The ad that holds the node.
        const Aggregate* scope = nullptr;    ///< The ad in which its names are looked up first.
    };

    /// What a name or a member stands for: `node` at `place`, or else `value`.
    struct Binding {
        Value value;
        const grammar::Node* node = nullptr;
        Place place;
        bool failed = false;  ///< An error from selecting in what is neither an ad nor a list.
    };

    /// Counts a step, and towards kEvaluationDepth for as long as it lives.
    class Level {
    public:
        Level(Evaluation& evaluation, std::size_t levels);
        ~Level() { depth_ -= levels_; }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;

    private:
        std::size_t& depth_;
        std::size_t levels_;
    };
    /// A call takes about this many times the stack of an operator.
    static constexpr std::size_t kCallLevels = 3;

    Evaluation(const Ad& ad, const Context& context, Observer* observer);

    const Context& context() const { return context_; }
    Budget& budget() { return budget_; }
    const Aggregate* my() const { return sides_[0]; }

    // interpreter.cpp
    Value run(const grammar::Node& node, const Place& place);
    Value run(const Binding& binding) {
        return binding.node != nullptr ? run(*binding.node, binding.place) : binding.value;
    }
    Value runUnobserved(const grammar::Node& node, const Place& place);
    /// As run(), as if just so many references led here.
    Value runAtDepth(const grammar::Node& node, const Place& place, std::size_t references);
    /// As run(), counted as one more reference.
    Value follow(const Binding& binding);
    /// Makes everything an error from here on, as a cycle does.
    Value abandon();
    /// Goes on after abandon(), as subscripts and a few functions do. Tells whether that was needed.
    bool recover();
    /// Whether a reference led back to an attribute that was being evaluated, and was undefined for that.
    bool metCycle() const { return metCycle_; }
    /// A number in [0, 1) that depends only on the seed, the clock and how many were drawn before.
    double draw();

    // scopes.cpp
    /// Searches `ad` alone.
    std::optional<Binding> findIn(const Aggregate& ad, std::string_view name);
    /// Searches `ad`, the special names and the ads around it.
    std::optional<Binding> findFrom(const Aggregate* ad, std::string_view name);
    /// The same, then the other side of the match.
    std::optional<Binding> findBare(const Aggregate* ad, std::string_view name);
    /// What a Name, RootName or Select refers to.
    std::optional<Binding> resolve(const grammar::Node& reference, const Place& place);
    /// The same, for functions that take a reference. HTCondor then fails to return from the ad in which the search
    /// ended, so names are looked up there for the rest of the attribute being evaluated.
    std::optional<Binding> resolveAndStray(const grammar::Node& reference, const Place& place);
    /// The ad in which names at `place` are now looked up first.
    const Aggregate* scopeAt(const Place& place) const { return strayedTo_ != nullptr ? strayedTo_ : place.scope; }
    /// A member of `list`, with its names looked up in `scope`.
    static Binding memberOf(const Aggregate& list, std::size_t index, const Aggregate* scope,
                            const htcondor::Release& release);
    /// Evaluates as if `ad` were the ad being asked; an abandoned evaluation gives a plain error.
    Value runInside(const Value& ad, Binding binding);
    /// The same for `ad[name]`.
    Value attributeOf(const Value& ad, std::string_view name);
    /// A value that no longer refers to any ad around it.
    Value detach(const Value& value);
    /// The same for a value that goes into a computed list.
    Value asMember(const Value& value);
    /// Keeps `ad` alive to the end of the evaluation, so that it can serve as a scope.
    const Aggregate* keep(const Value& ad);
    const Aggregate* root() const { return root_; }

private:
    /// An ad whose bare names fall back to another.
    struct Fallback {
        const Aggregate* from = nullptr;
        const Aggregate* to = nullptr;
    };

    Value dispatch(const grammar::Node& node, const Place& place);
    Value dispatchOneDeeper(const grammar::Node& node, const Place& place);
    void report(const Value& value);
    Value reference(const grammar::Node& node, const Place& place);
    Value followUnlessCyclic(const Binding& binding);
    Value subscript(const grammar::Node& node, const Place& place);
    Value unary(const grammar::Node& node, const Place& place);
    Value binary(const grammar::Node& node, const Place& place);
    Value conditional(const grammar::Node& node, const Place& place);
    Value call(const grammar::Node& node, const Place& place);
    Value aggregate(const grammar::Node& node, const Place& place);

    void arrangeMatch(const Ad& ad, const Ad& target);
    std::optional<Binding> select(const Value& owner, std::string_view name, const Place& place);
    Value selectInEach(const Aggregate& list, std::string_view name, const Place& place);
    Value placedIn(const Value& value, const Aggregate& ad);

    const Context& context_;
    Observer* observer_;
    Budget budget_;
    std::vector<std::shared_ptr<const Aggregate>> kept_;
    std::array<const Aggregate*, 2> sides_{};  ///< MY, and TARGET if there is one.
    const Aggregate* root_ = nullptr;
    Fallback visited_;  ///< Of the ad that runInside() is in.
    const Aggregate* lastSearched_ = nullptr;
    const Aggregate* strayedTo_ = nullptr;
    std::vector<const grammar::Node*> beingEvaluated_;  ///< The attributes, on releases that look for cycles.
    std::size_t depth_ = 0;
    std::size_t references_ = 0;
    std::uint64_t draws_ = 0;
    bool abandoned_ = false;
    bool metCycle_ = false;
};

}  // namespace holdcheck::evaluator
