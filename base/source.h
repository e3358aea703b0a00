#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace holdcheck::base {

/// The bytes from `begin` up to, but not including, `end`.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    static Span of(std::size_t begin, std::size_t end) {
        return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    }
    std::uint32_t size() const { return end - begin; }
    bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
    bool operator==(const Span&) const = default;
};

class MappedText;

/// A file as it was read, or an excerpt of a large one that starts at `firstLine`.
class Source {
public:
    Source(std::string name, std::string text, std::size_t firstLine = 1);
    /// Text that was put together from parts of the file called `name`.
    Source(std::string name, std::shared_ptr<const MappedText> assembly);

    const std::string& name() const { return name_; }
    const std::string& text() const { return text_; }
    /// Where each byte was written, if the text was put together; else null. Mapped text and diagnostics look through
    /// such a source, so that they point at the file itself.
    const MappedText* assembly() const { return assembly_.get(); }
    std::size_t lineOf(std::uint32_t offset) const;
    /// Counted in characters, from 1.
    std::size_t columnOf(std::uint32_t offset) const;
    /// The line without its line break.
    Span lineSpan(std::size_t line) const;
    std::size_t firstLine() const { return firstLine_; }
    std::size_t lastLine() const { return firstLine_ + lineStarts_.size() - 1; }

private:
    std::string name_;
    std::string text_;
    std::size_t firstLine_;
    std::vector<std::uint32_t> lineStarts_;
    std::shared_ptr<const MappedText> assembly_;
};

using SourcePtr = std::shared_ptr<const Source>;

SourcePtr makeSource(std::string name, std::string text, std::size_t firstLine = 1);
SourcePtr assembledSource(std::string name, const MappedText& text);

/// A place in a source. Text that holdcheck or HTCondor generated has none.
struct Location {
    SourcePtr source;
    Span span;

    explicit operator bool() const { return source != nullptr; }
    std::size_t line() const { return source->lineOf(span.begin); }
    std::size_t column() const { return source->columnOf(span.begin); }
    std::string_view text() const { return std::string_view(source->text()).substr(span.begin, span.size()); }
    bool operator==(const Location&) const = default;
};

/// One whole line of a file that is read as a stream.
Location lineLocation(std::string fileName, std::size_t line, std::string_view text);
/// A file as a whole.
Location fileLocation(std::string fileName);

}  // namespace holdcheck::base
