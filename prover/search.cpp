#include "prover/search.h"

#include <algorithm>
#include <cmath>

namespace holdcheck::prover {
namespace {

constexpr int kMostRounds = 14;

using Confirm = std::function<bool(const ProofJob&)>;

/// The dial's round values, and then the present value with fewer and fewer digits lost.
std::vector<double> valuesToTry(const Dial& dial, double present) {
    std::vector<double> values = dial.values;
    for (const double step : {86400.0, 3600.0, 1024.0, 1000.0, 600.0, 100.0, 60.0, 10.0, 1.0, 0.1, 0.01}) {
        if (step < 1 && dial.variable.isWhole()) break;
        values.insert(values.end(), {std::ceil(present / step) * step, std::floor(present / step) * step});
    }
    std::erase_if(values, [&](double value) {
        return value < dial.variable.low() || value > dial.variable.high() ||
               (dial.variable.isWhole() && value != std::floor(value));
    });
    return values;
}

/// Turns each dial to the first of its values at which `kept` and `accepts` still hold.
Assignment rounded(JobWorld& world, Assignment assignment, const std::vector<Fact>& kept,
                   const std::function<bool(const Assignment&)>& accepts) {
    const std::vector<Dial>& dials = world.space.dials();
    // Twice, since one value may leave room for another.
    std::vector<Dial> turns;
    for (int pass = 0; pass < 2; ++pass)
        std::ranges::remove_copy_if(dials, std::back_inserter(turns), &Dial::comesLast);
    std::ranges::copy_if(dials, std::back_inserter(turns), &Dial::comesLast);
    const std::vector<const TermNode*> nodes = nodesUnder(world.theory.formula(), kept);
    for (const Dial& dial : turns) {
        const std::vector<const TermNode*> moved = nodesOver(nodes, dial.variable);
        const double present = assignment.valueOf(dial.variable);
        std::vector<double> values = valuesToTry(dial, present);
        values.push_back(present);
        for (const double value : values) {
            assignment.set(dial.variable, value);
            assignment.recompute(moved);
            if (value == present) break;
            if (std::ranges::all_of(kept, [&](Fact fact) { return assignment.holds(fact); }) && accepts(assignment))
                break;
        }
    }
    assignment.recompute();
    return assignment;
}

/// The example, rounded if the real evaluator agrees. Nothing if it does not even agree with the solver's own.
std::optional<ProofJob> confirmedExample(JobWorld& world, Fact goal, const Assignment& found,
                                         const std::vector<Wish>& wishes, const Confirm& confirms) {
    std::vector<Fact> kept = world.theory.formula().requirements();
    kept.push_back(goal);
    for (const Wish& wish : wishes) {
        if (wish.weight != Weight::Typical && found.holds(wish.fact)) kept.push_back(wish.fact);
    }
    // Rounding can move an example off a threshold, but mends no wrong guess at a function.
    const bool isReal = confirms(world.space.exampleFor(found));
    if (!isReal && world.theory.hasOpaqueCalls()) return std::nullopt;
    const auto withDoubts = [&](const Assignment& assignment) {
        ProofJob example = world.space.exampleFor(assignment);
        for (const Wish& wish : wishes) {
            if (!wish.doubt.empty() && !assignment.holds(wish.fact)) example.doubts.push_back(wish.doubt);
        }
        return example;
    };
    ProofJob quick = withDoubts(rounded(world, found, kept, [](const Assignment&) { return true; }));
    if (confirms(quick)) return quick;
    if (!isReal) return std::nullopt;
    return withDoubts(rounded(world, found, kept, [&](Assignment tried) {
        tried.recompute();
        return confirms(world.space.exampleFor(tried));
    }));
}

/// That every string of the job is one of `samples`, for which the opaque functions have been asked.
Fact usesOnly(JobWorld& world, const Samples& samples) {
    Fact all = samples.areOnDates;
    for (const Symbolic& value : world.space.values()) {
        if (value.isString.isFalse() || value.known) continue;
        Fact isSample;
        for (const std::string& sample : samples.strings)
            isSample = isSample || equal(value.text, world.theory.constant(evaluator::Value::ofString(sample)).text);
        all = all && implies(value.isString, isSample);
    }
    return all;
}

/// That some number of the job is not what it was.
Fact movesAway(const std::vector<Dial>& dials, const Assignment& assignment) {
    Fact moves;
    for (const Dial& dial : dials) {
        const auto whole = static_cast<std::int64_t>(std::floor(assignment.valueOf(dial.variable)));
        if (!dial.comesLast) moves = moves || less(dial.variable, whole) || atMost(whole + 1, dial.variable);
    }
    return moves;
}

}  // namespace

Sought seek(JobWorld& world, Fact goal, Solver& solver, const Confirm& confirms) {
    if (goal.isFalse()) return {.isImpossible = true};
    const std::vector<Wish> wishes = world.space.wishes();
    std::vector<Fact> wished;
    wished.reserve(wishes.size());
    for (const Wish& wish : wishes) wished.push_back(wish.fact);

    // Both narrow the search, so with either in force nothing is proved.
    Fact onSamples = true;
    Fact untried = true;
    bool hasSampled = false;
    for (int round = 0; round < kMostRounds; ++round) {
        const Solution solution = solver.solve(world.theory.formula(), goal && onSamples && untried, wished);
        if (solution.isImpossible && (onSamples && untried).isTrue()) return {.isImpossible = true};
        if (solution.isImpossible && std::exchange(onSamples, true).isTrue()) break;
        if (solution.isImpossible) continue;
        if (!solution.assignment)
            return {.whyUndecided =
                        solver.isOutOfTime() ? "the solver's time ran out" : "the solver could not decide it"};
        if (std::optional<ProofJob> example = confirmedExample(world, goal, *solution.assignment, wishes, confirms))
            return {.example = std::move(example)};

        const bool hasLearnt = world.theory.learnFrom(*solution.assignment);
        if (world.theory.hasOpaqueCalls() && !std::exchange(hasSampled, true)) {
            onSamples = usesOnly(world, world.theory.learnFromSamples());
        } else if (!hasLearnt) {
            untried = untried && movesAway(world.space.dials(), *solution.assignment);
        }
    }
    return {.whyUndecided =
                world.theory.hasOpaqueCalls()
                    ? "it rests on a function or a step that has no formula, and no real job was found to show it"
                    : "the jobs that show it in exact arithmetic do not show it once reals are rounded"};
}

}  // namespace holdcheck::prover
