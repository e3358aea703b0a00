#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdcheck::explainer {

/// A set of hold or remove reasons that have the same words, but for names and numbers.
class ReasonPattern {
public:
    /// `names` are words to take for names although they do not look it, such as the job's owner.
    ReasonPattern(std::string_view reason, const std::vector<std::string>& names);

    /// Equal for two reasons that differ only in names and numbers.
    std::string shape() const;
    /// Whether some reason could belong to both.
    bool overlaps(const ReasonPattern& other) const;
    /// Takes in the reasons of a pattern that has the same shape, or that overlaps.
    void widen(const ReasonPattern& other);

    /// With `*` for each word that varies.
    std::string text() const;
    /// How many words from the start tell it from a pattern that it does not overlap; one past all if its end does.
    std::size_t wordsToTellFrom(const ReasonPattern& other) const;
    /// A regular expression for so many words. It has no quote in it, so it can stand in a string as it is.
    std::string regex(std::size_t words) const;

private:
    struct Word {
        std::optional<std::string> text;  ///< Nothing if the reasons differ here.
        bool isName = false;              ///< Or a number.
    };

    std::vector<Word> words_;
    bool goesOn_ = false;  ///< The reasons have more words, which are not looked at.
};

}  // namespace holdcheck::explainer
