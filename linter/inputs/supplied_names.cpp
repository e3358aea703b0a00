#include "linter/inputs/supplied_names.h"

#include <algorithm>

#include "readers/embedded/drafts.h"
#include "readers/embedded/policy_words.h"

namespace holdcheck::linter {
namespace {

bool startsWithAssignment(std::string_view text) {
    return text.starts_with('=') && !text.starts_with("==") && !text.starts_with("=?=") && !text.starts_with("=!=");
}

}  // namespace

void addNamesSetIn(std::string_view text, MacroNames& names) {
    for (const std::string_view line : base::splitWords(text, "\n")) names.emplace(readers::assignedName(line));
}

void SuppliedNames::addProgram(std::string_view text) {
    if (!readers::mentionsHTCondor(text)) return;
    for (std::string& name : readers::attributesSetIn(text)) programAttributes_.insert(std::move(name));
    for (const std::string_view line : base::splitWords(text, "\n")) addWordsOf(line);
}

void SuppliedNames::addWordsOf(std::string_view line) {
    const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    const bool replaces = has("sed ") || has("replace(") || has("=~ s");
    const bool editsJob = has("qedit") || has("set_job_attr") || has(".edit(");
    for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end + 1) {
        for (end = begin; end < line.size() && base::isNameCharacter(line[end]);) ++end;
        if (end == begin) continue;
        const std::string_view word = line.substr(begin, end - begin);
        const std::string_view rest = line.substr(end);
        const bool opensString = begin > 0 && (line[begin - 1] == '"' || line[begin - 1] == '\'');
        const bool isString = opensString && rest.starts_with(line[begin - 1]);
        const bool isCapitals = std::ranges::all_of(word, [](char c) { return c == base::upper(c); });
        // As in `ad["Name"] = 1` and `print("Name = 1")`.
        const bool isKeySet =
            isString && rest.substr(1).starts_with(']') && startsWithAssignment(readers::skipBlanks(rest.substr(2)));
        const bool isLineSet = (opensString || isCapitals) && startsWithAssignment(readers::skipBlanks(rest));
        if (isKeySet || (isLineSet && opensString) || editsJob || (replaces && isCapitals))
            programAttributes_.emplace(word);
        // As in the INI key `condor|request_memory = 1`, which another section may inherit.
        const bool isKey = word.find('_') != std::string_view::npos && begin > 0 &&
                           (line[begin - 1] == '|' || line[begin - 1] == '.') &&
                           startsWithAssignment(readers::skipBlanks(rest));
        if (isString || isLineSet || isKey || startsWithAssignment(rest)) programSettings_.emplace(word);
    }
}

void SuppliedNames::addCommandLines(std::string_view text) {
    for (std::size_t at = 0; (at = text.find("condor_submit ", at)) < text.size();) {
        const std::string_view line = text.substr(at, text.find('\n', at) - at);
        addWordsOf(line);
        at += line.size();
    }
}

void SuppliedNames::addSubmitFile(std::string_view text) {
    addCommandLines(text);
    for (std::string& name : readers::attributesSetIn(text)) jobAttributes_.insert(std::move(name));
}

void SuppliedNames::addConfig(std::string_view text) { addNamesSetIn(text, knobs_); }

bool SuppliedNames::hasAttribute(std::string_view name, bool forSubmitFile) const {
    return programAttributes_.contains(name) || (!forSubmitFile && jobAttributes_.contains(name));
}

bool SuppliedNames::hasSetting(std::string_view name, bool forSubmitFile) const {
    return programSettings_.contains(std::string(name)) || (!forSubmitFile && knobs_.contains(name));
}

}  // namespace holdcheck::linter
