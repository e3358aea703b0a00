#include "grammar/template_parser.h"

#include <fmt/core.h>

#include <array>
#include <random>

#include "grammar/printer.h"
#include "tests/support/catch.h"

namespace holdcheck::grammar {
namespace {

std::string describeParse(const Parsed& parsed) {
    if (!parsed.expression) return parsed.error.message;
    std::string text = print(parsed.expression->root) + parsed.expression->text.text();
    forEachNode(parsed.expression->root, [&](const Node& node) {
        text += fmt::format(" {}:{}-{}:{}-{}", node.literal.index(), node.span.begin, node.span.end,
                            node.tokenSpan.begin, node.tokenSpan.end);
    });
    return text;
}

}  // namespace

TEST_CASE("filling a template gives the tree that parsing gives") {
    constexpr std::array kValues{"0",
                                 "7",
                                 "86400",
                                 "-3",
                                 "2.5",
                                 "1e3",
                                 "010",
                                 "4K",
                                 "true",
                                 "\"\"",
                                 "\"a b\"",
                                 "\"1:00\"",
                                 "\"x\\\"y\"",
                                 "9223372036854775807",
                                 "99999999999999999999"};
    const std::string form =
        GENERATE("JobStatus == {0} && time() - QDate > {1} * {2}", "({0})-{1} ?: [a = {2}; b = x].a",
                 "relTime({0}) < strcat({1},{2})", "x ? {0} : {1} {2}", "[a = {0}; a = {1}][{2}]", "{0} {1}+{2}");
    const htcondor::Release release;
    TemplateParser parser(release);
    std::mt19937 random(7);
    for (int round = 0; round < 60; ++round) {
        const auto value = [&] { return kValues[random() % (round % 2 == 0 ? 3 : kValues.size())]; };
        const auto text = base::MappedText::generated(fmt::format(fmt::runtime(form), value(), value(), value()));
        const Syntax syntax = round % 5 == 0 ? Syntax::New : Syntax::Old;
        CHECK(describeParse(parser.parse(text, syntax)) == describeParse(parse(text, release, syntax)));
    }
}

}  // namespace holdcheck::grammar
