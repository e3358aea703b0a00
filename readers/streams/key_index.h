#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace holdcheck::readers {

/// Numbers keys from 0 in the order in which they first come. It takes a third of the memory of std::unordered_map,
/// which matters with a key for each of a million jobs.
class KeyIndex {
public:
    /// The key's number, and whether it is new.
    std::pair<std::size_t, bool> add(std::uint64_t key);
    std::optional<std::size_t> find(std::uint64_t key) const;

private:
    std::size_t placeOf(std::uint64_t key) const;

    std::vector<std::uint64_t> keys_;
    std::vector<std::uint32_t> table_ = {0, 0};  ///< A key's number plus one, or 0. Its size is a power of two.
};

}  // namespace holdcheck::readers
