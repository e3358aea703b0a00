#include <algorithm>

#include "evaluator/references.h"
#include "readers/ads/ad_reader.h"

namespace holdcheck::readers {

bool AdOptions::want(const grammar::Expression& expression) {
    const evaluator::Reads reads = evaluator::readsOf(expression.root);
    for (const grammar::Node* reference : reads.references) wanted.push_back(reference->name);
    return !reads.anyAttribute;
}

AdOptions AdOptions::reachableFrom(const std::vector<grammar::ExpressionPtr>& expressions, evaluator::Ad layout,
                                   const htcondor::Release& release) {
    AdOptions options{.layout = std::move(layout), .everything = false, .release = release};
    const auto add = [&](const grammar::ExpressionPtr& expression) {
        if (expression && !options.want(*expression)) options.everything = true;
    };
    std::ranges::for_each(expressions, add);
    for (evaluator::Slot slot = 0; slot < options.layout.slotCount(); ++slot) add(options.layout.at(slot).expression);
    return options;
}

}  // namespace holdcheck::readers
