#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "tests/support/catch.h"
#include "tests/support/expression_case.h"
#include "tests/support/expression_generator.h"
#include "tests/support/workspace.h"

namespace holdcheck::evaluator {
namespace {

bool isSameTree(const grammar::Node& left, const grammar::Node& right) {
    return left.kind == right.kind && left.op == right.op && left.name == right.name && left.literal == right.literal &&
           std::ranges::equal(left.operands, right.operands, isSameTree);
}

void putFieldsInPrintOrder(grammar::Node& node) {
    if (node.kind == grammar::Kind::Record)
        std::ranges::sort(node.operands, grammar::printsBefore, &grammar::Node::name);
    for (grammar::Node& operand : node.operands) putFieldsInPrintOrder(operand);
}

/// HTCondor prints `a ? : b` as `a ?: b`, which newer releases read differently.
bool printsAmbiguously(const grammar::Node& node, const htcondor::Release& release) {
    return (node.op == grammar::Op::LooseElvis && release.has(htcondor::Behaviour::TightElvis)) ||
           std::ranges::any_of(node.operands,
                               [&](const grammar::Node& each) { return printsAmbiguously(each, release); });
}

std::string limitReachedBy(const tests::ExpressionCase& question) {
    try {
        return "none: " + answerTo(question);
    } catch (const base::LimitError& error) {
        return error.what();
    }
}

/// `a0 = first; a1 = step of a0; ...`, where `step` has `{0}` for the attribute before.
std::string chainOfAttributes(int length, std::string_view first, std::string_view step) {
    std::string ad = fmt::format("[a0 = {}", first);
    for (int i = 1; i <= length; ++i)
        ad += fmt::format("; a{} = {}", i, fmt::format(fmt::runtime(step), fmt::format("a{}", i - 1)));
    return ad + ']';
}

std::string printedResultOf(const std::string& expression) {
    const std::string answer = tests::answerTo({expression});
    return answer.substr(answer.find(' ') + 1);
}

std::string markdownCode(std::string_view text) {
    std::string code = "`";
    for (const char c : text) code += c == '|' ? std::string("\\|") : std::string(1, c);
    return code + '`';
}

std::string truthTableOf(std::string_view op) {
    const std::vector<std::string_view> values{"true", "false", "undefined", "error"};
    std::string table = fmt::format("| {} |", markdownCode(fmt::format("a {} b", op)));
    for (const std::string_view right : values) table += fmt::format(" b = {} |", right);
    table += "\n|---|---|---|---|---|\n";
    for (const std::string_view left : values) {
        table += fmt::format("| a = {} |", left);
        for (const std::string_view right : values)
            table += fmt::format(" {} |", printedResultOf(fmt::format("{} {} {}", left, op, right)));
        table += '\n';
    }
    return table;
}

std::string describeTypeSet(TypeSet types) {
    std::vector<std::string> names;
    for (const Type type : {Type::Boolean, Type::Integer, Type::Real, Type::String, Type::AbsoluteTime,
                            Type::RelativeTime, Type::List, Type::Ad})
        if (types.has(type)) names.emplace_back(nameOf(type));
    return names.size() > 3 ? "varies" : base::listed(names, "or");
}

std::string functionReference() {
    std::string page = R"(# Functions

<!-- Generated from evaluator/functions/. Run the tests with HOLDCHECK_UPDATE=1 to refresh it. -->

Names ignore case unless a row says otherwise. An unknown function, or a wrong number of arguments, gives error when the
call is reached. There is no `abs`, `sqrt`, `log` or `exp`. The column "If undefined" is the result for an undefined
argument; where it says "own rule", see the description. [The language](language.md) has the operators, and says which
first releases are inferred.
)";
    for (const FunctionFamily& family : functionFamilies()) {
        page +=
            fmt::format("\n## {}\n\n| Call | Gives | If undefined | Description |\n|---|---|---|---|\n", family.title);
        for (const Builtin& builtin : family.functions) {
            const std::string_view ifUndefined = builtin.parameters.empty()                  ? ""
                                                 : builtin.strictness == Strictness::Own     ? "own rule"
                                                 : builtin.strictness == Strictness::Rejects ? "**error**"
                                                                                             : "undefined";
            page += fmt::format("| `{}` | {} | {} | {}{}{} |\n", builtin.signature(), describeTypeSet(builtin.result),
                                ifUndefined, builtin.summary,
                                builtin.exactCase ? " Before 25.13.2 it must be spelt in this case." : "",
                                builtin.since ? " Since " + firstReleaseWith(*builtin.since) + '.' : "");
        }
    }
    return page;
}

}  // namespace

TEST_CASE("printing and then parsing gives the same tree") {
    const htcondor::Release release = htcondor::Release::parse(GENERATE("25.13.2", "25.7.2", "23.0.3"));
    const grammar::Syntax syntax = GENERATE(grammar::Syntax::Old, grammar::Syntax::New);
    tests::ExpressionGenerator generator(7);
    int compared = 0;
    for (int i = 0; i < 150; ++i) {
        const grammar::ExpressionPtr written =
            grammar::parse(base::MappedText::generated(generator.expression(3)), release).expression;
        if (!written || printsAmbiguously(written->root, release)) continue;
        const std::string text = print(written->root, release, syntax);
        INFO(written->text.text() << "\nprints as " << text);
        const grammar::ExpressionPtr reread =
            grammar::parse(base::MappedText::generated(text), release, syntax).expression;
        REQUIRE(reread);
        grammar::Node expected = written->root;
        putFieldsInPrintOrder(expected);
        CHECK(isSameTree(expected, reread->root));
        ++compared;
    }
    CHECK(compared > 100);
}

TEST_CASE("an evaluation stops at each limit") {
    CHECK_CONTAINS(limitReachedBy({"a60", chainOfAttributes(60, "1", "{0} + {0}")}), "evaluation steps");
    CHECK_CONTAINS(limitReachedBy({"a30", chainOfAttributes(30, "\"ab\"", R"(replace("(?s).*", {0}, "\\0\\0"))")}),
                   "string size");
    CHECK_CONTAINS(limitReachedBy({"split(\"" + std::string(110'000, ',') + "\")"}), "list size");
    CHECK_CONTAINS(limitReachedBy({"regexp(\"^(a+)+$\", \"" + std::string(40, 'a') + "b\")"}),
                   "regular-expression work");
    CHECK_CONTAINS(limitReachedBy({"a", "[a = " + std::string(150, '!') + "a]"}), "evaluation depth");
}

TEST_CASE("cycles on which HTCondor never finishes are errors") {
    CHECK(tests::answerTo({"a", "[a = true ? a : 1]"}) == "error error");
    CHECK(tests::answerTo({"a", "[a = MY[\"a\"]]"}) == "error error");
}

TEST_CASE("random() follows the seed and the clock") {
    const auto expression =
        grammar::parseOrThrow(base::MappedText::generated("strcat(random(1000000), random())"), htcondor::Release());
    const auto drawn = [&](std::int64_t now, std::uint64_t seed) {
        return print(evaluate(expression, Ad(), {.now = now, .seed = seed}));
    };
    CHECK(drawn(5, 1) == drawn(5, 1));
    CHECK(std::set{drawn(5, 1), drawn(6, 1), drawn(5, 2)}.size() == 3);
    CHECK(printedResultOf("random() == random()") == "false");
}

TEST_CASE("releases that cannot be run differ as their history says") {
    const auto on = [](std::string_view release, std::string expression) {
        return tests::answerTo({std::move(expression)}, htcondor::Release::parse(release));
    };
    CHECK(on("8.4.12", "undefined ?: 1") == "syntax-error ");
    CHECK(on("8.5.7", "undefined ?: 1") == "integer 1");
    CHECK(on("9.7.0", "sum({true, 1})") == "error error");
    CHECK(on("9.8.0", "sum({true, 1})") == "integer 2");
    CHECK(on("9.8.0", "[a = 1][\"b\"]") == "error error");
    CHECK(on("9.9.0", "[a = 1][\"b\"]") == "undefined undefined");
    CHECK(on("10.1.0", "max({undefined, 1})") == "error error");
    CHECK(on("10.5.0", "stringListSubsetMatch(\"a\", \"a\")") == "error error");
    CHECK(on("10.6.0", "stringListSubsetMatch(\"a\", \"a\")") == "boolean true");
    CHECK(on("10.0", "stringListSubsetMatch(\"a\", \"a\")") == "boolean true");
    CHECK(on("8.8", R"(replace("a", "banana", "o"))") == "error error");
    CHECK(on("8.8", R"(versionGE("2", "1"))") == "boolean true");
    CHECK(on("8.9.8", R"(versionGE("2", "1"))") == "error error");
    CHECK(on("9.0", "[a = b; c = unresolved(a)].c") == on("25.7.2", "[a = b; c = unresolved(a)].c"));
    CHECK(on("8.5.7", R"(join({"a"}))") == "error error");
    CHECK(on("23.9.6", "5 ?: 0 < 2") == "integer 5");
    CHECK(on("23.10", "5 ?: 0 < 2") == "boolean false");
    CHECK(on("23.8.1", "2K") == "real 2048.0");
    CHECK(on("23.9.6", "2K") == "syntax-error ");
}

TEST_CASE("the language changed in 25.13.2") {
    const auto change = [](const std::string& expression) {
        return tests::answerTo({expression}, htcondor::Release::parse("25.12")) + " -> " +
               tests::answerTo({expression}, htcondor::Release::parse("25.13"));
    };
    CHECK(change("5 ? : 0 < 2") == "integer 5 -> boolean false");
    CHECK(change("5 ? /**/ : 2") == "integer 5 -> syntax-error ");
    CHECK(change("5 ? 1 + : 2") == "integer 5 -> syntax-error ");
    CHECK(change(R"(versiongt("2", "1"))") == "error error -> boolean true");
    CHECK(change("[a = a; b = isUndefined(a)].b") == "error error -> boolean true");
    CHECK(change("[a = (a ?: 0) + 1].a") == "error error -> integer 1");
    CHECK(change("isError(error || random(0))") == "error error -> boolean true");
    CHECK(change("isUndefined(undefined ? random(0) : 1)") == "error error -> boolean true");

    const auto sumOf = [](int operators) {
        std::string text = "0";
        for (int i = 0; i < operators; ++i) text += "+1";
        return text;
    };
    CHECK(change(sumOf(400)) == "integer 400 -> integer 400");
    CHECK(change(sumOf(401)) == "integer 401 -> error error");
    const auto bracketed = [](std::size_t depth) { return std::string(depth, '(') + '1' + std::string(depth, ')'); };
    CHECK(change(bracketed(165)) == "integer 1 -> integer 1");
    CHECK(change(bracketed(166)) == "integer 1 -> syntax-error ");
}

TEST_CASE("docs/language.md has the evaluator's truth tables") {
    const std::string page = tests::readFile(tests::projectPath("docs/language.md"));
    for (const std::string_view op : {"&&", "||", "==", "=?=", "?:"}) CHECK_CONTAINS(page, truthTableOf(op));
}

TEST_CASE("docs/functions.md follows the table of functions") {
    tests::checkGenerated("docs/functions.md", functionReference());
}

}  // namespace holdcheck::evaluator
