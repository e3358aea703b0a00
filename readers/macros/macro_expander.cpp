#include "readers/macros/macro_expander.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "readers/macros/holes.h"
#include "readers/macros/macro_functions.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

/// Copying this much text counts as one substitution.
constexpr std::size_t kBytesPerSubstitution = 256;

base::Span wholeOf(const base::MappedText& text) { return base::Span::of(0, text.text().size()); }

}  // namespace

MacroExpander::MacroExpander(const MacroTable& table, BuiltInMacros builtIns, const ReadOptions& options,
                             Problems& problems, std::string prefix)
    : table_(table),
      builtIns_(std::move(builtIns)),
      options_(options),
      problems_(problems),
      prefix_(std::move(prefix)) {}

MacroExpander::MacroExpander(const MacroTable& table, BuiltInMacros builtIns, const MacroExpander& outer,
                             Problems& problems)
    : MacroExpander(table, std::move(builtIns), outer.options_, problems, outer.prefix_) {
    outer_ = &outer;
}

base::MappedText MacroExpander::expand(const base::MappedText& text) {
    base::MappedText out;
    appendText(out, text, wholeOf(text), nullptr);
    finish(out);
    return out;
}

std::optional<base::MappedText> MacroExpander::lookup(std::string_view name) {
    const Found found = find(name, nullptr);
    if (found.definition == nullptr && !found.builtIn) return std::nullopt;
    base::MappedText out;
    appendFound(out, found, name, {});
    finish(out);
    return out;
}

bool MacroExpander::isDefined(std::string_view name) { return !isBlank(find(name, nullptr)); }

void MacroExpander::spend(std::size_t work, const base::Location& place) {
    work_ += work;
    base::kMacroWork.check(work_, place);
}

const Definition* MacroExpander::findInTable(std::string_view name, std::size_t before) const {
    const Definition* prefixed = prefix_.empty() ? nullptr : table_.find(prefix_ + std::string(name), before);
    return prefixed != nullptr ? prefixed : table_.find(name, before);
}

const Definition* MacroExpander::definitionOf(std::string_view name) const {
    if (const Definition* own = findInTable(name, MacroTable::kLatest)) return own;
    // Most names are set nowhere, which is quicker to see than whether a built-in macro hides them.
    return outer_ != nullptr && outer_->definitionOf(name) != nullptr ? find(name, nullptr).definition : nullptr;
}

// HTCondor replaces a self-reference as it reads the line. Looking back from the line comes to the same, and keeps
// each part of a value that was built in steps apart from the others.
MacroExpander::Found MacroExpander::find(std::string_view name, const Definition* owner) const {
    const std::size_t before = owner != nullptr && owner->isSelf(name, prefix_) ? owner->order : MacroTable::kLatest;
    if (outer_ != nullptr && before != MacroTable::kLatest && table_.find(owner->name, before + 1) != owner)
        return outer_->find(name, owner);
    if (const Definition* definition = findInTable(name, before)) return {definition};
    if (hasHole(name) || (options_.isSupplied && options_.isSupplied(name)))
        return {nullptr, BuiltInMacro{holeFor(name)}};
    std::optional<BuiltInMacro> builtIn = builtIns_(name);
    return builtIn || outer_ == nullptr ? Found{nullptr, std::move(builtIn)} : outer_->find(name, nullptr);
}

bool MacroExpander::isBlank(const Found& found, std::size_t depth) {
    if (found.definition == nullptr)
        return !found.builtIn || (found.builtIn->value.empty() && !found.builtIn->isStandIn);
    const Definition& definition = *found.definition;
    const std::string& text = definition.value.text();
    if (!text.starts_with("$(")) return text.empty();
    base::kTreeDepth.check(depth, definition.place);
    spend(1, definition.place);
    const auto reference = scanner_.find(text, 0);
    return reference && reference->span == wholeOf(definition.value) && !reference->fallback &&
           definition.isSelf(reference->name, prefix_) && isBlank(find(reference->name, &definition), depth + 1);
}

void MacroExpander::appendText(base::MappedText& out, const base::MappedText& text, base::Span part,
                               const Definition* owner) {
    const std::string_view scanned = std::string_view(text.text()).substr(0, part.end);
    std::uint32_t done = part.begin;
    for (std::size_t at = done; const auto reference = scanner_.find(scanned, at); at = reference->span.end) {
        // A value that ends in `$` turns the reference after it into `$$(name)`.
        const bool isDoubled = reference->span.begin == done && out.text().ends_with('$');
        if (reference->isDollar() || isDoubled) continue;
        if (done < reference->span.begin) out.append(text, {done, reference->span.begin});
        appendReference(out, text, *reference, owner);
        done = reference->span.end;
    }
    if (done < part.end || part.size() == 0) out.append(text, {done, part.end});
}

void MacroExpander::appendReference(base::MappedText& out, const base::MappedText& text,
                                    const MacroReference& reference, const Definition* owner) {
    const base::Location place = text.locate(reference.span);
    const bool isSelf = owner != nullptr && owner->isSelf(reference.name, prefix_);
    const std::size_t depthBefore = depth_;
    if (!isSelf) base::kMacroDepth.check(++depth_, place);
    spend(1 + text.expansions().size() / kBytesPerSubstitution, place);

    const std::size_t expansion = out.beginExpansion(place, std::string(reference.name));
    const Found found = find(reference.name, owner);
    if (!reference.function.empty()) {
        std::optional<base::MappedText> earlier;
        if (isSelf && reference.isPathFunction()) appendFound(earlier.emplace(), found, reference.name, place);
        const MacroCall call{
            reference, reference.fallback ? std::optional(partOf(text.text(), *reference.fallback)) : std::nullopt,
            earlier ? std::optional<std::string_view>(earlier->text()) : std::nullopt, place};
        out.appendGenerated(callMacroFunction(call, *this));
    } else if (reference.fallback && isBlank(found)) {
        appendText(out, text, *reference.fallback, owner);
    } else {
        appendFound(out, found, reference.name, place);
    }
    out.endExpansion(expansion);
    base::kMacroSize.check(out.text().size(), place);
    depth_ = depthBefore;
}

void MacroExpander::appendFound(base::MappedText& out, const Found& found, std::string_view name,
                                const base::Location& place) {
    if (found.definition != nullptr) {
        appendDefinition(out, *found.definition, place);
    } else if (found.builtIn && found.builtIn->isStandIn && problems_.tolerant()) {
        out.appendGenerated(holeFor(name));
    } else if (found.builtIn) {
        if (found.builtIn->isStandIn) {
            problems_.add(skippedInput(fmt::format("`$({})` depends on the machine or the day, and is read as `{}`",
                                                   name, found.builtIn->value),
                                       place));
        }
        const auto value = base::MappedText::generated(found.builtIn->value);
        appendText(out, value, wholeOf(value), nullptr);
    }
}

void MacroExpander::appendDefinition(base::MappedText& out, const Definition& definition, const base::Location& place) {
    used_.insert(&definition);
    if (!open_.insert(&definition).second) {
        problems_.reject(problem("macro-cycle", fmt::format("`{}` is defined in terms of itself", definition.name),
                                 place ? place : definition.place)
                             .note("HTCondor never finishes expanding it"));
        out.appendGenerated(holeFor(definition.name));
        return;
    }
    base::kTreeDepth.check(open_.size(), definition.place);
    spend(definition.value.text().size() / kBytesPerSubstitution + definition.value.expansions().size(),
          definition.place);
    // A template's text is nobody's, so diagnostics point at the `use` line instead.
    const bool isTemplate = definition.origin == Definition::Origin::Template;
    const std::size_t expansion = isTemplate ? out.beginExpansion(definition.place, {}) : 0;
    appendText(out, definition.value, wholeOf(definition.value), &definition);
    if (isTemplate) out.endExpansion(expansion);
    open_.erase(&definition);
}

// Substitution can itself spell a reference, as in `$(limit_$(kind))`. `$(DOLLAR)` comes last so that it cannot.
void MacroExpander::finish(base::MappedText& text) {
    const auto replace = [&](const MacroReference& reference, const base::MappedText& value) {
        const base::Location place = text.locate(reference.span);
        spend(1 + text.text().size() / kBytesPerSubstitution + text.expansions().size() / 4, place);
        text.replace(reference.span, value, std::string(reference.name));
        base::kMacroSize.check(text.text().size(), place);
    };
    for (std::size_t at = 0; const auto reference = scanner_.find(text.text(), at);) {
        at = reference->isDollar() ? reference->span.end : 0;
        if (reference->isDollar()) continue;
        base::MappedText value;
        appendReference(value, text, *reference, nullptr);
        replace(*reference, value);
    }
    if (depth_ > 0) return;
    for (std::size_t at = 0; const auto reference = scanner_.find(text.text(), at);) {
        at = reference->isDollar() ? 0 : reference->span.end;
        if (reference->isDollar()) replace(*reference, base::MappedText::generated("$"));
    }
}

}  // namespace holdcheck::readers
