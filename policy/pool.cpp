#include "policy/pool.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "evaluator/interpreter.h"
#include "grammar/parser.h"
#include "htcondor/rounding.h"
#include "readers/macros/holes.h"

namespace holdcheck::policy {
namespace {

using htcondor::Behaviour;
using readers::Daemon;

std::optional<std::int64_t> knobNumber(const readers::Config& config, const htcondor::Release& release,
                                       std::string_view knob, Daemon daemon) {
    const std::optional<base::MappedText> text = config.lookup(knob, daemon);
    if (!text) return std::nullopt;
    // What a template leaves open is taken to be the default.
    if (readers::hasHole(text->text())) return knobNumber(readers::Config(release), release, knob, daemon);
    if (const std::optional<long long> plain = base::toInteger(text->text())) return plain;
    if (const grammar::ExpressionPtr expression = grammar::parse(*text, release).expression) {
        if (const auto number = wholeNumber(evaluator::evaluate(expression, {}, {release}))) return number;
    }
    throw base::InputError(base::Diagnostic(fmt::format("`{}` is not a number", knob))
                               .label(text->locateAll())
                               .note("HTCondor's daemons refuse to start with such a value"));
}

Rounding roundingOf(const readers::Config& config, std::string_view name, Attr attr, Attr raw) {
    const auto setting = config.lookup(fmt::format("SCHEDD_ROUND_ATTR_{}", name), Daemon::Schedd);
    const std::string_view text = setting ? std::string_view(setting->text()) : "";
    if (text.ends_with('%')) {
        const double percent = base::toReal(base::trim(text.substr(0, text.size() - 1))).value_or(0);
        return {attr, raw, std::clamp(percent, 0.0, 1000.0)};
    }
    return {attr, raw, 0, static_cast<int>(std::clamp(base::toInteger(text).value_or(0), 0LL, 9LL))};
}

Pool readPool(const readers::Config& config, const htcondor::Release& release) {
    const auto interval = [&](std::string_view knob, Daemon daemon) {
        return std::clamp<base::Seconds>(knobNumber(config, release, knob, daemon).value_or(0), 0,
                                         base::kLongestDuration);
    };
    Pool pool;
    pool.scheddInterval = interval("PERIODIC_EXPR_INTERVAL", Daemon::Schedd);
    pool.shadowInterval = interval("PERIODIC_EXPR_INTERVAL", Daemon::Shadow);
    pool.firstUpdate = interval("STARTER_INITIAL_UPDATE_INTERVAL", Daemon::Starter);
    pool.updateInterval = interval("STARTER_UPDATE_INTERVAL", Daemon::Starter);
    pool.queueUpdateInterval = interval("SHADOW_QUEUE_UPDATE_INTERVAL", Daemon::Shadow);
    pool.startdPollInterval = interval("POLLING_INTERVAL", Daemon::Startd);
    pool.slotRefreshInterval = interval("UPDATE_INTERVAL", Daemon::Startd);
    if (release.has(Behaviour::SystemMaxReleases))
        pool.maxReleases = knobNumber(config, release, "SYSTEM_MAX_RELEASES", Daemon::Schedd).value_or(-1);

    if (release.has(Behaviour::SchedulerCoolDown))
        pool.schedulerCoolDown = interval("SCHEDULER_UNIVERSE_COOL_DOWN_DURATION", Daemon::Schedd);
    pool.tunesPasses = config.isSet("PERIODIC_EXPR_TIMESLICE", Daemon::Schedd) ||
                       config.isSet("MAX_PERIODIC_EXPR_INTERVAL", Daemon::Schedd);
    pool.removesGracefully = knobNumber(config, release, "GRACEFULLY_REMOVE_JOBS", Daemon::Shadow) != 0;
    pool.limitsDisk = knobNumber(config, release, "STARTD_ENFORCE_DISK_LIMITS", Daemon::Startd).value_or(0) != 0;

    const auto memoryPolicy = config.lookup("CGROUP_MEMORY_LIMIT_POLICY", Daemon::Starter);
    const auto is = [&](std::string_view word) { return memoryPolicy && memoryPolicy->text() == word; };  // With case.
    pool.usesCgroups = (is("hard") || is("custom") || is("soft")) && config.lookup("BASE_CGROUP", Daemon::Starter);
    pool.memoryLimitIsCustom =
        pool.usesCgroups && is("custom") && release.has(Behaviour::CustomMemoryLimit) &&
        (!release.has(Behaviour::CustomMemoryLimitLost) || release.has(Behaviour::CustomMemoryLimitRestored));
    pool.limitsMemory = pool.memoryLimitIsCustom || (pool.usesCgroups && is("hard"));
    pool.memoryLimitIsAssumed = pool.limitsMemory && !config.isSet("CGROUP_MEMORY_LIMIT_POLICY", Daemon::Starter);

    pool.roundings = {roundingOf(config, "ResidentSetSize", Attr::ResidentSetSize, Attr::ResidentSetSize_RAW),
                      roundingOf(config, "ImageSize", Attr::ImageSize, Attr::ImageSize_RAW),
                      roundingOf(config, "DiskUsage", Attr::DiskUsage, Attr::DiskUsage_RAW),
                      roundingOf(config, "ExecutableSize", Attr::ExecutableSize, Attr::ExecutableSize_RAW)};
    std::erase_if(pool.roundings, [](const Rounding& rounding) { return rounding.isOff(); });
    return pool;
}

}  // namespace

std::int64_t Rounding::apply(std::int64_t value) const {
    if (value <= 0 || isOff()) return value;
    const auto exact = static_cast<double>(value);
    const double step = percent > 0 ? htcondor::roundingStep(exact, std::max(percent, 1e-6)) : std::pow(10.0, digits);
    return static_cast<std::int64_t>(htcondor::roundedUp(exact, step));
}

Pool Pool::of(const readers::Config& config, const htcondor::Release& release) {
    struct Reading {
        readers::Config config;
        htcondor::Release release;
        Pool pool;
    };
    // The files of a repository are mostly judged against one configuration.
    thread_local std::optional<Reading> last;
    if (!last || !last->config.isSameAs(config) || last->release != release)
        last = {config, release, readPool(config, release)};
    return last->pool;
}

}  // namespace holdcheck::policy
