#include "cli/eval/results.h"

#include <fmt/core.h>

#include "cli/render/step_tree.h"

namespace holdcheck::cli {
namespace {

using evaluator::Step;

std::string originSentence(const Step& root, const Step& origin) {
    const char* outcome = root.value.isUndefined() ? "The result is UNDEFINED because"
                          : root.value.isError()   ? "The result is ERROR because"
                                                   : "The result rests on NaN because";
    return fmt::format("{} {}.", outcome, describeCause(origin));
}

std::string explanationText(const Step& root, const Style& style) {
    std::string text = renderStepTree(root, style);
    const auto say = [&](const std::string& sentence) { text += "\n" + wrapped(printable(sentence), 0) + "\n"; };
    if (const Step* origin = birthplace(root)) say(originSentence(root, *origin));
    if (!root.exact.empty()) say(fmt::format("With exact arithmetic the result would be {}.", root.exact));
    return text;
}

}  // namespace

void EvalResults::add(const commands::EvaluatedAd& evaluated) {
    const auto& [ad, number, context, expressions, values] = evaluated;
    text_.clear();
    for (std::size_t i = 0; i < expressions.size(); ++i) {
        const evaluator::CompiledPtr& compiled = expressions[i];
        if (form_.json) {
            addJson(*compiled, values[i], ad, number, context);
        } else if (form_.explain) {
            if (results_ != 0) text_ += '\n';
            if (form_.linePerAd && i == 0) text_ += console_.style()(Ink::Bold, fmt::format("Ad {}:", number)) + "\n";
            text_ += explanationText(explain(compiled->expression(), ad, context), console_.style());
        } else {
            text_ += printable(print(values[i]));
            text_ += form_.linePerAd && i + 1 < expressions.size() ? '\t' : '\n';
        }
        ++results_;
    }
    console_.write(text_);
}

void EvalResults::addJson(const evaluator::Compiled& compiled, const evaluator::Value& value, const evaluator::Ad& ad,
                          std::size_t number, const evaluator::Context& context) {
    Json result = Json::object();
    if (form_.linePerAd) result["ad"] = number;
    result["expression"] = compiled.expression()->text.text();
    result.update(toJson(value));
    if (form_.explain) {
        const Step root = explain(compiled.expression(), ad, context);
        const Step* origin = birthplace(root);
        result["origin"] = origin == nullptr ? Json()
                                             : Json{{"expression", textOf(*origin)},
                                                    {"cause", nameOf(origin->cause)},
                                                    {"message", describeCause(*origin)}};
        result["explanation"] = toJson(root);
    }
    text_ += results_ == 0 ? "{\"results\": [\n  " : ",\n  ";
    text_ += renderJsonLine(result);
    text_.pop_back();
}

void EvalResults::finish() {
    if (form_.json) console_.write("\n]}\n");
}

}  // namespace holdcheck::cli
