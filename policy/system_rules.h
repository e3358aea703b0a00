#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/rule.h"
#include "readers/config/config.h"
#include "readers/macros/macro_expander.h"

namespace holdcheck::policy {

/// Compiles the expressions that a configuration holds. One that does not parse is skipped with a warning, as
/// HTCondor skips it.
class KnobCompiler {
public:
    KnobCompiler(const readers::Config& config, const htcondor::Release& release,
                 std::vector<base::Diagnostic>& warnings)
        : config_(config), release_(release), warnings_(warnings) {}

    /// Null if the knob is unset or does not parse.
    evaluator::CompiledPtr compile(const std::string& knob, readers::Daemon daemon, evaluator::Ad& ad);
    /// Null also if the knob is literally false.
    std::shared_ptr<Rule> rule(Role role, const std::string& knob, readers::Daemon daemon, evaluator::Ad& ad);

    /// The `SYSTEM_PERIODIC_*` rules of one daemon, in order. Those that read as one of `shared` are that one.
    Rules systemRules(readers::Daemon daemon, evaluator::Ad& jobAd, const Rules& shared);

private:
    std::vector<std::string> knobsOf(const std::string& family, readers::Daemon daemon);
    std::optional<base::MappedText> lookup(const std::string& knob, readers::Daemon daemon);

    const readers::Config& config_;
    const htcondor::Release& release_;
    std::vector<base::Diagnostic>& warnings_;
    readers::Problems problems_{config_.isTolerant()};
    std::map<readers::Daemon, readers::MacroExpander> expanders_;
    /// Daemons mostly see the same text, and parsing is the costly part.
    std::map<std::string, evaluator::CompiledPtr> compiled_;
};

}  // namespace holdcheck::policy
