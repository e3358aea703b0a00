#include "prover/logic/solver.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"

namespace holdcheck::prover {
namespace {

using std::chrono::milliseconds;

/// How long Z3 may overrun its own timer before it is killed.
constexpr milliseconds kGrace(3000);
/// No one question may use up the allowance.
constexpr int kQuickShare = 30;
constexpr int kLongShare = 6;

}  // namespace

Solver::Solver(base::Seconds allowance)
    : allowance_(std::chrono::seconds(std::min(allowance, base::kDay))),
      deadline_(std::chrono::steady_clock::now() + allowance_),
      process_(std::make_unique<Z3Process>()) {}

bool Solver::isOutOfTime() const { return std::chrono::steady_clock::now() >= deadline_; }

std::optional<std::string> Solver::ask(std::string_view commands, milliseconds patience) {
    if (!process_) return std::nullopt;
    std::optional<std::string> reply =
        process_->ask(commands, std::min(deadline_, std::chrono::steady_clock::now() + patience + kGrace));
    if (!reply) process_.reset();
    return reply;
}

Solver::Answer Solver::check(std::string_view command, milliseconds patience) {
    const std::string reply =
        ask(fmt::format("(set-option :timeout {})\n{}", patience.count(), command), patience).value_or("");
    const std::string_view word = base::trim(reply);
    return word == "sat" ? Answer::Possible : word == "unsat" ? Answer::Impossible : Answer::Unknown;
}

bool Solver::load(const SolverScript& script) {
    if (isOutOfTime()) return false;
    if (!process_) {
        process_ = std::make_unique<Z3Process>();
        holdsScript_ = false;
    }
    const std::string_view start = holdsScript_ ? "(set-option :timeout 4294967295)\n(pop)"
                                                : "(set-option :produce-unsat-cores true)\n"
                                                  "(set-option :pp.decimal true)\n"
                                                  "(set-option :pp.decimal_precision 20)";
    holdsScript_ = true;
    // Any reply is a complaint, and an answer to part of a script would be no proof.
    if (ask(fmt::format("{}\n(push)\n{}", start, script.text), allowance_) == "") return true;
    process_.reset();
    return false;
}

std::optional<Assignment> Solver::readAssignment(const Formula& formula, const SolverScript& script) {
    Assignment assignment(formula);
    if (!script.variables.empty()) {
        std::string names;
        for (const TermNode* variable : script.variables) names += fmt::format(" t{}", variable->id);
        const std::optional<std::vector<double>> values =
            readValues(ask(fmt::format("(get-value ({}))", names), allowance_).value_or(""), script.variables.size());
        if (!values) return std::nullopt;
        for (std::size_t i = 0; i < values->size(); ++i) assignment.set({script.variables[i]}, (*values)[i]);
    }
    assignment.recompute();
    return assignment;
}

bool Solver::grantWishes(std::size_t count) {
    std::vector<std::size_t> kept(count);
    std::iota(kept.begin(), kept.end(), 0);
    while (!kept.empty()) {
        std::string names;
        for (const std::size_t wish : kept) names += fmt::format(" w{}", wish);
        const Answer answer = check(fmt::format("(check-sat-assuming ({}))", names), allowance_ / kQuickShare);
        if (answer != Answer::Impossible) return answer == Answer::Possible;
        const std::vector<std::size_t> core = readCore(ask("(get-unsat-core)", allowance_).value_or(""));
        if (core.empty() || std::erase(kept, std::ranges::max(core)) == 0) return false;
    }
    return false;
}

Solution Solver::solve(const Formula& formula, Fact goal, const std::vector<Fact>& wishes) {
    if (goal.isFalse()) return {.isImpossible = true};
    const SolverScript script = scriptFor(formula, goal, wishes);
    if (!load(script)) return {};
    Answer answer = check("(check-sat)", allowance_ / kQuickShare);
    if (answer == Answer::Impossible) return {.isImpossible = true};
    Solution solution;
    if (answer == Answer::Possible) solution.assignment = readAssignment(formula, script);

    // Wishes fix variables, so they often settle what was too hard without them.
    if ((process_ || load(script)) && grantWishes(wishes.size())) {
        if (std::optional<Assignment> wished = readAssignment(formula, script)) solution.assignment = std::move(wished);
    }
    for (const std::string_view method :
         {"(check-sat-using qfnra-nlsat)", "(check-sat-using (then simplify propagate-values solve-eqs smt))"}) {
        if (solution.assignment || (!process_ && !load(script))) break;
        answer = check(method, allowance_ / kLongShare);
        if (answer == Answer::Impossible) return {.isImpossible = true};
        if (answer == Answer::Possible) solution.assignment = readAssignment(formula, script);
    }
    return solution;
}

}  // namespace holdcheck::prover
