#include "base/source.h"

#include <algorithm>

#include "base/mapped_text.h"

namespace holdcheck::base {

Source::Source(std::string name, std::string text, std::size_t firstLine)
    : name_(std::move(name)), text_(std::move(text)), firstLine_(firstLine), lineStarts_{0} {
    for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1))
        lineStarts_.push_back(static_cast<std::uint32_t>(at + 1));
}

Source::Source(std::string name, std::shared_ptr<const MappedText> assembly)
    : Source(std::move(name), assembly->text()) {
    assembly_ = std::move(assembly);
}

std::size_t Source::lineOf(std::uint32_t offset) const {
    return firstLine_ + static_cast<std::size_t>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin()) -
           1;
}

std::size_t Source::columnOf(std::uint32_t offset) const {
    const std::uint32_t start = lineStarts_[lineOf(offset) - firstLine_];
    const std::string_view before = std::string_view(text_).substr(start, offset - start);
    return 1 + static_cast<std::size_t>(std::ranges::count_if(before, [](char c) { return (c & 0xC0) != 0x80; }));
}

Span Source::lineSpan(std::size_t line) const {
    const std::size_t begin = lineStarts_.at(line - firstLine_);
    std::size_t end = line < lastLine() ? lineStarts_[line - firstLine_ + 1] - 1 : text_.size();
    if (end > begin && text_[end - 1] == '\r') --end;
    return Span::of(begin, end);
}

SourcePtr makeSource(std::string name, std::string text, std::size_t firstLine) {
    return std::make_shared<const Source>(std::move(name), std::move(text), firstLine);
}

SourcePtr assembledSource(std::string name, const MappedText& text) {
    return std::make_shared<const Source>(std::move(name), std::make_shared<const MappedText>(text));
}

Location lineLocation(std::string fileName, std::size_t line, std::string_view text) {
    constexpr std::size_t kLongestExcerpt = 4096;
    text = text.substr(0, std::min(text.find('\n'), kLongestExcerpt));
    return {makeSource(std::move(fileName), std::string(text), line), Span::of(0, text.size())};
}

Location fileLocation(std::string fileName) { return {makeSource(std::move(fileName), ""), {}}; }

}  // namespace holdcheck::base
