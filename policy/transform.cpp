#include "policy/transform.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/limits.h"
#include "evaluator/references.h"
#include "policy/transform_reader.h"
#include "readers/macros/holes.h"

namespace holdcheck::policy {
namespace {

using htcondor::Behaviour;

struct TransformFamily {
    std::string_view prefix;
    std::string_view list;
    Transform::Kind kind;
};

constexpr std::array<TransformFamily, 4> kTransformFamilies{{
    {"JOB_TRANSFORM_", "JOB_TRANSFORM_NAMES", Transform::Kind::Schedd},
    {"JOB_ROUTER_TRANSFORM_", "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES", Transform::Kind::BeforeRoute},
    {"JOB_ROUTER_ROUTE_", "JOB_ROUTER_ROUTE_NAMES", Transform::Kind::Route},
    {"JOB_ROUTER_TRANSFORM_", "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES", Transform::Kind::AfterRoute},
}};

class TransformCollector {
public:
    TransformCollector(const readers::Config& config, const htcondor::Release& release, readers::Problems& problems)
        : release_(release), pool_(config.expander(readers::Daemon::Schedd, problems)), reader_(pool_, release) {}

    std::vector<Transform> collect() && {
        addOldRoutes("JOB_ROUTER_DEFAULTS", Transform::Kind::RouteDefaults);
        for (const TransformFamily& family : kTransformFamilies) addListed(family);
        addOldRoutes("JOB_ROUTER_ENTRIES", Transform::Kind::Route);
        for (const readers::Definition* definition : pool_.table().inForce()) addIfUnlisted(*definition);
        return std::move(transforms_);
    }

private:
    void addListed(const TransformFamily& family) {
        const base::MappedText names = readers::Config::lookup(family.list, pool_).value_or(base::MappedText());
        // A list that a template fills in may name any of them.
        anyIsListed_ = anyIsListed_ || readers::hasHole(names.text());
        for (const std::string_view name : base::splitWords(names.text())) {
            const readers::Definition* definition = pool_.definitionOf(fmt::format("{}{}", family.prefix, name));
            if (definition == nullptr || base::sameName(name, "NAMES")) continue;
            const Transform& transform = add(*definition, family.kind, name);
            readers::requireFilledIn(definition->value, transform.knob);
            for (const TransformStep& step : transform.steps) {
                if (step.expression) readers::requireFilledIn(step.expression->text, transform.knob);
            }
        }
    }

    void addIfUnlisted(const readers::Definition& definition) {
        const std::string_view knob = readers::splitDaemonPrefix(definition.name).first;
        const auto* family = std::ranges::find_if(
            kTransformFamilies, [&](const TransformFamily& each) { return base::startsWithName(knob, each.prefix); });
        if (family == kTransformFamilies.end() || base::endsWithName(knob, "_NAMES") || read_.contains(&definition))
            return;
        Transform& transform = add(definition, family->kind, knob.substr(family->prefix.size()));
        if (!anyIsListed_) transform.state = Transform::State::Unlisted;
    }

    Transform& add(const readers::Definition& definition, Transform::Kind kind, std::string_view name) {
        Transform& transform = start(definition, kind, name);
        if (base::trim(definition.value.text()).starts_with('[')) {
            reader_.readAd(pool_.lookup(transform.knob)->trimmed(), transform);
            const bool isDead =
                kind == Transform::Kind::Schedd ? release_.has(Behaviour::AdTransformsIgnored) : !readsOldRoutes();
            if (isDead) transform.state = Transform::State::DeadSyntax;
        } else {
            reader_.readStatements(definition, transform);
        }
        if (kind == Transform::Kind::Schedd && !release_.has(Behaviour::JobTransforms))
            transform.state = Transform::State::NotInRelease;
        return transform;
    }

    Transform& start(const readers::Definition& definition, Transform::Kind kind, std::string_view name) {
        read_.insert(&definition);
        pool_.spend(1 + definition.value.text().size() / 16, definition.place);
        return transforms_.emplace_back(
            Transform{.kind = kind,
                      .name = std::string(name),
                      .knob = std::string(readers::splitDaemonPrefix(definition.name).first),
                      .statement = definition.place});
    }

    void addOldRoutes(std::string_view knob, Transform::Kind kind) {
        const readers::Definition* definition = pool_.definitionOf(knob);
        if (definition == nullptr) return;
        for (const base::MappedText& ad : splitAds(*pool_.lookup(knob))) {
            Transform& route = start(*definition, kind, fmt::format("{} {}", knob, transforms_.size() + 1));
            reader_.readAd(ad, route);
            if (!readsOldRoutes()) route.state = Transform::State::DeadSyntax;
        }
    }

    bool readsOldRoutes() {
        if (!release_.has(Behaviour::RouterEntriesOffByDefault)) return true;
        const auto wanted = pool_.lookup("JOB_ROUTER_USE_DEPRECATED_ROUTER_ENTRIES");
        return !release_.has(Behaviour::RouterEntriesGone) && wanted && base::sameName(wanted->text(), "true");
    }

    const htcondor::Release& release_;
    readers::MacroExpander pool_;
    TransformReader reader_;
    std::vector<Transform> transforms_;
    std::set<const readers::Definition*> read_;
    bool anyIsListed_ = false;
};

}  // namespace

std::vector<std::string> TransformStep::attributesPasted() const {
    std::vector<std::string> names;
    readers::MacroScanner scanner;
    for (std::size_t at = 0; const auto reference = scanner.find(value.text(), at); at = reference->span.begin + 1) {
        const std::string_view macro = reference->name.substr(0, reference->name.find_first_of(":, "));
        if (base::startsWithName(macro, "MY.")) names.emplace_back(macro.substr(3));
    }
    if (kind == Kind::Condition) {
        const std::string_view last = base::splitWords(value.text(), " \t").back();
        if (base::startsWithName(last, "MY.")) names.emplace_back(last.substr(3));
    }
    return names;
}

std::vector<std::string> TransformStep::attributesRead() const {
    std::vector<std::string> names = attributesPasted();
    if ((kind == Kind::Copy || kind == Kind::Rename) && !isPattern) names.push_back(name);
    if (!expression || (kind != Kind::EvalSet && kind != Kind::EvalMacro)) return names;
    for (const evaluator::AttributeUse& use : evaluator::attributesIn(expression->root)) {
        if (!use.node->hasHole) names.emplace_back(use.name);
    }
    return names;
}

std::vector<std::string> TransformStep::attributesWritten() const {
    std::vector<std::string> names;
    if (editsAttribute() && kind != Kind::Copy && !isPattern) names.push_back(name);
    if ((kind == Kind::Copy || kind == Kind::Rename) && !isPattern && !dependsOnJob) names.push_back(target);
    return names;
}

std::string_view describe(Transform::State state) {
    switch (state) {
    case Transform::State::InForce: return "it is in force";
    case Transform::State::Unlisted: return "no `_NAMES` list has it";
    case Transform::State::NotInRelease: return "this release has no transforms";
    case Transform::State::BadRequirements: return "its `REQUIREMENTS` do not parse";
    case Transform::State::BadAd: return "its ad does not parse";
    case Transform::State::DeadSyntax: return "this release no longer reads the ClassAd syntax";
    }
    return {};
}

std::vector<Transform> readTransforms(const readers::Config& config, const htcondor::Release& release,
                                      readers::Problems& problems) {
    return TransformCollector(config, release, problems).collect();
}

Transform readJobTransform(const std::string& attribute, std::string text, const htcondor::Release& release) {
    std::ranges::replace(text, '\x1e', '\n');
    const readers::Config defaults(release);
    readers::Problems problems(false);
    readers::MacroExpander pool = defaults.expander(readers::Daemon::Schedd, problems);
    Transform transform{.name = attribute, .knob = attribute};
    TransformReader(pool, release)
        .readStatements({attribute, base::MappedText::standalone(attribute, std::move(text))}, transform);
    return transform;
}

}  // namespace holdcheck::policy
