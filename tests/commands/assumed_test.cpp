#include "commands/assumed.h"

#include "tests/support/catch.h"

namespace holdcheck::commands {
namespace {

base::Assumptions twoMissingAndADefault() {
    base::Assumptions all;
    all.add({.kind = "missing", .subject = "A", .detail = base::Diagnostic("no A")});
    all.add({.kind = "missing", .subject = "B", .detail = base::Diagnostic("no B")});
    all.add({.kind = "usual", .weight = base::Assumption::Weight::Default});
    return all;
}

bool blocksWith(const std::vector<std::string>& accepted, bool isGated = true) {
    Assumed assumed(isGated);
    assumed.add(twoMissingAndADefault(), accepted);
    return assumed.blocksGate();
}

TEST_CASE("a gate passes once each open assumption is accepted, by name or by kind") {
    CHECK(blocksWith({}));
    CHECK(blocksWith({"missing:A"}));
    CHECK_FALSE(blocksWith({"missing:a", "missing:B"}));
    CHECK_FALSE(blocksWith({"missing"}));
    CHECK_FALSE(blocksWith({}, false));
}

TEST_CASE("an assumption that one input accepts still blocks for another") {
    for (const bool acceptedFirst : {true, false}) {
        Assumed assumed(true);
        assumed.add(twoMissingAndADefault(), {acceptedFirst ? "missing" : ""});
        assumed.add(twoMissingAndADefault(), {acceptedFirst ? "" : "missing"});
        CHECK(assumed.entries().size() == 3);
        CHECK(assumed.blocksGate());
    }
}

TEST_CASE("only an assumption that blocks is an error, and it says how to accept it") {
    Assumed assumed(true);
    assumed.add(twoMissingAndADefault(), {"missing:A"});
    const std::vector<base::Diagnostic> diagnostics = assumed.diagnostics();
    CHECK(diagnostics.at(0).severity == base::Severity::Note);
    CHECK(diagnostics.at(1).severity == base::Severity::Error);
    CHECK(diagnostics.at(1).hints.at(0).value == "missing:B");
    CHECK(diagnostics.at(2).severity == base::Severity::Note);
}

}  // namespace
}  // namespace holdcheck::commands
