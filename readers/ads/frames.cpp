#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "readers/ads/syntaxes.h"

namespace holdcheck::readers {
namespace {

using FrameState = AdFrame::State;
constexpr std::size_t kNowhere = std::string_view::npos;

/// Text that is no record, up to the next line that starts one.
AdFrame frameStrayText(std::string_view text, std::size_t begin, std::string_view startOfLine) {
    const std::size_t next = text.find(startOfLine, begin);
    return next == kNowhere ? AdFrame{begin, text.size(), FrameState::Open}
                            : AdFrame{begin, next + 1, FrameState::Stray};
}

/// The position of the closing quote, or of the last character of the line if that comes first.
std::size_t endOfQuoted(std::string_view text, std::size_t open) {
    std::size_t at = open + 1;
    for (; at < text.size() && text[at] != text[open]; ++at) {
        if (text[at] == '\n') return at - 1;
        if (text[at] == '\\' && at + 1 < text.size() && text[at + 1] != '\n') ++at;
    }
    return at;
}

/// `between` is what may stand between records.
std::optional<AdFrame> frameBrackets(std::string_view text, char opener, std::string_view between) {
    AdFrame frame{.begin = text.find_first_not_of(between)};
    if (frame.begin == kNowhere) return std::nullopt;
    if (text[frame.begin] != opener) return frameStrayText(text, frame.begin, std::string{'\n', opener});
    std::string open;
    char previous = 0;
    for (frame.end = frame.begin; frame.end < text.size(); ++frame.end) {
        const char c = text[frame.end];
        if (base::isSpace(c)) continue;
        if (c == '"' || c == '\'') {
            frame.end = endOfQuoted(text, frame.end);
        } else if (c == '{' || c == '[') {
            // A nested ad that starts a line is indented, or at least the value of an attribute.
            if (c == opener && !open.empty() && text[frame.end - 1] == '\n' && previous != ':' && previous != '=')
                return AdFrame{frame.begin, frame.end, FrameState::Broken};
            open += c;
            frame.nesting = std::max(frame.nesting, open.size());
        } else if (c == '}' || c == ']') {
            open.pop_back();
            if (open.empty()) return AdFrame{frame.begin, frame.end + 1, FrameState::Whole, frame.nesting};
        }
        previous = c;
    }
    return AdFrame{frame.begin, text.size(), FrameState::Open};
}

/// The first thing that is neither white space, the prologue, a comment nor a tag of the root element.
std::size_t skipXmlWrapping(std::string_view text) {
    for (std::size_t at = 0;;) {
        at = text.find_first_not_of(" \t\r\n", at);
        if (at == kNowhere) return at;
        const std::string_view rest = text.substr(at);
        if (!rest.starts_with("<?") && !rest.starts_with("<!") && !rest.starts_with("<classads") &&
            !rest.starts_with("</classads"))
            return at;
        const std::string_view closer = rest.starts_with("<!--") ? "-->" : ">";
        const std::size_t end = text.find(closer, at);
        if (end == kNowhere) return at;
        at = end + closer.size();
    }
}

}  // namespace

std::optional<AdFrame> frameJsonAd(std::string_view text) { return frameBrackets(text, '{', " \t\r\n,[]"); }

std::optional<AdFrame> frameNewAd(std::string_view text) { return frameBrackets(text, '[', " \t\r\n,{}"); }

std::optional<AdFrame> frameXmlAd(std::string_view text) {
    const std::size_t begin = skipXmlWrapping(text);
    if (begin == kNowhere) return std::nullopt;
    if (!text.substr(begin).starts_with("<c>")) return frameStrayText(text, begin, "\n<c>");
    std::size_t depth = 0;
    std::size_t nesting = 0;
    for (std::size_t at = begin; at != kNowhere; at = text.find('<', at + 1)) {
        const std::string_view tag = text.substr(at);
        if (tag.starts_with("<c>") && at != begin && text[at - 1] == '\n')
            return AdFrame{begin, at, FrameState::Broken};
        if (tag.starts_with("<c>") || tag.starts_with("<l>")) nesting = std::max(nesting, ++depth);
        if ((tag.starts_with("</c>") || tag.starts_with("</l>")) && --depth == 0)
            return AdFrame{begin, at + 4, FrameState::Whole, nesting};
    }
    return AdFrame{begin, text.size(), FrameState::Open};
}

std::size_t endOfWholeFrames(std::string_view text, AdFramer framer) {
    for (std::size_t end = 0;;) {
        const std::optional<AdFrame> frame = framer(text.substr(end));
        if (!frame || frame->state == FrameState::Open) return end;
        end += frame->end;
    }
}

bool takeFrame(std::string_view& text, AdFramer framer, RawAd& ad) {
    const std::optional<AdFrame> frame = framer(text);
    if (!frame) return false;
    ad.text = text.substr(frame->begin, frame->end - frame->begin);
    text.remove_prefix(frame->end);
    base::kRecordSize.check(ad.text.size());
    base::kNesting.check(frame->nesting);
    if (frame->state == FrameState::Broken) ad.markDamaged("the next record starts before this one has ended");
    if (frame->state == FrameState::Stray) ad.markDamaged("this is not the start of a record");
    if (frame->state == FrameState::Open) ad.markDamaged("the file ends before this record does");
    return true;
}

}  // namespace holdcheck::readers
