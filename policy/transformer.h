#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/assumption.h"
#include "evaluator/compiled.h"
#include "evaluator/regex.h"
#include "policy/transform.h"

namespace holdcheck::policy {

class TransformMacros;

/// Why the schedd does not accept a job, or a route does not take it.
struct Refusal {
    std::string rule;  ///< The knob.
    base::Diagnostic detail;
    std::string reason;  ///< What a requirement's `_REASON` says; may be empty.
};

/// Hears each expression that is evaluated as a job enters the queue.
class SubmissionListener {
public:
    virtual ~SubmissionListener() = default;
    virtual void evaluated(const grammar::ExpressionPtr& expression, const evaluator::Ad& ad,
                           const evaluator::Context& context) = 0;
};

/// One job on its way into the queue.
struct Arrival {
    /// An attribute that a step set or deleted. The pointers last as long as the Transformer.
    struct Edit {
        evaluator::Slot slot = 0;
        const Transform* transform = nullptr;
        const TransformStep* step = nullptr;
    };

    evaluator::Ad& ad;
    evaluator::Ad& prototype;  ///< What `ad` is a copy of. It gets each new slot first.
    const evaluator::Context& context;
    std::span<const evaluator::Slot> recorded;  ///< The attributes that come from the record of a real job.
    std::span<const evaluator::Slot> own;       ///< Those that it does not share with its cluster.
    const std::vector<char>& isStated;          ///< By slot: the user set it.
    std::vector<Edit>& edits;
    base::Assumptions& assumptions;
    SubmissionListener* listener = nullptr;

    /// Whether the user or a record gave the attribute.
    bool isKnown(evaluator::Slot slot) const;
    evaluator::Value valueOf(const evaluator::Compiled& expression, const evaluator::Ad& own,
                             const evaluator::Ad* target) const;
};

/// Applies transforms that share their macros, one after another.
class Transformer {
public:
    Transformer(std::vector<Transform> transforms, readers::Config config, evaluator::Ad& prototype,
                const htcondor::Release& release);

    std::optional<Refusal> apply(Arrival& job);

    /// How many expressions that depend on the job are kept. They must go if the prototype loses slots.
    std::size_t remembered() const { return remembered_.size(); }
    void forget() { remembered_.clear(); }

private:
    /// What can be done for a step before any job is known.
    struct Prepared {
        evaluator::Slot slot = 0;
        evaluator::CompiledPtr value;
        std::shared_ptr<const evaluator::Regex> pattern;
    };
    struct Stage {
        Transform transform;
        evaluator::CompiledPtr requirements;
        std::vector<Prepared> steps;
        /// What it reads, and it or a later one then overwrites: applied twice, it gives another result.
        std::vector<evaluator::Slot> buildsOn;
    };

    std::optional<Refusal> applyStages(Arrival& job);
    static bool isInRecord(const Stage& stage, Arrival& job);
    void applyStep(const Stage& stage, std::size_t index, Arrival& job, TransformMacros* macros);
    void moveAttributes(const Arrival::Edit& edit, const Prepared& prepared, const std::string& target, Arrival& job);
    void remove(const Arrival::Edit& edit, Arrival& job);
    void store(const Arrival::Edit& edit, evaluator::Ad::Attribute attribute, Arrival& job);
    evaluator::CompiledPtr compileFor(const TransformStep& step, const base::MappedText& text, grammar::Syntax syntax,
                                      Arrival& job);
    void spend(std::size_t work, const TransformStep& step);

    std::shared_ptr<const std::vector<Stage>> stages_;
    readers::Config config_;
    bool needsMacros_ = false;
    std::map<std::pair<const TransformStep*, std::string>, evaluator::CompiledPtr> remembered_;
    /// Attributes that were renamed, and that the schedd fails to take out of the queue.
    std::vector<std::pair<evaluator::Slot, evaluator::Ad::Attribute>> leftBehind_;
    std::size_t work_ = 0;
    std::size_t evaluatedBefore_ = 0;
};

}  // namespace holdcheck::policy
