#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "evaluator/functions.h"
#include "prover/language/symbolic.h"

namespace holdcheck::prover {

/// A function that has no formula. All that is known of it is that equal arguments give equal results, and what the
/// real evaluator has answered so far.
struct OpaqueFunction {
    std::string key;  ///< Equal only for functions that are.
    evaluator::TypeSet results;
    std::function<evaluator::Value(const std::vector<evaluator::Value>&)> apply;  ///< Null if it cannot be called.
};

/// What a proof takes for granted about arithmetic.
struct Idealised {
    bool rounding = false;  ///< Reals are exact.
    bool overflow = false;  ///< Integers that could pass 64 bits do not wrap.

    void add(const Idealised& more) { *this = {rounding || more.rounding, overflow || more.overflow}; }
};

/// Arguments for which the opaque functions have been asked.
struct Samples {
    std::vector<std::string> strings;
    Fact areOnDates = true;  ///< That each date that is an argument is one of those tried.
};

/// A formula, with the ClassAd values that its terms stand for.
class Theory {
public:
    Formula& formula() { return formula_; }
    const Idealised& idealised() const { return idealised_; }
    /// Notes an operation on these terms that the formula takes to be exact.
    void idealise(bool Idealised::*how, grammar::Op op, std::initializer_list<Term> operands);
    /// Those noted since the last call. Two expressions with the same terms may still differ in these.
    std::set<std::string> takeIdealisedSteps() { return std::exchange(idealisedSteps_, {}); }

    /// Throws ConstantTooLarge.
    Symbolic constant(const evaluator::Value& value);
    /// Any value of these types; a real is finite. `low` and `high` bound it if it is a number.
    Symbolic variable(evaluator::TypeSet types, double low, double high);
    Symbolic call(const OpaqueFunction& function, const std::vector<Symbolic>& arguments);
    /// Says that `text` is `value` in digits, wherever that is an integer.
    void takeAsNumeral(const Text& text, const Symbolic& value);
    /// Something to hope for in an example, and not to rest a proof on.
    void hopeFor(Fact fact) { hopes_.push_back(fact); }
    const std::vector<Fact>& hopes() const { return hopes_; }

    /// Nothing for a list, ad or time that no constant is equal to.
    std::optional<evaluator::Value> valueOf(const Symbolic& value, const Assignment& assignment) const;

    /// A pattern or key whose matches are worth trying as arguments.
    void suggest(const std::string& pattern) { suggestions_.push_back(pattern); }
    bool hasOpaqueCalls() const { return !calls_.empty(); }
    /// Adds what the opaque functions really give for the arguments in `assignment`. False if nothing is new.
    bool learnFrom(const Assignment& assignment);
    /// The same for strings that the policy's literals and patterns suggest, small integers and the hours of a week.
    Samples learnFromSamples();

private:
    struct Call {
        OpaqueFunction function;
        std::vector<Symbolic> arguments;
        Symbolic result;
        std::map<std::string, evaluator::Value> learnt;  ///< By the arguments as printed.
    };

    struct Numeral {
        Text text;
        Fact applies;
        Number integer;
    };

    Text textFor(const std::string& text);
    void compareNumeral(const Numeral& numeral, const std::string& lower);
    std::string stringOf(const Text& text, const Assignment& assignment) const;
    bool learn(Call& call, const std::vector<evaluator::Value>& arguments);
    std::vector<evaluator::Value> samplesFor(const Symbolic& argument, std::vector<evaluator::Value> samples) const;

    Formula formula_;
    Idealised idealised_;
    std::set<std::string> idealisedSteps_;
    std::map<std::string, std::vector<std::string>> spellings_;  ///< By the string in lower case, which is the first.
    std::vector<Text> freeTexts_;
    std::vector<Numeral> numerals_;
    std::vector<Number> caselessRanks_;  ///< Of known strings that have no letter.
    std::vector<evaluator::Value> others_;
    std::vector<Call> calls_;
    std::map<std::string, std::vector<std::size_t>> callsByKey_;
    std::vector<Fact> hopes_;
    std::vector<std::string> suggestions_;
};

}  // namespace holdcheck::prover
