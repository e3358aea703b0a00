// The examples in Markdown and reStructuredText. Each is judged alone.

#include <algorithm>

#include "base/text.h"
#include "readers/embedded/host_readers.h"
#include "readers/embedded/policy_words.h"

namespace holdcheck::readers {
namespace {

class DocumentReader {
public:
    DocumentReader(base::SourcePtr source, Script& script) : source_(std::move(source)), script_(script) {}

    void read(Host host) {
        for (std::size_t line = source_->firstLine(); line <= source_->lastLine(); ++line) {
            const std::string_view text = trimmed(line);
            const bool isDirective = text.starts_with(".. code") || text.starts_with(".. sourcecode") ||
                                     text.starts_with(".. parsed-literal");
            if (host == Host::Markdown && (text.starts_with("```") || text.starts_with("~~~"))) {
                std::size_t end = line + 1;
                while (end <= source_->lastLine() && !trimmed(end).starts_with(text.substr(0, 3))) ++end;
                readExample(line + 1, end, text);
                line = end;
            } else if (host == Host::Rst ? isDirective || (text.ends_with("::") && !text.starts_with(".."))
                                         : startsIndentedExample(line)) {
                std::size_t end = line + 1;
                const std::size_t margin = host == Host::Rst ? indentOf(line) : kMarkdownIndent - 1;
                while (end <= source_->lastLine() && indentOf(end) > margin && !trimmed(end).starts_with("```")) ++end;
                readExample(line + 1, end, isDirective ? text : "");
                line = end - 1;
            }
        }
    }

private:
    static constexpr std::size_t kMarkdownIndent = 4;

    std::string_view trimmed(std::size_t line) const {
        return base::trim(partOf(source_->text(), source_->lineSpan(line)));
    }

    /// Very large for a blank line.
    std::size_t indentOf(std::size_t line) const {
        const std::string_view text = partOf(source_->text(), source_->lineSpan(line));
        const std::size_t indent = text.find_first_not_of(" \t");
        return text.starts_with('\t') ? std::max(indent, kMarkdownIndent) : indent;
    }

    bool startsIndentedExample(std::size_t line) const {
        return trimmed(line).empty() && line < source_->lastLine() && indentOf(line + 1) >= kMarkdownIndent;
    }

    void readExample(std::size_t first, std::size_t end, std::string_view opening) {
        if (first >= end) return;
        const base::Location text{source_,
                                  base::Span::of(source_->lineSpan(first).begin, source_->lineSpan(end - 1).end)};
        if (!mentionsPolicy(text.text())) return;
        const std::vector<std::string_view> words = base::splitWords(opening, "`~{}.: \t");
        const auto host = words.empty() ? std::nullopt : hostCalled(base::lower(words.back()));
        // Submit files are often labelled as shell or INI for the sake of the colours.
        const bool isCode = host && *host < Host::Ini &&
                            (host != Host::Shell || text.text().find("<<") != std::string_view::npos ||
                             text.text().find("echo ") != std::string_view::npos);
        if (isCode) {
            const std::size_t outer = script_.enterFunction();
            readHost(text, *host, script_);
            script_.leaveFunction(outer);
        } else {
            script_.discard({.items = {{{}, passageOf(base::MappedText(text))}}});
        }
    }

    base::SourcePtr source_;
    Script& script_;
};

}  // namespace

void readDocument(const base::Location& text, Host host, Script& script) {
    DocumentReader(text.source, script).read(host);
}

void readHost(const base::Location& text, Host host, Script& script) {
    switch (host) {
    case Host::Shell: return readShellScript(text, script);
    case Host::Yaml: return readYamlKeys(text, script);
    case Host::Ini: return readIniKeys(text, script);
    case Host::Markdown:
    case Host::Rst: return readDocument(text, host, script);
    default: return readProgram(text, host, script);
    }
}

}  // namespace holdcheck::readers
