#include "readers/ads/ad_reader.h"

#include <fmt/core.h>

#include <map>

#include "base/limits.h"
#include "grammar/parser.h"
#include "grammar/printer.h"
#include "readers/ads/syntaxes.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::readers {
namespace {

/// `a=1 b=2`, in order of name.
std::string describeAd(const evaluator::Ad& ad) {
    std::map<std::string, std::string> sorted;
    for (evaluator::Slot slot = 0; slot < ad.slotCount(); ++slot)
        if (const auto& attribute = ad.at(slot); attribute.present)
            sorted[base::lower(ad.name(slot))] =
                attribute.expression ? grammar::print(attribute.expression->root) : evaluator::print(attribute.value);
    std::string text;
    for (const auto& [name, value] : sorted) text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
    return text;
}

/// Each record described, or `line N` if it is damaged.
std::vector<std::string> recordsIn(std::string text, AdOptions options = {}, std::size_t chunkSize = 1000) {
    AdChunker chunker(Input::ofText(base::makeSource("ads", std::move(text))), chunkSize);
    AdDecoder decoder(std::move(options));
    std::vector<std::string> records;
    for (AdChunk chunk; chunker.next(chunk);)
        for (decoder.start(chunk); decoder.next();)
            records.push_back(decoder.damage() != nullptr ? fmt::format("line {}", decoder.damage()->location().line())
                                                          : describeAd(decoder.ad()));
    return records;
}

AdOptions reachedBy(const std::string& expression) {
    return AdOptions::reachableFrom({grammar::parseOrThrow(base::MappedText::generated(expression), {})}, {}, {});
}

using Records = std::vector<std::string>;

}  // namespace

TEST_CASE("a name ends at the first byte that no name has") {
    for (int byte = 1; byte < 256; ++byte) {
        const std::string line = std::string("ab") + static_cast<char>(byte) + "cdefghij = 1";
        const auto field = holdcheck::readers::splitAssignment(line);
        INFO(byte);
        CHECK((field && field->name.size() == 11) == holdcheck::base::isNameCharacter(static_cast<char>(byte)));
    }
}

TEST_CASE("every syntax of ads gives the same values") {
    const std::string text = GENERATE(
        "-- Schedd: ap\n\nA = -5\nB = 180.0\nC = \"x\\\"y\"\nD = A + 1\nE = { 1,\"a\" }\nF = [ g = true ]\nH = "
        "undefined\n\nA = 1\n",
        "A=-5\r\nB\xc2\xa0= 180.0\r\n  C = \"x\\\"y\"\r\nD = A + 1\r\nE = {1,\"a\"}\r\nF = [g = true]\r\nH = "
        "undefined\r\n*** Offset = 0\r\nA = 1\r\n***\r\n",
        "{\n[ A = -5; B = 1.8E+02; C = \"x\\\"y\"; 'D' = A + 1; E = { 1,\"a\" }; F = [ g = true; ]; H = undefined "
        "]\n,\n[ A = 1 ]\n}\n",
        R"([{"A": -5, "B": 180.0, "C": "x\"y", "D": "\/Expr(A + 1)\/", "E": [1, "a"], "F": {"g": true}, "H": null}, {"A": 1}])",
        R"(<?xml version="1.0"?><classads><c><a n="A"><i>-5</i></a><a n="B"><r>1.8E+02</r></a><a n="C"><s>x"&#121;</s></a>)"
        R"(<a n="D"><e>A + 1</e></a><a n="E"><l><i>1</i><s>\141</s></l></a><a n="F"><c><a n="g"><b v="t"/></a></c></a>)"
        R"(<a n="H"><un/></a></c><c><a n="A"><i>1</i></a></c></classads>)");
    const std::size_t chunkSize = GENERATE(1U, 7U, 1000U);
    CAPTURE(text, chunkSize);
    CHECK(recordsIn(text, {}, chunkSize) ==
          Records{R"(a=-5 b=180.0 c="x\"y" d=A + 1 e={ 1,"a" } f=[ g = true ] h=undefined)", "a=1"});
}

TEST_CASE("real history reads the same in every syntax") {
    const auto read = [](const std::string& ending) {
        return recordsIn(tests::readFile(tests::projectPath("tests/data/logs/condor_history-25.7.2." + ending)),
                         reachedBy("MemoryUsage + RequestDisk + Owner + PeriodicHold + BytesRecvd + OnExitRemove"));
    };
    CHECK(read("ad").size() == 9);
    CHECK(read("json") == read("ad"));
    CHECK(read("xml") == read("ad"));
}

TEST_CASE("only what expressions can reach is decoded") {
    const std::string text =
        "C = 3\nB = MY.C * 2\nA = B\nX = not valid\n\nA = 1\nB = 2\nC = 3\n\nA = eval(\"Z\")\nZ = 9\n";
    CHECK(recordsIn(text, reachedBy("a")) == Records{"a=B b=MY.C * 2 c=3", "a=1", "a=eval(\"Z\") z=9"});
    CHECK(reachedBy("MY[\"A\"]").everything);
}

TEST_CASE("the layout's slots and values last from record to record") {
    AdOptions options;
    options.layout.set("A", evaluator::Value::ofInteger(0));
    CHECK(recordsIn("B = 1\nA = 1\n\nC = 2\n", options) == Records{"a=1 b=1", "a=0 c=2"});
}

TEST_CASE("a damaged record is located, and the next one read") {
    const auto [text, records] = GENERATE(table<std::string, Records>({
        {"A = 1\n***\nA = 2\n?!\n***\nA = (\n***\nA = 4\n***\nA = 5\n", {"a=1", "line 4", "line 6", "a=4", "line 10"}},
        {"{\"A\": 1}\n{\"A\": [2, \"x\n{\"A\": 3}\nrubbish\n{\"A\":\n oops}\n{\"A\": 7}\n{\"A",
         {"a=1", "line 2", "a=3", "line 4", "line 6", "a=7", "line 8"}},
        {"<c><a n=\"A\"><i>1\n<c><a n=\"A\"><i>2</i></a></c>\n<c>\n<a n=\"A\"><q/></a></c>\n",
         {"line 1", "a=2", "line 4"}},
        {"[A = 1; B]\n[A = 2]\n", {"line 1", "a=2"}},
        {"Owner RequestCpus HoldReason\nana 1 out of memory\nbo\n7 x y\n",
         {R"(holdreason="out of memory" owner="ana" requestcpus=1)", "line 3", "line 4"}},
    }));
    const std::size_t chunkSize = GENERATE(1U, 1000U);
    CAPTURE(text, chunkSize);
    CHECK(recordsIn(text, {}, chunkSize) == records);
}

TEST_CASE("records past a limit are refused") {
    const std::size_t depth = base::kNesting.value + 1;
    std::string xml = "<c><a n=\"A\">";
    for (std::size_t level = 0; level < depth; ++level) xml += "<l >";
    for (std::size_t level = 0; level < depth; ++level) xml += "</l >";
    CHECK_THROWS_AS(recordsIn(xml + "</a></c>"), base::LimitError);
    CHECK_THROWS_AS(recordsIn("{\"A\":" + std::string(depth, '[') + std::string(depth, ']') + "}"), base::LimitError);
    CHECK_THROWS_AS(recordsIn("A = 1" + std::string(base::kRecordSize.value, ' '), {}, base::kMiB), base::LimitError);
}

TEST_CASE("an empty file has no ads, and other text is refused") {
    CHECK(recordsIn("").empty());
    CHECK(recordsIn("[\n]\n").empty());
    CHECK_THROWS_AS(recordsIn("Dear list,\n"), base::InputError);
}

}  // namespace holdcheck::readers
