#include "evaluator/fast/watch.h"

#include "evaluator/evaluation.h"
#include "evaluator/functions.h"
#include "evaluator/nan.h"
#include "evaluator/references.h"

namespace holdcheck::evaluator {
namespace {

class NameObserver : public Observer {
public:
    NameObserver(const Ad& ad, const std::function<void(std::string_view)>& onName, Watched& watched)
        : ad_(ad), onName_(onName), watched_(watched) {}

    void enter(const grammar::ExpressionPtr&, const grammar::Node& node) override {
        if (node.isReference()) enterReference(node);
        if (node.kind == grammar::Kind::Call) enterCall(node);
        sawConditional_ = sawConditional_ || node.kind == grammar::Kind::Conditional;
    }

    void leave(const Value& value) override {
        watched_.metNaN = watched_.metNaN || isNaN(value.view());
        // If that is a condition's doing, both branches were evaluated unobserved.
        if (sawConditional_ && (value.isUndefined() || value.isError())) watched_.standsAlone = false;
    }

private:
    void enterReference(const grammar::Node& node) {
        if (onName_) onName_(node.name);
        const Special special = specialMeaning(node.name);
        if (special == Special::CurrentTime) {
            watched_.readClock = watched_.readClock || ad_.find(node.name) == nullptr;
        } else if (special != Special::None || node.kind == grammar::Kind::RootName) {
            watched_.readUnnamed = true;
        }
    }

    void enterCall(const grammar::Node& node) {
        const Builtin* builtin = findBuiltin(node.name);
        if (builtin == nullptr) return;
        watched_.readClock = watched_.readClock || builtin->readsClock(node.operands.size());
        watched_.standsAlone = watched_.standsAlone && builtin->needs != Needs::Chance;
        watched_.mayHaveStrayed = watched_.mayHaveStrayed || builtin->needs == Needs::Scope;
    }

    const Ad& ad_;
    const std::function<void(std::string_view)>& onName_;
    Watched& watched_;
    bool sawConditional_ = false;
};

}  // namespace

Watched watch(const grammar::ExpressionPtr& expression, const grammar::Node& node, const Ad& ad, const Context& context,
              Nesting nesting, Budget& budget, const std::function<void(std::string_view)>& onName) {
    Watched watched;
    NameObserver watcher(ad, onName, watched);
    Evaluation evaluation(ad, context, &watcher);
    const Evaluation::Level outer(evaluation, nesting.depth);
    const Value value = evaluation.run(node, {&expression, evaluation.my(), evaluation.my()});
    const bool abandoned = evaluation.recover();
    watched.value = abandoned ? Value::error() : evaluation.detach(value);
    const std::size_t spent = evaluation.budget().spent();
    budget.spend(spent);
    // Each reference is a step at least, so few steps cannot have gone deep.
    const bool depthCounts = context.release.has(htcondor::Behaviour::OperatorsCountAsDepth);
    const std::size_t around = nesting.references + (depthCounts ? nesting.depth : 0);
    const bool mayBeTooDeep = around != 0 && around + spent >= kDeepestReference;
    // Where a cycle is cut depends on where the evaluation began.
    if (abandoned || evaluation.metCycle() || mayBeTooDeep || watched.mayHaveStrayed) watched.standsAlone = false;
    return watched;
}

}  // namespace holdcheck::evaluator
