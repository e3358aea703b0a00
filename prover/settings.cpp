#include "prover/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "readers/macros/constants.h"

namespace holdcheck::prover {
namespace {

using evaluator::Value;
using policy::Pool;
using readers::Daemon;

struct PoolSetting {
    std::string_view knob;
    Daemon daemon;
    Value (*valueIn)(const Pool&) = nullptr;  ///< Null to take it from the text.
    bool timesRules = false;
};

template <base::Seconds Pool::*member>
Value secondsIn(const Pool& pool) {
    return Value::ofInteger(pool.*member);
}

template <bool Pool::*member>
Value switchIn(const Pool& pool) {
    return Value::ofBoolean(pool.*member);
}

Value memoryLimitIn(const Pool& pool) {
    return Value::ofString(pool.memoryLimitIsCustom ? "custom"
                           : pool.limitsMemory      ? "hard"
                           : pool.usesCgroups       ? "soft"
                                                    : "none");
}

template <policy::Attr attr>
Value roundingIn(const Pool& pool) {
    const auto found = std::ranges::find(pool.roundings, attr, &policy::Rounding::attr);
    if (found == pool.roundings.end()) return Value::ofInteger(0);
    return found->percent > 0 ? Value::ofString(fmt::format("{}%", found->percent)) : Value::ofInteger(found->digits);
}

/// The number that a setting comes to, or else its words in order and in lower case.
Value valueOfSetting(const std::string& text, const htcondor::Release& release) {
    if (std::optional<Value> value = readers::evaluateConstant(text, release); value && value->isNumber())
        return std::move(*value);
    std::set<std::string> words;
    for (const std::string_view word : base::splitWords(text)) words.insert(base::lower(word));
    return Value::ofString(fmt::format("{}", fmt::join(words, " ")));
}

// `SYSTEM_MAX_RELEASES` is compared with the release rules, which it limits.
const std::vector<PoolSetting>& poolSettings() {
    using policy::Attr;
    static const std::vector<PoolSetting> settings{
        {"PERIODIC_EXPR_INTERVAL", Daemon::Schedd, secondsIn<&Pool::scheddInterval>, true},
        {"PERIODIC_EXPR_INTERVAL", Daemon::Shadow, secondsIn<&Pool::shadowInterval>, true},
        {"STARTER_INITIAL_UPDATE_INTERVAL", Daemon::Starter, secondsIn<&Pool::firstUpdate>, true},
        {"STARTER_UPDATE_INTERVAL", Daemon::Starter, secondsIn<&Pool::updateInterval>, true},
        {"SHADOW_QUEUE_UPDATE_INTERVAL", Daemon::Shadow, secondsIn<&Pool::queueUpdateInterval>},
        {"POLLING_INTERVAL", Daemon::Startd, secondsIn<&Pool::startdPollInterval>},
        {"UPDATE_INTERVAL", Daemon::Startd, secondsIn<&Pool::slotRefreshInterval>},
        {"CGROUP_MEMORY_LIMIT_POLICY", Daemon::Starter, memoryLimitIn},
        {"STARTD_ENFORCE_DISK_LIMITS", Daemon::Startd, switchIn<&Pool::limitsDisk>},
        {"GRACEFULLY_REMOVE_JOBS", Daemon::Shadow, switchIn<&Pool::removesGracefully>},
        {"SCHEDULER_UNIVERSE_COOL_DOWN_DURATION", Daemon::Schedd, secondsIn<&Pool::schedulerCoolDown>},
        {"PERIODIC_EXPR_TIMESLICE", Daemon::Schedd},
        {"MAX_PERIODIC_EXPR_INTERVAL", Daemon::Schedd},
        {"KILLING_TIMEOUT", Daemon::Startd},
        {"DEFAULT_JOB_MAX_RETRIES", Daemon::None},
        {"SYSTEM_JOB_MACHINE_ATTRS", Daemon::Schedd},
        {"SYSTEM_JOB_MACHINE_ATTRS_HISTORY_LENGTH", Daemon::Schedd},
        {"SCHEDD_ROUND_ATTR_ResidentSetSize", Daemon::Schedd, roundingIn<Attr::ResidentSetSize>},
        {"SCHEDD_ROUND_ATTR_ImageSize", Daemon::Schedd, roundingIn<Attr::ImageSize>},
        {"SCHEDD_ROUND_ATTR_DiskUsage", Daemon::Schedd, roundingIn<Attr::DiskUsage>},
        {"SCHEDD_ROUND_ATTR_ExecutableSize", Daemon::Schedd, roundingIn<Attr::ExecutableSize>},
    };
    return settings;
}

}  // namespace

std::vector<Difference> differentSettings(const ProofSubject& old, const ProofSubject& changed) {
    const bool isUpgrade = old.release() != changed.release();
    std::vector<Difference> differences;
    for (const PoolSetting& setting : poolSettings()) {
        if (isUpgrade && (!setting.timesRules || changed.policy().allRules().empty())) continue;
        Difference made{.kind = Difference::Kind::Setting, .policy = std::string(setting.knob)};
        for (const std::size_t side : {0, 1}) {
            const ProofSubject& subject = side == 0 ? old : changed;
            const std::optional<base::MappedText> text = subject.config().lookup(setting.knob, setting.daemon);
            const Value value = setting.valueIn != nullptr ? setting.valueIn(subject.policy().pool())
                                : text                     ? valueOfSetting(text->text(), subject.release())
                                                           : Value();
            made.treatments[side] = {.action = Action::Sets, .rule = made.policy, .value = value};
            if (text && text->locateAll()) made.lines[side] = {{text->locateAll()}};
        }
        const auto saysTheSame = [&](const Difference& earlier) {
            return earlier.policy == made.policy &&
                   std::ranges::equal(earlier.treatments, made.treatments, &Treatment::actsLike);
        };
        if (!made.treatments[0].actsLike(made.treatments[1]) && std::ranges::none_of(differences, saysTheSame))
            differences.push_back(std::move(made));
    }
    return differences;
}

}  // namespace holdcheck::prover
