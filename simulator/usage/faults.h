#pragma once

#include <bitset>
#include <span>
#include <string_view>

namespace holdcheck::simulator {

/// A way in which what the shadow learns of a job is really wrong or late.
enum class Fault {
    StaleFirstSample,
    DockerNoUsage,
    DockerNoSystemCpu,
    UntrackedSession,
    ShortJobZero,
    NoCpusUsage,
    LateInputNotice
};

struct FaultInfo {
    Fault fault;
    std::string_view name;
    std::string_view summary;
};

std::span<const FaultInfo> allFaults();
/// Throws InputError, with a suggestion.
Fault faultNamed(std::string_view name);

class Faults {
public:
    void add(Fault fault) { set_.set(static_cast<std::size_t>(fault)); }
    bool has(Fault fault) const { return set_[static_cast<std::size_t>(fault)]; }
    bool any() const { return set_.any(); }

private:
    std::bitset<8> set_;
};

}  // namespace holdcheck::simulator
