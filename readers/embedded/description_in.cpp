// One description with no holes, for the commands that predict.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "readers/embedded/drafts.h"
#include "readers/embedded/policy_words.h"
#include "readers/file_kind.h"
#include "readers/macros/holes.h"

namespace holdcheck::readers {
namespace {

base::Location firstPolicyIn(const Draft& draft) {
    for (const std::string_view line : base::splitWords(draft.text->text(), "\n")) {
        const std::string_view name = assignedName(line);
        if (languageOfPolicy(name)) return draft.text->assembly()->locate(spanIn(draft.text->text(), name));
    }
    return {};
}

[[noreturn]] void refuseHole(const base::MappedText& line, std::string_view setting) {
    const std::size_t begin = line.text().find(holeFor(""));
    const auto hole =
        std::ranges::find(line.expansions(), begin, [](const auto& expansion) { return expansion.span.begin; });
    const base::Location place = hole == line.expansions().end() ? line.locateAll() : hole->reference;
    const std::vector<std::string_view> words = base::splitWords(place ? place.text() : "", "${}%()@ ");
    const bool isNamed = !words.empty() && words.front().size() > 1 && isMacroName(words.front());
    throw base::InputError(
        base::Diagnostic(fmt::format("part of `{}` is not known until the code runs", setting))
            .label(place)
            .hint("to supply it", "define", fmt::format("{}=VALUE", isNamed ? words.front() : setting)));
}

/// Holes in what no policy reads, such as the name of the program, do not matter.
base::SourcePtr withoutHoles(const Draft& draft, const ReadOptions& options) {
    const base::MappedText& all = *draft.text->assembly();
    const std::string& text = all.text();
    const auto isDefined = [&](std::string_view name) {
        return std::ranges::any_of(options.defines,
                                   [&](const auto& define) { return base::sameName(define.first, name); });
    };
    const std::string lowered = base::lower(text);
    base::MappedText kept;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
        do {
            end = text.find('\n', end) + 1;
        } while (end < text.size() && base::trim(std::string_view(text).substr(begin, end - begin)).ends_with('\\'));
        const base::MappedText line = all.slice(base::Span::of(begin, end));
        const std::string_view name = assignedName(line.text());
        const std::string bare = base::lower(name.substr(name.starts_with('+') ? 1 : name.rfind('.') + 1));
        const bool isRead = lowered.find(bare) < begin || lowered.find(bare, begin + name.size()) != std::string::npos;
        if (!hasHole(line.text())) {
            kept.append(line);
        } else if (bare != "executable" && !isDefined(name) &&
                   (languageOfPolicy(name) || isRead || name.find('_') != std::string_view::npos)) {
            refuseHole(line, name);
        }
    }
    for (const std::string& name : draft.suppliedMacros) {
        const std::size_t use = kept.text().find("$(" + name + ")");
        const bool isSet = std::ranges::any_of(base::splitWords(text, "\n"), [&](std::string_view line) {
            return base::sameName(assignedName(line), name);
        });
        if (use == std::string::npos || isSet || isDefined(name) || numbersJobs(name)) continue;
        throw base::InputError(base::Diagnostic(fmt::format("`$({})` is not known until the code runs", name))
                                   .label(kept.locate(base::Span::of(use, use + name.size() + 3)))
                                   .hint("to supply it", "define", name + "=VALUE"));
    }
    return base::assembledSource(draft.text->name(), kept);
}

}  // namespace

base::SourcePtr descriptionIn(const base::SourcePtr& source, Language language, const ReadOptions& options) {
    const std::optional<Host> host =
        source->assembly() == nullptr ? recognise(source->name(), source->text()).host : std::nullopt;
    if (!host) return source;
    Drafts drafts = embeddedDrafts(source, *host, options);
    const bool hasNone = std::ranges::find(drafts.all, language, &Draft::language) == drafts.all.end();
    // A configuration may have sections, or any name, and may give jobs attributes that are named as policies.
    const bool mayBeOwn = host == Host::Ini ? language == Language::Config || drafts.notes.empty()
                                            : host == Host::Shell && drafts.all.empty() && drafts.notes.empty();
    if (hasNone && mayBeOwn && isMadeOfStatements(source->text())) return source;
    // A prediction without one of the policies would be wrong.
    if (!drafts.notes.empty()) throw base::InputError(drafts.notes.front().as(base::Severity::Error));
    std::erase_if(drafts.all, [&](const Draft& draft) { return draft.language != language; });
    const std::string_view kind = language == Language::Submit ? "submit description" : "configuration";
    if (drafts.all.empty())
        throw base::InputError(fmt::format("this {} file holds no {} with a policy", nameOf(*host), kind),
                               base::fileLocation(source->name()));
    std::set<std::string> different;
    base::Diagnostic several(fmt::format("this file writes more than one {}", kind));
    for (const Draft& draft : drafts.all) {
        if (different.insert(withoutHoles(draft, options)->text()).second && different.size() <= 2)
            several.label(firstPolicyIn(draft));
    }
    if (different.size() > 1) throw base::InputError(several.help("copy the one that you mean to a file of its own"));
    return withoutHoles(drafts.all.front(), options);
}

}  // namespace holdcheck::readers
