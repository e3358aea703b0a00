#include "explainer/known_pool.h"

#include <fmt/core.h>

#include <algorithm>

#include "evaluator/references.h"
#include "grammar/parser.h"
#include "grammar/printer.h"
#include "policy/job_rules.h"

namespace holdcheck::explainer {
namespace {

constexpr std::size_t kMostExpressionsKept = 500;
constexpr std::size_t kMostSimulatorsKept = 32;
constexpr std::string_view kQuoteOpening = " expression '";

simulator::Simulator simulatorOfRecords(const readers::Config& config, const htcondor::Release& release) {
    return simulator::Simulator({{}, config, release, policy::RecordedPolicy::AsQueued});
}

/// `description` is a default reason up to its closing quote.
std::optional<QuotedPolicy> readQuotedPolicy(const std::string& description, const std::string& place,
                                             const htcondor::Release& release) {
    const std::size_t open = description.find(kQuoteOpening);
    const std::string subject = description.substr(0, open);
    QuotedPolicy quoted{.description = description, .text = description.substr(open + kQuoteOpening.size())};
    quoted.text.pop_back();
    quoted.expression = grammar::parse(base::MappedText::standalone(place, quoted.text), release).expression;
    if (!quoted.expression) return std::nullopt;
    quoted.printed = print(quoted.expression->root);
    const evaluator::Ad layout = policy::emptyJobAd();
    for (const policy::JobRuleInfo& info : policy::jobRuleTable()) {
        quoted.role = info.role;
        quoted.system = subject == "The system macro SYSTEM_" + base::upper(info.command);
        quoted.name = quoted.system ? "SYSTEM_" + base::upper(info.command) : std::string(info.command);
        if (quoted.system || subject == "The job attribute " + layout.name(policy::slotOf(info.condition)))
            return quoted;
    }
    return std::nullopt;
}

}  // namespace

KnownPool::KnownPool(readers::Config config, readers::ReadOptions options)
    : config_(std::move(config)),
      options_(std::move(options)),
      simulator_(simulatorOfRecords(config_, release())),
      adOptions_{.everything = false,
                 .wanted = {"AcctGroup", "CondorVersion", "ServerTime", std::string(kQuotedAttribute)},
                 .release = release()} {
    adOptions_.wanted.insert(adOptions_.wanted.end(), policy::kSettingsOfRecord.begin(),
                             policy::kSettingsOfRecord.end());
    const evaluator::Ad& submitted = policy().submitted();
    for (evaluator::Slot slot = 0; slot < submitted.slotCount(); ++slot)
        adOptions_.wanted.push_back(submitted.name(slot));
    for (const policy::PolicyExpression& part : policy().set()) {
        if (!adOptions_.want(*part.expression)) adOptions_.everything = true;
    }
}

bool KnownPool::needsWholeAd(const evaluator::Ad& record) {
    const auto quotesMore = [&](const std::string& place) {
        const evaluator::Ad::Attribute* reason = record.find(place);
        const QuotedPolicy* quoted =
            reason != nullptr && reason->value.isString() ? policyQuotedIn(reason->value.string(), place) : nullptr;
        return quoted != nullptr && std::ranges::any_of(quoted->unusualNames, [&](const std::string& name) {
                   return record.find(name) == nullptr;
               });
    };
    return record.find("TransformOnEvict") != nullptr || quotesMore("HoldReason") || quotesMore("RemoveReason");
}

const QuotedPolicy* KnownPool::policyQuotedIn(const std::string& reason, const std::string& place) {
    const std::size_t open = reason.find(kQuoteOpening);
    const std::size_t close = reason.rfind("' evaluated to ");
    if (open == std::string::npos || close == std::string::npos || close < open + kQuoteOpening.size()) return nullptr;
    if (quoted_.size() > kMostExpressionsKept) quoted_.clear();
    const auto [known, isNew] = quoted_.try_emplace(reason.substr(0, close + 1));
    if (isNew) known->second = readQuotedPolicy(known->first, place, release());
    if (isNew && known->second) {
        for (const grammar::Node* node : evaluator::readsOf(known->second->expression->root).references) {
            if (std::ranges::count(adOptions_.wanted, node->name) == 0)
                known->second->unusualNames.push_back(node->name);
        }
    }
    return known->second ? &*known->second : nullptr;
}

simulator::Simulator& KnownPool::simulatorWith(const QuotedPolicy* quoted) {
    const auto isOfKind = [&](const policy::RulePtr& rule) { return rule->system && rule->role == quoted->role; };
    // A configuration would take `$` for a macro, and the others for the end or the continuation of its line.
    if (quoted == nullptr || !quoted->system || quoted->text.find_first_of("$\r\n") != std::string::npos ||
        quoted->text.ends_with('\\') || std::ranges::any_of(policy().allRules(), isOfKind))
        return simulator_;
    const std::string knob = fmt::format("{} = {}\n", quoted->name, quoted->text);
    if (const auto known = withQuoted_.find(knob); known != withQuoted_.end()) return known->second;
    if (withQuoted_.size() > kMostSimulatorsKept) withQuoted_.clear();
    const std::string place = quoted->role == policy::Role::Remove ? "RemoveReason" : "HoldReason";
    const readers::Config config = config_.reread(options_, {base::makeSource(place, knob)});
    return withQuoted_.emplace(knob, simulatorOfRecords(config, release())).first->second;
}

const grammar::ExpressionPtr& KnownPool::reread(const std::string& name, const grammar::ExpressionPtr& expression) {
    if (reread_.size() > kMostExpressionsKept) reread_.clear();
    grammar::ExpressionPtr& known = reread_[expression];
    if (!known)
        known = grammar::parse(base::MappedText::standalone(name, print(expression->root, release())), release())
                    .expression;
    if (!known) known = expression;
    return known;
}

}  // namespace holdcheck::explainer
