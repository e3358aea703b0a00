// Generates expressions and reports those on which holdcheck and HTCondor differ.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "bench/differential/no_answer.h"
#include "bench/differential/oracle_process.h"
#include "grammar/printer.h"
#include "tests/support/expression_generator.h"

namespace holdcheck::bench {
namespace {

using tests::ExpressionCase;

enum class Verdict { Same, AttributeOrder, Crashed, Hung, Refused, Different };

std::string_view describeVerdict(Verdict verdict) {
    switch (verdict) {
    case Verdict::Same: return "the same";
    case Verdict::AttributeOrder: return "the same but for the order of attributes";
    case Verdict::Crashed: return "HTCondor crashed";
    case Verdict::Hung: return "HTCondor did not finish";
    case Verdict::Refused: return "past a limit of holdcheck";
    case Verdict::Different: break;
    }
    return "DIFFERENT";
}

struct Compared {
    Verdict verdict = Verdict::Same;
    std::string theirs;
    std::string ours;
};

bool sameBytesInAnyOrder(std::string left, std::string right) {
    std::ranges::sort(left);
    std::ranges::sort(right);
    return left == right;
}

class Comparer {
public:
    explicit Comparer(const std::string& oracle)
        : oracle_(oracle),
          release_(htcondor::Release::parse(oracle_.version())),
          sortsAttributes_(oracle_.ask({"[b = 1; c = 2; a = 3; d = 4]"}).answer ==
                           "classad [ a = 3; b = 1; c = 2; d = 4 ]") {}

    const htcondor::Release& release() const { return release_; }
    bool sortsAttributes() const { return sortsAttributes_; }

    Compared compare(const ExpressionCase& question) {
        auto [fate, theirs] = oracle_.ask(question);
        std::string ours;
        try {
            ours = tests::answerTo(question.expression, read(question.ad, ad_),
                                   question.target ? &read(*question.target, target_) : nullptr, release_);
        } catch (const base::LimitError& error) {
            if (fate == OracleProcess::Fate::Answered) return {Verdict::Refused, theirs, error.what()};
        }
        if (fate != OracleProcess::Fate::Answered)
            return {fate == OracleProcess::Fate::Hung ? Verdict::Hung : Verdict::Crashed, "", ours};
        if (ours == theirs) return {};
        const bool reordered =
            !sortsAttributes_ && theirs.find(';') != std::string::npos && sameBytesInAnyOrder(ours, theirs);
        return {reordered ? Verdict::AttributeOrder : Verdict::Different, theirs, ours};
    }

    /// A smaller case with the same verdict.
    ExpressionCase shrunk(ExpressionCase question, Verdict verdict) {
        for (bool progress = true; progress;) {
            const std::vector<ExpressionCase> candidates = smallerThan(question);
            const auto found = std::ranges::find(candidates, verdict,
                                                 [&](const ExpressionCase& each) { return compare(each).verdict; });
            progress = found != candidates.end();
            if (progress) question = *found;
        }
        return question;
    }

private:
    struct LastAd {
        std::string text;
        evaluator::Ad ad;
    };

    const evaluator::Ad& read(const std::string& text, LastAd& last) const {
        if (text != last.text) last = {text, tests::adFromText(text, release_)};
        return last.ad;
    }

    /// `text` with one node replaced by an operand of its own, or with one attribute left out.
    std::vector<std::string> smallerTexts(const std::string& text, grammar::Syntax syntax) const {
        std::vector<std::string> texts;
        const grammar::ExpressionPtr tree =
            grammar::parse(base::MappedText::generated(text), release_, syntax).expression;
        if (!tree) return texts;
        const auto add = [&](base::Span span, std::string_view replacement) {
            std::string candidate = std::string(text).replace(span.begin, span.size(), replacement);
            if (grammar::parse(base::MappedText::generated(candidate), release_, syntax).expression)
                texts.push_back(std::move(candidate));
        };
        grammar::forEachNode(tree->root, [&](const grammar::Node& node) {
            if (node.kind == grammar::Kind::Field)
                return add({node.span.begin, node.span.end + (text[node.span.end] == ';' ? 1 : 0)}, "");
            if (syntax == grammar::Syntax::New && &node == &tree->root) return;
            for (const grammar::Node& operand : node.operands)
                add(node.span, text.substr(operand.span.begin, operand.span.size()));
            if (!node.operands.empty()) add(node.span, "1");
        });
        return texts;
    }

    std::vector<ExpressionCase> smallerThan(const ExpressionCase& whole) const {
        std::vector<ExpressionCase> cases;
        if (whole.target) cases.push_back({whole.expression, whole.ad});
        if (whole.ad != "[]") cases.push_back({whole.expression, "[]", whole.target});
        for (std::string& text : smallerTexts(whole.expression, grammar::Syntax::Old))
            cases.push_back({std::move(text), whole.ad, whole.target});
        for (std::string& text : smallerTexts(whole.ad, grammar::Syntax::New))
            cases.push_back({whole.expression, std::move(text), whole.target});
        for (std::string& text : smallerTexts(whole.target.value_or("[]"), grammar::Syntax::New))
            cases.push_back({whole.expression, whole.ad, std::move(text)});
        return cases;
    }

    OracleProcess oracle_;
    htcondor::Release release_;
    bool sortsAttributes_;
    LastAd ad_;
    LastAd target_;
};

/// Ads cost far more to read than expressions, so each serves for several.
void generateNext(tests::ExpressionGenerator& generator, ExpressionCase& question) {
    question.expression = generator.expression(generator.chance(70) ? 2 : 4);
    if (generator.chance(5)) question.expression = '{' + question.expression + '}';  // Shows how it prints.
    if (generator.chance(10)) question.expression = generator.damaged(question.expression);
    if (!generator.chance(4)) return;
    question.ad = generator.chance(70) ? generator.ad() : "[]";
    question.target = generator.chance(20) ? std::optional(generator.ad()) : std::nullopt;
}

/// A line for tests/data/expressions-found.jsonl, with holdcheck's answer added.
void reportCase(Comparer& comparer, const ExpressionCase& question) {
    const Compared compared = comparer.compare(question);
    const std::size_t space = std::min(compared.theirs.find(' '), compared.theirs.size());
    nlohmann::ordered_json row{{"expr", question.expression}};
    if (question.ad != "[]") row["ad"] = question.ad;
    if (question.target) row["target"] = *question.target;
    row["htcondor"] = comparer.release().text();
    row["type"] = compared.theirs.empty() ? describeVerdict(compared.verdict) : compared.theirs.substr(0, space);
    row["value"] = compared.theirs.substr(std::min(space + 1, compared.theirs.size()));
    row["holdcheck"] = compared.ours;
    fmt::print("{}\n", row.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    std::fflush(stdout);
}

struct DifferentialOptions {
    std::vector<std::string> oracles;
    std::size_t count = 100'000;
    std::uint64_t seed = 1;
    std::size_t shown = 20;
    bool showCrashes = false;
};

bool agreesWith(const std::string& oracle, const DifferentialOptions& options) {
    Comparer comparer(oracle);
    tests::ExpressionGenerator generator(options.seed);
    ExpressionCase question;
    std::map<std::pair<Verdict, std::string_view>, std::size_t> tally;
    for (std::size_t i = 0; i < options.count; ++i) {
        generateNext(generator, question);
        const Verdict verdict = comparer.compare(question).verdict;
        std::optional<ExpressionCase> small;
        std::string_view excuse;
        if (verdict == Verdict::Different) {
            small = comparer.shrunk(question, verdict);
            excuse = whyNoDefinedAnswer(*small, comparer.release(), comparer.sortsAttributes()).value_or("");
        }
        const bool hasAnswer = verdict >= Verdict::Refused && excuse.empty();
        const bool wanted = hasAnswer || (options.showCrashes && verdict >= Verdict::Crashed);
        if (++tally[{verdict, excuse}] <= options.shown && wanted)
            reportCase(comparer, small ? *small : comparer.shrunk(question, verdict));
    }
    fmt::print(stderr, "HTCondor {}, seed {}:\n", comparer.release().text(), options.seed);
    for (const auto& [kind, count] : tally) {
        const auto& [verdict, excuse] = kind;
        fmt::print(stderr, "{:>10}  {}{}\n", count,
                   excuse.empty() ? describeVerdict(verdict) : "no defined answer: ", excuse);
    }
    return !tally.contains({Verdict::Different, ""});
}

}  // namespace
}  // namespace holdcheck::bench

int main(int argc, char** argv) {
    holdcheck::bench::DifferentialOptions options;
    CLI::App app(
        "Compares holdcheck with HTCondor on generated expressions, and prints the differences as JSON Lines.");
    app.add_option("oracle", options.oracles, "Programs such as build/oracle-25.7.2")->required();
    app.add_option("--count", options.count, "Expressions for each oracle")->capture_default_str();
    app.add_option("--seed", options.seed, "Decides the expressions")->capture_default_str();
    app.add_option("--show", options.shown, "How many cases of each kind to shrink and print")->capture_default_str();
    app.add_flag("--show-crashes", options.showCrashes,
                 "Also print cases on which HTCondor crashes, does not finish or has no defined answer");
    CLI11_PARSE(app, argc, argv);
    try {
        bool agreed = true;
        for (const std::string& oracle : options.oracles) agreed &= holdcheck::bench::agreesWith(oracle, options);
        return agreed ? 0 : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
        return 2;
    }
}
