#include "readers/macros/lines.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/text.h"
#include "readers/macros/characters.h"
#include "readers/macros/holes.h"

namespace holdcheck::readers {
namespace {

/// How much of the line is blanks, odd ones included, from `at` on.
std::size_t skipOddBlanks(std::string_view line, std::size_t at) {
    while (at < line.size()) {
        const OddCharacter* odd = oddCharacterAt(line.substr(at));
        if (!base::isSpace(line[at]) && (odd == nullptr || !odd->isBlank())) break;
        at += odd == nullptr ? 1 : odd->bytes.size();
    }
    return at;
}

/// The start of a line in which any odd character is fatal. Later ones matter only in an expression.
std::size_t fragileLength(std::string_view line, bool isFirst) {
    const std::size_t indent = skipOddBlanks(line, 0);
    if (!isFirst || line.substr(indent).starts_with('#')) return indent;
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos) return skipOddBlanks(line, equals + 1);
    std::size_t wordEnd = indent;
    while (wordEnd < line.size() && base::isLetter(line[wordEnd])) ++wordEnd;
    return skipOddBlanks(line, wordEnd);
}

bool isIndented(const base::Location& line) { return line.span.begin > line.source->lineSpan(line.line()).begin; }

void rejectCutOffLine(const base::Location& line, Problems& problems) {
    const std::size_t end = line.source->text().size();
    problems.reject(
        problem("invalid-statement", "HTCondor cannot read an indented last line that has no line break", line)
            .help("end the file with a line break")
            .fix({line.source, base::Span::of(end, end)}, "\n", base::FixSafety::KeepsBehaviour));
}

}  // namespace

LineReader::LineReader(const base::Location& text, Language language, Problems& problems)
    : rest_(text), language_(language), problems_(problems), sawTemplateLogic_(text.source->assembly() != nullptr) {
    const std::string_view all = base::trim(text.text());
    if (all.find('\r') != std::string_view::npos && all.find('\n') == std::string_view::npos) {
        problems.add(problem({}, "these lines end in bare carriage returns, so HTCondor reads them as one line",
                             base::fileLocation(text.source->name()))
                         .as(problems.tolerant() ? base::Severity::Error : base::Severity::Warning, "odd-character")
                         .help("save the file with Unix line ends"));
    }
    const std::size_t zero = text.text().find('\0');
    if (zero == std::string_view::npos) return;
    rest_.span.end = rest_.span.begin;
    problems.reject(problem("odd-character", "this file holds zero bytes, so it is not plain text",
                            base::fileLocation(text.source->name()))
                        .help("if it was saved as UTF-16, save it as UTF-8"));
}

base::Location LineReader::peek() const {
    const std::string_view rest = rest_.text();
    std::string_view line = skipBlanks(rest.substr(0, rest.find('\n')));
    while (!line.empty() && base::isSpace(line.back())) line.remove_suffix(1);
    return {rest_.source, spanIn(rest_.source->text(), line)};
}

base::Location LineReader::take() {
    base::Location line = peek();
    const std::size_t end = rest_.text().find('\n');
    rest_.span.begin =
        end == std::string_view::npos ? rest_.span.end : rest_.span.begin + static_cast<std::uint32_t>(end + 1);
    return line;
}

std::optional<base::MappedText> LineReader::next() {
    if (rest_.span.size() == 0) return std::nullopt;
    return join(true);
}

std::optional<base::MappedText> LineReader::nextVerbatim() {
    if (rest_.span.size() == 0) return std::nullopt;
    return join(false);
}

base::MappedText LineReader::join(bool mends) {
    base::MappedText joined;
    for (bool isFirst = true; rest_.span.size() > 0; isFirst = false) {
        const base::Location written = take();
        base::MappedText line = mends ? mendLine(written, isFirst) : base::MappedText(written);
        const std::size_t size = line.text().size();
        base::kLineSize.check(joined.text().size() + size, written);
        // HTCondor looks for the backslash only in a line that has its line break.
        const bool isCutOff = rest_.span.size() == 0 && rest_.source->text()[rest_.span.end - 1] != '\n';
        const bool continues = line.text().ends_with('\\') && !isCutOff;
        const bool isComment = line.text().starts_with('#');
        if (isFirst && isCutOff && mends && size > 0 && isIndented(written)) rejectCutOffLine(written, problems_);
        if (isFirst && (isComment || !continues)) return line;
        if (!isComment) {
            joined.append(line, base::Span::of(0, continues ? size - 1 : size));
            if (!continues) break;
        } else if (!continues && !skipsInnerComment(written)) {
            if (!problems_.tolerant()) joined.append(line, base::Span::of(size - 1, size));
            break;
        }
    }
    return joined;
}

bool LineReader::skipsInnerComment(const base::Location& comment) {
    const std::string_view following = peek().text();
    const bool goesOn = !following.empty() && !isPlainStatement(following, language_);
    base::Diagnostic diagnostic = problem(
        "comment-in-continuation", "this comment ends the value, and its last character becomes part of it", comment);
    if (goesOn) {
        diagnostic.help("end the comment with `\\` too")
            .fix({comment.source, {comment.span.end, comment.span.end}}, " \\", base::FixSafety::ChangesBehaviour);
    } else {
        diagnostic.help("take the `\\` off the line before");
    }
    if (!problems_.tolerant()) diagnostic.severity = base::Severity::Warning;
    problems_.add(std::move(diagnostic));
    return problems_.tolerant() && goesOn;
}

base::MappedText LineReader::mendLine(const base::Location& line, bool isFirst) {
    base::MappedText written(line);
    if (line.source->assembly() == nullptr && hasHole(written.text()) && !written.text().starts_with('#'))
        problems_.reject(problem("invalid-statement",
                                 fmt::format("holdcheck keeps `{}` for values that it cannot know", holeFor("")), line)
                             .help("choose another name"));
    if (!problems_.tolerant()) return written;
    const std::string& text = written.text();
    const auto isAscii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    if (std::ranges::all_of(text, isAscii)) return fillTemplateTags(written).trimmed();
    const std::size_t head = fragileLength(text, isFirst);
    // Odd blanks after a backslash stop it from joining lines.
    const std::size_t backslash = text.rfind('\\');
    const bool hidesBackslash =
        backslash != std::string::npos && backslash >= head && skipOddBlanks(text, backslash + 1) == text.size();
    const std::size_t tail = hidesBackslash ? backslash + 1 : text.size();

    base::MappedText mended = mendCharacters(written.slice(base::Span::of(0, head)), problems_);
    mended.append(written, base::Span::of(head, tail));
    mended.append(mendCharacters(written.slice(base::Span::of(tail, text.size())), problems_));
    return fillTemplateTags(mended).trimmed();
}

base::MappedText LineReader::fillTemplateTags(const base::MappedText& line) {
    base::MappedText filled;
    std::uint32_t done = 0;
    while (const auto tag = findTemplateTag(line.text(), done)) {
        filled.append(line, {done, tag->span.begin});
        const std::string hole = holeFor(partOf(line.text(), tag->span));
        if (tag->isValue) filled.appendExpansion(base::MappedText::generated(hole), line.locate(tag->span), {});
        sawTemplateLogic_ = sawTemplateLogic_ || !tag->isValue;
        done = tag->span.end;
    }
    filled.append(line, base::Span::of(done, line.text().size()));
    return filled;
}

}  // namespace holdcheck::readers
