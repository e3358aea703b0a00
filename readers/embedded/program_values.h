#pragma once

#include <string>

#include "readers/embedded/script.h"
#include "readers/embedded/token_run.h"

namespace holdcheck::readers {

/// Works out the expressions of Python, Groovy and Perl, as far as they are made of strings.
class ProgramValues {
public:
    ProgramValues(base::SourcePtr source, Host host, Script& script)
        : source_(std::move(source)), host_(host), script_(script) {}

    ScriptValue valueOf(TokenRun run);
    /// The same as text, with a hole for what is not known.
    Passage textOf(TokenRun run);
    /// `print`, `printf` and their kin, with or without brackets.
    void print(std::string_view function, std::string stream, TokenRun arguments);
    /// Adds a key and its value to a dict or an object.
    void setKey(const std::string& owner, TokenRun key, TokenRun value);

    /// `a.b.c` or `$a`, less its sigil; empty if the tokens are anything else.
    std::string nameOf(TokenRun run) const;
    base::Location placeOf(TokenRun run) const;
    std::string_view writtenOf(TokenRun run) const;

private:
    ScriptValue choiceOf(TokenRun first, TokenRun second);
    ScriptValue sumOf(const std::vector<TokenRun>& terms);
    ScriptValue termOf(TokenRun run);
    ScriptValue call(ScriptValue object, const std::string& owner, std::string_view function, TokenRun arguments);
    ScriptValue itemsOf(TokenRun run, bool areArguments);
    void addPair(ScriptValue& items, TokenRun key, TokenRun value, bool mayBeBare);
    ScriptValue formatted(const ScriptValue& format, TokenRun arguments, bool hasPercents);
    ScriptValue joined(const Passage& separator, TokenRun list);
    Passage literalOf(const HostToken& token);

    base::SourcePtr source_;
    Host host_;
    Script& script_;
    std::size_t depth_ = 0;
};

}  // namespace holdcheck::readers
