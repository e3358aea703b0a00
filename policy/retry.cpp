#include "policy/retry.h"

#include "evaluator/interpreter.h"
#include "grammar/parser.h"
#include "policy/job_ad.h"

namespace holdcheck::policy {
namespace {

std::string_view takeTransformWord(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find(' '));
    text = base::trim(text.substr(word.size()));
    return word;
}

}  // namespace

std::vector<RetryTransform> RetryTransform::of(evaluator::Ad& ad, const htcondor::Release& release) {
    std::vector<RetryTransform> transforms;
    const evaluator::Value names = evaluator::evaluateAttribute("TransformOnEvict", ad, {release});
    if (!names.isString() || !release.has(htcondor::Behaviour::RetryRequestMemory)) return transforms;
    for (const std::string_view name : base::splitWords(names.string())) {
        const evaluator::Value body = evaluator::evaluateAttribute("TransformBody_" + std::string(name), ad, {release});
        if (!body.isString()) continue;
        RetryTransform& transform = transforms.emplace_back();
        transform.request_ = ad.slot(name);
        for (const std::string_view statement : base::splitWords(body.string(), "\x1e\n"))
            transform.addStatement(base::trim(statement), ad, release);
    }
    return transforms;
}

void RetryTransform::addStatement(std::string_view statement, evaluator::Ad& ad, const htcondor::Release& release) {
    const auto compileRest = [&] {
        return evaluator::Compiled::compile(
            grammar::parseOrThrow(base::MappedText::standalone("TransformBody", std::string(statement)), release), ad,
            release);
    };
    const std::string_view keyword = takeTransformWord(statement);
    if (base::sameName(keyword, "REQUIREMENTS")) {
        requirements_ = compileRest();
    } else if (base::sameName(keyword, "SET") || base::sameName(keyword, "EVALSET")) {
        const evaluator::Slot slot = ad.slot(takeTransformWord(statement));
        edits_.push_back({slot, compileRest(), base::sameName(keyword, "EVALSET")});
    }
}

bool RetryTransform::apply(evaluator::Ad& ad, const evaluator::Context& context) const {
    if (requirements_ && wholeNumber(requirements_->run(ad, context).value).value_or(0) == 0) return false;
    const auto before = wholeNumber(valueAt(request_, ad, context));
    for (const Edit& edit : edits_) {
        if (edit.evaluated) {
            ad.set(edit.slot, edit.value->run(ad, context).value);
        } else {
            ad.set(edit.slot, edit.value);
        }
    }
    return wholeNumber(valueAt(request_, ad, context)) != before;
}

}  // namespace holdcheck::policy
