#include "policy/retry.h"

#include "evaluator/interpreter.h"
#include "policy/job_ad.h"
#include "policy/transform.h"

namespace holdcheck::policy {

std::vector<RetryTransform> RetryTransform::of(evaluator::Ad& ad, const htcondor::Release& release) {
    std::vector<RetryTransform> transforms;
    const evaluator::Value names = evaluator::evaluateAttribute("TransformOnEvict", ad, {release});
    if (!names.isString() || !release.has(htcondor::Behaviour::RetryRequestMemory)) return transforms;
    for (const std::string_view name : base::splitWords(names.string())) {
        const std::string attribute = "TransformBody_" + std::string(name);
        const evaluator::Value body = evaluator::evaluateAttribute(attribute, ad, {release});
        if (!body.isString()) continue;
        const Transform read = readJobTransform(attribute, body.string(), release);
        if (read.state != Transform::State::InForce) throw base::InputError(read.error);
        RetryTransform& transform = transforms.emplace_back();
        transform.request_ = ad.slot(name);
        if (read.requirements) transform.requirements_ = evaluator::Compiled::compile(read.requirements, ad, release);
        for (const TransformStep& step : read.steps) {
            const bool isEvaluated = step.kind == TransformStep::Kind::EvalSet;
            if (!step.expression || (step.kind != TransformStep::Kind::Set && !isEvaluated)) continue;
            transform.edits_.push_back(
                {ad.slot(step.name), evaluator::Compiled::compile(step.expression, ad, release), isEvaluated});
        }
    }
    return transforms;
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
