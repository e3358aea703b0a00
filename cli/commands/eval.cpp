#include <fmt/core.h>

#include "base/limits.h"
#include "cli/console.h"
#include "cli/eval/batch.h"
#include "cli/eval/results.h"
#include "cli/policy_inputs.h"
#include "commands/assumed.h"
#include "grammar/parser.h"
#include "grammar/time_text.h"
#include "htcondor/release_assumption.h"
#include "readers/ads/ad_reader.h"

namespace holdcheck::cli {
namespace {

using base::Diagnostic;
using base::InputError;
using base::Severity;
using evaluator::Ad;
using evaluator::CompiledPtr;

constexpr std::size_t kMostDamagedAdsShown = 10;

Ad readTargetAd(const std::string& path, const htcondor::Release& release) {
    readers::AdReader reader(readers::Input::open(path), {.release = release});
    if (!reader.next()) throw InputError("there is no ad in this file", base::fileLocation(path));
    if (const Diagnostic* damage = reader.record().damage()) throw InputError(*damage);
    Ad target = reader.record().ad();
    if (reader.next()) throw InputError("`--target` takes one ad, but this is a second", reader.record().location());
    return target;
}

class EvalSession {
public:
    EvalSession(const Arguments& arguments, Console& console)
        : arguments_(arguments), console_(console), now_(arguments.date("--now")), context_{releaseOf(arguments)} {
        if (arguments.has("--target")) {
            target_ = readTargetAd(arguments.value("--target"), context_.release);
            context_.target = &target_;
        }
        for (const auto& [name, text] : attributeSettingsOf(arguments)) addSetting(name, text);
        for (const std::string& text : arguments.values("EXPR")) expressions_.push_back(compile("<expression>", text));
        serverTime_ = layout_.slot("ServerTime");
    }

    int run() {
        const EvalResults::Form form{.json = arguments_.value("--format") == "json",
                                     .explain = arguments_.has("--explain"),
                                     .linePerAd = arguments_.has("--ad")};
        EvalResults results(expressions_, form, console_);
        if (form.linePerAd) {
            addFile(arguments_.value("--ad"), results);
        } else {
            add(layout_, 1, results);
        }
        results.finish();
        if (readUnsetClock_) {
            console_.complain(Diagnostic(fmt::format("`time()` was taken to be {} ({})", evaluator::kDefaultDate,
                                                     textOf(grammar::AbsoluteTime{evaluator::kDefaultDate})))
                                  .as(Severity::Note)
                                  .help("set the clock with `--now TIME`, or use the real one with `--now now`"));
        }
        if (damaged_ == 0) return kExitFine;
        console_.complain(Diagnostic(fmt::format("skipped {} of {} ads", damaged_, records_)).as(Severity::Warning));
        return kExitFindings;
    }

private:
    CompiledPtr compile(const std::string& sourceName, const std::string& text) {
        const grammar::ExpressionPtr expression =
            grammar::parseOrThrow(base::MappedText::standalone(sourceName, text), context_.release);
        if (expression->dropped.size() != 0) {
            console_.complain(Diagnostic("HTCondor ignores the text after a complete `? :`")
                                  .as(Severity::Note)
                                  .label(expression->text.locate(expression->dropped), "ignored"));
        }
        given_.push_back(expression);
        return evaluator::Compiled::compile(expression, layout_, context_.release);
    }

    void addSetting(const std::string& name, const std::string& text) {
        const CompiledPtr compiled = compile("<--set " + name + ">", text);
        const grammar::Node& root = compiled->expression()->root;
        if (root.kind == grammar::Kind::Literal) {
            layout_.set(name, evaluator::Value::ofLiteral(root.literal));
        } else {
            layout_.set(name, compiled);
        }
        settings_.push_back(layout_.slot(name));
    }

    /// Only what can be reached is decoded; the target's attributes can reach back into the ad.
    readers::AdOptions reachableAttributes() const {
        std::vector<grammar::ExpressionPtr> expressions = given_;
        for (evaluator::Slot slot = 0; slot < target_.slotCount(); ++slot)
            expressions.push_back(target_.at(slot).expression);
        readers::AdOptions options = readers::AdOptions::reachableFrom(expressions, layout_, context_.release);
        options.wanted.push_back(layout_.name(serverTime_));
        return options;
    }

    void addFile(const std::string& path, EvalResults& results) {
        readers::AdReader reader(readers::Input::open(path), reachableAttributes());
        while (reader.next()) addRecord(reader.record(), results);
        if (records_ != damaged_) return;
        throw InputError(records_ == 0 ? "there is no ad in this file" : "no ad in this file can be read",
                         base::fileLocation(path));
    }

    void addRecord(const readers::AdDecoder& record, EvalResults& results) {
        ++records_;
        if (const Diagnostic* damage = record.damage()) {
            if (++damaged_ <= kMostDamagedAdsShown) console_.complain(Diagnostic(*damage).as(Severity::Warning));
            return;
        }
        try {
            add(settings_.empty() ? record.ad() : withSettings(record.ad()), records_, results);
        } catch (const base::LimitError& error) {
            throw base::LimitError(Diagnostic(error.diagnostic()).label(record.location(), "in this ad"));
        }
    }

    const Ad& withSettings(const Ad& ad) {
        changed_ = ad;
        for (const evaluator::Slot slot : settings_) changed_.set(slot, layout_.at(slot));
        return changed_;
    }

    void add(const Ad& ad, std::size_t number, EvalResults& results) {
        const evaluator::Value& serverTime = ad.at(serverTime_).value;
        const bool hasServerTime = serverTime.type() == evaluator::Type::Integer;
        context_.now = now_.value_or(hasServerTime ? serverTime.integer() : evaluator::kDefaultDate);
        context_.seed = number - 1;
        if (results.add(ad, number, context_) && !now_ && !hasServerTime) readUnsetClock_ = true;
    }

    const Arguments& arguments_;
    Console& console_;
    std::optional<std::int64_t> now_;
    evaluator::Context context_;
    Ad layout_;  ///< The `--set` attributes, and a slot for every name given.
    Ad target_;
    Ad changed_;
    evaluator::Slot serverTime_ = 0;
    std::vector<evaluator::Slot> settings_;
    std::vector<CompiledPtr> expressions_;
    std::vector<grammar::ExpressionPtr> given_;
    std::size_t records_ = 0;
    std::size_t damaged_ = 0;
    bool readUnsetClock_ = false;
};

int runEval(const Arguments& arguments, Console& console) {
    commands::Assumed assumed;
    assumed.add(htcondor::assumptionsOf(releaseOf(arguments)), {});
    console.complain(assumed.diagnostics());
    if (arguments.has("--batch")) {
        for (const char* option : {"EXPR", "--ad", "--target", "--set", "--explain"}) {
            if (arguments.has(option)) throw InputError(fmt::format("`--batch` cannot be used with `{}`", option));
        }
        return evaluateBatch(arguments.value("--batch"),
                             {releaseOf(arguments), arguments.date("--now").value_or(evaluator::kDefaultDate)},
                             console);
    }
    if (!arguments.has("EXPR"))
        throw InputError(
            Diagnostic("there is nothing to evaluate").help("give an expression, as in `holdcheck eval '1 + 1'`"));
    if (arguments.value("--ad") == "-" && arguments.value("--target") == "-")
        throw InputError("`--ad` and `--target` cannot both read standard input");
    return EvalSession(arguments, console).run();
}

}  // namespace

Command evalCommand() {
    return {
        "eval",
        "Evaluate ClassAd expressions, alone or on each ad of a file",
        {
            {"EXPR", "", "An expression, written as in a submit file", true},
            {"--ad", "FILE", "Ads in -long, history, new, JSON or XML form; each gives a line"},
            {"--target", "FILE", "The one ad that TARGET stands for"},
            {"--set", "NAME=EXPR", "Add or replace an attribute; repeatable", true},
            {"--now", "TIME",
             "What time() gives: seconds, a date or `now`; default the ad's ServerTime, else 2026-01-01"},
            {"--explain", "", "Show the value of each part, and where UNDEFINED, ERROR or NaN came from"},
            {"--batch", "FILE", "Answer JSON Lines of `expr`, `ad` and `target` with JSON Lines"},
            releaseOption(),
            formatOption({"text", "json"}),
        },
        {
            "holdcheck eval 'RemoteUserCpu / Age > 0.4' --set RemoteUserCpu=8.0 --set Age=0 --explain",
            "condor_history -long | holdcheck eval ClusterId 'MemoryUsage > RequestMemory' --ad -",
        },
        runEval,
    };
}

}  // namespace holdcheck::cli
