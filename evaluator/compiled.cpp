#include "evaluator/compiled.h"

#include <algorithm>
#include <utility>

#include "evaluator/fast/frame.h"
#include "evaluator/fast/watch.h"
#include "evaluator/references.h"

namespace holdcheck::evaluator {
namespace {

[[gnu::noinline]] Outcome interpretWhole(const grammar::ExpressionPtr& expression, const Ad& ad,
                                         const Context& context) {
    Budget budget;
    Watched whole = watch(expression, expression->root, ad, context, {}, budget);
    return {std::move(whole.value), whole.metNaN, whole.readClock};
}

}  // namespace

Compiled::Compiled() = default;
Compiled::~Compiled() = default;

CompiledPtr Compiled::compile(grammar::ExpressionPtr expression, Ad& ad, const htcondor::Release& release) {
    std::shared_ptr<Compiled> compiled(new Compiled);
    const Reads reads = readsOf(expression->root);
    std::vector<Slot>& slots = compiled->slots_;
    for (const grammar::Node* reference : reads.references) {
        const Special special = specialMeaning(reference->name);
        if (special == Special::None || special == Special::CurrentTime) slots.push_back(ad.slot(reference->name));
    }
    std::ranges::sort(slots);
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    compiled->readsAnyAttribute_ = reads.anyAttribute;
    compiled->program_ = lower(expression, ad, release);
    compiled->expression_ = std::move(expression);
    return compiled;
}

Outcome Compiled::run(const Ad& ad, const Context& context) const {
    try {
        Frame frame{.ad = ad, .context = context};
        const View value = runProgram(*program_, frame);
        if (!frame.gaveUp) return {value.isNumber() ? Value(value) : copyOf(value), frame.metNaN, frame.readClock};
    } catch (const base::LimitError&) {
        // The fast path counts generously, so it is for the interpreter to refuse.
        return interpretWhole(expression_, ad, context);
    }
    return interpretWhole(expression_, ad, context);
}

void markSlotsRead(const Compiled& compiled, const Ad& ad, std::vector<char>& isRead) {
    isRead.resize(ad.slotCount());
    // A list, not recursion: a chain of attributes can be as long as the file.
    std::vector<const Compiled*> pending;
    for (const Compiled* next = &compiled; next != nullptr;) {
        if (next->readsAnyAttribute()) return void(std::ranges::fill(isRead, 1));
        for (const Slot slot : next->slots()) {
            if (std::exchange(isRead[slot], 1) == 0 && ad.at(slot).compiled)
                pending.push_back(ad.at(slot).compiled.get());
        }
        next = pending.empty() ? nullptr : pending.back();
        if (!pending.empty()) pending.pop_back();
    }
}

}  // namespace holdcheck::evaluator
