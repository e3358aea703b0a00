#include "evaluator/functions/families.h"
#include "evaluator/operators.h"
#include "evaluator/regex.h"

namespace holdcheck::evaluator {
namespace {

Value regexpFunction(Call& call) { return Value(compilePattern(call, 0, call.text(2)).test(call[1], call.budget())); }

/// A bad pattern merely fails to match here.
Value regexpMemberFunction(Call& call) {
    const Regex regex = compilePattern(call, 0, call.text(2));
    bool anyUndefined = false;
    for (std::size_t i = 0; i < memberCount(call[1]); ++i) {
        const Value member = call.member(call[1], i);
        if (call.recover() || (!member.isString() && !member.isUndefined())) return Value::error();
        anyUndefined |= member.isUndefined();
        if (truthOf(regex.test(member.view(), call.budget())) == Truth::True) return Value::ofBoolean(true);
    }
    return anyUndefined ? Value::undefined() : Value::ofBoolean(false);
}

Value stringListRegexpMemberFunction(Call& call) {
    const Regex regex = compilePattern(call, 0, base::lower(call.text(3)));
    const std::vector<std::string_view> items = stringListItems(call.text(1), call.text(2, ", "), call.budget());
    if (!regex.problem().empty() && (!items.empty() || call.has(htcondor::Behaviour::PatternCheckedBeforeItems)))
        return Value::error();
    for (const std::string_view item : items) {
        const std::optional<Regex::Groups> groups = regex.find(item, 0, Regex::Start::Anywhere, call.budget());
        if (groups && !groups->empty()) return Value::ofBoolean(true);
    }
    return items.empty() ? Value::undefined() : Value::ofBoolean(false);
}

/// False if `substitute` names a group past the last that matched.
bool appendSubstitute(std::string& text, std::string_view substitute, const Regex::Groups& groups) {
    for (std::size_t i = 0; i < substitute.size(); ++i) {
        if (substitute[i] != '\\' || i + 1 == substitute.size() || !base::isDigit(substitute[i + 1])) {
            text += substitute[i];
            continue;
        }
        const auto group = static_cast<std::size_t>(substitute[++i] - '0');
        if (group >= groups.size()) return false;
        base::kStringSize.check((text += groups[group]).size());
    }
    return true;
}

Value substituted(Call& call, std::string_view impliedOptions) {
    const std::string options = std::string(call.text(3)).append(impliedOptions);
    const bool extended = call.has(htcondor::Behaviour::RegexpsKeepsAndRepeats);
    const bool keepRest = extended && options.find('f') != std::string::npos;
    const bool repeat = extended && options.find('g') != std::string::npos;
    const Regex regex = compilePattern(call, 0, options);
    const std::string_view subject = call.text(1);

    std::string text;
    std::size_t at = 0;
    Regex::Start start = Regex::Start::Anywhere;
    do {
        const std::optional<Regex::Groups> groups = regex.find(subject, at, start, call.budget());
        if (!groups) return Value::error();
        if (groups->empty()) {
            if (start == Regex::Start::Anywhere) break;
            // After an empty match HTCondor steps over one byte, and at the end of the text it fails.
            if (at == subject.size()) return Value::error();
            text += subject[at++];
            start = Regex::Start::Anywhere;
            continue;
        }
        const auto begin = static_cast<std::size_t>(groups->front().data() - subject.data());
        if (keepRest) text += subject.substr(at, begin - at);
        if (!appendSubstitute(text, call.text(2), *groups)) return Value::error();
        base::kStringSize.check(text.size());
        at = begin + groups->front().size();
        if (groups->front().empty()) start = Regex::Start::HereAndNotEmpty;
    } while (repeat);
    if (keepRest) text += subject.substr(at);
    return call.result(std::move(text));
}

}  // namespace

Regex compilePattern(Call& call, std::size_t index, std::string_view options) {
    const std::string_view pattern = call.text(index);
    call.budget().spend(50 + 4 * pattern.size());
    return {pattern, options, Regex::Use::Once};
}

FunctionFamily patternFunctions() {
    constexpr Strictness kStrict = Strictness::ErrorFirst;
    constexpr TypeSet kMaybeBoolean = TypeSet(Type::Boolean) | Type::Undefined;
    const auto replaceSince = htcondor::Behaviour::RegexpsKeepsAndRepeats;
    const Parameter pattern{"pattern", Type::String};
    const Parameter options{"options", Type::String, Parameter::Optional};
    const std::vector<Parameter> substitution{pattern, {"text", Type::String}, {"substitute", Type::String}, options};
    // clang-format off
    return {"Regular expressions", {
        {"regexp", {pattern, {"text", Type::String}, options}, Type::Boolean, kStrict,
         "Whether the PCRE2 pattern matches anywhere in the text. The options are `i`, `m`, `s` and `x`.", regexpFunction},
        {"regexpMember", {pattern, {"list", Type::List}, options}, kMaybeBoolean, kStrict,
         "Whether the pattern matches some member.", regexpMemberFunction},
        {"stringList_regexpMember", {pattern, {"items", Type::String}, {"delimiters", Type::String, Parameter::Optional}, options},
         kMaybeBoolean, Strictness::Rejects,
         "Whether the pattern matches some item of a string list; undefined if that is empty.", stringListRegexpMemberFunction},
        {"regexps", substitution, Type::String, kStrict,
         "The substitute with `\\0` to `\\9` filled in, or empty if nothing matches. Option `f` keeps the rest of the text; `g` repeats.",
         [](Call& call) { return substituted(call, ""); }},
        {"replace", substitution, Type::String, kStrict, "The text with the first match replaced.",
         [](Call& call) { return substituted(call, "f"); }, Needs::Nothing, replaceSince},
        {"replaceAll", substitution, Type::String, kStrict, "The text with every match replaced.",
         [](Call& call) { return substituted(call, "fg"); }, Needs::Nothing, replaceSince},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
