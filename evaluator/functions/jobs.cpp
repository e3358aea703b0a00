#include <algorithm>
#include <map>

#include "evaluator/functions/families.h"
#include "evaluator/user_maps.h"

namespace holdcheck::evaluator {
namespace {

constexpr std::string_view kArgumentBlanks = " \t\r\n";

Value splitAtSign(Call& call, bool wholeIsHost) {
    const std::string text(call.text(0));
    const std::size_t sign = text.find('@');
    if (sign != std::string::npos)
        return computedList({call.result(text.substr(0, sign)), call.result(text.substr(sign + 1))});
    return computedList({call.result(wholeIsHost ? "" : text), call.result(wholeIsHost ? text : "")});
}

/// Version 2 syntax: blanks part words, except between `'`, where `''` is a quote. Nothing if a quote stays open.
std::optional<std::vector<std::string>> splitQuotedWords(std::string_view text, Budget& budget) {
    budget.spend(2 * text.size());
    std::vector<std::string> words;
    bool inWord = false;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool blank = !quoted && kArgumentBlanks.find(text[i]) != std::string_view::npos;
        if (!blank && !inWord) words.emplace_back();
        inWord = !blank;
        if (blank) continue;
        if (text[i] != '\'')
            words.back() += text[i];
        else if (quoted && text.substr(i, 2) == "''")
            words.back() += text[i++];
        else
            quoted = !quoted;
    }
    return quoted ? std::nullopt : std::optional(std::move(words));
}

/// HTCondor quotes only the characters that need it, as in `a' 'b`.
void appendQuotedWord(std::string& text, std::string_view word) {
    if (!text.empty()) text += ' ';
    if (word.empty()) text += "''";
    for (const char c : word) {
        if (c != '\'' && kArgumentBlanks.find(c) == std::string_view::npos) {
            text += c;
            continue;
        }
        if (text.ends_with('\''))
            text.pop_back();
        else
            text += '\'';
        text.append(c == '\'' ? 2 : 1, c) += '\'';
    }
    base::kStringSize.check(text.size());
}

/// Nothing unless it is 1 or 2.
std::optional<int> argumentsVersion(Call& call) {
    const int version = call.size() == 1 ? 2 : call[1].type == Type::Integer ? call.smallInteger(1) : 0;
    return version == 1 || version == 2 ? std::optional(version) : std::nullopt;
}

Value argsToListFunction(Call& call) {
    const std::optional<int> version = argumentsVersion(call);
    if (!version || call[0].type != Type::String) return Value::error();
    std::vector<Value> members;
    if (version == 1) {
        call.budget().spend(2 * call.text(0).size());
        for (const std::string_view word : base::splitWords(call.text(0), kArgumentBlanks))
            members.push_back(call.result(std::string(word)));
        return computedList(std::move(members));
    }
    auto words = splitQuotedWords(call.text(0), call.budget());
    if (!words) return Value::error();
    for (std::string& word : *words) members.push_back(call.result(std::move(word)));
    return computedList(std::move(members));
}

Value listToArgsFunction(Call& call) {
    const std::optional<int> version = argumentsVersion(call);
    if (!version || call[0].type != Type::List) return Value::error();
    std::string text;
    bool expressible = true;
    for (std::size_t i = 0; i < memberCount(call[0]); ++i) {
        const Value word = call.member(call[0], i);
        if (!word.isString()) return Value::error();
        if (version == 2) {
            appendQuotedWord(text, word.string());
        } else {
            expressible &= word.string().find_first_of(kArgumentBlanks) == std::string::npos;
            base::kStringSize.check(text.append(text.empty() ? "" : " ").append(word.string()).size());
        }
    }
    return expressible ? call.result(std::move(text)) : Value::error();
}

class JobEnvironment {
public:
    /// False unless `entry` is `name=value`, or holds a `$$` that is to be filled in later.
    bool add(std::string_view entry) {
        const std::size_t equals = entry.find('=');
        if (equals == 0 || (equals == std::string_view::npos && entry.find("$$") == std::string_view::npos))
            return false;
        entries_[std::string(entry.substr(0, equals))] = entry;
        return true;
    }
    std::string text() const {
        std::string joined;
        for (const auto& [name, entry] : entries_) appendQuotedWord(joined, entry);
        return joined;
    }

private:
    std::map<std::string, std::string> entries_;
};

Value environmentToVersion2(Call& call) {
    const std::string_view text = call.text(0);
    call.budget().spend(2 * text.size());
    // The text may start with its own delimiter.
    constexpr std::string_view kDelimiters = "!#$%&*+,-/:;<>?@^`|~\x1F";
    const std::string delimiters{!text.empty() && kDelimiters.find(text[0]) != std::string_view::npos ? text[0] : ';',
                                 '\n'};
    JobEnvironment environment;
    for (std::string_view entry : base::splitWords(text, delimiters)) {
        entry.remove_prefix(std::min(entry.find_first_not_of(kArgumentBlanks), entry.size()));
        if (!entry.empty() && !environment.add(entry)) return Value::error();
    }
    return call.result(environment.text());
}

Value mergeEnvironmentFunction(Call& call) {
    JobEnvironment environment;
    for (std::size_t i = 0; i < call.size(); ++i) {
        if (call[i].type == Type::Undefined) continue;
        const auto entries =
            call[i].type == Type::String ? splitQuotedWords(call.text(i), call.budget()) : std::nullopt;
        if (!entries ||
            !std::ranges::all_of(*entries, [&](const std::string& entry) { return environment.add(entry); }))
            return Value::error();
    }
    return call.result(environment.text());
}

Value userHomeFunction(Call& call) {
    const bool hasDefault = !call.text(1).empty();
    call.recover();
    const Type user = call[0].type;
    call.recover();
    if (hasDefault) return call.value(1);
    return user == Type::String || user == Type::Undefined ? Value::undefined() : Value::error();
}

Value userMapFunction(Call& call) {
    call.screen(Strictness::Rejects);  // Evaluates every argument.
    if (call[0].type == Type::Error || call[1].type == Type::Error) return Value::error();
    const UserMaps* maps = call.context().maps;
    const bool canLook = maps != nullptr && call[0].type == Type::String && call[1].type == Type::String;
    const std::optional<std::string> found =
        canLook ? maps->find(call.text(0), call.text(1), call.budget()) : std::nullopt;
    if (found && call.size() == 2) return call.result(*found);

    const std::vector<std::string_view> items = found ? base::splitWords(*found, ",") : std::vector<std::string_view>();
    if (items.empty()) return call.size() == 4 ? call.value(3) : Value::undefined();
    call.budget().spend(items.size());
    const auto preferred = std::ranges::find_if(
        items, [&](std::string_view item) { return base::sameName(base::trim(item), call.text(2)); });
    return call.result(std::string(base::trim(preferred != items.end() ? *preferred : items.front())));
}

}  // namespace

FunctionFamily jobFunctions() {
    constexpr TypeSet kMaybeString = TypeSet(Type::String) | Type::Undefined;
    const Parameter version{"version", Type::Integer, Parameter::Optional};
    // clang-format off
    return {"Users, arguments and environments", {
        {"splitUserName", {{"name", Type::String}}, Type::List, Strictness::Rejects,
         "The user and the domain of `user@domain`.", [](Call& call) { return splitAtSign(call, false); }},
        {"splitSlotName", {{"name", Type::String}}, Type::List, Strictness::Rejects,
         "The slot and the machine of `slot@machine`.", [](Call& call) { return splitAtSign(call, true); }},
        {"userHome", {{"user", kMaybeString}, {"default", Type::String, Parameter::Optional}}, kMaybeString, Strictness::Own,
         "A user's home folder. holdcheck knows no users, so it gives the default, or undefined.",
         userHomeFunction, Needs::Interpreter, {}, /*exactCase=*/false, /*wrongCountAbandons=*/true},
        {"userMap", {{"map", Type::String}, {"user", Type::String}, {"preferred", kMaybeString, Parameter::Optional},
                     {"default", kAnyValue | Type::Undefined, Parameter::Optional}}, kAnyValue | Type::Undefined, Strictness::Own,
         "Looks a user up in a [map of the site](site.md#user-maps). With no map or no entry it gives the default, or undefined.",
         userMapFunction, Needs::Maps, htcondor::Behaviour::UserMapFunction},
        {"argsToList", {{"arguments", Type::String}, version}, Type::List, Strictness::Own,
         "Splits a job's arguments, in syntax version 1 or 2. An undefined argument is an error.", argsToListFunction},
        {"listToArgs", {{"list", Type::List}, version}, Type::String, Strictness::Own,
         "The reverse of `argsToList`.", listToArgsFunction},
        {"envV1ToV2", {{"environment", Type::String}}, Type::String, Strictness::ErrorFirst,
         "Turns `a=1;b=2` into `a=1 b=2`.", environmentToVersion2},
        {"mergeEnvironment", {{"environment", kMaybeString, Parameter::Many}}, Type::String, Strictness::Own,
         "Merges the environments that are defined; later ones win.", mergeEnvironmentFunction},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
