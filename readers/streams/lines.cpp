#include "readers/streams/lines.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace holdcheck::readers {
namespace {

std::size_t lengthOfLine(std::string_view text) {
    const std::string_view toFeed = text.substr(0, text.find('\n'));
    return std::min(toFeed.size(), toFeed.find('\r'));
}

std::size_t lengthOfBreak(std::string_view text) {
    return text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size());
}

}  // namespace

bool InputLines::next() {
    for (std::size_t wanted = 256;; wanted *= 2) {
        const std::string_view ahead = input_.peek(wanted);
        if (ahead.empty()) return false;
        text_ = ahead.substr(0, lengthOfLine(ahead));
        if (text_.size() > base::kLineSize.value)
            base::kLineSize.refuse(base::lineLocation(input_.name(), number_ + 1, text_));
        if (text_.size() + 2 > ahead.size() && ahead.size() == wanted) continue;
        input_.skip(text_.size() + lengthOfBreak(ahead.substr(text_.size())));
        ++number_;
        return true;
    }
}

std::vector<std::string_view> firstLines(Input& input) {
    constexpr std::size_t kMostLines = 100;
    std::string_view ahead = input.peek(std::size_t{64} * 1024);
    std::vector<std::string_view> lines;
    while (!ahead.empty() && lines.size() < kMostLines) {
        lines.push_back(ahead.substr(0, lengthOfLine(ahead)));
        ahead.remove_prefix(lines.back().size());
        ahead.remove_prefix(lengthOfBreak(ahead));
    }
    return lines;
}

std::string withPlainSpaces(std::string_view line) {
    std::string plain;
    for (std::size_t at = line.find("\xc2\xa0"); at != std::string_view::npos; at = line.find("\xc2\xa0")) {
        plain.append(line.substr(0, at)) += ' ';
        line.remove_prefix(at + 2);
    }
    return plain.append(line);
}

std::string_view trimPasted(std::string_view text) {
    constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
    while (!text.empty()) {
        if (base::isSpace(text.front()))
            text.remove_prefix(1);
        else if (base::isSpace(text.back()))
            text.remove_suffix(1);
        else if (text.starts_with(kNoBreakSpace))
            text.remove_prefix(kNoBreakSpace.size());
        else if (text.ends_with(kNoBreakSpace))
            text.remove_suffix(kNoBreakSpace.size());
        else
            break;
    }
    return text;
}

}  // namespace holdcheck::readers
