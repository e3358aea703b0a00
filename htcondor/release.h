#pragma once

#include <bitset>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdcheck::htcondor {

enum class Behaviour {
#define HOLDCHECK_BEHAVIOUR(name, since, summary) name,
#include "htcondor/behaviours.def"
#undef HOLDCHECK_BEHAVIOUR
};

struct Version {
    int major = 0;
    int minor = 0;
    int patch = 0;

    /// Reads all three parts.
    static std::optional<Version> parse(std::string_view text);
    std::string text() const;
    auto operator<=>(const Version&) const = default;
};

/// One HTCondor release. Code asks it for behaviours by name and never compares versions.
class Release {
public:
    /// The default release. It stays as it is, since stored tests rely on it.
    Release();
    explicit Release(Version version);
    /// Reads `25.7.2`, or `24` and `24.0` for the newest known of a series. Throws InputError.
    static Release parse(std::string_view text);

    bool has(Behaviour behaviour) const { return behaviours_[static_cast<std::size_t>(behaviour)]; }
    /// For tables that carry their own first release, such as the attribute catalogue.
    bool includes(Version since) const { return version_ >= since; }
    Version version() const { return version_; }
    std::string text() const { return version_.text(); }
    bool operator==(const Release& other) const { return version_ == other.version_; }

private:
    Version version_;
    std::bitset<256> behaviours_;
};

struct BehaviourInfo {
    Behaviour behaviour;
    std::vector<Version> since;  ///< As in behaviours.def.
    std::string_view summary;
};

const std::vector<BehaviourInfo>& allBehaviours();
const BehaviourInfo& describe(Behaviour behaviour);
/// The release from which every later one has the behaviour, as text.
std::string firstReleaseWith(Behaviour behaviour);

/// The newest known release of each series, oldest first.
const std::vector<Version>& seriesEnds();
/// The newest known release of each long-lived series, oldest first.
const std::vector<Release>& longLivedReleases();

}  // namespace holdcheck::htcondor
