#pragma once

#include <memory>
#include <vector>

#include "evaluator/ad.h"
#include "evaluator/context.h"

namespace holdcheck::evaluator {

struct Program;

struct Outcome {
    Value value;
    bool metNaN = false;  ///< Some part that was evaluated came to NaN.
    bool readClock = false;
};

/// An expression prepared for many evaluations: names are slots, regular expressions are compiled.
/// It gives the same results as evaluate(), and any number of threads may use it at once.
class Compiled {
public:
    /// Gives `ad` a slot for each name in the expression. The result works on `ad` and on later copies of it.
    static CompiledPtr compile(grammar::ExpressionPtr expression, Ad& ad, const htcondor::Release& release);
    ~Compiled();

    Outcome run(const Ad& ad, const Context& context) const;

    const grammar::ExpressionPtr& expression() const { return expression_; }
    /// The slots that the expression itself names.
    const std::vector<Slot>& slots() const { return slots_; }
    /// Whether it may read attributes beyond slots(), as `eval()` does.
    bool readsAnyAttribute() const { return readsAnyAttribute_; }

    /// For the evaluator's own use.
    const Program& program() const { return *program_; }

private:
    Compiled();

    grammar::ExpressionPtr expression_;
    std::vector<Slot> slots_;
    bool readsAnyAttribute_ = false;
    std::unique_ptr<Program> program_;
};

/// Marks the slots that `compiled` can read, itself or through attributes of `ad`. Marked slots are not searched again.
void markSlotsRead(const Compiled& compiled, const Ad& ad, std::vector<char>& isRead);

}  // namespace holdcheck::evaluator
