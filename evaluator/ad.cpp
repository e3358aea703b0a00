#include "evaluator/ad.h"

#include <bit>

#include "evaluator/compiled.h"

namespace holdcheck::evaluator {

Slot Ad::Names::find(std::string_view name, std::size_t hash) const {
    for (std::size_t at = hash;; ++at) {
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
    for (std::size_t at = 0; at < marks_.size(); ++at) marks_[at] |= other.marks_[at];
    forEachMarked([ours = attributes_.data(), theirs = other.attributes_.data(), this](Slot slot) {
        Attribute& own = ours[slot];
        const Attribute& given = theirs[slot];
        if (own.expression || given.expression || given.value.type() >= Type::String) return set(slot, given);
        own.present = given.present;
        own.value.becomeScalar(given.value.view());
    });
    marks_ = other.marks_;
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

[[gnu::flatten]] const Ad::Attribute* Ad::find(std::string_view name, std::size_t hash) const {
    const Slot slot = names_ ? names_->find(name, hash) : kNoSlot;
    return slot != kNoSlot && attributes_[slot].present ? &attributes_[slot] : nullptr;
}

void Ad::dropExpression(Attribute& attribute) {
    attribute.expression.reset();
    attribute.compiled.reset();
}

void Ad::set(Slot slot, grammar::ExpressionPtr expression) {
    setScalar(slot, View::undefined());
    attributes_[slot].expression = std::move(expression);
}

void Ad::set(Slot slot, const CompiledPtr& compiled) {
    mark(slot);
    attributes_[slot] = {true, {}, compiled->expression(), compiled};
}

}  // namespace holdcheck::evaluator
