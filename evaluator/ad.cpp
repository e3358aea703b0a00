#include "evaluator/ad.h"

#include <bit>

#include "evaluator/compiled.h"

namespace holdcheck::evaluator {

Slot Ad::Names::find(std::string_view name) const {
    for (std::size_t at = base::NameHash()(name);; ++at) {
        const Slot slot = table[at & (table.size() - 1)];
        if (slot == kNoSlot || base::sameName(spellings[slot], name)) return slot;
    }
}

void Ad::Names::add(std::string_view name) {
    spellings.emplace_back(name);
    const bool isFull = 4 * spellings.size() > table.size();
    if (isFull) table.assign(std::bit_ceil(8 * spellings.size()), kNoSlot);
    for (Slot slot = isFull ? 0 : static_cast<Slot>(spellings.size() - 1); slot < spellings.size(); ++slot) {
        std::size_t at = base::NameHash()(spellings[slot]);
        while (table[at & (table.size() - 1)] != kNoSlot) ++at;
        table[at & (table.size() - 1)] = slot;
    }
}

// A replay copies ads all the time, and most slots are empty or hold a number.
[[gnu::flatten]] Ad& Ad::operator=(const Ad& other) {
    if (this == &other) return *this;
    names_ = other.names_;
    attributes_.resize(other.attributes_.size());
    const Attribute* from = other.attributes_.data();
    for (Attribute& own : attributes_) {
        const Attribute& given = *from++;
        if (!own.expression && !given.expression && given.value.type() < Type::String) {
            own.present = given.present;
            own.value.becomeScalar(given.value.view());
        } else {
            set(static_cast<Slot>(&own - attributes_.data()), given);
        }
    }
    return *this;
}

Ad Ad::emptied() const {
    Ad empty;
    empty.names_ = names_;
    empty.attributes_.resize(attributes_.size());
    return empty;
}

Slot Ad::slot(std::string_view name) {
    if (const std::optional<Slot> known = findSlot(name)) return *known;
    if (names_.use_count() != 1) names_ = names_ ? std::make_shared<Names>(*names_) : std::make_shared<Names>();
    names_->add(name);
    attributes_.emplace_back();
    return slotCount() - 1;
}

const Ad::Attribute* Ad::find(std::string_view name) const {
    const std::optional<Slot> known = findSlot(name);
    return known && attributes_[*known].present ? &attributes_[*known] : nullptr;
}

void Ad::set(Slot slot, grammar::ExpressionPtr expression) {
    attributes_[slot] = {true, {}, std::move(expression), nullptr};
}

void Ad::set(Slot slot, const CompiledPtr& compiled) {
    attributes_[slot] = {true, {}, compiled->expression(), compiled};
}

}  // namespace holdcheck::evaluator
