#pragma once

#include <vector>

#include "evaluator/compiled.h"

namespace holdcheck::policy {

/// What `retry_request_memory` and its kin leave in a job: edits that the schedd makes when an attempt is evicted.
class RetryTransform {
public:
    /// The transforms that `TransformOnEvict` names, compiled against `ad`.
    static std::vector<RetryTransform> of(evaluator::Ad& ad, const htcondor::Release& release);

    /// Edits the ad if the transform applies to it. True if that changed the request.
    bool apply(evaluator::Ad& ad, const evaluator::Context& context) const;

private:
    struct Edit {
        evaluator::Slot slot;
        evaluator::CompiledPtr value;
        bool evaluated;  ///< `EVALSET`, not `SET`.
    };

    evaluator::Slot request_ = 0;
    evaluator::CompiledPtr requirements_;
    std::vector<Edit> edits_;
};

}  // namespace holdcheck::policy
