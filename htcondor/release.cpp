#include "htcondor/release.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/diagnostic.h"
#include "base/text.h"

namespace holdcheck::htcondor {
namespace {

constexpr Version kOldest{8, 4, 0};
constexpr Version kDefault{25, 7, 2};
constexpr std::array<Version, 9> kLongLived{
    {{8, 6, 13}, {8, 8, 17}, {9, 0, 20}, {10, 0, 9}, {23, 0, 28}, {24, 0, 19}, {24, 12, 19}, {25, 0, 9}, kDefault}};
constexpr std::array<Version, 7> kOtherSeriesEnds{
    {{8, 4, 12}, {8, 5, 8}, {8, 7, 10}, {8, 9, 13}, {9, 12, 0}, {10, 9, 0}, {23, 10, 1}}};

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

Version newestOfSeries(const std::vector<int>& parts) {
    Version newest{parts[0], parts.size() > 1 ? parts[1] : 0, 0};
    const auto consider = [&](Version known) {
        // A bare major version never reaches past what we have checked.
        if (known.major == parts[0] && (parts.size() > 1 ? known.minor == parts[1] : known <= kDefault))
            newest = std::max(newest, known);
    };
    std::ranges::for_each(kLongLived, consider);
    std::ranges::for_each(kOtherSeriesEnds, consider);
    for (const BehaviourInfo& info : allBehaviours()) std::ranges::for_each(info.since, consider);
    return newest;
}

BehaviourInfo behaviourRow(Behaviour behaviour, std::string_view since, std::string_view summary) {
    BehaviourInfo info{behaviour, {}, summary};
    for (const std::string_view word : base::splitWords(since)) info.since.push_back(Version::parse(word).value());
    return info;
}

}  // namespace

std::optional<Version> Version::parse(std::string_view text) {
    const auto parts = versionParts(text);
    if (!parts || parts->size() != 3) return std::nullopt;
    return Version{(*parts)[0], (*parts)[1], (*parts)[2]};
}

std::string Version::text() const { return fmt::format("{}.{}.{}", major, minor, patch); }

Release::Release() {
    static const Release newest(kDefault);
    *this = newest;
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
    const auto parts = versionParts(base::trim(text));
    if (!parts) throw refuse("write it as `25.7.2`, or as `24` or `24.0` for the newest of a series");
    const Version version =
        parts->size() == 3 ? Version{(*parts)[0], (*parts)[1], (*parts)[2]} : newestOfSeries(*parts);
    if (version < kOldest) throw refuse("the oldest is " + kOldest.text());
    if (version.major > 10 && version.major < 23) throw refuse("HTCondor went from 10 straight to 23");
    return Release(version);
}

const std::vector<BehaviourInfo>& allBehaviours() {
    static const std::vector<BehaviourInfo> table{
#define HOLDCHECK_BEHAVIOUR(name, since, summary) behaviourRow(Behaviour::name, since, summary),
#include "htcondor/behaviours.def"
#undef HOLDCHECK_BEHAVIOUR
    };
    return table;
}

const BehaviourInfo& describe(Behaviour behaviour) { return allBehaviours()[static_cast<std::size_t>(behaviour)]; }

std::string firstReleaseWith(Behaviour behaviour) { return describe(behaviour).since.back().text(); }

const std::vector<Release>& longLivedReleases() {
    static const std::vector<Release> releases(kLongLived.begin(), kLongLived.end());
    return releases;
}

}  // namespace holdcheck::htcondor
