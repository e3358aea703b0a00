#include "readers/embedded/passage.h"

#include <algorithm>

#include "base/text.h"
#include "readers/macros/holes.h"

namespace holdcheck::readers {

bool exclude(const Branches& left, const Branches& right) {
    return std::ranges::any_of(left, [&](const auto& taken) {
        const auto other = right.find(taken.first);
        return other != right.end() && other->second != taken.second;
    });
}

Passage passageOf(base::MappedText text) { return {{std::move(text)}}; }

void extend(Passage& passage, const Passage& more) { passage.insert(passage.end(), more.begin(), more.end()); }

std::string plainText(const Passage& passage) {
    std::string text;
    for (const Snippet& snippet : passage) text += snippet.text.text();
    return text;
}

base::MappedText holeAt(const base::Location& place, std::string_view name) {
    return textAt(place, holeFor(name.empty() ? std::to_string(place.span.begin) : std::string(name)));
}

base::MappedText fieldAt(const base::Location& place, std::string_view field, const ReadOptions& options) {
    const std::vector<std::string_view> words = base::splitWords(field, "{}<>%=@$()- \t");
    for (const auto& [name, value] : options.defines) {
        if (!words.empty() && words.front() == name && words.size() <= (field.starts_with('%') ? 2U : 1U))
            return textAt(place, value);
    }
    return holeAt(place, words.empty() ? "" : field);
}

base::MappedText textAt(const base::Location& place, std::string_view text) {
    base::MappedText result;
    result.appendExpansion(base::MappedText::generated(text), place, {});
    return result;
}

std::vector<std::vector<const Snippet*>> runsThrough(const Passage& passage, std::size_t most, const Snippet*& missed) {
    std::vector<std::vector<const Snippet*>> runs;
    std::vector<bool> isWritten(passage.size());
    auto firstMissed = isWritten.begin();
    do {
        // What no run has written yet chooses first.
        Branches taken;
        for (const bool wanted : {false, true}) {
            for (std::size_t i = 0; i < passage.size(); ++i) {
                const Branches& branches = passage[i].branches;
                if (isWritten[i] == wanted && !exclude(branches, taken)) taken.insert(branches.begin(), branches.end());
            }
        }
        std::vector<const Snippet*>& run = runs.emplace_back();
        for (std::size_t i = 0; i < passage.size(); ++i) {
            if (exclude(passage[i].branches, taken)) continue;
            run.push_back(&passage[i]);
            isWritten[i] = true;
        }
        firstMissed = std::find(isWritten.begin(), isWritten.end(), false);
    } while (firstMissed != isWritten.end() && runs.size() < most);
    missed =
        firstMissed == isWritten.end() ? nullptr : &passage[static_cast<std::size_t>(firstMissed - isWritten.begin())];
    return runs;
}

}  // namespace holdcheck::readers
