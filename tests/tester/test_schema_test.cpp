// Keeps docs/test.schema.json in step with what the reader and the simulator accept.
#include <nlohmann/json.hpp>
#include <set>

#include "prover/property.h"
#include "simulator/usage/faults.h"
#include "tester/files/for_all.h"
#include "tester/files/settings.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tester {
namespace {

std::set<std::string> schemaKeysOf(const nlohmann::json& object) {
    CHECK(object.at("additionalProperties") == false);
    std::set<std::string> keys;
    for (const auto& property : object.at("properties").items()) keys.insert(property.key());
    return keys;
}

std::set<std::string> readerKeys(const std::vector<std::string_view>& keys, std::set<std::string> others = {}) {
    for (const std::string_view key : keys) others.emplace(key);
    return others;
}

}  // namespace

TEST_CASE("the schema of test files has just the keys that are read", "[testing]") {
    const auto schema = nlohmann::json::parse(tests::readFile(tests::projectPath("docs/test.schema.json")));
    const nlohmann::json& parts = schema.at("definitions");
    CHECK(schemaKeysOf(schema) == readerKeys(testSettingKeys(), {"version", "tests", "cases"}));
    CHECK(schemaKeysOf(parts.at("test")) == readerKeys(testSettingKeys(), {"name", "cases"}));
    CHECK(schemaKeysOf(parts.at("case")) == readerKeys(testSettingKeys(), {"name"}));
    CHECK(schemaKeysOf(parts.at("expect")) == readerKeys(expectationKeys()));
    CHECK(schemaKeysOf(parts.at("for-all")) == readerKeys(forAllKeys()));
    CHECK(parts.at("outcome").at("enum") == nlohmann::json(prover::outcomeNames()));
    for (std::size_t event = 0; event < kTestedEventNames.size(); ++event) {
        CHECK(schemaKeysOf(parts.at(std::string(kTestedEventNames.at(event)))) ==
              readerKeys(eventKeys(static_cast<TestedEvent>(event))));
    }
    std::vector<std::string> faults;
    for (const simulator::FaultInfo& info : simulator::allFaults()) faults.emplace_back(info.name);
    CHECK(parts.at("fault").at("enum").get<std::vector<std::string>>() == faults);
}

}  // namespace holdcheck::tester
