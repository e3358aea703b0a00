#include "prover/questions/question.h"

namespace holdcheck::prover {

void Answer::overrule(Fact fires, std::string_view byRule, Action to, int withCode, const Symbolic& withDetail,
                      const Symbolic& withReason) {
    rule = choose(fires, Number(numberForRule(byRule)), rule);
    action = choose(fires, Number(static_cast<std::int64_t>(to)), action);
    severity = choose(fires, Number(severityOf(to)), severity);
    code = choose(fires, Number(withCode), code);
    detail = choose(fires, withDetail, detail);
    reason = choose(fires, withReason, reason);
}

// It only groups differences into kinds, so two names that collide do no harm.
std::int64_t numberForRule(std::string_view name) {
    return name.empty() ? 0 : 1 + static_cast<std::int64_t>(base::NameHash()(name) % (std::size_t{1} << 40));
}

Symbolic subcodeFrom(const Symbolic& value) {
    const Fact isNumber = value.isWhole() || (value.isReal && value.real.isFinite());
    return Symbolic::ofInteger(isNumber.isFalse() ? Number(0) : choose(isNumber, value.truncated(), Number(0)));
}

Symbolic reasonFrom(Theory& theory, const Symbolic& value) {
    const Fact isWritten = value.isString && !equal(value.text.rank, theory.formula().rankOf(""));
    return choose(isWritten, Symbolic::ofText(value.text), Symbolic::undefined());
}

}  // namespace holdcheck::prover
