#include "prover/differences.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "grammar/printer.h"
#include "prover/search.h"
#include "simulator/report/labels.h"

namespace holdcheck::prover {
namespace {

/// Past this many of one question, only a direction that has not been seen is sought.
constexpr std::size_t kMostKinds = 12;

/// Whether the number is one of a few constants, as a subcode chosen by `ifThenElse` is.
bool isEnumerated(Number number) {
    std::set<const TermNode*> seen;
    std::vector<Term> waiting{number};
    while (!waiting.empty()) {
        const TermNode* const node = waiting.back().node;
        waiting.pop_back();
        if (node == nullptr || !seen.insert(node).second) continue;
        if (node->operation != Operation::Choose) return false;
        waiting.insert(waiting.end(), node->operands.begin() + 1, node->operands.end());
    }
    return true;
}

Fact actAlike(const Answer& old, const Answer& changed) {
    const Symbolic& left = old.detail;
    const Symbolic& right = changed.detail;
    const Fact bothNumbers = (left.isInteger || left.isReal) && (right.isInteger || right.isReal);
    const Fact sameDetail =
        identical(left, right) || (!bothNumbers.isFalse() && bothNumbers && equal(left.asReal(), right.asReal()));
    return equal(old.action, changed.action) && equal(old.code, changed.code) && sameDetail;
}

/// The rule that acted; for a side where none did, the one that stands where the other side's does.
const RuleSteps* ruleToShow(const std::vector<RuleSteps>& rules, const Treatment& own, const Treatment& other,
                            const std::vector<RuleSteps>& otherRules) {
    for (const std::string& name : {own.rule, other.rule}) {
        const auto found =
            std::ranges::find_if(rules, [&](const RuleSteps& each) { return base::sameName(each.rule, name); });
        if (found != rules.end()) return &*found;
    }
    const auto theirs = std::ranges::find(otherRules, other.rule, &RuleSteps::rule);
    if (theirs == otherRules.end() || std::ranges::count(rules, theirs->role, &RuleSteps::role) != 1) return nullptr;
    return &*std::ranges::find(rules, theirs->role, &RuleSteps::role);
}

/// The clauses of a chain of `||`, as far as they were evaluated.
std::vector<const evaluator::Step*> clausesOf(const evaluator::Step& chain) {
    std::vector<const evaluator::Step*> clauses;
    for (std::vector waiting{&chain}; !waiting.empty();) {
        const evaluator::Step* const step = waiting.back();
        waiting.pop_back();
        if (step->node->op != grammar::Op::Or) {
            clauses.push_back(step);
            continue;
        }
        for (const auto& operand : std::views::reverse(step->operands)) waiting.push_back(&operand);
    }
    return clauses;
}

/// Every clause of a rule that stays quiet is false. Those worth showing are the ones that the other side lacks.
std::vector<base::Label> linesOfChangedClauses(const evaluator::Step& quiet, const RuleSteps* other) {
    constexpr std::size_t kMostLabels = 12;
    if (other == nullptr) return linesOf(quiet);
    std::set<std::string> theirs;
    grammar::forEachNode(other->condition.expression->root, [&](const grammar::Node& node) {
        if (node.op != grammar::Op::Or) return;
        for (const grammar::Node& clause : node.operands) {
            if (clause.bare().op != grammar::Op::Or) theirs.insert(grammar::print(clause.bare()));
        }
    });
    std::vector<base::Label> lines;
    for (const evaluator::Step* clause : clausesOf(quiet)) {
        if (lines.size() < kMostLabels && !theirs.contains(grammar::print(*clause->node)))
            std::ranges::move(linesOf(*clause), std::back_inserter(lines));
    }
    return lines.empty() || theirs.empty() ? linesOf(quiet) : lines;
}

std::vector<base::Label> valueLine(const evaluator::Step& step) {
    const base::Location place = step.expression->locate(*step.node);
    return place ? std::vector{base::Label{place, simulator::briefly(step.value)}} : std::vector<base::Label>();
}

void addNamesIn(const evaluator::Step& root, base::NameMap<bool>& names) {
    for (std::vector waiting{&root}; !waiting.empty();) {
        const evaluator::Step* const step = waiting.back();
        waiting.pop_back();
        if (step->node->isReference()) names.emplace(step->node->name, true);
        for (const evaluator::Step& operand : step->operands) waiting.push_back(&operand);
    }
}

class DifferenceSearch {
public:
    DifferenceSearch(const Question& question, const ProofSubject& old, const ProofSubject& changed, Solver& solver,
                     Comparison& comparison)
        : question_(question), subjects_{&old, &changed}, solver_(solver), comparison_(comparison) {}

    void searchAt(Stage stage) {
        JobWorld world(*subjects_[0], *subjects_[1], stage);
        bool computesAlike =
            world.theory.takeIdealisedSteps().empty() || subjects_[0]->queueKey() == subjects_[1]->queueKey();
        std::array<Answer, 2> answers{question_.ask(world.sides[0])};
        const std::set<std::string> oldSteps = world.theory.takeIdealisedSteps();
        answers[1] = question_.ask(world.sides[1]);
        computesAlike = computesAlike && oldSteps == world.theory.takeIdealisedSteps();
        const Fact alike = actAlike(answers[0], answers[1]);
        const Fact sameWords = identical(answers[0].reason, answers[1].reason);
        if (!alike.isTrue() || !computesAlike) comparison_.idealised.add(world.theory.idealised());
        if ((alike && sameWords).isTrue()) return;
        const Fact isAsked =
            question_.needsQueuedJob() ? world.sides[0].isQueued() && world.sides[1].isQueued() : Fact(true);
        countsSubcodes_ = isEnumerated(answers[0].detail.integer) && isEnumerated(answers[1].detail.integer);

        const Sought last = findEach(world, answers, isAsked && !alike, differences_, false);
        if (!last.isImpossible) undecidedStages_[last.whyUndecided].emplace_back(phraseFor(stage));
        // Wording has no part in the verdict, so what is undecided of it is passed over.
        findEach(world, answers, isAsked && alike && !sameWords, wordings_, true);
    }

    void report() {
        for (const auto& [why, stages] : undecidedStages_) {
            comparison_.undecided.push_back(
                fmt::format("{}, for a job that is {}: {}", question_.topic(), base::listed(stages, "or"), why));
        }
        for (Difference& each : differences_) comparison_.differences.push_back(std::move(each));
        for (Difference& each : wordings_) comparison_.wordings.push_back(std::move(each));
    }

private:
    using Treatments = std::array<Treatment, 2>;

    Sought findEach(JobWorld& world, const std::array<Answer, 2>& answers, Fact goal, std::vector<Difference>& found,
                    bool isWording) {
        for (const Difference& known : found) goal = goal && !isOfKind(answers, known.treatments);
        const auto isNewKind = [&](const ProofJob& example) {
            const std::array replays{Replay(*subjects_[0], 0, example), Replay(*subjects_[1], 1, example)};
            if (question_.needsQueuedJob() && (replays[0].isRefused() || replays[1].isRefused())) return false;
            const Treatments treatments{question_.replay(replays[0]), question_.replay(replays[1])};
            const bool isAlike = treatments[0].actsLike(treatments[1]);
            return (isWording ? isAlike && treatments[0].reason != treatments[1].reason : !isAlike) &&
                   std::ranges::none_of(
                       found, [&](const Difference& known) { return isOneKind(known.treatments, treatments); });
        };
        while (true) {
            if (found.size() >= kMostKinds) {
                comparison_.hasMore = true;
                if (isWording) return {};
                for (const Difference& known : found) goal = goal && !goesThatWay(answers, known.direction());
            }
            Sought sought = seek(world, goal, solver_, isNewKind);
            if (!sought.example) return sought;
            found.push_back(describe(std::move(*sought.example), isWording));
            goal = goal && !isOfKind(answers, found.back().treatments);
        }
    }

    static Fact goesThatWay(const std::array<Answer, 2>& answers, Direction direction) {
        if (direction == Direction::Neither) return equal(answers[0].severity, answers[1].severity);
        return direction == Direction::Stricter ? less(answers[0].severity, answers[1].severity)
                                                : less(answers[1].severity, answers[0].severity);
    }

    bool isOneKind(const Treatments& left, const Treatments& right) const {
        return std::ranges::equal(left, right, [&](const Treatment& one, const Treatment& other) {
            return one.action == other.action && one.code == other.code && base::sameName(one.rule, other.rule) &&
                   (!countsSubcodes_ || one.subcode == other.subcode);
        });
    }

    Fact isOfKind(const std::array<Answer, 2>& answers, const Treatments& treatments) const {
        Fact is = true;
        for (const std::size_t side : {0, 1}) {
            const Treatment& treatment = treatments[side];
            is = is && answers[side].does(treatment.action) && equal(answers[side].code, treatment.code) &&
                 equal(answers[side].rule, numberForRule(treatment.rule));
            if (countsSubcodes_ && treatment.action != Action::Sets)
                is = is && equal(answers[side].detail.integer, treatment.subcode);
        }
        return is;
    }

    Difference describe(ProofJob example, bool isWording) const {
        const std::array replays{Replay(*subjects_[0], 0, example), Replay(*subjects_[1], 1, example)};
        Difference made{.treatments = {question_.replay(replays[0]), question_.replay(replays[1])},
                        .example = std::move(example)};
        const auto& [old, changed] = made.treatments;
        made.kind = isWording                    ? Difference::Kind::Wording
                    : old.action == Action::Sets ? Difference::Kind::Value
                                                 : Difference::Kind::Action;
        made.policy = changed.rule.empty() ? old.rule : changed.rule;
        const bool isOneRule = old.action == changed.action && old.code == changed.code && old.rule == changed.rule;
        const std::array rules{question_.explain(replays[0]), question_.explain(replays[1])};
        base::NameMap<bool> read;
        for (const std::size_t side : {0, 1}) {
            const RuleSteps* rule =
                ruleToShow(rules[side], made.treatments[side], made.treatments[1 - side], rules[1 - side]);
            if (rule == nullptr) continue;
            const std::optional<evaluator::Step>& part = isWording ? rule->reason : rule->subcode;
            addNamesIn(rule->condition, read);
            if (part) addNamesIn(*part, read);
            if (made.kind == Difference::Kind::Value) {
                made.lines[side] = valueLine(rule->condition);
            } else if (!isWording && !isOneRule) {
                const bool isQuiet = made.treatments[side].action == Action::None && rule->condition.value.isNumber();
                const RuleSteps* other =
                    ruleToShow(rules[1 - side], made.treatments[1 - side], made.treatments[side], rules[side]);
                made.lines[side] = isQuiet ? linesOfChangedClauses(rule->condition, other) : linesOf(rule->condition);
            } else if (part) {
                made.lines[side] = isWording ? valueLine(*part) : linesOf(*part);
            }
        }
        // That the job lacks what only other rules read is not worth saying, unless a transform has changed too.
        if (subjects_[0]->queueKey() == subjects_[1]->queueKey()) {
            std::erase_if(made.example->attributes, [&](const ExampleAttribute& each) {
                return each.values[0].isUndefined() && each.values[1].isUndefined() && !read.contains(each.name);
            });
        }
        return made;
    }

    const Question& question_;
    std::array<const ProofSubject*, 2> subjects_;
    Solver& solver_;
    Comparison& comparison_;
    bool countsSubcodes_ = false;
    std::vector<Difference> differences_;
    std::vector<Difference> wordings_;
    std::map<std::string, std::vector<std::string>> undecidedStages_;  ///< By why.
};

}  // namespace

void findDifferences(const Question& question, const ProofSubject& old, const ProofSubject& changed, Solver& solver,
                     Comparison& comparison) {
    DifferenceSearch search(question, old, changed, solver, comparison);
    for (const Stage stage : question.stages()) search.searchAt(stage);
    search.report();
}

std::vector<base::Label> linesOf(const evaluator::Step& step) {
    base::Diagnostic holder;
    simulator::labelDecidingClauses(holder, step);
    // A literal, such as the `false` that ends a chain of rules, tells nothing.
    const auto isLiteral = [](const base::Label& label) { return base::sameName(label.location.text(), label.text); };
    if (!std::ranges::all_of(holder.labels, isLiteral)) std::erase_if(holder.labels, isLiteral);
    return std::move(holder.labels);
}

}  // namespace holdcheck::prover
