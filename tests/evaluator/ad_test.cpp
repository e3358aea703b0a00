#include "evaluator/ad.h"

#include <array>
#include <map>
#include <random>
#include <string>

#include "grammar/parser.h"
#include "tests/support/catch.h"

namespace holdcheck::evaluator {
namespace {

using SlotContents = std::map<Slot, std::string>;

std::string contentOfAttribute(const Ad::Attribute& attribute) {
    return attribute.expression ? "formula" : print(attribute.value);
}

TEST_CASE("an ad visits and copies just what was put in it, however many slots it has", "[ad]") {
    const Slot slots = GENERATE(3, 64, 200, 700);
    const auto formula = grammar::parseOrThrow(base::MappedText::generated("a + 1"), htcondor::Release());
    std::array<Ad, 2> ads;
    std::array<SlotContents, 2> expected;
    for (Slot slot = 0; slot < slots; ++slot) ads[0].slot("a" + std::to_string(slot));
    ads[1] = ads[0];

    std::mt19937 random(slots);
    for (int step = 0; step < 400; ++step) {
        const std::size_t own = random() % 2;
        const Slot slot = random() % slots;
        Ad& ad = ads[own];
        switch (random() % 6) {
        case 0:
            ad.setScalar(slot, View::ofInteger(step));
            expected[own][slot] = std::to_string(step);
            break;
        case 1:
            ad.set(slot, Ad::Attribute{true, Value::ofString("text")});
            expected[own][slot] = "\"text\"";
            break;
        case 2:
            ad.set(slot, formula);
            expected[own][slot] = "formula";
            break;
        case 3:
            if (random() % 8 != 0) break;
            ad = ads[1 - own];
            expected[own] = expected[1 - own];
            break;
        default: ad.erase(slot); expected[own].erase(slot);
        }
        SlotContents visited;
        ad.forEach([&](Slot each, const Ad::Attribute& attribute) { visited[each] = contentOfAttribute(attribute); });
        SlotContents stored;
        for (Slot each = 0; each < slots; ++each)
            if (ad.at(each).present) stored[each] = contentOfAttribute(ad.at(each));
        REQUIRE(visited == expected[own]);
        REQUIRE(stored == expected[own]);
    }
}

}  // namespace
}  // namespace holdcheck::evaluator
