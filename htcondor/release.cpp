#include "htcondor/release.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/text.h"
#include "htcondor/release_assumption.h"

namespace holdcheck::htcondor {
namespace {

constexpr Version kOldest{8, 4, 0};
constexpr Version kDefault{25, 7, 2};
/// The newest known release of each series, oldest first.
constexpr std::string_view kSeriesEnds =
    "8.4.12 8.5.8 8.6.13 8.7.10 8.8.17 8.9.13 9.0.20 9.1.3 9.2.0 9.3.2 9.4.1 9.5.4 9.6.0 9.7.1 9.8.1 9.9.1 9.10.1 "
    "9.11.2 9.12.0 10.0.9 10.1.3 10.2.5 10.3.1 10.4.3 10.5.1 10.6.0 10.7.1 10.8.0 10.9.0 23.0.28 23.1.0 23.2.0 23.3.1 "
    "23.4.0 23.5.2 23.6.2 23.7.2 23.8.1 23.9.6 23.10.29 24.0.23 24.1.1 24.2.2 24.3.0 24.4.0 24.5.2 24.6.1 24.7.3 "
    "24.8.1 24.9.2 24.10.3 24.11.2 24.12.23 25.0.13 25.1.0 25.2.1 25.3.1 25.4.0 25.5.1 25.6.1 25.7.2 25.8.2 25.10.1 "
    "25.11.1 25.12.2 25.13.2 ";
constexpr std::array kLongLivedSeries{"8.6", "8.8", "9.0", "10.0", "23.0", "24.0", "24.12", "25.0"};

std::vector<Version> versionsIn(std::string_view text) {
    std::vector<Version> versions;
    for (const std::string_view word : base::splitWords(text)) versions.push_back(Version::parse(word).value());
    return versions;
}

std::optional<std::vector<int>> versionParts(std::string_view text) {
    std::vector<int> parts;
    for (const std::string_view word : base::splitWords(text, ".")) {
        const std::optional<long long> number = base::toInteger(word);
        if (!number || !base::isDigit(word.front()) || *number > 9999) return std::nullopt;
        parts.push_back(static_cast<int>(*number));
    }
    if (parts.size() > 3 || std::ranges::count(text, '.') + 1 != std::ssize(parts)) return std::nullopt;
    return parts;
}

Version newestOfSeries(std::vector<int> parts) {
    // Stored tests name old releases by one number, and mean the last long-lived series.
    if (parts.size() == 1 && parts[0] < seriesEnds().back().major) {
        for (const char* series : kLongLivedSeries) {
            if (std::vector<int> own = versionParts(series).value(); own[0] == parts[0]) parts = std::move(own);
        }
    }
    Version newest{parts[0], parts.size() > 1 ? parts[1] : 0, 0};
    for (const Version end : seriesEnds()) {
        if (end.major == parts[0] && (parts.size() == 1 || end.minor == parts[1])) newest = end;
    }
    return newest;
}

}  // namespace

std::optional<Version> Version::parse(std::string_view text) {
    const auto parts = versionParts(text);
    if (!parts || parts->size() != 3) return std::nullopt;
    return Version{(*parts)[0], (*parts)[1], (*parts)[2]};
}

std::string Version::text() const { return fmt::format("{}.{}.{}", major, minor, patch); }

Release::Release() {
    static const Release standard(kDefault);
    *this = standard;
}

Release::Release(Version version) : version_(version) {
    for (const BehaviourInfo& info : allBehaviours()) {
        const auto backported = [&](Version since) {
            return since.major == version.major && since.minor == version.minor && since.patch <= version.patch;
        };
        behaviours_.set(static_cast<std::size_t>(info.behaviour),
                        version >= info.since.back() || std::ranges::any_of(info.since, backported));
    }
}

Release Release::parse(std::string_view text) {
    const auto refuse = [&](std::string help) {
        return base::InputError(
            base::Diagnostic(fmt::format("`{}` is not an HTCondor release that holdcheck knows", text))
                .help(std::move(help)));
    };
    const std::vector<std::string_view> words = base::splitWords(text, " \t\r\n");
    const bool isBanner = words.size() > 1 && words[0] == "$CondorVersion:";
    const auto parts = versionParts(isBanner ? words[1] : base::trim(text));
    if (!parts) throw refuse("write it as `25.7.2`, or as `24` or `24.0` for the newest of a series");
    const Version version =
        parts->size() == 3 ? Version{(*parts)[0], (*parts)[1], (*parts)[2]} : newestOfSeries(*parts);
    if (version < kOldest) throw refuse("the oldest is " + kOldest.text());
    if (version.major > 10 && version.major < 23) throw refuse("HTCondor went from 10 straight to 23");
    return Release(version);
}

const std::vector<BehaviourInfo>& allBehaviours() {
    static const std::vector<BehaviourInfo> table{
#define HOLDCHECK_BEHAVIOUR(name, since, summary) {Behaviour::name, versionsIn(since), summary},
#include "htcondor/behaviours.def"
#undef HOLDCHECK_BEHAVIOUR
    };
    return table;
}

const BehaviourInfo& describe(Behaviour behaviour) { return allBehaviours()[static_cast<std::size_t>(behaviour)]; }

std::string firstReleaseWith(Behaviour behaviour) { return describe(behaviour).since.back().text(); }

const std::vector<Version>& seriesEnds() {
    static const std::vector<Version> ends = versionsIn(kSeriesEnds);
    return ends;
}

base::Assumptions assumptionsOf(const Release& release) {
    const Version version = release.version();
    const bool isPastAll = version > seriesEnds().back();
    const Version known = isPastAll ? seriesEnds().back() : newestOfSeries({version.major, version.minor});
    base::Assumptions assumptions;
    if (version <= known) return assumptions;
    // A later release of a known series only mends faults, so it need not stop a gate.
    const bool isInSeries = version.major == known.major && version.minor == known.minor;
    assumptions.add(
        {.kind = "unknown-release",
         .subject = version.text(),
         .weight = isInSeries ? base::Assumption::Weight::Default : base::Assumption::Weight::Blocking,
         .detail = base::Diagnostic(fmt::format("HTCondor {} is newer than holdcheck knows, and is taken to act as {}",
                                                version.text(), known.text()))
                       .help("a newer holdcheck may know what has changed")});
    return assumptions;
}

const std::vector<Release>& longLivedReleases() {
    static const std::vector<Release> releases = [] {
        std::vector<Release> all(kLongLivedSeries.size());
        std::ranges::transform(kLongLivedSeries, all.begin(), Release::parse);
        return all;
    }();
    return releases;
}

}  // namespace holdcheck::htcondor
