#include "prover/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "htcondor/knob_defaults.h"
#include "readers/macros/constants.h"
#include "readers/submit/submit_reader.h"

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

/// What the files of one side set.
struct WrittenSettings {
    std::map<std::string, std::string> names;  ///< As written, by their lower case.
    base::NameMap<std::string> values;
    base::NameMap<bool> helpers;  ///< Macros that another setting uses, where a change then shows.

    void addAll(readers::MacroExpander& expander) {
        for (const readers::Definition* definition : expander.table().inForce()) {
            if (definition->origin == readers::Definition::Origin::QueueItem) continue;
            base::MappedText value = definition->value;
            try {
                value = expander.lookup(definition->name).value_or(base::MappedText());
            } catch (const base::InputError&) {
                value = definition->value;  // Nothing that is compared reads it, so its text must do.
            }
            for (const base::MappedText::Expansion& each : value.expansions()) {
                if (!base::sameName(each.macro, definition->name)) helpers.emplace(each.macro, true);
            }
            names.emplace(base::lower(definition->name), definition->name);
            if (!value.empty()) values[definition->name] += value.text() + '\n';
        }
    }

    std::string valueOf(const std::string& name) const {
        const auto found = values.find(name);
        return found != values.end() ? found->second : "";
    }
    bool onlyHelps(const std::string& name) const { return helpers.contains(name) || !values.contains(name); }
};

WrittenSettings knobsWritten(const ProofSubject& subject) {
    WrittenSettings written;
    readers::Problems problems(false);
    readers::MacroExpander expander = subject.config().expander(Daemon::None, problems);
    written.addAll(expander);
    return written;
}

WrittenSettings commandsWritten(const ProofSubject& subject, const base::SourcePtr& file) {
    constexpr int kMostQueueLines = 200;
    using Next = readers::SubmitReader::Next;
    WrittenSettings written;
    readers::Problems problems(false);
    readers::SubmitReader reader(subject.config(), subject.readOptions(), problems);
    int lines = 0;
    reader.read({file, base::Span::of(0, file->text().size())}, [&](const readers::Job& /*job*/) {
        written.addAll(reader.expander());
        return ++lines < kMostQueueLines ? Next::QueueLine : Next::Stop;
    });
    return written;
}

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return base::startsWithName(name, prefix); });
}

bool isKnobCompared(std::string_view name, const ProofSubject& subject) {
    const std::string_view knob = readers::splitDaemonPrefix(name).first;
    return policy::splitPolicyKnob(knob) ||
           startsWithAny(knob, {"JOB_TRANSFORM_", "SUBMIT_REQUIREMENT_", "SYSTEM_MAX_RELEASES", "JOB_DEFAULT_REQUEST",
                                "CLASSAD_USER_MAP"}) ||
           base::endsWithName(knob, "CLASSAD_USER_MAP_NAMES") ||
           std::ranges::any_of(poolSettings(),
                               [&](const PoolSetting& each) { return base::sameName(each.knob, knob); }) ||
           std::ranges::any_of(subject.pool(), [&](const policy::PolicyExpression& each) {
               return each.origin == policy::Origin::Machine && base::sameName(each.attribute, knob);
           });
}

bool isCommandCompared(std::string_view name, const ProofSubject& subject) {
    if (base::startsWithName(name, "MY.")) return subject.isPartOfPolicy(name.substr(3));
    const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(name);
    // Several commands make up the rules for retries, and an attribute names only one of them.
    return startsWithAny(name, {"request_", "retry_", "max_retries", "success_exit_code"}) ||
           (command != nullptr && subject.isPartOfPolicy(command->attribute)) ||
           std::ranges::any_of(subject.job().attributes, [&](const readers::JobAttribute& each) {
               return each.statement && base::sameName(each.statement.text(), name) &&
                      subject.isPartOfPolicy(each.name);
           });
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

std::vector<std::string> uncomparedSettings(const ProofSubject& old, const ProofSubject& changed,
                                            const std::array<base::SourcePtr, 2>& submitFiles) {
    const bool isOfJobs = submitFiles[0] != nullptr;
    const WrittenSettings before = isOfJobs ? commandsWritten(old, submitFiles[0]) : knobsWritten(old);
    const WrittenSettings after = isOfJobs ? commandsWritten(changed, submitFiles[1]) : knobsWritten(changed);
    std::map<std::string, std::string> names = after.names;
    names.insert(before.names.begin(), before.names.end());
    const auto isCompared = isOfJobs ? isCommandCompared : isKnobCompared;
    std::vector<std::string> uncompared;
    for (const auto& [key, name] : names) {
        const bool isHtcondors = isOfJobs ? htcondor::findSubmitCommand(name) != nullptr
                                          : htcondor::findKnobDefault(name, changed.release()) != nullptr;
        if (before.valueOf(name) == after.valueOf(name) || isCompared(name, old) || isCompared(name, changed) ||
            (!isHtcondors && before.onlyHelps(name) && after.onlyHelps(name)))
            continue;
        uncompared.push_back(name);
    }
    return uncompared;
}

}  // namespace holdcheck::prover
