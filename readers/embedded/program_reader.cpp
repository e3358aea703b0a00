// The statements of Python, Groovy, C++ and Perl.

#include "base/limits.h"
#include "readers/embedded/host_readers.h"
#include "readers/embedded/policy_words.h"
#include "readers/embedded/program_values.h"

namespace holdcheck::readers {
namespace {

/// Whether the brace at `at` opens pairs, as in JavaScript's `{name: value}`, and no statements.
bool opensPairs(TokenRun run, std::size_t at) {
    const std::size_t key = at + (run.is(at + 1, "\n") ? 2 : 1);
    return run.is(key + 1, ":") && !run.is(key + 2, ":") && !run.isAny(key, "default public private") &&
           !run.isAny(at - 1, ") else");
}

/// Without the line breaks that do not end a statement.
std::vector<HostToken> withoutInnerBreaks(const std::vector<HostToken>& tokens, Host host) {
    std::vector<HostToken> kept;
    std::vector<std::size_t> newIndex(tokens.size());
    std::vector<std::size_t> open;
    const TokenRun all(tokens, 0, tokens.size());
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!open.empty() && tokens[open.back()].partner == at) open.pop_back();
        if (tokens[at].partner > at) open.push_back(at);
        // In R, braces hold statements too.
        const bool holdsStatements = open.empty() || (all.is(open.back(), "{") && !opensPairs(all, open.back()) &&
                                                      (host != Host::Python || all.isAny(open.back() - 1, ") else")));
        const bool goesOn = at > 0 && (all.isAny(at - 1, "+ , = << <-") || all.isAny(at + 1, "+ . {"));
        if (tokens[at].kind == HostToken::Kind::Newline &&
            (host == Host::Perl || host == Host::Cxx || !holdsStatements || (goesOn && host != Host::Python)))
            continue;
        newIndex[at] = kept.size();
        kept.push_back(tokens[at]);
    }
    for (HostToken& token : kept) token.partner = newIndex[token.partner];
    return kept;
}

class ProgramReader {
public:
    ProgramReader(const base::SourcePtr& source, Host host, Script& script)
        : host_(host), script_(script), values_(source, host, script) {}

    void readBlock(TokenRun run) {
        base::kNesting.check(++depth_, values_.placeOf(run.first(1)));
        script_.spend(run.size() / 8);
        Chain chain;
        while (!run.empty()) {
            std::size_t end = 0;
            while (end < run.size() && !run.isAny(end, "; \n") && !opensBlock(run, end)) end = run.after(end);
            const TokenRun statement = run.first(end);
            const std::size_t colon =
                host_ == Host::Python && statement.isAny(0, kPythonBlocks) ? statement.find(":") : end;
            if (colon < end) {
                end = endOfIndented(run);
                readCompound(statement.first(colon), run.first(end).from(colon + 1), chain);
            } else if (run.is(end, "{")) {
                readCompound(statement, run.inside(end), chain);
                end = run.after(end) - 1;
            } else if (!statement.empty()) {
                readSimple(statement);
            }
            run = run.from(end + 1);
        }
        --depth_;
    }

private:
    static constexpr std::string_view kPythonBlocks = "if elif else for while try except finally with def class async";

    /// The `if` or `try` that an `else` would belong to.
    struct Chain {
        std::size_t condition = 0;
        std::size_t arm = 0;
    };

    bool opensBlock(TokenRun run, std::size_t at) const {
        if (!run.is(at, "{") || opensPairs(run, at)) return false;
        if (at == 0) return host_ != Host::Python;
        const bool followsWord =
            run.is(at - 1, HostToken::Kind::Name) && !run[at - 1].text.starts_with('$') && !run.is(at - 1, "return");
        return run.isAny(at - 1, ") else") || (host_ != Host::Python && followsWord);
    }

    /// The line break after the last line that is indented further than the first.
    static std::size_t endOfIndented(TokenRun run) {
        std::size_t end = run.find("\n");
        while (end + 1 < run.size() && (run.is(end + 1, "\n") || run[end + 1].indent > run[0].indent))
            end = run.find("\n", end + 1);
        return end;
    }

    void forget(TokenRun names) {
        for (std::size_t at = 0; at < names.size(); ++at) {
            if (names.is(at, HostToken::Kind::Name)) script_.assign(values_.nameOf(names.from(at).first(1)), {}, {});
        }
    }

    void readCompound(TokenRun head, TokenRun body, Chain& chain) {
        const bool goesOn = head.isAny(0, "elif elsif else except catch");
        if (goesOn || head.isAny(0, "if unless try for foreach while")) {
            chain =
                goesOn && chain.condition != 0 ? Chain{chain.condition, chain.arm + 1} : Chain{script_.newCondition()};
            if (head.isAny(0, "for foreach")) forget(head.first(head.find("in (")).from(1));
            script_.enter(chain.condition, chain.arm);
            readBlock(body);
            script_.leave(chain.condition);
        } else if (head.isAny(0, "def func fun async sub void private protected public static") ||
                   head.find("function") < head.size()) {
            const std::size_t outer = script_.enterFunction();
            const std::size_t open = head.find("(");
            for (const TokenRun& parameter : (open < head.size() ? head.inside(open) : head.first(0)).split(","))
                forget(parameter.first(parameter.find("= :")));
            readBlock(body);
            script_.leaveFunction(outer);
        } else {
            if (head.is(0, "with")) forget(head.from(head.find("as") + 1).first(1));
            readBlock(body);
        }
    }

    void readSimple(TokenRun run) {
        const std::size_t test = host_ == Host::Perl ? run.find("if unless foreach for") : run.size();
        if (test < run.size() && test > 0) {
            Chain chain;
            return readCompound(run.from(test), run.first(test), chain);
        }
        // A string that stands alone in Python is documentation.
        if (run.is(0, "assert") || (host_ == Host::Python && run.size() == 1)) return;
        if (host_ == Host::Groovy && readCallbacks(run)) return;
        if (run.isAny(0, "print printf println say") && (host_ != Host::Python || !run.is(1, "(")))
            return readPrint(run);
        if (host_ == Host::Perl && run.isAny(0, "push open")) {
            const TokenRun arguments = run.is(1, "(") ? run.inside(1) : run.from(1);
            const TokenRun first = arguments.first(arguments.find(","));
            if (run.is(0, "open")) return forget(first);
            for (const TokenRun& item : arguments.from(first.size()).split(","))
                script_.append(values_.nameOf(first), {.items = {{{}, values_.textOf(item)}}});
            return;
        }
        const std::size_t sign = run.find("= := <- += .= <<");
        // Perl's `$ok = print ...`.
        if (host_ == Host::Perl && run.isAny(sign + 1, "print printf say")) return readPrint(run.from(sign + 1));
        if (sign > 0 && sign < run.size()) return readAssignment(run.first(sign), run[sign].text, run.from(sign + 1));
        const TokenRun value = run.from(run.isAny(0, "return yield") ? 1 : 0);
        if (values_.nameOf(value).empty()) script_.discard(values_.valueOf(value));
    }

    /// The bodies that have a policy, as in `open(file, function (to) { ... })`. Gives whether there were any.
    bool readCallbacks(TokenRun run) {
        bool found = false;
        for (std::size_t at = 1; at < run.size(); ++at) {
            if (!run.is(at, "{") || !run.isAny(at - 1, ") =>")) continue;
            if (mentionsPolicy(values_.writtenOf(run.inside(at)))) {
                readBlock(run.inside(at));
                found = true;
            }
            at = run.after(at) - 1;
        }
        return found;
    }

    /// `print $out "text"`, and Python 2's `print >>out, "text"`.
    void readPrint(TokenRun run) {
        TokenRun arguments = run.is(1, "(") && run.after(1) == run.size() ? run.inside(1) : run.from(1);
        std::size_t skipped = 0;
        if (arguments.is(0, ">>")) skipped = arguments.find(",");
        if (arguments.is(0, "{")) skipped = arguments.after(0);
        if (host_ == Host::Perl && arguments.is(0, HostToken::Kind::Name) && arguments.size() > 1 &&
            !arguments.is(1, HostToken::Kind::Mark))
            skipped = 1;
        const TokenRun stream = arguments.first(skipped).from(skipped > 1 ? 1 : 0);
        values_.print(run[0].text, values_.nameOf(stream.first(stream.find("}"))), arguments.from(skipped));
    }

    void readAssignment(TokenRun target, std::string_view sign, TokenRun value) {
        if (host_ != Host::Cxx) target = target.first(target.find(":"));
        // Less `std::`.
        while (target.find(":") < target.size()) target = target.from(target.find(":") + 1);
        // Less `my`, `def` or a type.
        while (target.is(0, HostToken::Kind::Name) && target.is(1, HostToken::Kind::Name)) target = target.from(1);
        if (target.is(0, "%")) target = target.from(1);
        const std::string name = values_.nameOf(target);
        std::size_t last = 0;
        for (std::size_t at = 0; at < target.size(); at = target.after(at)) last = at;
        const bool sets = isAmongWords(sign, "= := <-");
        if (target.isAny(last, "[ {") && last > 0) {
            const std::string owner(values_.writtenOf(target.first(last - (target.is(last - 1, "->") ? 1 : 0))));
            readKeyAssignment(owner.substr(owner.starts_with('$') ? 1 : 0), target.inside(last), sets, value);
        } else if (sign == "<<" && host_ == Host::Cxx) {
            readStreamOutput(std::string(values_.writtenOf(target)), value);
        } else if (name.empty()) {
            forget(target);
            script_.discard(values_.valueOf(value));
        } else if (sets) {
            script_.assign(name, values_.placeOf(target.from(last)), values_.valueOf(value));
        } else if (sign == "<<") {
            for (const TokenRun& item : value.split("<<"))
                script_.append(name, {.items = {{{}, values_.textOf(item)}}});
        } else {
            ScriptValue more = values_.valueOf(value);
            if (more.kind != ScriptValue::Kind::Items)
                more =
                    ScriptValue::ofText(script_.textOf(std::move(more), values_.placeOf(value), values_.nameOf(value)));
            script_.append(name, std::move(more));
        }
    }

    /// `out << "text" << count << std::endl`.
    void readStreamOutput(const std::string& stream, TokenRun items) {
        Passage text;
        for (const TokenRun& item : items.split("<<")) {
            extend(text, item.is(item.size() - 1, "endl") ? passageOf(base::MappedText::generated("\n"))
                                                          : values_.textOf(item));
        }
        script_.append(stream, ScriptValue::ofText(std::move(text)));
    }

    void readKeyAssignment(const std::string& owner, TokenRun key, bool sets, TokenRun value) {
        if (sets) return values_.setKey(owner, key, value);
        if (key.size() != 1) return;
        const std::string_view word = key[0].text;
        script_.appendToKey(owner, key.is(0, HostToken::Kind::String) ? word.substr(1, word.size() - 2) : word,
                            values_.textOf(value));
    }

    Host host_;
    Script& script_;
    ProgramValues values_;
    std::size_t depth_ = 0;
};

}  // namespace

void readProgram(const base::Location& text, Host host, Script& script) {
    const std::vector<HostToken> tokens = withoutInnerBreaks(hostTokens(text, host), host);
    ProgramReader(text.source, host, script).readBlock({tokens, 0, tokens.size()});
}

}  // namespace holdcheck::readers
