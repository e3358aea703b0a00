// What a shell script writes: here-documents, `echo` and `printf`, and the arguments of other commands.

#include <algorithm>

#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "readers/embedded/host_readers.h"
#include "readers/embedded/interpolation.h"
#include "readers/embedded/policy_words.h"
#include "readers/embedded/token_run.h"

namespace holdcheck::readers {
namespace {

constexpr Quoting kShellQuoting{.escapes = Quoting::Escapes::Shell, .dollars = true, .commands = true};

class ShellReader {
public:
    ShellReader(base::SourcePtr source, Script& script) : source_(std::move(source)), script_(script) {}

    void read(const std::vector<HostToken>& tokens) {
        Command command;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const HostToken& token = tokens[at];
            const bool hasTarget = at + 1 < tokens.size() && tokens[at + 1].kind == HostToken::Kind::String;
            if (token.kind == HostToken::Kind::String) {
                if (!command.words.empty() || !readKeyword(token.text)) command.words.push_back(&token);
            } else if (token.kind == HostToken::Kind::Here) {
                const bool isQuoted = token.text.find_first_of("\"'\\") != std::string_view::npos;
                extend(command.input, expanded(token.body, isQuoted ? Quoting() : kShellQuoting));
            } else if (token.text.find('>') != std::string_view::npos && hasTarget) {
                const std::string_view target = tokens[++at].text;
                if (!token.text.starts_with('2') && !token.text.ends_with('&')) redirect(command, target, token.text);
            } else if (!token.is("<<<")) {
                run(std::exchange(command, {}));
                if (token.is(";;")) nextArm();
            }
        }
        run(command);
    }

private:
    struct Command {
        std::vector<const HostToken*> words;
        Passage input;
        std::string stream = ">";
    };

    bool readKeyword(std::string_view word) {
        if (isAmongWords(word, "if case for while until foreach")) {
            open_.emplace_back(script_.newCondition(), 0);
            base::kNesting.check(open_.size());
            script_.enter(open_.back().first, 0);
        } else if (isAmongWords(word, "fi esac done endif end") && !open_.empty()) {
            script_.leave(open_.back().first);
            open_.pop_back();
        } else if (isAmongWords(word, "elif else")) {
            nextArm();
        }
        return isAmongWords(word, "if elif else then do { ! export local readonly declare set sudo");
    }

    void nextArm() {
        if (!open_.empty()) script_.enter(open_.back().first, ++open_.back().second);
    }

    void redirect(Command& command, std::string_view target, std::string_view sign) {
        command.stream = ">" + std::string(target);
        std::erase_if(command.stream, [](char c) { return c == '"' || c == '{' || c == '}'; });
        if (sign.find(">>") == std::string_view::npos) script_.assign(command.stream, {}, {});
    }

    Passage expanded(base::Span span, const Quoting& quoting) {
        return interpolate(
            base::MappedText({source_, span}), quoting,
            [&](std::string_view name, const base::Location& place) { return script_.textOfName(name, place); });
    }

    /// A word from `from` on, without its quotes.
    Passage textOf(const HostToken& word, std::size_t from = 0) {
        Passage text;
        const std::string_view all = word.text;
        for (std::size_t at = from; at < all.size();) {
            const char quote = all[at] == '"' || all[at] == '\'' ? all[at++] : '\0';
            std::size_t end = at;
            for (int depth = 0; end < all.size(); ++end) {
                const char c = all[end];
                if (depth == 0 && (quote != 0 ? c == quote : c == '"' || c == '\'')) break;
                if (quote == '\'') continue;
                if (c == '(' && (depth > 0 || (end > at && all[end - 1] == '$' && (end < 2 || all[end - 2] != '\\'))))
                    ++depth;
                if (c == ')' && depth > 0) --depth;
                if (c == '\\') ++end;
            }
            end = std::min(end, all.size());
            extend(text, expanded(base::Span::of(word.span.begin + at, word.span.begin + end),
                                  quote == '\'' ? Quoting() : kShellQuoting));
            at = end + (quote != 0 ? 1 : 0);
        }
        return text;
    }

    bool assigns(const HostToken& word) {
        const std::size_t sign = word.text.find('=');
        if (sign == std::string_view::npos || sign == 0) return false;
        const bool adds = word.text[sign - 1] == '+';
        const std::string name(word.text.substr(0, sign - (adds ? 1 : 0)));
        if (!std::ranges::all_of(name, base::isNameCharacter)) return false;
        ScriptValue value = ScriptValue::ofText(textOf(word, sign + 1));
        if (adds) {
            script_.append(name, std::move(value));
        } else {
            script_.assign(name, {source_, base::Span::of(word.span.begin, word.span.begin + sign)}, std::move(value));
        }
        return true;
    }

    void run(Command command) {
        std::vector<const HostToken*>& words = command.words;
        words.erase(words.begin(),
                    std::ranges::find_if_not(words, [&](const HostToken* word) { return assigns(*word); }));
        const std::string_view program = words.empty() ? "" : base::fileNameOf(words.front()->text);
        if (program == "tee" && words.size() > 1)
            redirect(command, words.back()->text, words[1]->text == "-a" ? ">>" : ">");
        if (program == "echo") extend(command.input, echoed(words));
        if (program == "printf" && words.size() > 1) extend(command.input, printed(words));
        if (isAmongWords(program, "for read")) {
            for (const HostToken* word : words) script_.assign(std::string(word->text), {}, {});
        } else if (!isAmongWords(program, "echo printf grep egrep sed awk [ [[ test")) {
            readArguments(words, std::string(program));
        }
        // What goes straight to another program is complete.
        if (command.stream == ">" && program.starts_with("condor_submit"))
            return script_.discard(ScriptValue::ofText(command.input));
        if (!command.input.empty()) script_.append(command.stream, ScriptValue::ofText(std::move(command.input)));
    }

    Passage echoed(const std::vector<const HostToken*>& words) {
        Passage text;
        std::string options;
        for (std::size_t i = 1; i < words.size(); ++i) {
            if (text.empty() && isAmongWords(words[i]->text, "-e -n -en -ne")) {
                options += words[i]->text;
                continue;
            }
            if (!text.empty()) text.push_back({base::MappedText::generated(" ")});
            extend(text, textOf(*words[i]));
        }
        if (options.find('e') != std::string::npos) text = interpolate(text, {Quoting::Escapes::All}, {});
        if (options.find('n') == std::string::npos) text.push_back({base::MappedText::generated("\n")});
        return text;
    }

    /// The format is used again for as long as arguments are left.
    Passage printed(const std::vector<const HostToken*>& words) {
        const Passage format = textOf(*words[1]);
        Passage text;
        std::size_t next = 2;
        const auto fill = [&](std::string_view /*name*/, const base::Location& /*place*/) {
            return next < words.size() ? textOf(*words[next++]) : Passage();
        };
        for (std::size_t before = 0; before != next && (before == 0 || next < words.size());) {
            before = next;
            extend(text, script_.here(interpolate(format, {.escapes = Quoting::Escapes::All, .percents = true}, fill)));
        }
        return text;
    }

    /// As in `condor_submit -append 'periodic_hold = ...'`, or `set_knob WANT_HOLD '...'`.
    void readArguments(const std::vector<const HostToken*>& words, const std::string& program) {
        ScriptValue lines;
        for (std::size_t i = 1; i < words.size(); ++i) {
            const std::string_view word = words[i]->text;
            if (i + 2 == words.size() && isMacroName(word) && languageOfPolicy(word)) {
                script_.append(program,
                               {.items = {{base::MappedText({source_, words[i]->span}), textOf(*words[i + 1])}}});
            } else if (word.find('=') != std::string_view::npos) {
                lines.items.push_back({{}, textOf(*words[i], word.starts_with("--") ? word.find('=') + 1 : 0)});
            }
        }
        script_.discard(lines);
    }

    base::SourcePtr source_;
    Script& script_;
    std::vector<std::pair<std::size_t, std::size_t>> open_;  ///< Each condition with its arm.
};

}  // namespace

void readShellScript(const base::Location& text, Script& script) {
    ShellReader(text.source, script).read(hostTokens(text, Host::Shell));
}

}  // namespace holdcheck::readers
