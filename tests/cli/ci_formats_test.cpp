#include "cli/render/ci_formats.h"

#include <algorithm>
#include <filesystem>

#include "cli/render/json.h"
#include "tests/support/catch.h"

namespace holdcheck::cli {
namespace {

using base::Diagnostic;
using base::Severity;

const std::string kCiHostile = "<a b=\"c\">&]]>{0}[x](y) 100%,:\n::error::\r\x1b[31m\xff\xc3";

Diagnostic ciFinding(const std::string& file, const std::string& text, base::Span span,
                     Severity severity = Severity::Error) {
    return Diagnostic("it is wrong").as(severity, "some-rule").label({base::makeSource(file, text), span});
}

Diagnostic hostileCiFinding() {
    const base::SourcePtr source = base::makeSource(kCiHostile, kCiHostile);
    return Diagnostic(kCiHostile)
        .as(Severity::Error, kCiHostile)
        .label({source, {0, 4}}, kCiHostile)
        .label({source, {4, 8}}, kCiHostile)
        .note(kCiHostile)
        .help(kCiHostile);
}

}  // namespace

TEST_CASE("SARIF describes the rules that fired, and places each result") {
    const Diagnostics findings{ciFinding("./pool/a b.conf", "x\n\xc3\xa9 = bad\n", {7, 10}).help("use {braces}"),
                               Diagnostic("no place").as(Severity::Note)};
    const Json log = Json::parse(
        renderFindingsForCi("sarif", findings, {{"unused"}, {"some-rule", Severity::Warning, "a summary", "help"}}));
    CHECK(log["version"] == "2.1.0");
    const Json& rules = log["runs"][0]["tool"]["driver"]["rules"];
    REQUIRE(rules.size() == 2);
    CHECK(rules[0]["shortDescription"]["text"] == "a summary");
    const Json& results = log["runs"][0]["results"];
    for (const Json& result : results) CHECK(rules[result["ruleIndex"].get<std::size_t>()]["id"] == result["ruleId"]);
    CHECK(results[0]["message"]["text"] == "it is wrong\nhelp: use {{braces}}");
    CHECK(
        results[0]["locations"][0]["physicalLocation"].dump() ==
        R"({"artifactLocation":{"uri":"pool/a%20b.conf"},"region":{"startLine":2,"startColumn":5,"endLine":2,"endColumn":8}})");
    CHECK(results[1]["level"] == "note");
    CHECK_FALSE(results[1].contains("locations"));
}

TEST_CASE("GitHub annotations have columns only within one line") {
    const std::string inCheckout = (std::filesystem::current_path() / "a,b.sub").string();
    CHECK(renderFindingsForCi("github",
                              {ciFinding(inCheckout, "one\ntwo\n", {4, 6}).note("100%"),
                               ciFinding("a.sub", "one\ntwo\n", {1, 6}, Severity::Note)},
                              {}) ==
          "::error title=some-rule,file=a%2Cb.sub,line=2,endLine=2,col=1,endColumn=3::it is wrong%0Anote: 100%25\n"
          "::notice title=some-rule,file=a.sub,line=1,endLine=2::it is wrong\n");
}

TEST_CASE("GitLab fingerprints are unique, and survive lines moving") {
    const Json before = Json::parse(renderFindingsForCi(
        "gitlab", {ciFinding("a.sub", "bad\nbad", {0, 3}), ciFinding("a.sub", "bad\nbad", {4, 7})}, {}));
    const Json after = Json::parse(renderFindingsForCi("gitlab", {ciFinding("a.sub", "\n\nbad", {2, 5})}, {}));
    CHECK(before[0]["fingerprint"] != before[1]["fingerprint"]);
    CHECK(before[0]["fingerprint"] == after[0]["fingerprint"]);
    CHECK(after[0]["location"].dump() == R"({"path":"a.sub","lines":{"begin":3}})");
    CHECK(after[0]["severity"] == "major");
    CHECK(renderFindingsForCi("gitlab", {}, {}) == "[]\n");
}

TEST_CASE("JUnit counts each kind of result, and a clean run has one passing case") {
    using Status = TestReport::Status;
    const std::vector<TestReport> tests{{"a.test.yaml", "passes"},
                                        {"b.test.yaml", "is skipped", {}, Status::Skipped},
                                        {"a.test.yaml", "fails", {}, Status::Failed, "expected held", "one\ntwo"},
                                        {"b.test.yaml", "breaks", {}, Status::Errored, "no such file"}};
    const std::string xml = renderTestsForCi("junit", tests);
    CHECK_CONTAINS(xml, R"(<testsuites name="holdcheck" tests="4" failures="1" errors="1">)");
    CHECK_CONTAINS(xml, R"(<testsuite name="b.test.yaml" tests="2" failures="0" errors="1" skipped="1">)");
    CHECK_CONTAINS(xml, "<failure message=\"expected held\">one\ntwo</failure>");
    CHECK(renderTestsForCi("line", tests) ==
          "a.test.yaml: error: fails: expected held [test-failed]\nb.test.yaml: error: breaks: no such file "
          "[test-errored]\n");
    CHECK_CONTAINS(renderFindingsForCi("junit", {}, {}), R"(tests="1" failures="0")");
    CHECK_CONTAINS(renderFindingsForCi("junit", {ciFinding("a.sub", "x", {0, 1}, Severity::Note)}, {}),
                   R"(tests="1" failures="0")");
}

TEST_CASE("In every CI format, hostile text stays text") {
    const Diagnostic finding = hostileCiFinding();
    const TestReport test{kCiHostile, kCiHostile, finding.location(), TestReport::Status::Failed,
                          kCiHostile, kCiHostile};
    for (const std::string& format : ciFormatNames()) {
        for (const std::string& text :
             {renderFindingsForCi(format, {finding}, {{kCiHostile, Severity::Error, kCiHostile, kCiHostile}}),
              renderTestsForCi(format, {test})}) {
            INFO(format << ":\n" << text);
            CHECK(std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
            if (format == "github" || format == "line") CHECK(std::ranges::count(text, '\n') == 1);
            if (format == "sarif" || format == "gitlab") CHECK(Json::accept(text));
            if (format == "junit") CHECK(text.find("<a ") == std::string::npos);
            if (format == "sarif") CHECK_CONTAINS(text, R"({{0}}\\[x\\](y))");
        }
    }
}

}  // namespace holdcheck::cli
