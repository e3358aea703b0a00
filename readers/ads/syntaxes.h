#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "readers/ads/chunks.h"

// Each way of writing ads splits its records into fields; AdDecoder gives the fields their values.
namespace holdcheck::readers {

/// One attribute, not yet decoded.
struct AdField {
    enum class Form { OldExpression, NewExpression, String };

    std::string_view name;
    std::string_view text;
    Form form = Form::OldExpression;
};

struct RawAd {
    /// In the chunk, as is `banner`.
    std::string_view text;
    std::string_view banner;
    std::vector<AdField> fields;
    /// Text of fields that does not stand in the chunk.
    std::deque<std::string> converted;
    std::string damage;
    std::size_t damageOffset = 0;  ///< In `text`.

    void clear();
    std::string_view keep(std::string piece) { return converted.emplace_back(std::move(piece)); }
    /// Only the first damage is kept.
    void markDamaged(std::string cause, std::size_t offset = 0);
};

struct AdSyntax {
    /// How much of `text` is whole records; 0 if the first is not whole yet.
    std::size_t (*endOfWholeRecords)(std::string_view text);
    /// Moves the next record from the front of `text` into the cleared `ad`. False if none is left.
    bool (*take)(std::string_view& text, const AdFile& file, RawAd& ad);
};

const AdSyntax& syntaxOf(AdFormat format);

extern const AdSyntax kLongAdSyntax;
extern const AdSyntax kNewAdSyntax;
extern const AdSyntax kJsonAdSyntax;
extern const AdSyntax kXmlAdSyntax;
extern const AdSyntax kTableAdSyntax;

std::size_t countLineBreaks(std::string_view text);

/// The parts of `Name = expression`.
std::optional<AdField> splitAssignment(std::string_view line);
inline bool isBannerLine(std::string_view line) { return line.starts_with("***"); }

/// Where a record lies in a format that marks both its ends.
struct AdFrame {
    enum class State {
        Whole,
        Broken,  ///< The next record starts before this one has ended.
        Stray,   ///< Text between records.
        Open,    ///< The text ends first.
    };

    std::size_t begin = 0;
    std::size_t end = 0;
    State state = State::Whole;
    std::size_t nesting = 0;
};

/// Finds the first record of a text, if there is one.
using AdFramer = std::optional<AdFrame> (*)(std::string_view text);

std::optional<AdFrame> frameJsonAd(std::string_view text);
std::optional<AdFrame> frameNewAd(std::string_view text);
std::optional<AdFrame> frameXmlAd(std::string_view text);

std::size_t endOfWholeFrames(std::string_view text, AdFramer framer);
/// Sets `ad.text`, and `ad.damage` unless the record is whole. Throws LimitError.
bool takeFrame(std::string_view& text, AdFramer framer, RawAd& ad);

/// HTCondor's spelling of a column's title, such as `request_cpus`; the title itself if it is no attribute.
std::string attributeTitled(std::string_view title);

/// A string, and the name of a nested attribute, in new syntax.
std::string newSyntaxString(std::string text);
std::string newSyntaxName(std::string_view name);

}  // namespace holdcheck::readers
