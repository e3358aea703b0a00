#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "evaluator/aggregate.h"
#include "evaluator/interpreter.h"
#include "grammar/parser.h"

namespace holdcheck::tests {

/// What `time()` gives in an ExpressionCase.
inline constexpr std::int64_t kCaseClock = 1'800'000'123;

/// An expression in old syntax, with its ads in new syntax.
struct ExpressionCase {
    std::string expression;
    std::string ad = "[]";
    std::optional<std::string> target;
};

inline evaluator::Ad adFromText(const std::string& text, const htcondor::Release& release = {}) {
    const auto record = grammar::parseOrThrow(base::MappedText::generated(text), release, grammar::Syntax::New);
    return evaluator::toAd(record, record->root);
}

/// The type of the result, a space and the result as printed; or `syntax-error `. Throws LimitError.
inline std::string answerTo(std::string_view expression, const evaluator::Ad& ad, const evaluator::Ad* target,
                            const htcondor::Release& release) {
    const grammar::Parsed parsed = grammar::parse(base::MappedText::generated(expression), release);
    if (!parsed.expression) return "syntax-error ";
    const evaluator::Value value =
        evaluate(parsed.expression, ad, {.release = release, .now = kCaseClock, .target = target});
    return std::string(nameOf(value.type())) + ' ' + print(value);
}

inline std::string answerTo(const ExpressionCase& question, const htcondor::Release& release = {}) {
    const evaluator::Ad target = question.target ? adFromText(*question.target, release) : evaluator::Ad();
    return answerTo(question.expression, adFromText(question.ad, release), question.target ? &target : nullptr,
                    release);
}

}  // namespace holdcheck::tests
