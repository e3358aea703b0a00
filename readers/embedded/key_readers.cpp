// Files of keys and values: each mapping of YAML, and each section of an INI file, is one description.

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "readers/embedded/host_readers.h"
#include "readers/embedded/interpolation.h"
#include "readers/embedded/policy_words.h"
#include "readers/embedded/token_run.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::readers {
namespace {

base::MappedText unquoted(const base::MappedText& text) {
    const std::string& all = text.text();
    if (all.size() < 2 || (all[0] != '"' && all[0] != '\'') || all.back() != all[0]) return text;
    const std::size_t marks = all.size() >= 6 && all.starts_with(std::string(3, all[0])) && all[0] == '"' ? 3 : 1;
    const base::MappedText body = text.slice(base::Span::of(marks, all.size() - marks));
    if (all[0] == '"') return interpolate(body, {Quoting::Escapes::All}, {}).front().text;
    base::MappedText result;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = body.text().find("''", done)) != std::string::npos; done = at + 2)
        result.append(body, base::Span::of(done, at + 1));
    result.append(body, base::Span::of(done, body.text().size()));
    return result;
}

/// The command in a key such as `condor|periodic_hold`, `condor.periodic_hold` or `condor-periodic-hold`.
base::MappedText commandOfKey(const base::MappedText& written) {
    const base::MappedText key = unquoted(written.trimmed());
    std::string_view name = key.text();
    const std::size_t last = name.find_last_of("|.:/ ");
    if (last != std::string_view::npos && !base::endsWithName(name.substr(0, last + 1), "MY."))
        name.remove_prefix(last + 1);
    const std::size_t tool = base::lower(name).rfind("condor");
    if (tool != std::string::npos && name.size() > tool + 7 && (name[tool + 6] == '_' || name[tool + 6] == '-'))
        name.remove_prefix(tool + 7);
    const base::Span span = spanIn(key.text(), name);
    if (name.find('-') == std::string_view::npos) return key.slice(span);
    std::string command(name);
    std::ranges::replace(command, '-', '_');
    return textAt(key.locate(span), command);
}

/// A value may itself be commands: on lines of their own, or with commas between.
void addKey(ScriptValue& group, const base::MappedText& key, const base::MappedText& value) {
    const std::string& text = value.text();
    const base::MappedText command = commandOfKey(key);
    if (text.empty() || text == "null" || text == "None" || text.find("/Expr(") != std::string::npos) return;
    const bool isLines =
        command.empty() ||
        (languageOfPolicy(command.text()) ? languageOfPolicy(assignedName(text)).has_value() : mentionsPolicy(text));
    if (!isLines) return group.items.push_back({command, passageOf(value)});
    std::size_t done = 0;
    for (std::size_t at = 0; (at = text.find(',', at)) != std::string::npos; ++at) {
        if (assignedName(std::string_view(text).substr(at + 1, 80)).empty() || text.find('\n') != std::string::npos)
            continue;
        group.items.push_back({{}, passageOf(value.slice(base::Span::of(done, at)))});
        done = at + 1;
    }
    group.items.push_back({{}, passageOf(value.slice(base::Span::of(done, text.size())))});
}

class YamlKeyReader {
public:
    YamlKeyReader(base::SourcePtr source, Script& script) : source_(std::move(source)), script_(script) {}

    void read(TokenRun run) {
        for (std::size_t at = 0; at < run.size();) {
            const HostToken& token = run[at];
            if (run.isAny(at, "{ [") && token.partner > 0 && run.after(at) > at + 1) {
                readFlow(run.inside(at), 0);
                at = run.after(at);
            } else if (isScalar(run, at) && run.is(at + 1, ":")) {
                ScriptValue& group = groupAt(token.indent);
                const base::MappedText key({source_, token.span});
                at += 2;
                const bool isProse = isAmongWords(key.text(), "description doc help about message msg");
                const base::MappedText value = scalarAt(run, at, token.indent);
                if (!isProse) addKey(group, key, value);
            } else if (run.is(at, "-") || token.text.starts_with("---")) {
                // The lines of a list belong with the keys beside it; a mapping in a list is a description of its own.
                ++at;
                close(token.is("-") ? token.indent + 1 : 0);
                const base::MappedText line = scalarAt(run, at, token.indent);
                addKey(groups_.empty() ? groupAt(0) : groups_.back().second, {}, line);
            } else {
                ++at;
            }
        }
        close(0);
    }

private:
    static bool isScalar(TokenRun run, std::size_t at) {
        return run.is(at, HostToken::Kind::Name) || run.is(at, HostToken::Kind::String);
    }

    /// The scalar that starts at `at` or on the lines below, if any. Moves `at` past it.
    base::MappedText scalarAt(TokenRun run, std::size_t& at, std::size_t indent) {
        if (run.is(at, HostToken::Kind::Here)) return base::MappedText({source_, run[at++].body});
        base::MappedText text;
        for (std::size_t next = at;; at = ++next) {
            while (run.is(next, "\n")) ++next;
            if (!isScalar(run, next) || run.is(next + 1, ":") || run[next].indent <= indent) return text;
            const base::MappedText part({source_, run[next].span});
            if (!text.empty()) text.appendGenerated(" ");
            text.append(text.empty() ? unquoted(part) : part);
        }
    }

    void readFlow(TokenRun run, std::size_t depth) {
        base::kNesting.check(depth);
        ScriptValue group;
        for (const TokenRun& item : run.split(",")) {
            const bool hasKey = item.is(1, ":");
            const TokenRun value = item.from(hasKey ? 2 : 0);
            if (value.isAny(0, "{ [")) readFlow(value.inside(0), depth + 1);
            if (!isScalar(value, 0)) continue;
            const base::MappedText text({source_, {value[0].span.begin, value[value.size() - 1].span.end}});
            // Whole lines in JSON are mostly those of a report, such as holdcheck's own.
            if (source_->name().ends_with(".json") && mentionsPolicy(text.text())) continue;
            addKey(group, hasKey ? base::MappedText({source_, item[0].span}) : base::MappedText(), unquoted(text));
        }
        script_.discard(group);
    }

    void close(std::size_t indent) {
        for (; !groups_.empty() && groups_.back().first >= indent; groups_.pop_back())
            script_.discard(groups_.back().second);
    }

    ScriptValue& groupAt(std::size_t indent) {
        close(indent + 1);
        if (groups_.empty() || groups_.back().first < indent) groups_.emplace_back(indent, ScriptValue());
        return groups_.back().second;
    }

    base::SourcePtr source_;
    Script& script_;
    std::vector<std::pair<std::size_t, ScriptValue>> groups_;  ///< The open mappings, each with its indent.
};

/// Less the backslashes that Java's properties put before `=`, `:` and `!`.
base::MappedText withoutPropertyEscapes(const base::MappedText& text) {
    base::MappedText result;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = text.text().find('\\', at)) < text.text().size() - 1 && !text.empty(); ++at) {
        if (std::string_view("=:!").find(text.text()[at + 1]) == std::string_view::npos) continue;
        result.append(text, base::Span::of(done, at));
        done = at + 1;
    }
    result.append(text, base::Span::of(done, text.text().size()));
    return result;
}

/// Some readers of such files take a `#` or `;` after a blank for the start of a comment.
base::MappedText withoutComment(const base::MappedText& value) {
    const std::string& text = value.text();
    if (text.find('\n') != std::string::npos) return value;
    const std::vector<bool> inString = stringMask(text);
    for (std::size_t at = 1; (at = text.find_first_of("#;", at)) != std::string::npos; ++at) {
        if (!inString[at] && base::isSpace(text[at - 1])) return value.slice(base::Span::of(0, at));
    }
    return value;
}

}  // namespace

void readYamlKeys(const base::Location& text, Script& script) {
    const std::vector<HostToken> tokens = hostTokens(text, Host::Yaml);
    YamlKeyReader(text.source, script).read({tokens, 0, tokens.size()});
}

void readIniKeys(const base::Location& text, Script& script) {
    const std::vector<HostToken> tokens = hostTokens(text, Host::Ini);
    const std::vector<TokenRun> lines = TokenRun(tokens, 0, tokens.size()).split("\n");
    ScriptValue section;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const TokenRun& line = lines[i];
        if (line.is(0, HostToken::Kind::Mark)) script.discard(std::exchange(section, {}));
        if (!line.is(0, HostToken::Kind::Name) || !line.is(1, HostToken::Kind::String)) continue;
        base::MappedText value({text.source, {line[1].span.begin + 1, line[1].span.end}});
        for (; i + 1 < lines.size() && lines[i + 1][0].indent > line[0].indent; ++i) {
            const TokenRun& more = lines[i + 1];
            value.appendGenerated("\n");
            value.append({text.source, {more[0].span.begin, more[more.size() - 1].span.end}});
        }
        const base::MappedText key({text.source, line[0].span});
        value = withoutComment(withoutPropertyEscapes(value)).trimmed();
        // TOML quotes every text. Elsewhere the quotes of a reason are HTCondor's.
        const bool isQuoted = text.source->name().ends_with(".toml") || namesCondition(commandOfKey(key).text()) ||
                              mentionsPolicy(value.text());
        addKey(section, key, isQuoted ? unquoted(value) : value);
    }
    script.discard(section);
}

}  // namespace holdcheck::readers
