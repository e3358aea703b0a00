#include "evaluator/explain/recorder.h"

#include <algorithm>
#include <unordered_set>

#include "evaluator/explain/causes.h"
#include "evaluator/interpreter.h"
#include "evaluator/references.h"

namespace holdcheck::evaluator {
namespace {

class StepRecorder : public Observer {
public:
    StepRecorder(const Ad& ad, const Context& context, const base::Limit& mostSteps)
        : ad_(ad), context_(context), mostSteps_(mostSteps) {}

    void enter(const grammar::ExpressionPtr& expression, const grammar::Node& node) override {
        mostSteps_.check(++steps_);
        if (goesDeeper(node)) ++references_;
        open_.push_back({.expression = expression, .node = &node, .span = node.span});
        open_.back().operands.reserve(std::min<std::size_t>(node.operands.size(), 2));
    }

    void leave(const Value& value) override {
        if (references_ > kDeepestReference && value.isError() && open_.back().operands.empty()) markCycle();
        Step step = std::move(open_.back());
        open_.pop_back();
        if (goesDeeper(*step.node)) --references_;
        step.value = value;
        (open_.empty() ? finished_ : open_.back().operands).push_back(completed(std::move(step)));
    }

    Step result() { return std::move(finished_.front()); }

private:
    bool goesDeeper(const grammar::Node& node) const {
        return node.isReference() || countsAsDepth(node, context_.release);
    }

    /// Blames the reference that first leads back to where the evaluation has been, else the start of the long chain.
    void markCycle() {
        std::unordered_set<const grammar::Node*> seen;
        auto step = std::ranges::find_if(open_, [&](const Step& open) { return !seen.insert(open.node).second; });
        loops_ = step != open_.end();
        step =
            loops_ ? step - 1 : std::ranges::find_if(open_, [&](const Step& open) { return goesDeeper(*open.node); });
        step->cause = Cause::Cycle;
    }

    /// The attribute has an expression, yet the reference did not enter it.
    bool wasCutAsCycle(const Step& step) const {
        const std::optional<AttributeUse> use = asAttribute(*step.node);
        if (!use || use->isTarget || step.operands.size() > step.node->operands.size()) return false;
        const Ad::Attribute* attribute = ad_.find(use->name);
        return attribute != nullptr && attribute->expression &&
               context_.release.has(htcondor::Behaviour::CyclesAreUndefined);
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
        if (step.operands.empty() && !step.node->operands.empty() && goesDeeper(*step.node)) {
            step.cause = Cause::Cycle;  // It lay too deep to be evaluated.
            return step;
        }
        step.cause = causeOf(step, context_);
        if (step.cause == Cause::MissingAttribute && wasCutAsCycle(step)) {
            step.cause = Cause::Cycle;
            step.operands.clear();
        }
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
