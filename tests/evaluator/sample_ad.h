#pragma once

#include <string>

#include "evaluator/aggregate.h"
#include "evaluator/compiled.h"
#include "grammar/parser.h"

namespace holdcheck::tests {

inline grammar::ExpressionPtr sampleExpression(const std::string& text, const htcondor::Release& release = {}) {
    return grammar::parseOrThrow(base::MappedText::standalone("test", text), release);
}

/// From `a = 1; b = a + 1`.
inline evaluator::Ad sampleAd(const std::string& attributes) {
    const grammar::ExpressionPtr record =
        grammar::parseOrThrow(base::MappedText::standalone("ad", "[" + attributes + "]"), {}, grammar::Syntax::New);
    return evaluator::toAd(record, record->root);
}

inline void compileAttributes(evaluator::Ad& ad, const htcondor::Release& release = {}) {
    for (evaluator::Slot slot = 0; slot < ad.slotCount(); ++slot) {
        if (grammar::ExpressionPtr expression = ad.at(slot).expression)
            ad.set(slot, evaluator::Compiled::compile(std::move(expression), ad, release));
    }
}

/// `a0 = 1; a1 = a0 + a0; a2 = a1 + a1 ...`, or with `link` in place of the doubling.
inline std::string chainOfAttributes(int length, const std::string& link = "@ + @") {
    std::string attributes = "a0 = 1";
    for (int i = 1; i <= length; ++i) {
        attributes += "; a" + std::to_string(i) + " = ";
        for (const char c : link) attributes += c == '@' ? "a" + std::to_string(i - 1) : std::string(1, c);
    }
    return attributes;
}

}  // namespace holdcheck::tests
