#include "readers/macros/characters.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace holdcheck::readers {
namespace {

constexpr std::array kOddCharacters{
    OddCharacter{"\xC2\xA0", "a no-break space", " "},
    OddCharacter{"\xE2\x80\xAF", "a narrow no-break space", " "},
    OddCharacter{"\xE2\x80\x82", "a wide space", " "},
    OddCharacter{"\xE2\x80\x83", "a wide space", " "},
    OddCharacter{"\xE3\x80\x80", "a wide space", " "},
    OddCharacter{"\xE2\x80\x89", "a thin space", " "},
    OddCharacter{"\xE2\x80\x8B", "a zero-width space", ""},
    OddCharacter{"\xEF\xBB\xBF", "a byte-order mark", ""},
    // What is left of a no-break space that was decoded as Latin-1.
    OddCharacter{"\xC3\x82", "a stray `\xC3\x82`", ""},
    OddCharacter{"\xE2\x80\x9C", "a curly quote", "\""},
    OddCharacter{"\xE2\x80\x9D", "a curly quote", "\""},
    OddCharacter{"\xE2\x80\x9E", "a curly quote", "\""},
    OddCharacter{"\xE2\x80\x93", "a dash in the place of a minus sign", "-"},
    OddCharacter{"\xE2\x88\x92", "a typographic minus sign", "-"},
    OddCharacter{"\xE2\x89\xA4", "a `\xE2\x89\xA4` sign", "<="},
    OddCharacter{"\xE2\x89\xA5", "a `\xE2\x89\xA5` sign", ">="},
    // The same in Windows-1252.
    OddCharacter{"\xA0", "a no-break space", " "},
    OddCharacter{"\x93", "a curly quote", "\""},
    OddCharacter{"\x94", "a curly quote", "\""},
};

struct OddPlace {
    std::size_t at;
    const OddCharacter* character;
};

bool isBeyondAscii(char c) { return (c & 0x80) != 0; }

std::size_t characterLength(std::string_view text) {
    std::size_t length = 1;
    while ((text[0] & 0xC0) == 0xC0 && length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
    return length;
}

std::vector<OddPlace> findOddCharacters(std::string_view text) {
    enum class Within { Code, String, CurlyString } within = Within::Code;
    std::vector<OddPlace> found;
    const std::size_t endOfQuotes = text.rfind('"') + 1;
    for (std::size_t at = 0; at < text.size(); at += characterLength(text.substr(at))) {
        const std::string_view rest = text.substr(at);
        const OddCharacter* odd = oddCharacterAt(rest);
        const bool isCurlyQuote = odd != nullptr && odd->meant == "\"";
        if (within == Within::Code && (rest.starts_with("//") || rest.starts_with("/*"))) {
            at = std::min(text.find(rest[1] == '/' ? "\n" : "*/", at + 2), text.size() - 1);
        } else if (within != Within::Code && rest.starts_with("\\\"")) {
            ++at;
        } else if (rest[0] == '"') {
            within = within == Within::Code ? Within::String : Within::Code;
        } else if (within == Within::String) {
            // A curly quote is text here, unless nothing else can close the string.
            if (!isCurlyQuote || at < endOfQuotes) continue;
            found.push_back({at, odd});
            within = Within::Code;
        } else if (isCurlyQuote) {
            found.push_back({at, odd});
            within = within == Within::Code ? Within::CurlyString : Within::Code;
        } else if (odd != nullptr && within == Within::Code) {
            found.push_back({at, odd});
        }
    }
    return found;
}

}  // namespace

const OddCharacter* oddCharacterAt(std::string_view text) {
    if (text.empty() || !isBeyondAscii(text[0])) return nullptr;
    const auto* const found =
        std::ranges::find_if(kOddCharacters, [&](const OddCharacter& odd) { return text.starts_with(odd.bytes); });
    return found == kOddCharacters.end() ? nullptr : &*found;
}

base::MappedText mendCharacters(const base::MappedText& text, Problems& problems) {
    if (std::ranges::none_of(text.text(), isBeyondAscii)) return text;
    base::MappedText mended;
    base::Diagnostic diagnostic;
    std::vector<std::string> names;
    std::size_t done = 0;
    for (const auto& [at, odd] : findOddCharacters(text.text())) {
        const base::Location place = text.locate(base::Span::of(at, at + odd->bytes.size()));
        if (std::ranges::find(names, odd->name) == names.end()) {
            names.emplace_back(odd->name);
            diagnostic.label(place, names.back());
        }
        diagnostic.fix(place, std::string(odd->meant), base::FixSafety::KeepsBehaviour);
        mended.append(text, base::Span::of(done, at));
        if (!odd->meant.empty()) mended.appendExpansion(base::MappedText::generated(odd->meant), place, {});
        done = at + odd->bytes.size();
    }
    if (names.empty()) return text;
    mended.append(text, base::Span::of(done, text.text().size()));
    diagnostic.message = fmt::format("HTCondor cannot read {} here", base::listed(names, "or"));
    problems.reject(diagnostic.as(base::Severity::Error, "odd-character")
                        .help("`holdcheck lint --fix` puts plain characters in their place"));
    return mended;
}

}  // namespace holdcheck::readers
