#include "tester/files/for_all.h"

#include <algorithm>

#include "prover/property.h"
#include "tester/files/values.h"

namespace holdcheck::tester {

std::vector<std::string_view> forAllKeys() { return {"where", "never", "always", "rule"}; }

ForAll readForAll(const YamlNode& node) {
    const std::vector<std::string_view> keys = forAllKeys();
    for (const YamlEntry& entry : yaml::entries(node)) {
        if (std::ranges::count(keys, entry.key->text) == 0) throw yaml::unknownKey(entry, keys);
    }
    const YamlEntry* const never = node.find("never");
    const YamlEntry* const always = node.find("always");
    if ((never == nullptr) == (always == nullptr))
        throw base::InputError("`for-all` takes one of `never` and `always`", node.place);
    const YamlNode& outcome = *(never != nullptr ? never : always)->value;
    const std::vector<std::string_view>& names = prover::outcomeNames();
    if (std::ranges::count(names, outcome.text) == 0)
        throw yaml::mismatch(outcome, base::listed({names.begin(), names.end()}, "or"));

    ForAll forAll{.outcome = yaml::text(outcome), .isAlways = always != nullptr};
    if (const YamlEntry* where = node.find("where")) forAll.where = yaml::expressionText(*where->value);
    if (const YamlEntry* rule = node.find("rule")) forAll.rule = yaml::text(*rule->value).text;
    return forAll;
}

}  // namespace holdcheck::tester
