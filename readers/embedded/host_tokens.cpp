// The one file that knows the generated lexer.
#include "readers/embedded/host_tokens.h"

#include <algorithm>
#include <mutex>

#include "base/text.h"

// Last, because it undefines EOF.
#include "Host.h"

namespace holdcheck::readers {
namespace {

using Lexer = generated::Host;
using Kind = HostToken::Kind;

static_assert(Lexer::NAME == static_cast<int>(Kind::Name) && Lexer::NEWLINE == static_cast<int>(Kind::Newline));

std::size_t modeOf(Host host) {
    switch (host) {
    case Host::Groovy:
    case Host::Cxx: return Lexer::GROOVY;
    case Host::Perl: return Lexer::PERL;
    case Host::Shell: return Lexer::SHELL;
    case Host::Yaml: return Lexer::YAML;
    case Host::Ini: return Lexer::INI;
    default: return antlr4::Lexer::DEFAULT_MODE;
    }
}

/// ANTLR counts characters and refuses bad UTF-8. No byte past ASCII is syntax, so each becomes a letter.
std::string asciiOf(std::string_view text) {
    std::string ascii(text);
    if (text.starts_with("\xEF\xBB\xBF")) ascii.replace(0, 3, "\r\r\r");
    std::ranges::replace_if(
        ascii, [](char c) { return (c & 0x80) != 0; }, 'z');
    return ascii;
}

class Tokeniser {
public:
    Tokeniser(const base::Location& text, Host host)
        : text_(text.text()), start_(text.span.begin), host_(host), input_(asciiOf(text_)), lexer_(&input_) {
        lexer_.removeErrorListeners();
        lexer_.setMode(modeOf(host));
    }

    std::vector<HostToken> read() {
        for (auto next = lexer_.nextToken(); next->getType() != antlr4::Token::EOF; next = lexer_.nextToken()) {
            const std::size_t begin = next->getStartIndex();
            const std::size_t end = std::min(next->getStopIndex() + 1, text_.size());
            HostToken token{static_cast<Kind>(next->getType()), spanOf(begin, end), text_.substr(begin, end - begin)};
            token.indent = begin - std::min(begin, lineStart_);
            token.partner = tokens_.size();
            if (token.text.starts_with("\n=")) {
                takeBodies(begin + 1);
                if (input_.index() == end)
                    input_.seek(lineEnd(std::min(text_.find("\n=cut", begin), text_.size()) + 1));
                continue;
            }
            tokens_.push_back(token);
            if (token.kind == Kind::Here) waiting_.push_back(token.partner);
            if (token.kind == Kind::Mark) pairBracket(token);
            if (token.kind == Kind::Newline) takeBodies(end);
        }
        return std::move(tokens_);
    }

private:
    base::Span spanOf(std::size_t begin, std::size_t end) const { return base::Span::of(start_ + begin, start_ + end); }
    std::size_t lineEnd(std::size_t at) const { return std::min(text_.find('\n', at), text_.size()); }

    void pairBracket(const HostToken& token) {
        constexpr std::string_view kOpening = "([{";
        constexpr std::string_view kClosing = ")]}";
        if (token.text.size() != 1 || host_ == Host::Ini) return;
        if (kOpening.find(token.text) != std::string_view::npos) {
            open_.push_back(token.partner);
        } else if (!open_.empty() && kOpening.find(tokens_[open_.back()].text) == kClosing.find(token.text)) {
            tokens_[open_.back()].partner = token.partner;
            open_.pop_back();
        }
        if (host_ == Host::Yaml) lexer_.setMode(open_.empty() ? std::size_t{Lexer::YAML} : std::size_t{Lexer::FLOW});
    }

    /// The bodies that the line before `at` announced.
    void takeBodies(std::size_t at) {
        for (const std::size_t index : std::exchange(waiting_, {})) {
            const std::size_t begin = at;
            at = host_ == Host::Yaml ? endOfBlockScalar(index, at) : endOfHereDocument(tokens_[index].text, at);
            tokens_[index].body = spanOf(begin, at);
            if (host_ != Host::Yaml) at = std::min(lineEnd(at) + 1, text_.size());
            input_.seek(at);
        }
        lineStart_ = at;
    }

    std::size_t endOfHereDocument(std::string_view opening, std::size_t at) const {
        std::string tag(base::trim(opening.substr(std::min(opening.find_first_not_of("<-~"), opening.size()))));
        std::erase_if(tag, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
        // `1 << 20` is a shift.
        if (base::toInteger(tag)) return at;
        while (at < text_.size() && base::trim(text_.substr(at, lineEnd(at) - at)) != tag) at = lineEnd(at) + 1;
        return std::min(at, text_.size());
    }

    /// It holds the lines that are indented further than its key, or its dash.
    std::size_t endOfBlockScalar(std::size_t index, std::size_t at) const {
        const std::size_t back = index >= 2 && tokens_[index - 1].is(":") ? 2 : std::min<std::size_t>(index, 1);
        for (; at < text_.size(); at = lineEnd(at) + 1) {
            const std::size_t indent = text_.substr(at, lineEnd(at) - at).find_first_not_of(" \t\r");
            if (indent <= tokens_[index - back].indent) break;
        }
        return std::min(at, text_.size());
    }

    std::string_view text_;
    std::size_t start_;
    Host host_;
    antlr4::ANTLRInputStream input_;
    Lexer lexer_;
    std::vector<HostToken> tokens_;
    std::vector<std::size_t> open_;
    std::vector<std::size_t> waiting_;
    std::size_t lineStart_ = 0;
};

}  // namespace

std::vector<HostToken> hostTokens(const base::Location& text, Host host) {
    // All lexers share the automaton that ANTLR builds as it goes.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    return Tokeniser(text, host).read();
}

}  // namespace holdcheck::readers
