#include "base/mapped_text.h"

#include "tests/support/catch.h"

using namespace holdcheck::base;

namespace {

/// `hold` of the two lines below, expanded to `(a + b) / 2 > 1`.
MappedText expandedHold() {
    const SourcePtr file = makeSource("job.sub", "sum = (a + b)\nhold = $(sum) / 2 > 1\n");
    MappedText hold;
    hold.appendExpansion(MappedText({file, {6, 13}}), {file, {21, 27}}, "sum");
    hold.append({file, {27, 35}});
    return hold;
}

}  // namespace

TEST_CASE("a span inside a macro is located at the macro's own line") {
    const MappedText hold = expandedHold();
    REQUIRE(hold.text() == "(a + b) / 2 > 1");
    CHECK(hold.locate({5, 6}).text() == "b");
    CHECK(hold.locate({5, 6}).line() == 1);
    CHECK(hold.locate({5, 6}).column() == 12);
}

TEST_CASE("a span that reaches out of a macro is located at the reference") {
    const MappedText hold = expandedHold();
    CHECK(hold.locate({0, 11}).text() == "$(sum) / 2");
    CHECK(hold.locate({0, 7}).text() == "(a + b)");
    CHECK(hold.locateUse({0, 7}).text() == "$(sum)");
    CHECK(hold.locateAll().text() == "$(sum) / 2 > 1");
}

TEST_CASE("a slice keeps its places") {
    const MappedText inner = expandedHold().slice({1, 6});
    CHECK(inner.text() == "a + b");
    CHECK(inner.expansions().empty());
    CHECK(inner.locateAll().text() == "a + b");
}

TEST_CASE("text from a built-in macro is located at its reference") {
    const SourcePtr file = makeSource("pool.conf", "2 * $(HOUR)");
    MappedText text({file, {0, 4}});
    text.appendExpansion(MappedText::generated("3600"), {file, {4, 11}}, "HOUR");
    CHECK(text.locate({4, 8}).text() == "$(HOUR)");
}
