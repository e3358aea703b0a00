#include "readers/embedded/script.h"

#include <algorithm>
#include <limits>

#include "base/limits.h"
#include "base/text.h"
#include "readers/embedded/policy_words.h"
#include "readers/macros/holes.h"

namespace holdcheck::readers {
namespace {

/// The arm of a condition on which nothing is done.
constexpr std::size_t kNoArm = std::numeric_limits<std::size_t>::max();

std::size_t weightOf(const Passage& passage) {
    constexpr std::size_t kBytesPerStep = 32;
    std::size_t weight = 1;
    for (const Snippet& snippet : passage)
        weight += 1 + snippet.branches.size() + snippet.text.text().size() / kBytesPerStep;
    return weight;
}

/// Lists are joined with nothing as well as with line breaks.
bool goesOnFromItemBefore(const std::string& text) {
    const std::string_view start = base::trim(text);
    return start.starts_with("&&") || start.starts_with("||") || start.starts_with('(') || start.starts_with(')');
}

/// The value of a key is one line, however it is laid out.
base::MappedText onOneLine(const base::MappedText& text) {
    base::MappedText line;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = text.text().find('\n', done)) != std::string::npos; done = at + 1) {
        std::string_view part = std::string_view(text.text()).substr(done, at - done);
        while (part.ends_with('\r') || part.ends_with('\\')) part.remove_suffix(1);
        line.append(text, spanIn(text.text(), part));
        line.appendGenerated(" ");
    }
    line.append(text, base::Span::of(done, text.text().size()));
    return line;
}

}  // namespace

std::pair<std::size_t, std::string> Script::keyOf(const std::string& name) const {
    return {name.starts_with("self.") || name.starts_with("this.") ? 0 : function_, name};
}

Script::Variable* Script::find(const std::string& name) {
    auto found = variables_.find(keyOf(name));
    if (found == variables_.end()) found = variables_.find({0, name});
    return found == variables_.end() ? nullptr : &found->second;
}

Passage Script::here(Passage passage) {
    std::erase_if(passage, [&](const Snippet& snippet) { return exclude(snippet.branches, branches_); });
    for (Snippet& snippet : passage) snippet.branches.insert(branches_.begin(), branches_.end());
    spend(weightOf(passage));
    return passage;
}

ScriptValue Script::here(ScriptValue value) {
    value.text = here(std::move(value.text));
    for (ScriptItem& item : value.items) item.text = here(std::move(item.text));
    std::erase_if(value.items, [](const ScriptItem& item) { return item.text.empty(); });
    return value;
}

void Script::assign(const std::string& name, const base::Location& place, ScriptValue value) {
    Variable& variable = variables_[keyOf(name)];
    value = here(std::move(value));
    // What was there before lives on in the runs that do not come this way.
    Passage surviving;
    const bool areTexts = variable.value.kind == ScriptValue::Kind::Text && value.kind == ScriptValue::Kind::Text;
    if (areTexts && !branches_.empty() && !plainText(variable.value.text).empty()) {
        spend(weightOf(variable.value.text));
        for (Snippet snippet : variable.value.text) {
            snippet.branches.emplace(branches_.rbegin()->first, kNoArm);
            if (exclude(snippet.branches, branches_)) surviving.push_back(std::move(snippet));
        }
    }
    if (surviving.empty()) retire(variable);
    if (!surviving.empty() && value.text.empty()) value.text = here(Passage(1));
    extend(value.text, surviving);
    variable = {std::move(value), place ? base::MappedText(place) : base::MappedText()};
}

void Script::append(const std::string& name, ScriptValue more) {
    Variable* variable = find(name);
    if (variable == nullptr) variable = &variables_[keyOf(name)];
    more = here(std::move(more));
    // A count that goes up is no longer known.
    if (variable->value.kind == ScriptValue::Kind::Number) variable->value = {};
    extend(variable->value.text, more.text);
    std::ranges::move(more.items, std::back_inserter(variable->value.items));
    variable->isTaken = false;
}

void Script::appendToKey(const std::string& name, std::string_view key, Passage more) {
    Variable* variable = find(name);
    if (variable == nullptr) return;
    std::vector<ScriptItem>& items = variable->value.items;
    spend(items.size());
    const auto item =
        std::find_if(items.rbegin(), items.rend(), [&](const ScriptItem& each) { return each.key.text() == key; });
    if (item != items.rend()) extend(item->text, here(std::move(more)));
}

ScriptValue Script::take(const std::string& name) {
    Variable* variable = find(name);
    if (variable == nullptr) return {};
    variable->isTaken = true;
    return here(variable->value);
}

Passage Script::textOf(ScriptValue value, const base::Location& place, std::string_view name) {
    for (const auto& [defined, text] : options_.defines) {
        if (defined == name) return passageOf(textAt(place, text));
    }
    const std::string text = plainText(value.text);
    const bool isKnown = value.kind == ScriptValue::Kind::Text || value.kind == ScriptValue::Kind::Number;
    // A constant that is empty or zero is mostly a setting that has been left off.
    if (!isKnown || value.text.empty() || (!name.empty() && (text.empty() || text == "0"))) {
        if (!isKnown && mentionsPolicy(text) && value.items.empty()) return std::move(value.text);
        discard(value);
        return passageOf(holeAt(place, name));
    }
    for (Snippet& snippet : value.text) {
        if (!name.empty() && !snippet.branches.empty() && snippet.text.text() == "0")
            snippet.text = holeAt(place, name);
    }
    // What is wrong with a lone word, such as a unit, is wrong where it is used.
    if (!name.empty() && std::ranges::all_of(text, isMacroNameCharacter) && !hasHole(text)) {
        for (Snippet& snippet : value.text) {
            if (!snippet.text.empty() && !hasHole(snippet.text.text()))
                snippet.text = textAt(place, snippet.text.text());
        }
    }
    return std::move(value.text);
}

Passage Script::textOfName(std::string_view name, const base::Location& place) {
    return textOf(take(std::string(name)), place, name);
}

void Script::discard(const ScriptValue& value) {
    Passage all = value.text;
    // Nothing says that the program had finished the last line.
    all.push_back({base::MappedText::generated("\n"), {}, Snippet::Join::Guessed});
    extend(all, linesOf(value.items));
    spend(weightOf(all));
    if (mentionsPolicy(plainText(all))) written_.push_back(std::move(all));
}

void Script::retire(const Variable& variable) {
    if (variable.isTaken) return;
    const std::string text = plainText(variable.value.text);
    if (variable.value.kind == ScriptValue::Kind::Text && languageOfPolicy(variable.name.text()) &&
        !mentionsPolicy(text)) {
        append("the variables that are named as policies", {.items = {{variable.name, variable.value.text}}});
    } else {
        discard(variable.value);
    }
}

void Script::spend(std::size_t work) { base::kEmbeddedWork.check(work_ += work); }

std::vector<Passage> Script::finish() {
    branches_.clear();
    // Retiring a variable can make one more.
    while (!variables_.empty()) {
        for (const auto& [key, variable] : std::exchange(variables_, {})) {
            function_ = key.first;
            retire(variable);
        }
    }
    return std::move(written_);
}

Passage linesOf(const std::vector<ScriptItem>& items) {
    Passage lines;
    bool lastIsOpen = false;
    for (const ScriptItem& item : items) {
        if (item.text.empty()) continue;
        // An item is there on the branches that all its parts share.
        Branches branches = item.text.front().branches;
        for (const Snippet& snippet : item.text) {
            std::erase_if(branches, [&](const auto& taken) {
                const auto other = snippet.branches.find(taken.first);
                return other == snippet.branches.end() || other->second != taken.second;
            });
        }
        const std::string text = plainText(item.text);
        if (lastIsOpen && item.key.empty() && goesOnFromItemBefore(text))
            lines.back() = {base::MappedText::generated(" "), lines.back().branches, Snippet::Join::Guessed};
        if (!item.key.empty()) {
            lines.push_back({item.key, branches, Snippet::Join::Keyed});
            lines.back().text.appendGenerated(" = ");
        }
        for (const Snippet& snippet : item.text)
            lines.push_back(
                {item.key.empty() ? snippet.text : onOneLine(snippet.text), snippet.branches, snippet.join});
        lastIsOpen = !item.key.empty() || !text.ends_with('\n');
        if (lastIsOpen) lines.push_back({base::MappedText::generated("\n"), branches});
    }
    return lines;
}

}  // namespace holdcheck::readers
