// The renderings of a Jinja, ERB, EPP, Go or Terraform template, and of one whose fields are `${name}`.

#include <algorithm>

#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "readers/embedded/drafts.h"
#include "readers/embedded/interpolation.h"
#include "readers/embedded/token_run.h"
#include "readers/macros/holes.h"
#include "readers/macros/macro_file.h"

namespace holdcheck::readers {
namespace {

enum class TagRole { Value, Opens, NextArm, Closes, Other };

TagRole roleOfTag(std::string_view tag, bool isValue) {
    const std::size_t marks = tag.starts_with("%{") ? 3 : 4;
    const std::vector<std::string_view> words =
        base::splitWords(tag.substr(2, std::max(tag.size(), marks) - marks), " \t\r\n-~+(");
    if (words.empty() || tag.starts_with("{#") || tag.starts_with("<%#"))
        return isValue ? TagRole::Value : TagRole::Other;
    const std::string_view first = words.front();
    if (isValue && (!tag.starts_with("{{") || !isAmongWords(first, "if range with else end"))) return TagRole::Value;
    if (isAmongWords(first, "else elif elsif when") || (first.starts_with('}') && words.back().ends_with('{')))
        return TagRole::NextArm;
    if (isAmongWords(first, "end endif endfor endwith }")) return TagRole::Closes;
    const bool opens = isAmongWords(first, "if unless for case range with while") || words.back().ends_with('{') ||
                       words.back() == "do" || (words.back().ends_with('|') && !first.starts_with('|'));
    return opens && words.back() != "end" ? TagRole::Opens : TagRole::Other;
}

/// The tag with its line, if it has that to itself: it then leaves no blank line that would end a continued value.
base::Span withOwnLine(const base::Source& source, base::Span tag) {
    const std::string_view text = source.text();
    const std::size_t before = tag.begin == 0 ? std::string_view::npos : text.find_last_not_of(" \t", tag.begin - 1);
    const std::size_t after = text.find_first_not_of(" \t\r", tag.end);
    const bool isAlone = (before == std::string_view::npos || text[before] == '\n') &&
                         after != std::string_view::npos && text[after] == '\n';
    return isAlone ? base::Span::of(before + 1, after + 1) : tag;
}

/// Jinja's `{% set name %}` and `{% macro %}` keep their text for later, so the tag takes it in, up to its end.
base::Span withCapturedText(std::string_view text, base::Span tag) {
    const std::string_view written = partOf(text, tag);
    const std::vector<std::string_view> words = base::splitWords(written, "{%-+ \t");
    const bool captures = written.starts_with("{%") && !words.empty() &&
                          (words[0] == "macro" || (words[0] == "set" && written.find('=') == std::string_view::npos));
    const std::size_t closing = captures ? text.find("end" + std::string(words[0]), tag.end) : std::string_view::npos;
    const std::size_t end = closing == std::string_view::npos ? closing : text.find("%}", closing);
    return end == std::string_view::npos ? tag : base::Span::of(tag.begin, end + 2);
}

/// Elsewhere `${name}` is a macro with the wrong brackets. It and `%s` are fields in a file that is named as a
/// template, or that takes its program or its count of jobs from one.
bool hasBareFields(const base::Source& source) {
    const std::string name = base::lower(base::fileNameOf(source.name()));
    const bool isNamed = name.find("templ") != std::string::npos || name.ends_with(".in") || name.ends_with(".tmpl") ||
                         name.ends_with("tpl");
    return std::ranges::any_of(base::splitWords(source.text(), "\n"), [&](std::string_view line) {
        const std::size_t dollar = line.find_first_of("$%");
        if (dollar == std::string_view::npos || base::trim(line).starts_with('#')) return false;
        const std::string key = base::lower(line.substr(0, line.find_first_of(" \t=")));
        if (!isNamed && key.find("${") == std::string::npos &&
            !isAmongWords(key, "executable queue log output error request_memory request_cpus"))
            return false;
        const auto noHole = [](std::string_view, const base::Location&) { return Passage(); };
        return interpolate(base::MappedText::generated(line), {.dollars = true, .percents = true}, noHole).size() > 1;
    });
}

}  // namespace

Drafts templateDrafts(const base::SourcePtr& source, Language language, const ReadOptions& options) {
    const std::string& text = source->text();
    if (text.size() > base::kHostFileSize.value || hasHole(text)) return {};
    Passage passage;
    Branches branches;
    std::size_t conditions = 0;
    std::size_t work = 0;
    std::uint32_t done = 0;
    const bool hasFields = hasBareFields(*source);
    bool isTemplate = hasFields;
    const auto add = [&](base::MappedText part) {
        base::kEmbeddedWork.check(work += 1 + branches.size(), base::fileLocation(source->name()));
        passage.push_back({std::move(part), branches});
    };
    while (auto tag = findTemplateTag(text, done)) {
        tag->span = withCapturedText(text, tag->span);
        const base::Location place{source, tag->span};
        const TagRole role = roleOfTag(place.text(), tag->isValue);
        const base::Span span = role == TagRole::Value ? tag->span : withOwnLine(*source, tag->span);
        add(base::MappedText({source, {done, std::max(done, span.begin)}}));
        done = span.end;
        isTemplate = isTemplate || role != TagRole::Value;
        if (role == TagRole::Value) add(fieldAt(place, place.text(), options));
        if (role == TagRole::Opens) branches[++conditions] = 0;
        if (role == TagRole::NextArm && !branches.empty()) ++branches.rbegin()->second;
        if (role == TagRole::Closes && !branches.empty()) branches.erase(branches.rbegin()->first);
    }
    if (!isTemplate) return {};
    add(base::MappedText({source, base::Span::of(done, text.size())}));
    const auto fill = [&](std::string_view name, const base::Location& place) {
        return passageOf(fieldAt(place, name, options));
    };
    if (hasFields) passage = interpolate(passage, {.dollars = true, .percents = true}, fill);
    // An arm that writes nothing is not worth a rendering.
    std::erase_if(passage, [](const Snippet& snippet) { return snippet.text.empty(); });

    Drafts drafts;
    const Snippet* missed = nullptr;
    for (const auto& run : runsThrough(passage, base::kDraftBranches.value, missed)) {
        base::MappedText rendering;
        for (const Snippet* snippet : run) rendering.append(snippet->text);
        drafts.all.push_back({base::assembledSource(source->name(), rendering), language});
    }
    if (missed != nullptr)
        drafts.notes.push_back(
            skippedInput("this was not checked: " + base::kDraftBranches.complaint(), missed->text.locateAll()));
    return drafts;
}

}  // namespace holdcheck::readers
