#include "bench/differential/no_answer.h"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

#include "evaluator/functions.h"

namespace holdcheck::bench {
namespace {

using evaluator::Type;

/// The functions and the kinds of value that an evaluation comes across.
struct Encounters : evaluator::Observer {
    std::set<std::string> functions;
    bool chance = false;
    bool hugeNumber = false;
    bool looseQuantifier = false;
    bool adOfSeveral = false;
    bool selectsFromCall = false;

    void enter(const grammar::ExpressionPtr& /*expression*/, const grammar::Node& node) override {
        selectsFromCall |= node.kind == grammar::Kind::Select && node.operands[0].bare().kind == grammar::Kind::Call;
        const evaluator::Builtin* builtin =
            node.kind == grammar::Kind::Call ? evaluator::findBuiltin(node.name) : nullptr;
        if (builtin == nullptr) return;
        functions.emplace(base::lower(node.name));
        chance |= builtin->needs == evaluator::Needs::Chance;
    }

    void leave(const evaluator::Value& value) override {
        constexpr double kSecondsInLargestYear = 0x1p31 * 365 * 86400;
        static const std::regex kLooseQuantifier(R"(\{( +[\d,]|,\d))");
        const evaluator::View view = value.view();
        if (view.isNumber() || view.type == Type::AbsoluteTime)
            hugeNumber |= !(std::abs(view.number()) < kSecondsInLargestYear);
        if (value.isString()) looseQuantifier |= std::regex_search(value.string(), kLooseQuantifier);
        if (view.type == Type::Ad) adOfSeveral |= print(value).find(';') != std::string::npos;
    }

    bool calls(std::string_view part) const {
        return std::ranges::any_of(functions, [&](const std::string& name) { return name.find(part) != name.npos; });
    }
};

}  // namespace

std::optional<std::string_view> whyNoDefinedAnswer(const tests::ExpressionCase& question,
                                                   const htcondor::Release& release, bool sortsAttributes) {
    const auto expression = grammar::parse(base::MappedText::generated(question.expression), release).expression;
    if (!expression) return std::nullopt;
    const evaluator::Ad target = tests::adFromText(question.target.value_or("[]"), release);
    Encounters met;
    evaluate(expression, tests::adFromText(question.ad, release),
             {.release = release, .now = tests::kCaseClock, .target = question.target ? &target : nullptr}, &met);

    if (met.chance) return "chance";
    if (met.hugeNumber && met.calls("time")) return "uninitialised memory in a date";
    if (met.looseQuantifier && (met.calls("regexp") || met.calls("replace"))) return "the version of PCRE2";
    if (!sortsAttributes && met.selectsFromCall && met.calls("split")) return "freed memory";
    if (!sortsAttributes && met.adOfSeveral && !met.functions.empty()) return "the order of a hash table";
    return std::nullopt;
}

}  // namespace holdcheck::bench
