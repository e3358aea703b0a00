// Policy that job transforms and router routes put into jobs, in the statement syntax and in the older ClassAd one.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "grammar/parser.h"
#include "linter/inputs/policies.h"
#include "readers/macros/expression_reader.h"
#include "readers/macros/holes.h"
#include "readers/macros/statement.h"

namespace holdcheck::linter {
namespace {

constexpr std::string_view kRouteList = "JOB_ROUTER_ENTRIES";
constexpr std::array<std::pair<std::string_view, Scope>, 5> kTransformKnobs{{{"JOB_TRANSFORM_", Scope::Transform},
                                                                             {"JOB_ROUTER_ROUTE_", Scope::Route},
                                                                             {"JOB_ROUTER_TRANSFORM_", Scope::Route},
                                                                             {kRouteList, Scope::Route},
                                                                             {"JOB_ROUTER_DEFAULTS", Scope::Route}}};

std::string_view takeTransformWord(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t="));
    line = readers::skipBlanks(line.substr(word.size()));
    return word;
}

class TransformReader {
public:
    TransformReader(readers::MacroExpander& pool, Scope scope, std::string tag, ConfigPolicies& found)
        : pool_(pool),
          scope_(scope),
          tag_(std::move(tag)),
          found_(found),
          expander_(
              locals_, [this](std::string_view name) { return outerMacro(name); }, pool.options(), pool.problems()) {}

    void read(const readers::Definition& definition) {
        if (holdsStatements(definition)) {
            readStatements(definition.value, &definition);
            return;
        }
        const base::MappedText text = *pool_.lookup(definition.name);
        if (text.text().find('[') == std::string::npos) {
            readStatements(text, nullptr);
        } else {
            readAds(text);
        }
    }

private:
    /// The knob that a line stands for, if it is just `$(KNOB)`.
    const readers::Definition* knobPastedBy(std::string_view line, const readers::Definition* owner) const {
        line = base::trim(line);
        if (owner == nullptr || !line.starts_with("$(") || !line.ends_with(')')) return nullptr;
        const std::string_view name = line.substr(2, line.size() - 3);
        return pool_.table().find(name, owner->isSelf(name) ? owner->order : readers::MacroTable::kLatest);
    }

    /// Whether that is plain without expanding it, which would lose the macros that only the transform knows.
    bool holdsStatements(const readers::Definition& definition, std::size_t depth = 0) const {
        const std::string_view text = definition.value.text();
        if (!text.starts_with("$("))
            return !text.starts_with('[') && !text.starts_with("/*") && (depth == 0 || !text.empty());
        const readers::Definition* pasted = knobPastedBy(text.substr(0, text.find('\n')), &definition);
        return pasted != nullptr && depth < base::kMacroDepth.value && holdsStatements(*pasted, depth + 1);
    }

    void readStatements(const base::MappedText& text, const readers::Definition* owner, std::size_t depth = 0) {
        for (const std::string_view line : base::splitWords(text.text(), "\n")) {
            const base::MappedText statement = text.slice(readers::spanIn(text.text(), line));
            if (const readers::Definition* pasted = knobPastedBy(line, owner)) {
                base::kMacroDepth.check(depth + 1, statement.locateAll());
                pool_.spend(1 + pasted->value.text().size(), statement.locateAll());
                readStatements(pasted->value, pasted, depth + 1);
            } else {
                readStatement(statement);
            }
        }
    }

    /// A knob; else it comes from the job, the route or another transform, and is not known.
    std::optional<readers::BuiltInMacro> outerMacro(std::string_view name) {
        const auto knob = pool_.lookup(name);
        return readers::BuiltInMacro{knob ? knob->text() : readers::holeFor(name)};
    }

    void readStatement(const base::MappedText& line) {
        std::string_view rest = line.text();
        const auto part = [&](std::string_view view) { return line.slice(readers::spanIn(line.text(), view)); };
        const std::string_view first = takeTransformWord(rest);
        if (rest.starts_with('=')) {
            locals_.define({std::string(first), part(readers::skipBlanks(rest.substr(1))), part(first).locateAll()});
            return;
        }
        const std::string keyword = base::upper(first);
        const std::string_view name = takeTransformWord(rest);
        if (rest.starts_with('=')) rest = readers::skipBlanks(rest.substr(1));
        if (keyword == "COPY" || keyword == "RENAME") found_.attributesSet.emplace_back(rest);
        if (keyword == "EVALMACRO")
            locals_.define({std::string(name), base::MappedText::generated(readers::holeFor(name))});
        if (keyword != "SET" && keyword != "DEFAULT" && keyword != "EVALSET" && keyword != "EVALDEFAULT") return;

        found_.attributesSet.emplace_back(name);
        if (!isJudged(name)) return;
        const base::Location place = line.locate(base::Span::of(0, readers::spanIn(line.text(), name).end));
        add(name, readers::readExpression(expander_.expand(part(rest)), name, place, pool_), place,
            keyword.starts_with("EVAL"));
    }

    void readAds(const base::MappedText& text) {
        const std::vector<bool> inString = readers::stringMask(text.text());
        const std::string knob = tag_;
        // The defaults are merged into one ad; each entry is a route of its own.
        const bool listsRoutes = base::startsWithName(knob, kRouteList);
        std::size_t begin = 0;
        std::size_t depth = 0;
        for (std::size_t at = 0; at < text.text().size(); ++at) {
            const char c = inString[at] ? ' ' : text.text()[at];
            if (c == '[' && depth++ == 0) {
                begin = at;
                if (listsRoutes) tag_ = fmt::format("{} {}", knob, at);
            }
            if (c == ']' && depth > 0 && --depth == 0) readAd(text.slice(base::Span::of(begin, at + 1)));
        }
        if (depth > 0) readAd(text.slice(base::Span::of(begin, text.text().size())));
    }

    void readAd(const base::MappedText& text) {
        pool_.spend(text.text().size(), text.locateAll());
        const grammar::Parsed ad = grammar::parse(text, pool_.options().release, grammar::Syntax::New);
        if (!ad.expression) {
            const std::string lower = base::lower(text.text());
            const bool setsPolicy =
                lower.find("set_periodic") != std::string::npos || lower.find("set_onexit") != std::string::npos;
            if (setsPolicy && !readers::hasHole(lower)) pool_.problems().reject(ad.error);
            return;
        }
        for (const grammar::Node& field : ad.expression->root.operands) {
            const bool isOnce = base::startsWithName(field.name, "eval_set_");
            if (!isOnce && !base::startsWithName(field.name, "set_")) continue;
            const std::string name =
                field.name.substr(isOnce ? std::string_view("eval_set_").size() : std::string_view("set_").size());
            found_.attributesSet.push_back(name);
            if (!isJudged(name)) continue;
            const grammar::Parsed value =
                grammar::parse(text.slice(field.operands[0].span), pool_.options().release, grammar::Syntax::New);
            add(name, value.expression, text.locate(field.tokenSpan), isOnce);
        }
    }

    static bool isJudged(std::string_view attribute) {
        const auto kind = kindOfJobAttribute(attribute);
        return kind && kind->role != Role::Request;
    }

    void add(std::string_view attribute, grammar::ExpressionPtr expression, const base::Location& place, bool isOnce) {
        if (!expression) return;
        const PolicyKind kind = *kindOfJobAttribute(attribute);
        found_.policies.push_back({std::string(attribute), std::string(attribute), scope_, kind.action, kind.role,
                                   std::move(expression), place, tag_, readers::Daemon::None, isOnce});
    }

    readers::MacroExpander& pool_;
    Scope scope_;
    std::string tag_;
    ConfigPolicies& found_;
    readers::MacroTable locals_;
    readers::MacroExpander expander_;
};

}  // namespace

void addTransformPolicies(const readers::Config& config, readers::Problems& problems, ConfigPolicies& found) {
    readers::MacroExpander pool = config.expander(readers::Daemon::Schedd, problems);
    for (const readers::Definition* definition : pool.table().inForce()) {
        const std::string_view knob = readers::splitDaemonPrefix(definition->name).first;
        for (const auto& [prefix, scope] : kTransformKnobs) {
            if (!base::startsWithName(knob, prefix) || base::endsWithName(knob, "_NAMES")) continue;
            // The router has several kinds of knob, whose names may end alike.
            const std::string_view tag = scope == Scope::Route ? knob : knob.substr(prefix.size());
            TransformReader(pool, scope, std::string(tag), found).read(*definition);
        }
    }
}

}  // namespace holdcheck::linter
