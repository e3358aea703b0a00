#include "evaluator/explain/recorder.h"

#include <algorithm>
#include <unordered_set>

#include "evaluator/explain/causes.h"
#include "evaluator/interpreter.h"

namespace holdcheck::evaluator {
namespace {

class StepRecorder : public Observer {
public:
    StepRecorder(const Ad& ad, const Context& context, const base::Limit& mostSteps)
        : ad_(ad), context_(context), mostSteps_(mostSteps) {}

    void enter(const grammar::ExpressionPtr& expression, const grammar::Node& node) override {
        mostSteps_.check(++steps_);
        if (node.isReference()) ++references_;
        open_.push_back({.expression = expression, .node = &node, .span = node.span});
        open_.back().operands.reserve(std::min<std::size_t>(node.operands.size(), 2));
    }

    void leave(const Value& value) override {
        if (references_ > kDeepestReference && value.isError() && open_.back().operands.empty()) markCycle();
        Step step = std::move(open_.back());
        open_.pop_back();
        if (step.node->isReference()) --references_;
        step.value = value;
        (open_.empty() ? finished_ : open_.back().operands).push_back(completed(std::move(step)));
    }

    Step result() { return std::move(finished_.front()); }

private:
    /// Blames the reference that first leads back to where the evaluation has been, else the start of the long chain.
    void markCycle() {
        std::unordered_set<const grammar::Node*> seen;
        auto step = std::ranges::find_if(open_, [&](const Step& open) { return !seen.insert(open.node).second; });
        loops_ = step != open_.end();
        step =
            loops_ ? step - 1 : std::ranges::find_if(open_, [](const Step& open) { return open.node->isReference(); });
        step->cause = Cause::Cycle;
    }

    Step completed(Step step) const {
        if (step.node->kind == grammar::Kind::Parentheses && step.operands.size() == 1) {
            Step inner = std::move(step.operands.front());
            inner.span = step.span;
            return inner;
        }
        if (step.cause == Cause::Cycle && step.value.isError()) {
            if (loops_) step.operands.clear();
            return step;
        }
        step.cause = causeOf(step, context_);
        if (step.cause == Cause::NoTarget) step.operands.clear();
        if (step.cause == Cause::MissingAttribute) step.present = ad_.find(step.node->name) != nullptr;
        return step;
    }

    const Ad& ad_;
    const Context& context_;
    const base::Limit& mostSteps_;
    std::vector<Step> open_;
    std::vector<Step> finished_;
    std::size_t steps_ = 0;
    std::size_t references_ = 0;
    bool loops_ = false;
};

}  // namespace

Step recordSteps(const grammar::ExpressionPtr& expression, const grammar::Node& node, const Ad& ad,
                 const Context& context, const base::Limit& mostSteps) {
    StepRecorder recorder(ad, context, mostSteps);
    evaluate(expression, node, ad, context, &recorder);
    return recorder.result();
}

}  // namespace holdcheck::evaluator
