#include "base/mapped_text.h"

#include <algorithm>

#include "base/text.h"

namespace holdcheck::base {

MappedText MappedText::standalone(std::string name, std::string text) {
    const Span whole = Span::of(0, text.size());
    return MappedText(Location{makeSource(std::move(name), std::move(text)), whole});
}

MappedText MappedText::generated(std::string_view text) {
    MappedText result;
    result.appendGenerated(text);
    return result;
}

void MappedText::append(const Location& location) {
    if (const MappedText* assembly = location.source->assembly()) return append(*assembly, location.span);
    pieces_.push_back({static_cast<std::uint32_t>(text_.size()), location});
    text_ += location.text();
}

void MappedText::append(const MappedText& other, Span part) {
    const auto shift = static_cast<std::uint32_t>(text_.size()) - part.begin;
    auto piece = std::ranges::partition_point(
        other.pieces_, [&](const Piece& p) { return p.begin + p.location.span.size() < part.begin; });
    for (; piece != other.pieces_.end() && piece->begin <= part.end; ++piece) {
        const std::uint32_t begin = std::max(piece->begin, part.begin);
        const std::uint32_t end = std::min(piece->begin + piece->location.span.size(), part.end);
        if (begin == end && !other.text_.empty()) continue;
        const std::uint32_t written = piece->location.span.begin + (begin - piece->begin);
        pieces_.push_back({begin + shift, {piece->location.source, {written, written + (end - begin)}}});
    }

    // An expansion that is cut loses its identity, so those inside it move up.
    std::vector<std::uint32_t> keptDepths;
    auto expansion =
        std::ranges::partition_point(other.expansions_, [&](const Expansion& e) { return e.span.begin < part.begin; });
    for (; expansion != other.expansions_.end() && expansion->span.begin <= part.end; ++expansion) {
        while (!keptDepths.empty() && keptDepths.back() >= expansion->depth) keptDepths.pop_back();
        if (!part.contains(expansion->span)) continue;
        expansions_.push_back({{expansion->span.begin + shift, expansion->span.end + shift},
                               expansion->reference,
                               expansion->macro,
                               static_cast<std::uint32_t>(keptDepths.size())});
        keptDepths.push_back(expansion->depth);
    }
    text_.append(other.text_, part.begin, part.size());
}

void MappedText::appendExpansion(const MappedText& value, Location reference, std::string macro) {
    expansions_.push_back(
        {Span::of(text_.size(), text_.size() + value.text_.size()), std::move(reference), std::move(macro), 0});
    const std::size_t firstInner = expansions_.size();
    append(value);
    for (std::size_t i = firstInner; i < expansions_.size(); ++i) ++expansions_[i].depth;
}

MappedText MappedText::slice(Span part) const {
    MappedText result;
    result.append(*this, part);
    return result;
}

MappedText MappedText::trimmed() const {
    const std::string_view kept = trim(text_);
    const auto begin = static_cast<std::size_t>(kept.data() - text_.data());
    return kept.size() == text_.size() ? *this : slice(Span::of(begin, begin + kept.size()));
}

Location MappedText::locate(Span span) const {
    std::uint32_t depth = 0;
    for (const Expansion& expansion : expansions_) {
        if (expansion.span.begin > span.begin) break;
        if (span.size() > 0 && expansion.span.contains(span)) depth = expansion.depth + 1;
    }
    // A built-in macro's text has no place of its own; its reference does.
    for (;; --depth) {
        if (Location location = locateAtDepth(span, depth); location || depth == 0) return location;
    }
}

Location MappedText::locateUse(Span span) const {
    for (const Expansion& expansion : expansions_) {
        if (expansion.span.begin > span.begin) break;
        if (expansion.span == span && expansion.reference) return expansion.reference;
    }
    return locate(span);
}

Location MappedText::locateAtDepth(Span span, std::uint32_t depth) const {
    const auto touches = [&](Span other) {
        if (span.size() == 0 || other.size() == 0) return other.begin <= span.end && span.begin <= other.end;
        return other.begin < span.end && span.begin < other.end;
    };
    Location result;
    const auto cover = [&](const Location& part) {
        if (!result) result = part;
        if (!part || part.source != result.source) return;
        result.span = {std::min(result.span.begin, part.span.begin), std::max(result.span.end, part.span.end)};
    };

    std::vector<Span> replaced;
    for (const Expansion& expansion : expansions_) {
        if (expansion.span.begin > span.end) break;
        if (expansion.depth != depth || !touches(expansion.span)) continue;
        // An empty expansion at the very edge may belong to a neighbouring macro.
        const bool atEdge = expansion.span.end == span.begin || expansion.span.begin == span.end;
        if (expansion.span.size() == 0 && atEdge && depth > 0) continue;
        cover(expansion.reference);
        if (expansion.span.size() > 0) replaced.push_back(expansion.span);
    }
    auto next = replaced.begin();
    auto piece = std::ranges::partition_point(
        pieces_, [&](const Piece& p) { return p.begin + p.location.span.size() < span.begin; });
    for (; piece != pieces_.end() && piece->begin <= span.end; ++piece) {
        const Span here{piece->begin, piece->begin + piece->location.span.size()};
        while (next != replaced.end() && next->end <= here.begin) ++next;
        if (!touches(here) || (next != replaced.end() && next->contains(here))) continue;
        if (here.size() == 0 && (result || span.size() > 0)) continue;
        const std::uint32_t offset = piece->location.span.begin - here.begin;
        cover({piece->location.source,
               {std::max(here.begin, span.begin) + offset, std::min(here.end, span.end) + offset}});
    }
    return result;
}

}  // namespace holdcheck::base
