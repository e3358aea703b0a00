#include <algorithm>

#include "tests/server/test_client.h"

namespace holdcheck::server {
namespace {

std::string hoverIn(const std::string& name, const std::string& text) {
    const Message result = TestClient().askAt("hover", name, text);
    return result.is_null() ? "" : result["contents"]["value"].get<std::string>();
}

bool offers(const std::string& name, const std::string& text, const std::string& word) {
    const Message items = TestClient().askAt("completion", name, text);
    return std::any_of(items.begin(), items.end(), [&](const Message& item) { return item["label"] == word; });
}

TEST_CASE("hover shows what a macro expands to") {
    CHECK_CONTAINS(hoverIn("a.sub", "a = 2\nb = $(a) * 3\nperiodic_hold = x > $(^b) &&"), "\n2 * 3\n");
    CHECK_CONTAINS(hoverIn("a.conf", "LIMIT = 2 * $(HO^UR)\n"), "\n3600\n");
    CHECK_CONTAINS(hoverIn("a.conf", "A = 1\nA = $(^A) + 2\nA = $(A) + 3\n"), "\n1\n");
    CHECK_CONTAINS(hoverIn("a.sub", "request_memory = $(m^)\nqueue m in (10, 20)\n"), "first item it is:\n\n```\n10\n");
    CHECK_CONTAINS(hoverIn("a.sub", "+Limit = 7\nperiodic_hold = x > ^Limit\n"), "\n7\n");
    CHECK_CONTAINS(hoverIn("a.sub", "a = ``` [x](y)\nb = $(^a)\n"), "``````\n``` [x](y)\n``````");
}

TEST_CASE("hover explains attributes, functions and hold codes") {
    const std::string memory = hoverIn("a.sub", "periodic_hold = memory^usage > ");
    CHECK_CONTAINS(memory, "MiB");
    CHECK_CONTAINS(memory, "The most memory");
    CHECK_CONTAINS(memory, "undefined: it arrives with the job's first usage update");
    CHECK_CONTAINS(hoverIn("a.sub", "periodic_hold = ^isUndefined(x"), "`isUndefined(value)`");
    CHECK_CONTAINS(hoverIn("a.sub", "periodic_^hold = x"), "sets `PeriodicHold`");
    for (const std::string test : {"HoldReasonCode =?= ^34", "^34 == HoldReasonCode", "LastHoldReasonCode is 3^4",
                                   "member(HoldReasonCode, {21, ^34})"})
        CHECK_CONTAINS(hoverIn("a.sub", "periodic_release = " + test), "JobOutOfResources");
    CHECK(hoverIn("a.sub", "periodic_release = HoldReasonCode == 3 && HoldReasonSubCode == ^34").empty());
    CHECK(hoverIn("a.sub", "# ^MemoryUsage").empty());
}

TEST_CASE("a macro's definition is found in the file that sets it") {
    TestClient client;
    client.folder().write("config.d/10-limit", "# The limit\nLIMIT = 3\n");
    const Message place = client.askAt("definition", "config.d/20-hold", "SYSTEM_PERIODIC_HOLD = x > $(LIM^IT)\n");
    CHECK(place["uri"] == client.uri("config.d/10-limit"));
    CHECK(place["range"]["start"]["line"] == 1);
    CHECK(client.askAt("definition", "a.conf", "A = 1\nB = 2\nA = $(^A) + 2\n")["range"]["start"]["line"] == 0);
    CHECK(client.askAt("definition", "a.sub", "a = $(^b)\n").is_null());
}

TEST_CASE("completion offers what fits the place") {
    CHECK(offers("a.sub", "peri^", "periodic_hold"));
    CHECK_FALSE(offers("a.sub", "peri^", "SYSTEM_PERIODIC_HOLD"));
    CHECK(offers("a.conf", "SCHEDD.SYS^", "SYSTEM_PERIODIC_HOLD"));
    CHECK(offers("a.conf", "PERI^", "PERIODIC_EXPR_INTERVAL"));
    CHECK(offers("a.sub", "periodic_hold = Mem^", "MemoryUsage"));
    CHECK(offers("a.sub", "periodic_hold = x && \\\n  if^", "ifThenElse"));
    CHECK(offers("a.sub", "+Mine = 1\nperiodic_hold = (^", "Mine"));
    CHECK(offers("a.sub", "limit = 1\nperiodic_hold = $(^", "limit"));
    CHECK_FALSE(offers("a.sub", "limit = 1\nperiodic_hold = $(^", "MemoryUsage"));
    CHECK(offers("a.sub", "periodic_release = HoldReasonCode == ^", "34"));
}

}  // namespace
}  // namespace holdcheck::server
