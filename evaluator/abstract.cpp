#include "evaluator/abstract.h"

#include <algorithm>
#include <unordered_map>

#include "evaluator/domain/calls.h"
#include "evaluator/domain/guards.h"
#include "evaluator/domain/simple_bounds.h"
#include "evaluator/fast/frame.h"
#include "evaluator/fast/watch.h"
#include "evaluator/references.h"

namespace holdcheck::evaluator {
namespace {

/// Memory that one analysis leaves to the next on its thread, so that they need not allocate.
struct AnalysisMemory {
    std::vector<std::unique_ptr<Findings>> findings;  ///< One for each program being visited, outermost first.
    Facts facts;
    std::vector<Slot> references;  ///< The attributes whose expressions are being visited.
};

/// As deep as the stack is sure to allow.
constexpr std::size_t kDeepestAnalysis = base::kTreeDepth.value + base::kNesting.value;

bool isOrdinary(View value) { return value.isNumber() && !std::isnan(value.number()); }

class Analysis {
public:
    Analysis(const AbstractAd& ads, const htcondor::Release& release, const BoundsObserver* observer, bool usesGuards,
             AnalysisMemory& memory)
        : ads_(ads),
          context_{.release = release, .now = ads.now.low, .maps = ads.maps},
          observer_(observer),
          memory_(memory),
          usesGuards_(usesGuards) {
        memory.facts.keepFirst(0);
        memory.references.clear();
    }

    AbstractOutcome run(const Program& program) {
        AbstractOutcome outcome;
        visitApart(program, program.root(), outcome.bounds);
        if (mayStray_) return {.bounds = Bounds::anything(), .mayMeetNaN = true};
        outcome.bounds.error = outcome.bounds.error || mayAbandon_;
        outcome.mayMeetNaN = mayMeetNaN_;
        outcome.mustMeetNaN = mustMeetNaN_ && !mayAbandon_;
        return outcome;
    }

private:
    /// Visits with findings of its own, which leaves those in use as they are.
    void visitApart(const Program& program, const Instruction& instruction, Bounds& result) {
        if (level_ == memory_.findings.size()) memory_.findings.push_back(std::make_unique<Findings>());
        Findings* const outerFindings = std::exchange(findings_, memory_.findings[level_++].get());
        const Program* const outerProgram = std::exchange(program_, &program);
        findings_->begin(program);
        const bool depthCounts = program.release.has(htcondor::Behaviour::OperatorsCountAsDepth);
        const std::size_t outerDepth = std::exchange(countedDepth_, depthCounts ? countedDepth_ + program.depth : 0);
        mayAbandon_ = mayAbandon_ || countedDepth_ > program.safeDepth;
        result = visit(instruction);
        countedDepth_ = outerDepth;
        --level_;
        findings_ = outerFindings;
        program_ = outerProgram;
    }

    const Bounds& visit(const Instruction& instruction) {
        base::kAnalysisEffort.check(effort_ += 1 + memory_.facts.size() / 16);
        if (++depth_ > kDeepestAnalysis) base::kAnalysisEffort.refuse();
        Bounds& result = makeEmpty((*findings_)[instruction]);
        if (instruction.folded) {
            visitFolded(instruction, result);
        } else {
            const std::size_t before = unrepeatable_;
            compute(instruction, result);
            if (usesGuards_) applyFacts(instruction, unrepeatable_ == before, result);
            mayMeetNaN_ = mayMeetNaN_ || result.nan;
            if (result.nan && isSurelyReached_ && !inVain_ && result.only()) mustMeetNaN_ = true;
        }
        if (observer_ != nullptr) report(*instruction.node, result);
        --depth_;
        return result;
    }

    const Bounds& visitPerhaps(const Instruction& instruction, bool isSure) {
        const bool outer = std::exchange(isSurelyReached_, isSurelyReached_ && isSure);
        const Bounds& result = visit(instruction);
        isSurelyReached_ = outer;
        return result;
    }

    void applyFacts(const Instruction& instruction, bool isRepeatable, Bounds& result) {
        findings_->setRepeatable(instruction, isRepeatable);
        if (const Bounds* fact = isRepeatable ? memory_.facts.find(instruction) : nullptr) result = meet(result, *fact);
    }

    void visitFolded(const Instruction& instruction, Bounds& result) {
        if (observer_ != nullptr && instruction.code != Code::Constant) {
            const std::size_t knownAggregates = knownAggregates_;
            compute(instruction, result);
            knownAggregates_ = knownAggregates;
            makeEmpty(result);
        }
        giveValue(instruction.constant, result);
    }

    void report(const grammar::Node& written, const Bounds& bounds) const {
        if (bounds.empty()) return;
        if (written.kind == grammar::Kind::Parentheses) report(written.operands.front(), bounds);
        (*observer_)(program_->expression, written, bounds);
    }

    void compute(const Instruction& instruction, Bounds& result) {
        switch (instruction.code) {
        case Code::Attribute:
        case Code::CurrentTime: return readAttribute(instruction, result);
        case Code::OwnAttribute:
            return isDefined(instruction.scopeSlot) ? giveAnything(result) : readAttribute(instruction, result);
        case Code::TargetAttribute: return isDefined(instruction.scopeSlot) ? giveAnything(result) : readTarget(result);
        case Code::Clock: result.integers = ads_.now; return;
        case Code::Member: return visitMember(instruction, result);
        case Code::Unary: return visitUnary(instruction, result);
        case Code::Binary: return visitBinary(instruction, result);
        case Code::Chain: return visitChain(instruction, result);
        case Code::Elvis: return visitElvis(instruction, result);
        case Code::Conditional: return visitConditional(instruction, result);
        case Code::Call:
        case Code::Match:
        case Code::Extreme: return visitCall(instruction, result);
        default: return interpret(instruction, result);
        }
    }

    const Bounds* assumption(Slot slot) const {
        const auto found = std::ranges::find(ads_.assumed, slot, &std::pair<Slot, Bounds>::first);
        return found == ads_.assumed.end() ? nullptr : &found->second;
    }
    bool isInAd(Slot slot) const { return slot < ads_.ad->slotCount() && ads_.ad->at(slot).present; }
    bool isDefined(Slot slot) const { return assumption(slot) != nullptr || isInAd(slot); }

    void readAttribute(const Instruction& instruction, Bounds& result) {
        if (const Bounds* assumed = assumption(instruction.slot)) {
            result = *assumed;
        } else if (isInAd(instruction.slot)) {
            const Ad::Attribute& attribute = ads_.ad->at(instruction.slot);
            attribute.expression ? visitDefinition(instruction.slot, result) : giveValue(attribute.value, result);
        } else if (instruction.code == Code::CurrentTime) {
            result.integers = ads_.now;
        } else if (instruction.code == Code::OwnAttribute) {
            // With a target, what is known of `name` does not hold for `MY.name`.
            if (ads_.unknownTarget) ++unrepeatable_;
            result.undefined = true;
        } else {
            readTarget(result);
        }
    }

    void readTarget(Bounds& result) const {
        if (ads_.unknownTarget) result = Bounds::anything();
        result.undefined = true;
    }

    void visitDefinition(Slot slot, Bounds& result) {
        std::vector<Slot>& references = memory_.references;
        if (references.size() == kMostNestedReferences || std::ranges::count(references, slot) != 0)
            return giveAnything(result);
        const Program& program = programOf(slot);
        references.push_back(slot);
        visitApart(program, program.root(), result);
        references.pop_back();
    }

    const Program& programOf(Slot slot) {
        const Ad::Attribute& attribute = ads_.ad->at(slot);
        if (attribute.compiled) return attribute.compiled->program();
        if (!lowered_) lowered_ = std::make_unique<Lowered>(Lowered{*ads_.ad});
        std::unique_ptr<Program>& program = lowered_->programs[slot];
        if (!program) program = lower(attribute.expression, lowered_->ad, context_.release);
        return *program;
    }

    void giveValue(const Value& value, Bounds& result) {
        if (isAggregate(value.view())) ++knownAggregates_;
        add(result, value);
    }

    /// For what cannot be followed, which might do anything at all.
    void giveAnything(Bounds& result) {
        result = Bounds::anything();
        mayAbandon_ = true;
        ++unrepeatable_;
    }

    /// The interpreter has the answer, if it gets there without touching anything that is not known.
    void interpret(const Instruction& instruction, Bounds& result) {
        bool touchedUnknown = false;
        const auto onName = [&](std::string_view name) {
            const std::optional<Slot> slot = ads_.ad->findSlot(name);
            touchedUnknown = touchedUnknown || (slot && assumption(*slot) != nullptr) ||
                             (ads_.unknownTarget && !(slot && isInAd(*slot)));
        };
        const Nesting nesting{.references = memory_.references.size() + countedDepth_};
        const Watched part =
            watch(program_->expression, instruction.node->bare(), *ads_.ad, context_, nesting, budget_, onName);
        mayStray_ = mayStray_ || part.mayHaveStrayed ||
                    (touchedUnknown && callsFunctionNeeding(*instruction.node, Needs::Scope));
        if (touchedUnknown || !part.standsAlone || part.readUnnamed ||
            (part.readClock && ads_.now.low != ads_.now.high))
            return giveAnything(result);
        giveValue(part.value, result);
        mayMeetNaN_ = mayMeetNaN_ || part.metNaN;
    }

    void visitMember(const Instruction& instruction, Bounds& result) {
        const Instruction& operand = instruction.operand(0);
        const Bounds& base = visit(operand);
        if (!base.other) {
            for (const Piece& piece : Pieces(base))
                (piece.type() == Type::Undefined ? result.undefined : result.error) = true;
            return;
        }
        const bool isAttribute = operand.code == Code::Attribute && !isDefined(instruction.slot);
        if (isAttribute && (assumption(operand.slot) != nullptr || !isInAd(operand.slot))) {
            result = Bounds::anything();
            return;
        }
        const std::optional<View> member =
            isAttribute && !ads_.unknownTarget ? plainMember(instruction, *ads_.ad) : std::nullopt;
        member ? giveValue(copyOf(*member), result) : interpret(instruction, result);
    }

    void visitUnary(const Instruction& instruction, Bounds& result) {
        for (const Piece& piece : Pieces(visit(instruction.operand(0)))) addUnary(instruction.op, piece, result);
    }

    /// Most operands are constants or plain attributes, whose bounds nobody will ask for.
    Pieces piecesOf(const Instruction& operand) {
        if (!usesGuards_ && operand.folded && isOrdinary(operand.constant.view()))
            return Pieces(operand.constant.view());
        if (!usesGuards_ && operand.code == Code::Attribute && assumption(operand.slot) == nullptr &&
            isInAd(operand.slot) && isOrdinary(ads_.ad->at(operand.slot).value.view()))
            return Pieces(ads_.ad->at(operand.slot).value.view());
        return Pieces(visit(operand));
    }

    void visitBinary(const Instruction& instruction, Bounds& result) {
        const Pieces lefts = piecesOf(instruction.operand(0));
        const Pieces rights = piecesOf(instruction.operand(1));
        effort_ += lefts.size() * rights.size() / 2;
        for (const Piece& left : lefts) {
            for (const Piece& right : rights) addBinary(instruction.op, left, right, result);
        }
    }

    void visitChain(const Instruction& chain, Bounds& result) {
        const Truths goesOn = Truths(neutralTruth(chain.op)) | Truth::Undefined;
        const std::size_t outerFacts = memory_.facts.size();
        const Instruction* afterError = chain.operands().data() + chain.operandCount;
        Truths truths = neutralTruth(chain.op);
        for (const Instruction& operand : chain.operands()) {
            if (truths.has(Truth::Error)) afterError = std::min(afterError, &operand);
            if (truths.overlaps(goesOn) || (inVain_ && truths.has(Truth::Error))) {
                if (operand.joining != nullptr) assume(*(&operand - 1), goesOn);
                truths = logic(chain.op, truths, Truths::of(visitPerhaps(operand, truths.within(goesOn))));
            } else {
                makeEmpty((*findings_)[operand]);
            }
            if (observer_ != nullptr && operand.joining != nullptr && operand.joining != chain.node) {
                Bounds soFar;
                truths.addTo(soFar);
                report(*operand.joining, soFar);
            }
        }
        memory_.facts.keepFirst(outerFacts);
        truths.addTo(result);
        for (; afterError != chain.operands().data() + chain.operandCount; ++afterError) visitForEffects(*afterError);
    }

    void visitElvis(const Instruction& elvis, Bounds& result) {
        const Bounds& left = visit(elvis.operand(0));
        const bool mayBeInVain = std::ranges::any_of(Pieces(left), [&](const Piece& piece) {
            return leftDecides(elvis.op, piece.low) && !shortCircuits(elvis.op, piece.low, context_.release);
        });
        result = left;
        result.undefined = false;
        result = join(result, visitIf(elvis.operand(0), Truth::Undefined, elvis.operand(1), mayBeInVain));
        if (mayBeInVain) visitForEffects(elvis.operand(1));
    }

    void visitConditional(const Instruction& conditional, Bounds& result) {
        const Instruction& condition = conditional.operand(0);
        const Truths truths = Truths::of(visit(condition));
        const bool mayBeInVain =
            conditional.builtin == nullptr && truths.overlaps(Truths(Truth::Undefined) | Truth::Error);
        const Bounds& ifTrue = visitIf(condition, Truth::True, conditional.operand(1), mayBeInVain);
        result = join(ifTrue, visitIf(condition, Truth::False, conditional.operand(2), mayBeInVain));
        // Observers do not see such branches, so NaN in them does not count.
        const bool mayMeetNaN = mayMeetNaN_;
        for (std::size_t i = 1; mayBeInVain && i <= 2; ++i) visitForEffects(conditional.operand(i));
        mayMeetNaN_ = mayMeetNaN;
        result.undefined = result.undefined || truths.has(Truth::Undefined);
        result.error = result.error || truths.has(Truth::Error);
    }

    /// Visits `branch` knowing that `guard` came to `truth`. Gives nothing if it cannot.
    const Bounds& visitIf(const Instruction& guard, Truth truth, const Instruction& branch, bool mayBeInVain) {
        if (inVain_ && mayBeInVain) return visit(branch);
        if (!Truths::of((*findings_)[guard]).has(truth)) return makeEmpty((*findings_)[branch]);
        const std::size_t outerFacts = memory_.facts.size();
        assume(guard, truth);
        const Bounds& result = visitPerhaps(branch, Truths::of((*findings_)[guard]).within(truth));
        memory_.facts.keepFirst(outerFacts);
        return result;
    }

    /// For an operand that HTCondor evaluates although its value cannot matter. It may still abandon, or meet NaN.
    /// Within it no guard is trusted, and all that is evaluated is visited once.
    void visitForEffects(const Instruction& operand) {
        if (operand.folded || inVain_) return;
        const BoundsObserver* const observer = std::exchange(observer_, nullptr);
        inVain_ = true;
        Bounds ignored;
        visitApart(*program_, operand, ignored);
        inVain_ = false;
        observer_ = observer;
    }

    void assume(const Instruction& guard, Truths truths) {
        if (usesGuards_ && !inVain_) Guards(*findings_, memory_.facts, context_, budget_).assume(guard, truths);
    }

    void visitCall(const Instruction& call, Bounds& result) {
        bool takesAggregate = false;
        for (const Instruction& operand : call.operands()) {
            const std::size_t before = knownAggregates_;
            const bool isAggregate = visitPerhaps(operand, false).other && knownAggregates_ != before;
            takesAggregate = takesAggregate || (isAggregate && !isListConstant(operand));
        }
        // Its members are evaluated only as the function uses them.
        if (takesAggregate) return interpret(call, result);
        addCall(call, findings_->ofOperands(call), context_, budget_, result);
    }

    struct Lowered {
        Ad ad;  ///< With slots for the names that only the programs below use.
        std::unordered_map<Slot, std::unique_ptr<Program>> programs;
    };

    const AbstractAd& ads_;
    Context context_;
    const BoundsObserver* observer_;
    AnalysisMemory& memory_;
    const Program* program_ = nullptr;
    Findings* findings_ = nullptr;
    std::unique_ptr<Lowered> lowered_;  ///< For attributes that came without being compiled.
    Budget budget_;
    std::size_t effort_ = 0;
    std::size_t level_ = 0;
    std::size_t depth_ = 0;
    std::size_t countedDepth_ = 0;     ///< Of the programs being visited, on releases that limit it.
    std::size_t unrepeatable_ = 0;     ///< Counts the visits to what may have another value next time.
    std::size_t knownAggregates_ = 0;  ///< Counts the lists and ads met that are not assumed.
    bool usesGuards_;
    bool mayAbandon_ = false;
    bool mayStray_ = false;  ///< As Watched::mayHaveStrayed, after which no name can be trusted.
    bool mayMeetNaN_ = false;
    bool mustMeetNaN_ = false;
    bool isSurelyReached_ = true;
    bool inVain_ = false;
};

AbstractOutcome analyse(const Compiled& compiled, const AbstractAd& ads, const htcondor::Release& release,
                        const BoundsObserver* observer, bool usesGuards) {
    // It is taken, not borrowed, since an observer may start an analysis of its own.
    thread_local std::unique_ptr<AnalysisMemory> spare;
    std::unique_ptr<AnalysisMemory> memory = spare ? std::move(spare) : std::make_unique<AnalysisMemory>();
    try {
        AbstractOutcome outcome = Analysis(ads, release, observer, usesGuards, *memory).run(compiled.program());
        spare = std::move(memory);
        return outcome;
    } catch (const base::LimitError&) {
        return {.bounds = Bounds::anything(), .mayMeetNaN = true, .gaveUp = true};
    }
}

}  // namespace

AbstractOutcome bound(const Compiled& compiled, const AbstractAd& ads, const htcondor::Release& release,
                      const BoundsObserver& observer) {
    return analyse(compiled, ads, release, observer ? &observer : nullptr, true);
}

AbstractOutcome boundRoughly(const Compiled& compiled, const AbstractAd& ads, const htcondor::Release& release) {
    AbstractOutcome outcome;
    if (boundSimply(compiled.program(), ads, release, outcome)) return outcome;
    const std::optional<std::int64_t> turnsAfter = outcome.turnsAfter;
    outcome = analyse(compiled, ads, release, nullptr, false);
    outcome.turnsAfter = turnsAfter;
    return outcome;
}

bool surelyMeetsNoError(const Compiled& compiled, const Ad& ad, const Context& context) {
    AbstractOutcome outcome;
    return context.target == nullptr &&
           boundSimply(compiled.program(), {.ad = &ad, .now = {context.now, context.now}, .maps = context.maps},
                       context.release, outcome);
}

}  // namespace holdcheck::evaluator
