#include <algorithm>
#include <array>

#include "readers/ads/ad_reader.h"

namespace holdcheck::readers {
namespace {

bool namesWholeAd(const grammar::Node& node) {
    constexpr std::array<std::string_view, 5> kScopes{"my", "self", "parent", "root", "toplevel"};
    return (node.kind == grammar::Kind::Name || node.kind == grammar::Kind::RootName ||
            node.kind == grammar::Kind::Select) &&
           std::ranges::any_of(kScopes, [&](std::string_view scope) { return base::sameName(node.name, scope); });
}

bool collectNames(const grammar::Node& node, std::vector<std::string>& names, bool isSelectedFrom = false) {
    using grammar::Kind;
    bool isComplete =
        (isSelectedFrom || !namesWholeAd(node)) && !(node.kind == Kind::Call && base::sameName(node.name, "eval"));
    if (node.kind == Kind::Name || node.kind == Kind::RootName || node.kind == Kind::Select) names.push_back(node.name);
    for (const grammar::Node& operand : node.operands)
        isComplete = collectNames(operand, names, node.kind == Kind::Select) && isComplete;
    return isComplete;
}

}  // namespace

bool AdOptions::want(const grammar::Expression& expression) { return collectNames(expression.root, wanted); }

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
