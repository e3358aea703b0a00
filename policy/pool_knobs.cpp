// The half of PolicySet that comes from a configuration.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <set>

#include "evaluator/references.h"
#include "grammar/parser.h"
#include "policy/job_rules.h"
#include "policy/policy_set.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::policy {
namespace {

using readers::Daemon;

struct KnobFamily {
    enum class Form {
        Plain,
        Vanilla,    ///< It has a twin that ends in `_VANILLA`.
        Explained,  ///< It has a `_REASON` and a `_SUBCODE`.
        Named,      ///< That, and a `_NAMES` list.
    };

    std::string_view name;
    Role role;
    Daemon daemon;
    Form form = Form::Plain;
    std::string_view fallback = {};  ///< Where htcondor/knob_defaults.h has none.

    Origin origin() const {
        return daemon == Daemon::Startd || daemon == Daemon::Starter ? Origin::Machine : Origin::System;
    }
    Part part() const { return isCondition(role) ? Part::Condition : Part::Amount; }
};

constexpr KnobFamily kKnobFamilies[] = {
    {"SYSTEM_PERIODIC_HOLD", Role::Hold, Daemon::None, KnobFamily::Form::Named},
    {"SYSTEM_PERIODIC_RELEASE", Role::Release, Daemon::None, KnobFamily::Form::Named},
    {"SYSTEM_PERIODIC_REMOVE", Role::Remove, Daemon::None, KnobFamily::Form::Named},
    {"SYSTEM_PERIODIC_VACATE", Role::Vacate, Daemon::None, KnobFamily::Form::Named},
    {"SYSTEM_ON_VACATE_COOL_DOWN", Role::CoolDown, Daemon::Schedd},
    {"SUBMIT_REQUIREMENT", Role::SubmitRequirement, Daemon::Schedd, KnobFamily::Form::Named},
    {"PREEMPT", Role::Preempt, Daemon::Startd, KnobFamily::Form::Vanilla},
    {"WANT_HOLD", Role::WantHold, Daemon::Startd, KnobFamily::Form::Explained},
    {"WANT_SUSPEND", Role::WantSuspend, Daemon::Startd, KnobFamily::Form::Vanilla},
    {"SUSPEND", Role::Suspend, Daemon::Startd, KnobFamily::Form::Vanilla},
    {"CONTINUE", Role::Continue, Daemon::Startd, KnobFamily::Form::Vanilla},
    {"KILL", Role::Kill, Daemon::Startd, KnobFamily::Form::Vanilla},
    {"WANT_VACATE", Role::WantVacate, Daemon::Startd, KnobFamily::Form::Vanilla},
    {"START", Role::Start, Daemon::Startd},
    {"MAXJOBRETIREMENTTIME", Role::RetirementTime, Daemon::Startd},
    {"MachineMaxVacateTime", Role::VacateTime, Daemon::Startd},
    {"MODIFY_REQUEST_EXPR_REQUESTCPUS", Role::SlotSize, Daemon::Startd},
    {"MODIFY_REQUEST_EXPR_REQUESTMEMORY", Role::SlotSize, Daemon::Startd},
    {"MODIFY_REQUEST_EXPR_REQUESTDISK", Role::SlotSize, Daemon::Startd},
    {"CGROUP_HARD_MEMORY_LIMIT_EXPR", Role::MemoryLimit, Daemon::Starter},
    {"MEMORY_USAGE_METRIC", Role::MemoryMetric, Daemon::Starter, KnobFamily::Form::Plain,
     "((ResidentSetSize + 1023) / 1024)"},
};

/// Every pool has the same few defaults, and parsing is the costly part. Each caller gets a copy, because threads
/// that shared one would fight over its reference count.
grammar::ExpressionPtr parseDefault(const std::string& text, const htcondor::Release& release) {
    constexpr std::size_t kMostRemembered = 1000;
    static std::mutex mutex;
    static std::map<std::pair<std::string, htcondor::Version>, grammar::ExpressionPtr> known;
    const std::lock_guard lock(mutex);
    if (known.size() > kMostRemembered) known.clear();
    const auto [entry, isNew] = known.try_emplace({text, release.version()});
    if (isNew) entry->second = grammar::parse(base::MappedText::generated(text), release).expression;
    return entry->second ? std::make_shared<const grammar::Expression>(*entry->second) : nullptr;
}

/// The policy knobs that one daemon reads.
class DaemonKnobs {
public:
    DaemonKnobs(const readers::Config& config, Daemon daemon, const htcondor::Release& release,
                readers::Problems& problems, PolicySet& set)
        : config_(config),
          expander_(config.expander(daemon, problems)),
          daemon_(daemon),
          release_(release),
          set_(set) {}

    void addAll() {
        const std::size_t first = set_.expressions.size();
        // The shadow's rules go among the schedd's.
        next_ = daemon_ == Daemon::Shadow ? 0 : first;
        for (const KnobFamily& family : kKnobFamilies) {
            const bool isShared =
                family.daemon == Daemon::None && (daemon_ == Daemon::Schedd || daemon_ == Daemon::Shadow);
            if (isShared || family.daemon == daemon_) addFamily(family);
        }
        if (daemon_ == Daemon::Startd) addStartdAttributes(first);
    }

private:
    void addFamily(const KnobFamily& family) {
        for (const std::string& tag : tagsOf(family)) {
            const std::string knob = tag.empty() ? std::string(family.name) : fmt::format("{}_{}", family.name, tag);
            add(family, knob, family.part(), tag);
            if (family.form == KnobFamily::Form::Vanilla) add(family, knob + "_VANILLA", family.part(), tag);
            if (family.form < KnobFamily::Form::Explained) continue;
            add(family, knob + "_REASON", Part::Reason, tag);
            if (family.role != Role::SubmitRequirement) add(family, knob + "_SUBCODE", Part::Subcode, tag);
        }
    }

    /// In the order tried: those listed, then none.
    std::vector<std::string> tagsOf(const KnobFamily& family) {
        const bool isRequirement = family.role == Role::SubmitRequirement;
        const bool hasNames = family.form == KnobFamily::Form::Named &&
                              (isRequirement || release_.has(htcondor::Behaviour::NamedSystemPolicies));
        std::vector<std::string> tags;
        base::NameMap<bool> seen{{"NAMES", true}};
        if (const auto names =
                hasNames ? readers::Config::lookup(fmt::format("{}_NAMES", family.name), expander_) : std::nullopt) {
            for (const std::string_view tag : base::splitWords(names->text())) {
                expander_.spend(set_.expressions.size() / 16, names->locateAll());
                if (seen.emplace(tag, true).second) tags.emplace_back(tag);
            }
        }
        if (!isRequirement) tags.emplace_back();
        return tags;
    }

    void add(const KnobFamily& family, const std::string& knob, Part part, const std::string& tag) {
        // No release evaluates `SYSTEM_PERIODIC_VACATE`, whatever its manual says.
        const bool isInForce =
            family.role != Role::Vacate &&
            (family.role != Role::CoolDown || release_.has(htcondor::Behaviour::ExecuteHoldsAreEvictions));
        PolicyExpression made{family.role, part, family.origin(), daemon_, tag, knob, knob};
        made.isInForce = isInForce;
        const std::optional<base::MappedText> text = readers::Config::lookup(knob, expander_);
        const readers::Definition* definition = expander_.definitionOf(knob);
        if (text && definition != nullptr && !expander_.lookup(knob)->empty()) {
            made.name = definition->name;
            made.statement = definition->place;
            if (addWritten(made, *text) || family.fallback.empty()) return;
        }
        if (!text && family.fallback.empty()) return;
        made.statement = {};
        made.expression = parseDefault(family.fallback.empty() ? text->text() : std::string(family.fallback), release_);
        if (made.expression) set_.background.push_back(std::move(made));
    }

    bool addWritten(PolicyExpression made, const base::MappedText& text) {
        std::vector<PolicyExpression>& all = set_.expressions;
        if (daemon_ == Daemon::Shadow) {
            const auto same =
                std::find_if(all.begin() + static_cast<std::ptrdiff_t>(next_), all.end(), [&](const auto& each) {
                    return each.attribute == made.attribute && each.expression->text.text() == text.text();
                });
            if (same != all.end()) {
                same->daemon = Daemon::None;
                next_ = static_cast<std::size_t>(same - all.begin()) + 1;
                return true;
            }
        }
        made.expression = parse(made, text);
        if (!made.expression) return false;
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(next_++), std::move(made));
        return true;
    }

    grammar::ExpressionPtr parse(const PolicyExpression& knob, const base::MappedText& text) {
        const bool isNew = knob.role == Role::SubmitRequirement;
        const bool mends = expander_.problems().tolerant();
        grammar::Parsed parsed;
        if (isNew || !mends)
            parsed = grammar::parse(text, release_, isNew ? grammar::Syntax::New : grammar::Syntax::Old);
        if (parsed.expression) return parsed.expression;
        if (mends) return readers::readExpression(text, knob.name, knob.statement, expander_);
        if (knob.isInForce && std::ranges::count(set_.unparsed, knob.attribute, &UnparsedKnob::knob) == 0)
            set_.unparsed.push_back({knob.attribute, std::move(parsed.error)});
        return nullptr;
    }

    /// Most are no part of any policy, so nothing is said of one until an expression from `first` on reads it.
    void addStartdAttributes(std::size_t first) {
        readers::Problems unsaid(true);
        readers::MacroExpander quiet = config_.expander(daemon_, unsaid);
        std::set<std::string> unread;
        for (const char* list : {"STARTD_ATTRS", "STARTD_EXPRS"}) {
            const base::MappedText names = quiet.lookup(list).value_or(base::MappedText());
            for (const std::string_view name : base::splitWords(names.text())) {
                if (!splitPolicyKnob(name)) unread.insert(base::lower(name));
            }
        }
        // The startd measures this itself, whatever the configuration says.
        unread.erase("cpususage");
        const KnobFamily helpers{{}, Role::Helper, daemon_};
        for (std::size_t i = first; i < set_.expressions.size(); ++i) {
            const grammar::ExpressionPtr reader = set_.expressions[i].expression;
            for (const evaluator::AttributeUse& use : evaluator::attributesIn(reader->root)) {
                if (unread.erase(base::lower(use.name)) > 0) add(helpers, std::string(use.name), Part::Amount, {});
            }
        }
        for (const std::string& name : unread) {
            const readers::Definition* definition = quiet.definitionOf(name);
            if (definition == nullptr) continue;
            const base::MappedText text = *quiet.lookup(name);
            quiet.spend(text.text().size(), definition->place);
            if (auto expression = grammar::parse(text, release_).expression) {
                set_.background.push_back({Role::Helper,
                                           Part::Amount,
                                           Origin::Machine,
                                           daemon_,
                                           {},
                                           definition->name,
                                           std::string(readers::splitDaemonPrefix(definition->name).first),
                                           definition->place,
                                           std::move(expression)});
            }
        }
    }

    const readers::Config& config_;
    readers::MacroExpander expander_;
    Daemon daemon_;
    const htcondor::Release& release_;
    PolicySet& set_;
    std::size_t next_ = 0;  ///< Where the next expression goes.
};

void addExpressionsOf(const Transform& transform, const htcondor::Release& release,
                      std::vector<PolicyExpression>& all) {
    const bool ofSchedd = transform.kind == Transform::Kind::Schedd;
    const bool isOldRoute = base::sameName(transform.knob, "JOB_ROUTER_ENTRIES");
    // The router has several kinds of knob, whose names may end alike.
    PolicyExpression common{.origin = ofSchedd ? Origin::Transform : Origin::Route,
                            .tag = ofSchedd || isOldRoute ? transform.name : transform.knob,
                            .isInForce = transform.state == Transform::State::InForce};
    if (transform.requirements) {
        PolicyExpression& made = all.emplace_back(common);
        made.role = Role::TransformRequirement;
        made.part = Part::Condition;
        made.daemon = Daemon::Schedd;
        made.name = made.attribute = "REQUIREMENTS";
        made.statement = transform.requirements->text.locateAll();
        made.expression = transform.requirements;
    }
    for (const TransformStep& step : transform.steps) {
        const auto kind = step.setsAttribute() && step.expression ? kindOfJobAttribute(step.name) : std::nullopt;
        if (!kind) continue;
        PolicyExpression& made = all.emplace_back(common);
        made.role = kind->role;
        made.part = kind->part;
        made.name = made.attribute = step.name;
        made.statement = step.statement;
        made.expression = step.expression;
        made.isInForce = common.isInForce && releaseEvaluates(kind->role, release);
        made.isEvaluatedOnce = step.kind == TransformStep::Kind::EvalSet;
        made.isForSomeJobs = transform.requirements || step.isConditional;
    }
}

}  // namespace

PolicySet PolicySet::ofPool(const readers::Config& config, const htcondor::Release& release,
                            readers::Problems& problems) {
    PolicySet set;
    const auto known = std::ssize(problems.all());
    for (const Daemon daemon : {Daemon::Schedd, Daemon::Shadow, Daemon::Startd, Daemon::Starter})
        DaemonKnobs(config, daemon, release, problems, set).addAll();
    set.transforms = readTransforms(config, release, problems);
    for (const Transform& transform : set.transforms) addExpressionsOf(transform, release, set.expressions);
    std::copy_if(problems.all().begin() + known, problems.all().end(), std::back_inserter(set.notes),
                 [&](const base::Diagnostic& note) {
                     return std::ranges::count(config.notes(), note.message, &base::Diagnostic::message) == 0;
                 });
    return set;
}

std::optional<PolicyKnob> splitPolicyKnob(std::string_view name) {
    for (const KnobFamily& family : kKnobFamilies) {
        if (!base::startsWithName(name, family.name)) continue;
        std::string_view rest = name.substr(family.name.size());
        Part part = family.part();
        for (const auto& [suffix, its] : {std::pair<std::string_view, Part>("_REASON", Part::Reason),
                                          std::pair<std::string_view, Part>("_SUBCODE", Part::Subcode)}) {
            if (family.form < KnobFamily::Form::Explained || part != family.part() || !base::endsWithName(rest, suffix))
                continue;
            rest.remove_suffix(suffix.size());
            part = its;
        }
        if (family.form == KnobFamily::Form::Vanilla && base::sameName(rest, "_VANILLA")) rest = {};
        if (rest.empty() || (family.form == KnobFamily::Form::Named && rest.starts_with('_')))
            return PolicyKnob{family.name, rest.substr(rest.empty() ? 0 : 1), {family.role, part}, family.origin()};
    }
    return std::nullopt;
}

std::vector<std::string_view> policyKnobs() {
    std::vector<std::string_view> names;
    names.reserve(std::size(kKnobFamilies));
    for (const KnobFamily& family : kKnobFamilies) names.push_back(family.name);
    return names;
}

}  // namespace holdcheck::policy
