#include "grammar/parser.h"

#include "base/limits.h"
#include "grammar/printer.h"
#include "tests/support/catch.h"

namespace holdcheck::grammar {
namespace {

using base::kNesting;

Parsed parseGenerated(std::string_view text) { return parse(base::MappedText::generated(text), {}); }

/// The message, then the text that it points at.
std::string complaintAbout(std::string_view text) {
    const Parsed parsed = parseGenerated(text);
    return parsed.error.message + " @ " + std::string(text.substr(parsed.errorSpan.begin, parsed.errorSpan.size()));
}

std::string repeatedText(std::string_view text, std::size_t count) {
    std::string result;
    while (count-- > 0) result += text;
    return result;
}

}  // namespace

TEST_CASE("a syntax error names its cause and its place") {
    CHECK(complaintAbout(" ") == "the expression is empty @ ");
    CHECK(complaintAbout("(a && (b)") == "this `(` is never closed @ (");
    CHECK(complaintAbout("a && b)") == "this `)` closes nothing @ )");
    CHECK(complaintAbout("f(a]") == "`]` cannot close `(` @ ]");
    CHECK(complaintAbout("a b") == "an operator is missing before `b` @ b");
    CHECK(complaintAbout("a && ") == "`&&` has nothing on its right @ &&");
    CHECK(complaintAbout(" || a") == "`||` has nothing on its left @ ||");
    CHECK(complaintAbout("a = 1") == "`=` does not compare @ =");
    CHECK(complaintAbout("a => 1") == "`=>` is not an operator @ =>");
    CHECK(complaintAbout("a AND b") == "`AND` is not an operator @ AND");
    CHECK(complaintAbout("a # why") == "`#` does not start a comment inside an expression @ #");
    CHECK(complaintAbout("a > 2GB") == "a number in an expression cannot have a unit @ 2GB");
    CHECK(complaintAbout("a == 010") == "`010` is not a number @ 010");
    CHECK(complaintAbout("a == \"b") == "this quote is never closed @ \"");
    CHECK(complaintAbout("a == \u201Cb\u201D") == "this is a typographic quote @ \u201C");
    CHECK(complaintAbout("a ? b") == "this `?` has no `:` @ ?");
    CHECK(complaintAbout("a ?: !b") == "`!` cannot follow `?:` @ !");
    CHECK(complaintAbout("[1, 2]") == "the name of an attribute is missing before `1` @ 1");
    CHECK(complaintAbout("relTime(\"soon\")") == "this is not a length of time @ \"soon\"");
}

TEST_CASE("nodes know their text") {
    const ExpressionPtr expression = parseGenerated(" f(a[1]).b + -(c) ").expression;
    std::string spans;
    forEachNode(expression->root, [&](const Node& node) {
        spans += expression->text.text().substr(node.span.begin, node.span.size()) + '|';
    });
    CHECK(spans == "f(a[1]).b + -(c)|f(a[1]).b|f(a[1])|a[1]|a|1|-(c)|(c)|c|");
}

TEST_CASE("text that HTCondor ignores is remembered") {
    CHECK(parseGenerated("a ? b : c) || d ").expression->dropped == base::Span{9, 15});
    const ExpressionPtr broken = parseGenerated("a ? b + : c").expression;
    CHECK(broken->droppedBranch == base::Span{4, 7});
    CHECK(print(broken->root) == "a ?: c");
}

TEST_CASE("size and nesting are bounded") {
    CHECK(parseGenerated(repeatedText("(", kNesting.value) + '1' + repeatedText(")", kNesting.value)).expression);
    CHECK(parseGenerated(repeatedText("a ? b : ", 2 * kNesting.value) + '1').expression);
    for (const std::string_view piece : {"(", "!", "a ? ", "{"})
        CHECK_THROWS_AS(parseGenerated(repeatedText(piece, kNesting.value + 1) + '1'), base::LimitError);
    CHECK_THROWS_AS(parseGenerated(repeatedText("1 + ", base::kTreeDepth.value) + '1'), base::LimitError);
    CHECK_THROWS_AS(parseGenerated(std::string(base::kExpressionSize.value + 1, 'a')), base::LimitError);
}

TEST_CASE("plain literals are read as the parser reads them") {
    for (const std::string_view text :
         {"0", "-12", " 1.5 ", "010.5", "1e3", "-0.0", "TRUE", "undefined", "\"\"", "\"a\\d\""}) {
        INFO(text);
        CHECK((readPlainLiteral(text) == parseGenerated(text).expression->root.literal));
    }
    for (const std::string_view text :
         {"", "010", "1.", "1.e3", "2G", "9223372036854775808", "-inf", "a", "\"", "\"a\" + \"b\"", "1 + 1"}) {
        INFO(text);
        CHECK(!readPlainLiteral(text).has_value());
    }
}

}  // namespace holdcheck::grammar
