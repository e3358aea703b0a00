#pragma once

#include <optional>
#include <set>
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
    /// Whether a reason that one has taken in may have been taken in by the other too.
    bool overlaps(const ReasonPattern& other) const;
    /// Takes in the reasons of a pattern that has the same shape, or that overlaps.
    void widen(const ReasonPattern& other);

    /// With `*` for each word that varies.
    std::string text() const;
    /// A regular expression for its reasons and none of the others', which it must not overlap. It has no quote in
    /// it, so it can stand in a string as it is.
    std::string regexApartFrom(const std::vector<const ReasonPattern*>& others) const;

private:
    /// What stands at one place in the reasons.
    struct Word {
        std::optional<std::string> text;  ///< Nothing if the reasons differ here.
        bool isName = false;              ///< Or a number.
        /// Words that are names or a policy's literals by their looks are too many to keep, so any such may be here.
        bool anyName = false;
        bool anyLiteral = false;
        std::set<std::string> listed;  ///< The other words that were seen, if the reasons differ here.

        bool isOpen() const { return !text && (anyName || anyLiteral); }
        bool mayBe(const std::string& word) const;
        bool meets(const Word& other) const;
    };

    bool hasLengthOf(const ReasonPattern& other) const {
        return words_.size() == other.words_.size() && goesOn_ == other.goesOn_;
    }

    std::vector<Word> words_;
    bool goesOn_ = false;  ///< The reasons have more words, which are not looked at.
};

}  // namespace holdcheck::explainer
