#include "readers/streams/key_index.h"

#include <bit>

namespace holdcheck::readers {

std::size_t KeyIndex::placeOf(std::uint64_t key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    std::size_t place = key * kGoldenRatio >> (64 - std::countr_zero(table_.size()));
    while (table_[place] != 0 && keys_[table_[place] - 1] != key) place = (place + 1) & (table_.size() - 1);
    return place;
}

std::optional<std::size_t> KeyIndex::find(std::uint64_t key) const {
    const std::uint32_t entry = table_[placeOf(key)];
    return entry == 0 ? std::nullopt : std::optional<std::size_t>(entry - 1);
}

std::pair<std::size_t, bool> KeyIndex::add(std::uint64_t key) {
    if (const std::optional<std::size_t> known = find(key)) return {*known, false};
    keys_.push_back(key);
    const bool isFull = 2 * keys_.size() > table_.size();
    if (isFull) table_.assign(2 * table_.size(), 0);
    for (std::size_t number = isFull ? 0 : keys_.size() - 1; number < keys_.size(); ++number)
        table_[placeOf(keys_[number])] = static_cast<std::uint32_t>(number + 1);
    return {keys_.size() - 1, true};
}

}  // namespace holdcheck::readers
