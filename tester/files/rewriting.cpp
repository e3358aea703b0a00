#include "tester/files/rewriting.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace holdcheck::tester::yaml {
namespace {

/// Walks over a value, and gathers the comments on the way.
class ValueScanner {
public:
    ValueScanner(std::string_view text, std::size_t from) : text_(text), at_(from) {}

    std::size_t position() const { return at_; }
    const std::vector<std::string_view>& comments() const { return comments_; }

    /// To just after the bracket that closes the one here; false if none does.
    bool skipFlow() {
        for (int depth = 0; at_ < text_.size();) {
            const char c = text_[at_];
            step();
            depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
            if (depth == 0) return true;
        }
        return false;
    }

    /// To the end of the last line that belongs under a key in that column, less any comment there.
    void skipBlock(std::size_t column) {
        ValueScanner ahead = *this;
        while (true) {
            while (ahead.at_ < text_.size() && text_[ahead.at_] != '\n') {
                const bool isContent = !base::isSpace(text_[ahead.at_]) && !ahead.atComment();
                ahead.step();
                if (isContent) *this = ahead;
            }
            const std::size_t first = text_.find_first_not_of(" \r\n", ahead.at_);
            if (first == std::string_view::npos) return;
            const std::size_t indent = first - text_.rfind('\n', first) - 1;
            if (text_[first] != '#' && indent < column + (text_[first] == '-' ? 0 : 1)) return;
            ahead.at_ = first;
        }
    }

private:
    bool atComment() const { return text_[at_] == '#' && base::isSpace(text_[at_ - 1]); }

    /// Past one character, or a whole comment or quoted text.
    void step() {
        const char c = text_[at_];
        const char before = text_[text_.find_last_not_of(" \t\r\n", at_ - 1)];
        if (atComment()) {
            const std::size_t end = std::min(text_.find_first_of("\r\n", at_), text_.size());
            comments_.push_back(text_.substr(at_, end - at_));
            at_ = end;
        } else if ((c == '"' || c == '\'') && std::string_view(":,[{-'").find(before) != std::string_view::npos) {
            for (++at_; at_ < text_.size() && text_[at_] != c; ++at_) at_ += c == '"' && text_[at_] == '\\' ? 1 : 0;
            at_ = std::min(at_ + 1, text_.size());
        } else {
            ++at_;
        }
    }

    std::string_view text_;
    std::size_t at_;
    std::vector<std::string_view> comments_;
};

}  // namespace

std::optional<TextEdit> replaceValue(const base::Location& key, const std::string& value) {
    const std::string& text = key.source->text();
    const std::size_t colon = text.find_first_not_of(' ', key.span.end);
    if (colon == std::string::npos || text[colon] != ':') return std::nullopt;
    const std::size_t first = text.find_first_not_of(" \t", colon + 1);
    if (first == std::string::npos) return std::nullopt;
    const bool isFlow = text[first] == '{' || text[first] == '[';
    if (!isFlow && std::string_view("#\r\n").find(text[first]) == std::string_view::npos) return std::nullopt;

    const std::size_t column = key.span.begin - key.source->lineSpan(key.line()).begin;
    ValueScanner scanner(text, first);
    if (isFlow && !scanner.skipFlow()) return std::nullopt;
    if (!isFlow) scanner.skipBlock(column);
    TextEdit edit{base::Span::of(colon + 1, scanner.position()), " " + value};
    const std::string lineBreak =
        (text.find("\r\n") == std::string::npos ? "\n" : "\r\n") + std::string(column + 2, ' ');
    for (const std::string_view comment : scanner.comments()) edit.replacement.append(lineBreak).append(comment);
    // What follows on the line must not become part of a comment.
    const std::size_t rest = text.find_first_not_of(" \t", scanner.position());
    if (!scanner.comments().empty() && rest != std::string::npos && text[rest] != '\r' && text[rest] != '\n')
        edit.replacement += lineBreak;
    return edit;
}

std::string withEdits(const std::string& text, std::vector<TextEdit> edits) {
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return edit.span.begin; });
    std::string edited;
    std::size_t done = 0;
    for (const TextEdit& edit : edits) {
        if (edit.span.begin < done) continue;
        edited.append(text, done, edit.span.begin - done).append(edit.replacement);
        done = edit.span.end;
    }
    return edited.append(text, done);
}

std::string quoted(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\x{:02x}", c) : std::string(1, c);
    }
    return quoted + '"';
}

}  // namespace holdcheck::tester::yaml
