// Expansions that are made in place rather than appended whole.

#include <algorithm>

#include "base/mapped_text.h"

namespace holdcheck::base {

std::size_t MappedText::beginExpansion(Location reference, std::string macro) {
    expansions_.push_back({Span::of(text_.size(), text_.size()), std::move(reference), std::move(macro), 0});
    return expansions_.size() - 1;
}

void MappedText::endExpansion(std::size_t expansion) {
    expansions_[expansion].span.end = static_cast<std::uint32_t>(text_.size());
    for (std::size_t inner = expansion + 1; inner < expansions_.size(); ++inner) ++expansions_[inner].depth;
}

void MappedText::replace(Span part, const MappedText& value, std::string macro) {
    MappedText result = slice({0, part.begin});
    result.expansions_.clear();
    result.appendExpansion(value, locate(part), std::move(macro));
    std::vector<Expansion> added = std::move(result.expansions_);
    result.append(*this, Span::of(part.end, text_.size()));
    result.expansions_.clear();

    const auto moved = [&](std::uint32_t at) {
        return at - part.size() + static_cast<std::uint32_t>(value.text_.size());
    };
    std::vector<Expansion> after;
    for (Expansion& expansion : expansions_) {
        if (expansion.span.contains(part)) {
            expansion.span.end = moved(expansion.span.end);
            for (Expansion& inner : added) ++inner.depth;
            result.expansions_.push_back(std::move(expansion));
        } else if (expansion.span.end <= part.begin) {
            result.expansions_.push_back(std::move(expansion));
        } else if (expansion.span.begin >= part.end) {
            expansion.span = {moved(expansion.span.begin), moved(expansion.span.end)};
            after.push_back(std::move(expansion));
        }
    }
    std::ranges::move(added, std::back_inserter(result.expansions_));
    std::ranges::move(after, std::back_inserter(result.expansions_));
    *this = std::move(result);
}

}  // namespace holdcheck::base
