#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "evaluator/value.h"

namespace holdcheck::evaluator {

class Compiled;
using CompiledPtr = std::shared_ptr<const Compiled>;

/// The position of an attribute in an ad, and in every copy made of that ad afterwards.
using Slot = std::uint32_t;

/// A set of attributes, each a value or an expression. Names ignore case. Copies share the table of names.
class Ad {
public:
    struct Attribute {
        bool present = false;
        Value value;                        ///< Undefined if absent or an expression.
        grammar::ExpressionPtr expression;  ///< Null for a value.
        CompiledPtr compiled;               ///< May be null even for an expression.
    };

    Ad() = default;
    Ad(const Ad&) = default;
    Ad(Ad&&) = default;
    Ad& operator=(const Ad& other);
    Ad& operator=(Ad&&) = default;
    ~Ad() = default;

    /// An ad with the same slots and nothing in them.
    Ad emptied() const;

    /// The slot of `name`; a new one starts absent.
    Slot slot(std::string_view name);
    std::optional<Slot> findSlot(std::string_view name) const {
        const Slot slot = names_ ? names_->find(name, base::NameHash()(name)) : kNoSlot;
        return slot == kNoSlot ? std::nullopt : std::optional(slot);
    }
    bool sharesSlotsWith(const Ad& other) const { return names_ == other.names_; }
    Slot slotCount() const { return static_cast<Slot>(attributes_.size()); }
    const std::string& name(Slot slot) const { return names_->spellings[slot]; }

    const Attribute& at(Slot slot) const { return attributes_[slot]; }
    /// Null if absent.
    [[gnu::always_inline]] const Attribute* find(std::string_view name) const {
        return find(name, base::NameHash()(name));  // Inline, the hash of a literal is a constant.
    }
    /// Calls `visit` with the slot and the attribute of each that is present, in order.
    template <class Visit>
    void forEach(const Visit& visit) const {
        forEachMarked([&](Slot slot) {
            if (attributes_[slot].present) visit(slot, attributes_[slot]);
        });
    }

    void set(Slot slot, Value value) { makePlain(slot).value = std::move(value); }
    /// Quicker than set(). `value` must own nothing, as a number does.
    void setScalar(Slot slot, View value) { makePlain(slot).value.becomeScalar(value); }
    void set(Slot slot, grammar::ExpressionPtr expression);
    /// `compiled` must come from this ad, or from one that this ad was copied from afterwards.
    void set(Slot slot, const CompiledPtr& compiled);
    void set(Slot slot, const Attribute& attribute) {
        Attribute& own = attributes_[slot];
        if (!own.present && !attribute.present) return;
        mark(slot);
        own.present = attribute.present;
        own.value = attribute.value;
        if (!own.expression && !attribute.expression) return;
        own.expression = attribute.expression;
        own.compiled = attribute.compiled;
    }
    template <class Content>
    void set(std::string_view name, Content content) {
        set(slot(name), std::move(content));
    }
    void erase(Slot slot) {
        if (!attributes_[slot].present) return;
        setScalar(slot, View::undefined());
        attributes_[slot].present = false;
    }

private:
    static constexpr Slot kNoSlot = std::numeric_limits<Slot>::max();

    /// An open-addressed table, which is several times faster than std::unordered_map both to search and to copy.
    struct Names {
        std::vector<std::string> spellings;
        std::vector<Slot> table = {kNoSlot};  ///< Its size is a power of two, and under a quarter of it is in use.

        Slot find(std::string_view name, std::size_t hash) const;
        void add(std::string_view name);
    };

    const Attribute* find(std::string_view name, std::size_t hash) const;

    Attribute& makePlain(Slot slot) {
        Attribute& attribute = attributes_[slot];
        mark(slot);
        attribute.present = true;
        if (attribute.expression) dropExpression(attribute);
        return attribute;
    }
    static void dropExpression(Attribute& attribute);

    void mark(Slot slot) { marks_[slot / 64 % marks_.size()] |= std::uint64_t{1} << slot % 64; }
    template <class Visit>
    void forEachMarked(const Visit& visit) const {
        for (Slot first = 0, count = slotCount(); first < count; first += 64) {
            for (std::uint64_t bits = marks_[first / 64 % marks_.size()]; bits != 0; bits &= bits - 1) {
                if (const Slot slot = first + static_cast<Slot>(std::countr_zero(bits)); slot < count) visit(slot);
            }
        }
    }

    std::shared_ptr<Names> names_;
    std::vector<Attribute> attributes_;
    /// Most slots are empty, and one whose bit is clear surely is. Slots that lie 256 apart share a bit.
    std::array<std::uint64_t, 4> marks_{};
};

}  // namespace holdcheck::evaluator
