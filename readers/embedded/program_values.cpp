#include "readers/embedded/program_values.h"

#include <algorithm>
#include <optional>

#include "base/limits.h"
#include "base/text.h"
#include "htcondor/submit_commands.h"
#include "readers/embedded/interpolation.h"
#include "readers/embedded/policy_words.h"

namespace holdcheck::readers {
namespace {

using TokenKind = HostToken::Kind;
using ValueKind = ScriptValue::Kind;

constexpr std::string_view kKeepsText = "strip rstrip lstrip trim stripIndent toString encode decode copy";
constexpr std::string_view kGivesItsArgument = "str int String dedent cleandoc Template ExprTree";
/// Their strings are looked for or shown, and not submitted.
constexpr std::string_view kOnlyLooks =
    "startswith endswith startsWith endsWith contains search match findall compile find index count split get pop "
    "debug info warning warn error add_argument add_option";

bool isStringAt(TokenRun run, std::size_t at) { return run.is(at, TokenKind::String) || run.is(at, TokenKind::Here); }

/// Of the commands that are no policy, those whose names mean nothing else.
bool namesCommand(std::string_view word) {
    if (word.starts_with('+')) return isMacroName(word.substr(1));
    return word.find('_') != std::string_view::npos && htcondor::findSubmitCommand(word) != nullptr;
}

/// The value of `3 * 60 * 60`; nothing for any other expression.
std::optional<long long> productOf(TokenRun run) {
    constexpr long long kLargestFactor = 1'000'000'000;
    if (run.size() < 3 || run.size() % 2 == 0) return std::nullopt;
    long long product = 1;
    for (std::size_t at = 0; at < run.size(); at += 2) {
        const std::optional<long long> factor =
            run.is(at, TokenKind::Number) ? base::toInteger(run[at].text) : std::nullopt;
        if (!factor || std::max(*factor, product) > kLargestFactor || (at > 0 && !run.is(at - 1, "*")))
            return std::nullopt;
        product *= *factor;
    }
    return product;
}

/// Where the sign between a key and its value is; size() if the item has none.
std::size_t keySignIn(TokenRun item) {
    const std::size_t sign = item.empty() ? 0 : item.after(0);
    return item.isAny(sign, "= : =>") && !item.is(0, "lambda") ? sign : item.size();
}

}  // namespace

std::string ProgramValues::nameOf(TokenRun run) const {
    std::string name;
    for (std::size_t at = 0; at < run.size(); ++at) {
        if (at % 2 == 0 ? !run.is(at, TokenKind::Name) : !run.is(at, host_ == Host::Perl ? "->" : ".")) return {};
        name += run[at].text;
    }
    return name.starts_with('$') || name.starts_with('@') ? name.substr(1) : name;
}

base::Location ProgramValues::placeOf(TokenRun run) const {
    return run.empty() ? base::Location() : base::Location{source_, {run[0].span.begin, run[run.size() - 1].span.end}};
}

std::string_view ProgramValues::writtenOf(TokenRun run) const { return run.empty() ? "" : placeOf(run).text(); }

Passage ProgramValues::literalOf(const HostToken& token) {
    const std::string_view text = token.text;
    const bool isPerlQuote = host_ == Host::Perl && text.starts_with('q');
    const std::size_t open = isPerlQuote ? text.find_first_not_of('q') : text.find_first_of("\"'`");
    base::Span body = token.body;
    if (token.kind == TokenKind::String) {
        const std::size_t marks = host_ != Host::Perl && text.substr(open, 3) == std::string(3, text[open]) ? 3 : 1;
        const std::size_t begin = token.span.begin + open + marks;
        body = base::Span::of(begin, std::max(begin, token.span.end - marks));
    }
    Quoting quoting{Quoting::Escapes::All};
    if (host_ == Host::Python) {
        const std::string prefix = base::lower(text.substr(0, open));
        if (prefix.find('r') != std::string::npos) quoting.escapes = Quoting::Escapes::None;
        // R's strings are mostly filled in later, by `glue`.
        quoting.braces = prefix.find('f') != std::string::npos || base::endsWithName(source_->name(), ".R");
    } else {
        quoting.dollars = isPerlQuote ? open == 2 : open == std::string_view::npos || text[open] != '\'';
        if (host_ == Host::Perl && !quoting.dollars)
            quoting.escapes = token.kind == TokenKind::Here ? Quoting::Escapes::None : Quoting::Escapes::Quotes;
    }
    return interpolate(
        base::MappedText({source_, body}), quoting,
        [&](std::string_view name, const base::Location& place) { return script_.textOfName(name, place); });
}

ScriptValue ProgramValues::valueOf(TokenRun run) {
    base::kNesting.check(++depth_, placeOf(run));
    script_.spend(run.size() / 8 + 1);
    ScriptValue value;
    const bool isPython = host_ == Host::Python;
    const std::size_t test = run.find(isPython ? "if" : "?");
    const std::size_t otherwise = run.find(isPython ? "else" : ":", test);
    if (otherwise < run.size()) {
        value = choiceOf(isPython ? run.first(test) : run.first(otherwise).from(test + 1), run.from(otherwise + 1));
    } else if (const std::optional<long long> product = productOf(run)) {
        value = {ValueKind::Number, passageOf(textAt(placeOf(run), std::to_string(*product)))};
    } else if (run.find("in == != eq ne for") == run.size()) {
        const std::vector<TokenRun> terms = run.split(host_ == Host::Perl ? "." : "+");
        value = terms.size() == 1 ? termOf(terms.front()) : sumOf(terms);
    }
    --depth_;
    return value;
}

Passage ProgramValues::textOf(TokenRun run) {
    if (run.empty()) return {};
    const bool isWrapped = run.size() > 3 && run.isAny(0, kGivesItsArgument) && run.after(1) == run.size();
    return script_.textOf(valueOf(run), placeOf(run), nameOf(isWrapped ? run.inside(1) : run));
}

ScriptValue ProgramValues::choiceOf(TokenRun first, TokenRun second) {
    const std::size_t condition = script_.newCondition();
    Passage both;
    for (const std::size_t arm : {0U, 1U}) {
        script_.enter(condition, arm);
        extend(both, script_.here(textOf(arm == 0 ? first : second)));
    }
    script_.leave(condition);
    return ScriptValue::ofText(std::move(both));
}

ScriptValue ProgramValues::sumOf(const std::vector<TokenRun>& terms) {
    std::vector<ScriptValue> values;
    values.reserve(terms.size());
    for (const TokenRun& term : terms) values.push_back(termOf(term));
    const auto has = [&](ValueKind kind) {
        return std::ranges::find(values, kind, &ScriptValue::kind) != values.end();
    };
    ScriptValue sum{has(ValueKind::Text)    ? ValueKind::Text
                    : has(ValueKind::Items) ? ValueKind::Items
                                            : ValueKind::Unknown};
    for (std::size_t i = 0; i < terms.size(); ++i) {
        if (sum.kind == ValueKind::Text) {
            extend(sum.text, script_.textOf(std::move(values[i]), placeOf(terms[i]), nameOf(terms[i])));
        } else {
            std::ranges::move(values[i].items, std::back_inserter(sum.items));
        }
    }
    return sum;
}

ScriptValue ProgramValues::termOf(TokenRun run) {
    if (run.empty()) return {};
    const std::string_view dot = host_ == Host::Perl ? "->" : ".";
    ScriptValue value;
    std::size_t at = 0;
    if (isStringAt(run, 0)) {
        for (value.kind = ValueKind::Text; isStringAt(run, at); ++at) extend(value.text, literalOf(run[at]));
    } else if (run.is(0, TokenKind::Number) || run.isAny(0, "True False true false TRUE FALSE")) {
        value = {ValueKind::Number, passageOf(base::MappedText(placeOf(run.first(++at))))};
    } else if (run.isAny(0, "( [ {")) {
        const TokenRun inside = run.inside(0);
        const bool isGroup = run.is(0, "(") && inside.find(", =>") == inside.size();
        value = isGroup ? valueOf(inside) : itemsOf(inside, false);
        at = run.after(0);
    } else if (run.is(0, TokenKind::Name)) {
        for (at = 1; run.is(at, dot) && run.is(at + 1, TokenKind::Name);) at += 2;
        if (run.is(at, "(")) {
            value = call({}, at > 1 ? nameOf(run.first(at - 2)) : "", run[at - 1].text, run.inside(at));
            at = run.after(at);
        } else if (at == run.size() || run.is(at, "%")) {
            value = script_.take(nameOf(run.first(at)));
        }
    }
    for (; run.is(at, dot) && run.is(at + 1, TokenKind::Name) && run.is(at + 2, "("); at = run.after(at + 2))
        value = call(std::move(value), {}, run[at + 1].text, run.inside(at + 2));
    if (at == run.size()) return value;
    if (run.is(at, "%") && value.kind == ValueKind::Text) {
        const TokenRun right = run.from(at + 1);
        return formatted(value, right.isAny(0, "( {") && right.after(0) == right.size() ? right.inside(0) : right,
                         true);
    }
    // Something else is done with it. There may be strings in the rest too.
    script_.discard(value);
    for (; at < run.size(); at = run.after(at)) {
        if (run.isAny(at, "( [ {") || isStringAt(run, at)) script_.discard(valueOf(run.first(run.after(at)).from(at)));
    }
    return {};
}

ScriptValue ProgramValues::call(ScriptValue object, const std::string& owner, std::string_view function,
                                TokenRun arguments) {
    const auto self = [&] { return owner.empty() ? std::move(object) : script_.take(owner); };
    const std::vector<TokenRun> each = arguments.split(",");
    const TokenRun rest = arguments.from(arguments.find(",") + 1);
    if (isAmongWords(function, kKeepsText)) return self();
    if (isAmongWords(function, kGivesItsArgument) && each.size() == 1) {
        ScriptValue value = valueOf(each[0]);
        if (value.kind == ValueKind::Number) value.kind = ValueKind::Text;
        return value;
    }
    if (!each.empty() && (base::sameName(function, "sprintf") || (owner == "String" && function == "format")))
        return formatted(valueOf(each[0]), rest, true);
    if (function == "format") return formatted(self(), arguments, false);
    if (function == "join" && !each.empty() && host_ == Host::Perl) return joined(textOf(each[0]), rest);
    if (function == "join" && each.size() == 1 && object.kind == ValueKind::Text) return joined(object.text, each[0]);
    if (isAmongWords(function, "paste paste0 str_c"))
        return joined(passageOf(base::MappedText::generated(function == "paste" ? " " : "")), arguments);
    script_.discard(object);
    if (isAmongWords(function, kOnlyLooks) || function.starts_with("assert")) return {};
    if (isAmongWords(function, "replace sub replaceAll") && each.size() > 1) {
        script_.discard(valueOf(each[1]));
    } else if (isAmongWords(function, "write print println printf say writeln")) {
        print(function, owner, arguments);
    } else if (function == "WriteString") {
        print("write", owner, arguments);
    } else if (base::sameName(function, "fprintf") && each.size() > 1 && !isStringAt(each[0], 0)) {
        print("printf", std::string(writtenOf(each[0].from(each[0].is(0, "&") ? 1 : 0))), rest);
    } else if (each.size() == 2 && each[0].size() == 1 && isStringAt(each[0], 0) &&
               keySignIn(each[1]) == each[1].size() && !mentionsPolicy(writtenOf(each[1]).substr(0, 20)) &&
               function != "c") {
        setKey(owner.empty() ? std::string(function) : owner, each[0], each[1]);
    } else if (!owner.empty() && (isAmongWords(function, "append extend update insert writelines push put") ||
                                  function.starts_with("add"))) {
        script_.append(owner, itemsOf(arguments, false));
    } else {
        return itemsOf(arguments, function != "c");
    }
    return {};
}

ScriptValue ProgramValues::itemsOf(TokenRun run, bool areArguments) {
    ScriptValue list{ValueKind::Items};
    const std::vector<TokenRun> items = run.split(",");
    for (std::size_t i = 0; i < items.size(); ++i) {
        const TokenRun& item = items[i];
        // As in `key="periodic_hold", value=text`.
        if (item.size() == 3 && item.isAny(0, "key name") && i + 1 < items.size() && items[i + 1].is(0, "value")) {
            addPair(list, item.from(2), items[++i].from(2), false);
            continue;
        }
        if (const std::size_t sign = keySignIn(item); sign < item.size()) {
            addPair(list, item.first(sign), item.from(sign + 1), host_ != Host::Python || item.is(sign, "="));
            continue;
        }
        // What is only passed on is judged with all that is done to it.
        if (areArguments && !nameOf(item).empty()) continue;
        // As in `("periodic_hold", text)`, or `set(section, "periodic_hold", text)`.
        const std::string_view word = item.size() == 1 ? item[0].text.substr(1, item[0].text.size() - 2) : "";
        const bool isName = (isMacroName(word) && languageOfPolicy(word)) || (i == 0 && namesCommand(word));
        if (i + 2 == items.size() && i < 3 && isStringAt(item, 0) && isName) {
            addPair(list, item, items[++i], false);
            continue;
        }
        ScriptValue value = valueOf(item.from(item.isAny(0, "* **") ? 1 : 0));
        // Each dict in a list is a job of its own.
        if (item.is(0, "{") && items.size() > 1 && !areArguments) script_.discard(std::exchange(value, {}));
        std::ranges::move(value.items, std::back_inserter(list.items));
        if (value.kind == ValueKind::Items) continue;
        list.items.push_back({{}, script_.textOf({value.kind, std::move(value.text)}, placeOf(item), nameOf(item))});
        if (areArguments) list.items.back().text.push_back({.join = Snippet::Join::Guessed});
    }
    // What a function gives back is not known, but it may be the description that it was given.
    if (areArguments) list.kind = ValueKind::Unknown;
    return list;
}

void ProgramValues::addPair(ScriptValue& items, TokenRun key, TokenRun value, bool mayBeBare) {
    base::MappedText name;
    if (key.size() == 1 && isStringAt(key, 0)) {
        for (const Snippet& part : literalOf(key[0])) name.append(part.text);
    } else if (key.size() == 1 && mayBeBare) {
        name = base::MappedText(placeOf(key));
    }
    if (value.empty() || value.isAny(0, "None null undef NULL")) return;
    // `hold=hold` only passes a value on.
    if (!isStringAt(key, 0) && !nameOf(value).empty() && !script_.knows(nameOf(value))) return;
    Passage text = textOf(value);
    const std::string plain = plainText(text);
    const bool isWholeLines =
        mentionsPolicy(plain) && (!languageOfPolicy(name.text()) || languageOfPolicy(assignedName(plain)));
    items.items.push_back({isWholeLines ? base::MappedText() : name, std::move(text)});
    if (name.empty() && !isWholeLines) items.items.pop_back();
}

void ProgramValues::setKey(const std::string& owner, TokenRun key, TokenRun value) {
    ScriptValue pair;
    addPair(pair, key, value, host_ != Host::Python);
    // The first of two strings may be a line, and no key.
    if (key.size() == 1 && languageOfPolicy(assignedName(key[0].text.substr(1)))) return script_.discard(valueOf(key));
    script_.append(owner, std::move(pair));
}

ScriptValue ProgramValues::formatted(const ScriptValue& format, TokenRun arguments, bool hasPercents) {
    if (format.kind != ValueKind::Text) return itemsOf(arguments, true);
    const std::vector<TokenRun> each = arguments.split(",");
    const bool takesVariables = writtenOf(arguments).find("locals()") != std::string_view::npos ||
                                writtenOf(arguments).find("vars()") != std::string_view::npos;
    std::size_t next = 0;
    const auto fill = [&](std::string_view name, const base::Location& place) {
        script_.spend(each.size());
        if (name.empty() || base::toInteger(name)) {
            const std::size_t index = name.empty() ? next++ : static_cast<std::size_t>(*base::toInteger(name));
            if (index >= each.size() || each[index].is(0, "*")) return passageOf(holeAt(place, {}));
            const bool isWord = each[index].size() == 1 || !nameOf(each[index]).empty();
            return script_.textOf(valueOf(each[index]), place, isWord ? writtenOf(each[index]) : "");
        }
        for (const TokenRun& argument : each) {
            const std::size_t sign = keySignIn(argument);
            const std::string_view key = argument[0].text;
            if (sign < argument.size() && (key == name || key.substr(1, key.size() - 2) == name))
                return script_.textOf(valueOf(argument.from(sign + 1)), place, name);
        }
        return takesVariables ? script_.textOfName(name, place) : script_.textOf({}, place, name);
    };
    return ScriptValue::ofText(interpolate(format.text, {.braces = !hasPercents, .percents = hasPercents}, fill));
}

ScriptValue ProgramValues::joined(const Passage& separator, TokenRun list) {
    if (list.find("for") < list.size()) return {};
    const ScriptValue parts = itemsOf(list, false);
    const std::string between = plainText(separator);
    if (between.find('\n') != std::string::npos) return ScriptValue::ofText(linesOf(parts.items));
    Passage all;
    for (const ScriptItem& item : parts.items) {
        if (!item.key.empty() || item.text.empty()) continue;
        if (!all.empty()) all.push_back({base::MappedText::generated(between), item.text.front().branches});
        extend(all, item.text);
    }
    return all.empty() ? ScriptValue() : ScriptValue::ofText(std::move(all));
}

void ProgramValues::print(std::string_view function, std::string stream, TokenRun arguments) {
    Passage text;
    bool endsLine = function != "write" && function != "printf" && (function != "print" || host_ == Host::Python);
    if (function == "printf") {
        const std::size_t comma = arguments.find(",");
        text = formatted(valueOf(arguments.first(comma)), arguments.from(comma + 1), true).text;
    }
    for (const TokenRun& argument : arguments.first(function == "printf" ? 0 : arguments.size()).split(",")) {
        if (!argument.is(1, "=")) {
            if (!text.empty() && host_ == Host::Python) text.push_back({base::MappedText::generated(" ")});
            extend(text, textOf(argument));
        }
        if (argument.is(0, "file")) stream = nameOf(argument.from(2));
        endsLine = endsLine && !argument.is(0, "end");
    }
    if (endsLine) text.push_back({base::MappedText::generated("\n")});
    script_.append(stream, ScriptValue::ofText(std::move(text)));
}

}  // namespace holdcheck::readers
