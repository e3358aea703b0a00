#include "prover/jobs/job_space.h"

#include <fmt/core.h>

#include <algorithm>

#include "evaluator/aggregate.h"
#include "prover/language/operators.h"

namespace holdcheck::prover {
namespace {

using evaluator::Bounds;
using evaluator::Type;
using evaluator::TypeSet;
using evaluator::Value;
using htcondor::AttributeInfo;
using linter::Phase;
using simulator::Universe;

constexpr double kEarliestDate = 1e9;
constexpr double kLatestDate = 4e9;
constexpr double kLongestInQueue = 20.0 * 365 * base::kDay;
constexpr double kLargestPlainNumber = Formula::kLargestVariable;
/// The time at which the model of phases is asked; a date that ends here is one that never lies ahead.
constexpr std::int64_t kAskedAt = 1'800'000'000;
constexpr TypeSet kPlainValues = evaluator::kNumbers | Type::String | Type::List | Type::Undefined;

/// The most usual first.
std::vector<LifePhase> phasesAt(Stage stage, const htcondor::Release& release, const std::vector<Universe>& universes) {
    std::vector<Phase> phases;
    for (const Phase phase : linter::kPhases) {
        const bool isAtStage = stage == Stage::Submission ? phase == Phase::Submitted
                               : stage == Stage::Exit     ? isExit(phase) || phase == Phase::Rerunning
                                                          : statusIn(phase) == statusAt(stage);
        if (isAtStage) phases.push_back(phase);
    }
    std::ranges::stable_partition(phases,
                                  [](Phase phase) { return phase != Phase::Starting && phase != Phase::Rerunning; });
    std::vector<linter::JobBreed> breeds;
    for (const Universe universe : universes) {
        breeds.push_back({universe});
        if (universe == Universe::Vanilla) breeds.push_back({.checkpoints = true});
    }
    std::vector<LifePhase> reached;
    for (const linter::JobBreed& breed : breeds) {
        for (const Phase phase : phases) {
            const Bounds submitted = linter::PhaseModel::of(release, breed)
                                         .boundsOf(*htcondor::findAttribute("QDate"), phase, {kAskedAt, kAskedAt});
            if (submitted.integers) reached.push_back({breed, phase});
        }
    }
    return reached;
}

/// As `JobUniverse` has it; nothing for the many that count as vanilla.
std::optional<std::int64_t> numberOfUniverse(Universe universe) {
    if (universe == Universe::Vanilla) return std::nullopt;
    return universe == Universe::Scheduler ? 7 : universe == Universe::Local ? 12 : 9;
}

TypeSet typesIn(const Bounds& bounds) {
    TypeSet types;
    for (const auto& [type, isThere] : {std::pair(Type::Undefined, bounds.undefined),
                                        {Type::Boolean, bounds.isTrue || bounds.isFalse},
                                        {Type::Integer, bounds.integers.has_value()},
                                        {Type::Real, bounds.reals.has_value()},
                                        {Type::String, bounds.anyString || bounds.string},
                                        {Type::List, bounds.other}}) {
        if (isThere) types = types | type;
    }
    return types;
}

evaluator::Range<double> numbersIn(const Bounds& bounds) {
    evaluator::Range<double> range = bounds.reals.value_or(evaluator::Range<double>{HUGE_VAL, -HUGE_VAL});
    if (bounds.integers) {
        range = {std::min(range.low, static_cast<double>(bounds.integers->low)),
                 std::max(range.high, static_cast<double>(bounds.integers->high))};
    }
    constexpr double kLargest = Formula::kLargestVariable;
    return {std::clamp(range.low, -kLargest, kLargest), std::clamp(range.high, -kLargest, kLargest)};
}

Fact liesWithin(const Symbolic& value, const Bounds& bounds, bool isPastDate) {
    const auto [low, high] = numbersIn(bounds);
    const auto isInRange = [&, low = low, high = high](Number number) {
        if (isPastDate) return (Fact(low == 0) || less(0, number)) && (Fact(high > 0) || equal(number, 0));
        return atMost(static_cast<std::int64_t>(std::floor(low)), number) &&
               atMost(number, static_cast<std::int64_t>(std::ceil(high)));
    };
    const TypeSet types = typesIn(bounds);
    Fact lies = (value.isUndefined && bounds.undefined) || (value.isString && types.has(Type::String)) ||
                (value.isOther && bounds.other) ||
                (value.isBoolean && choose(value.boolean, Fact(bounds.isTrue), Fact(bounds.isFalse)));
    if (bounds.integers) lies = lies || (value.isInteger && isInRange(value.integer));
    if (bounds.reals) lies = lies || (value.isReal && isInRange(value.real.numerator));
    return lies;
}

Bounds joined(const std::vector<Bounds>& all) {
    Bounds whole;
    for (const Bounds& each : all) whole = join(whole, each);
    return whole;
}

}  // namespace

JobSpace::JobSpace(Theory& theory, Stage stage, const std::array<htcondor::Release, 2>& releases,
                   const std::vector<Universe>& universes)
    : theory_(theory),
      stage_(stage),
      releases_(releases),
      phases_(phasesAt(stage, releases[1], universes)),
      phase_(theory.formula().newNumber(Sort::Integer, 0,
                                        static_cast<double>(std::max<std::size_t>(phases_.size(), 1) - 1))),
      submitted_(theory.formula().newNumber(Sort::Integer, kEarliestDate, kLatestDate)),
      queueAge_(theory.formula().newNumber(Sort::Integer, 0, stage == Stage::Submission ? 0 : kLongestInQueue)),
      now_(submitted_ + queueAge_) {
    wishes_ = {{equal(submitted_, evaluator::kDefaultDate), Weight::Likely}, {equal(phase_, 0), Weight::Typical}};
    if (phases_.empty()) {
        theory.formula().require(false);
        phases_ = phasesAt(stage, releases[1], {Universe::Vanilla});
    }
    const auto isUsual = [&](const LifePhase& each) { return each.breed == phases_.front().breed; };
    wishes_.push_back({less(phase_, std::ranges::count_if(phases_, isUsual)), Weight::Likely});
    if (!queueAge_.isConstant()) dials_.push_back({queueAge_, roundDurations(), /*comesLast=*/true});
    // Room for the ages of other dates to be rounded in.
    wishes_.push_back({atMost(100 * base::kDay, queueAge_), Weight::Typical});
}

JobSpace::Input* JobSpace::find(Holder holder, std::string_view name) {
    const auto found = std::ranges::find_if(
        inputs_, [&](const Input& input) { return input.holder == holder && base::sameName(input.name, name); });
    return found == inputs_.end() ? nullptr : &*found;
}

Contents JobSpace::contentsOf(Input& input, std::size_t side) {
    const auto field = [this, &input](std::string_view name) {
        for (const auto& [known, value] : input.fields) {
            if (base::sameName(known, name)) return value;
        }
        const bool isCount = base::endsWithName(input.name, "ByReason");
        Symbolic value = anyValue(name, isCount ? TypeSet(Type::Integer) | Type::Undefined : kPlainValues);
        if (isCount) theory_.formula().require(less(0, value.integer));
        input.fields.emplace_back(name, value);
        return value;
    };
    const Symbolic& value = input.values[side];
    if (value.isUndefined.isTrue()) return {};
    return {{.applies = !value.isUndefined, .value = value, .field = field}};
}

Contents JobSpace::attribute(Holder holder, std::string_view name, std::size_t side) {
    if (Input* const known = find(holder, name)) return contentsOf(*known, side);
    if (holder == Holder::Machine) return contentsOf(addMachineAttribute(name), side);
    if (takesAnySubmission_ && base::sameName(name, "JobStatus")) return contentsOf(addSubmittedStatus(), side);
    const AttributeInfo* info = htcondor::findAttribute(name);
    const bool isDescribed = info != nullptr && info->isDescribed() && info->type != htcondor::AttributeType::Any;
    return contentsOf(isDescribed ? addJobAttribute(holder, *info, name) : addUnknown(holder, name, kPlainValues),
                      side);
}

Contents JobSpace::anyOf(Holder holder, std::string_view name, TypeSet types) {
    Input* const known = find(holder, name);
    return contentsOf(known != nullptr ? *known : addUnknown(holder, name, types | Type::Undefined), 0);
}

Contents JobSpace::laterRequest(std::string_view name) {
    if (Input* const known = find(Holder::Job, name)) return contentsOf(*known, 0);
    Input& input = addJobAttribute(Holder::Job, *htcondor::findAttribute(name), name);
    const Fact stays = theory_.formula().newFact();
    wishes_.push_back({stays, Weight::Likely});
    for (Symbolic& value : input.values) value = choose(stays, Symbolic::undefined(), value);
    input.isLaterRequest = true;
    return contentsOf(input, 0);
}

Symbolic JobSpace::anyValue(std::string_view name, TypeSet types) {
    Symbolic value = theory_.variable(types, -kLargestPlainNumber, kLargestPlainNumber);
    wishForPlainValue(theory_, name, value, wishes_, dials_);
    return value;
}

JobSpace::Input& JobSpace::addUnknown(Holder holder, std::string_view name, TypeSet types) {
    const Symbolic value = anyValue(name, types);
    return inputs_.emplace_back(Input{std::string(name), holder, {value, value}});
}

Symbolic JobSpace::pastDate(const Bounds& bounds, std::string_view name) {
    Formula& formula = theory_.formula();
    Number age = queueAge_;
    if (!base::sameName(name, "QDate") && stage_ != Stage::Submission) {
        age = formula.newNumber(Sort::Integer, 0, kLongestInQueue);
        formula.require(atMost(age, queueAge_));
        wishes_.push_back({atMost(age, 60 * base::kDay), Weight::Modest});
        wishes_.push_back({equal(age, formula.newNumber(Sort::Integer, 1, 24 * 60) * base::kHour), Weight::Typical});
        dials_.push_back({age, roundDurations()});
    }
    Number date = now_ - age;
    if (bounds.integers->low == 0) date = choose(formula.newFact(), Number(0), date);
    return choose(bounds.undefined ? formula.newFact() : Fact(false), Symbolic::undefined(), Symbolic::ofInteger(date));
}

Symbolic JobSpace::anyWithin(const Bounds& bounds, const AttributeInfo& info, bool mayBeTied) {
    if (const std::optional<Value> only = bounds.only()) return theory_.constant(*only);
    const auto [low, high] = numbersIn(bounds);
    Symbolic value = theory_.variable(typesIn(bounds), low, high);
    if (mayBeTied && tiesMemoryUsage_ && info.name == "ResidentSetSize" && releases_[0] == releases_[1]) {
        // `MemoryUsage` is this figure in MiB, rounded up.
        const Contents usage = attribute(Holder::Job, "MemoryUsage", 0);
        if (!usage.empty() && !usage[0].value.isInteger.isFalse()) {
            const Number unused = theory_.formula().newNumber(Sort::Integer, 0, 1023);
            const Number size = usage[0].value.integer * 1024 - unused;
            theory_.formula().require(implies(usage[0].applies && value.isInteger, atMost(0, size)));
            wishes_.push_back({iff(usage[0].applies, value.isInteger), Weight::Likely});
            dials_.push_back({unused, {0}});
            value.integer = choose(usage[0].applies, size, value.integer);
            return value;
        }
    }
    wishForUsualValue(theory_, info, value, wishes_, dials_);
    return value;
}

JobSpace::Input& JobSpace::addJobAttribute(Holder holder, const AttributeInfo& info, std::string_view name) {
    const bool isAtSubmission = holder == Holder::Submission;
    const std::vector<LifePhase> phases = isAtSubmission ? std::vector{LifePhase{{}, Phase::Submitted}} : phases_;
    std::array<std::vector<Bounds>, 2> bySide;
    std::vector<Bounds> byPhase;
    for (const auto& [breed, phase] : phases) {
        for (const std::size_t side : {0, 1}) {
            Bounds seen = linter::PhaseModel::of(releases_[side], breed).boundsOf(info, phase, {kAskedAt, kAskedAt});
            if (takesAnySubmission_ && isRequest(info) && seen.integers) seen.integers->low = 0;
            bySide[side].push_back(std::move(seen));
        }
        byPhase.push_back(join(bySide[0].back(), bySide[1].back()));
    }
    Input input{std::string(name), holder};
    // Where one release has a constant, such as an attribute that it lacks, the other's variable is not shared.
    const std::array<std::optional<Value>, 2> only{joined(bySide[0]).only(), joined(bySide[1]).only()};
    if (only[0].has_value() != only[1].has_value()) byPhase = bySide[only[0] ? 1 : 0];
    const Bounds bounds = joined(byPhase);
    input.isPastDate = isDate(info) && bounds.integers && bounds.integers->high == kAskedAt;
    Symbolic shared;
    if (input.isPastDate && isAtSubmission) {
        shared = choose(bounds.undefined ? theory_.formula().newFact() : Fact(false), Symbolic::undefined(),
                        Symbolic::ofInteger(submitted_));
    } else {
        shared = input.isPastDate ? pastDate(bounds, name) : anyWithin(bounds, info, !isAtSubmission);
    }
    for (std::size_t i = 0; i < phases.size(); ++i) {
        const Fact isInPhase = isAtSubmission ? Fact(true) : equal(phase_, static_cast<std::int64_t>(i));
        if (phases.size() > 1 || bounds.isTrue != bounds.isFalse)
            theory_.formula().require(implies(isInPhase, liesWithin(shared, byPhase[i], input.isPastDate)));
    }
    for (const std::size_t side : {0, 1}) input.values[side] = only[side] ? theory_.constant(*only[side]) : shared;
    keepInOrder(input);
    tieToPhase(input);
    return inputs_.emplace_back(std::move(input));
}

JobSpace::Input& JobSpace::addSubmittedStatus() {
    const Fact isHeld = theory_.formula().newFact();
    wishes_.push_back({!isHeld, Weight::Likely});
    const auto numberOf = [](htcondor::JobStatus status) { return Number(static_cast<std::int64_t>(status)); };
    const Symbolic status =
        Symbolic::ofInteger(choose(isHeld, numberOf(htcondor::JobStatus::Held), numberOf(htcondor::JobStatus::Idle)));
    return inputs_.emplace_back(Input{"JobStatus", Holder::Submission, {status, status}});
}

JobSpace::Input& JobSpace::addMachineAttribute(std::string_view name) {
    Input input{std::string(name), Holder::Machine};
    Symbolic value = Symbolic::undefined();
    const AttributeInfo* ofJob = htcondor::findAttribute(name);
    if (base::isAnyOf(name, {"Cpus", "Memory", "Disk"})) {
        const AttributeInfo& info = *htcondor::findAttribute(std::string(name) + "Provisioned");
        value = anyWithin(linter::catalogueBounds(info), info, false);
    } else if (base::isAnyOf(name, {"EnteredCurrentState", "EnteredCurrentActivity", "JobStart"})) {
        value = pastDate(Bounds::ofIntegers(1, kAskedAt), name);
        input.isPastDate = true;
    } else if (base::isAnyOf(name, {"TotalJobRunTime", "TotalClaimRunTime", "KeyboardIdle", "ConsoleIdle"})) {
        const AttributeInfo& like = *htcondor::findAttribute("CommittedTime");
        value = anyWithin(linter::catalogueBounds(like), like, false);
    } else if (base::isAnyOf(name, {"State", "Activity"})) {
        value = theory_.variable(Type::String, 0, 0);
        const Value usual = Value::ofString(base::sameName(name, "State") ? "Claimed" : "Busy");
        wishes_.push_back({identical(value, theory_.constant(usual)), Weight::Typical});
    } else if (base::sameName(name, "CpusUsage")) {
        value = anyWithin(join(linter::catalogueBounds(*ofJob), {.undefined = true}), *ofJob, false);
    } else if (ofJob == nullptr) {
        return addUnknown(Holder::Machine, name, kPlainValues);
    }
    input.values = {value, value};
    return inputs_.emplace_back(std::move(input));
}

Fact JobSpace::isGridJob() const {
    Fact is;
    for (std::size_t i = 0; i < phases_.size(); ++i) {
        if (phases_[i].breed.universe == Universe::Grid) is = is || equal(phase_, static_cast<std::int64_t>(i));
    }
    return is;
}

void JobSpace::keepInOrder(const Input& added) {
    for (const Input& other : inputs_) {
        if (other.holder == Holder::Machine) continue;
        for (const auto& [first, second] : {std::pair(&added, &other), {&other, &added}}) {
            const std::optional<Weight> order = orderOf(first->name, second->name);
            const Symbolic& lower = first->values[1];
            const Symbolic& higher = second->values[1];
            if (!order || lower.isNumber().isFalse() || higher.isNumber().isFalse()) continue;
            const Fact holds = implies(lower.isNumber() && higher.isNumber(), !less(higher.asReal(), lower.asReal()));
            // A grid job's figures are copied from elsewhere, some and not others.
            if (*order == Weight::Certain) theory_.formula().require(holds || (isGridJob() && !first->isPastDate));
            wishes_.push_back({holds, *order});
            if (*order <= Weight::Likely)
                wishes_.back().doubt = fmt::format("`{}` is {} `{}`", first->name,
                                                   first->isPastDate ? "later than" : "above", second->name);
        }
    }
}

void JobSpace::tieToPhase(const Input& added) {
    Formula& formula = theory_.formula();
    if (base::sameName(added.name, "JobUniverse")) {
        for (std::size_t i = 0; i < phases_.size(); ++i) {
            if (const std::optional<std::int64_t> number = numberOfUniverse(phases_[i].breed.universe))
                formula.require(
                    implies(equal(phase_, static_cast<std::int64_t>(i)), equal(added.values[1].integer, *number)));
        }
    }
    // A program that has just ended has left a code or a signal.
    if (stage_ != Stage::Exit || added.holder != Holder::Job) return;
    const auto named = [&](std::string_view name) {
        return base::sameName(added.name, name) ? &added : find(Holder::Job, name);
    };
    const Input* const bySignal = named("ExitBySignal");
    for (const auto& [name, isOfSignal] : {std::pair("ExitCode", false), {"ExitSignal", true}}) {
        if (const Input* const status = named(name); status != nullptr && bySignal != nullptr)
            formula.require(implies(iff(bySignal->values[1].isTrue(), isOfSignal), status->values[1].isInteger));
    }
}

std::vector<Wish> JobSpace::wishes() {
    std::vector<Wish> all = wishes_;
    for (const Fact& hope : theory_.hopes()) all.push_back({hope, Weight::Likely});
    Fact isFirstAttempt;
    for (std::size_t i = 0; i < phases_.size(); ++i) {
        if (statusIn(phases_[i].phase) == htcondor::JobStatus::Running && phases_[i].phase != Phase::Rerunning)
            isFirstAttempt = isFirstAttempt || equal(phase_, static_cast<std::int64_t>(i));
    }
    const auto valueOf = [&](std::string_view name) {
        const Input* input = find(Holder::Job, name);
        if (input == nullptr) input = find(Holder::Submission, name);
        return input != nullptr ? input->values[1] : Symbolic::undefined();
    };
    for (const Input& later : inputs_) {
        const Input* const first = later.isLaterRequest ? find(Holder::Submission, later.name) : nullptr;
        if (first == nullptr) continue;
        const Fact isRaised = less(first->values[1].asReal(), later.values[1].asReal());
        all.push_back({implies(later.values[1].isNumber(), isRaised), Weight::Likely,
                       fmt::format("`{}` has fallen since submission", later.name)});
    }
    wishForOneHistory(valueOf, now_, isFirstAttempt, all);
    std::erase_if(all, [](const Wish& wish) { return wish.fact.isConstant(); });
    std::ranges::stable_sort(all, {}, &Wish::weight);
    return all;
}

std::vector<Symbolic> JobSpace::values() const {
    std::vector<Symbolic> all;
    for (const Input& input : inputs_) {
        all.push_back(input.values[input.values[0].known ? 1 : 0]);
        for (const auto& [name, value] : input.fields) all.push_back(value);
    }
    return all;
}

ProofJob JobSpace::exampleFor(const Assignment& assignment) const {
    ProofJob example{stage_, static_cast<std::int64_t>(assignment.valueOf(now_))};
    for (const Input& input : inputs_) {
        if (input.isLaterRequest && assignment.holds(input.values[1].isUndefined)) continue;
        evaluator::Aggregate ad;
        for (const auto& [name, field] : input.fields) {
            const Value value = theory_.valueOf(field, assignment).value_or(Value());
            if (!value.isUndefined()) ad.members.push_back({name, value});
        }
        const AttributeInfo* info = htcondor::findAttribute(input.name);
        const bool isAd = !input.fields.empty() || (info != nullptr && info->type == htcondor::AttributeType::Ad);
        ExampleAttribute& attribute =
            example.attributes.emplace_back(ExampleAttribute{input.name, input.holder, {}, input.isPastDate});
        for (const std::size_t side : {0, 1}) {
            attribute.values[side] =
                isAd && assignment.holds(input.values[side].isOther)
                    ? evaluator::makeAggregate(Type::Ad, ad)
                    : theory_.valueOf(input.values[side], assignment).value_or(evaluator::writtenList({}));
        }
    }
    const std::optional<std::int64_t> universe =
        numberOfUniverse(phases_.at(static_cast<std::size_t>(assignment.valueOf(phase_))).breed.universe);
    if (universe && !example.numberOf("JobUniverse"))
        example.attributes.push_back(
            {"JobUniverse", Holder::Submission, {Value::ofInteger(*universe), Value::ofInteger(*universe)}});
    return example;
}

}  // namespace holdcheck::prover
