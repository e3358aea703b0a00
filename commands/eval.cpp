#include "commands/eval.h"

#include "base/limits.h"
#include "grammar/parser.h"
#include "readers/ads/ad_reader.h"

namespace holdcheck::commands {
namespace {

using base::Diagnostic;
using base::InputError;
using base::Severity;
using evaluator::Ad;
using evaluator::CompiledPtr;

constexpr std::size_t kMostDamagedAdsShown = 10;

Ad readTargetAd(const PoolInputs& inputs, const std::string& path) {
    readers::AdReader reader(inputs.open(path), {.release = inputs.release()});
    if (!reader.next()) throw InputError("there is no ad in this file", base::fileLocation(path));
    if (const Diagnostic* damage = reader.record().damage()) throw InputError(*damage);
    Ad target = reader.record().ad();
    if (reader.next()) throw InputError("`TARGET` takes one ad, but this is a second", reader.record().location());
    return target;
}

class EvalSession {
public:
    explicit EvalSession(const EvalRequest& request)
        : request_(request), inputs_(request.pool), context_{inputs_.release()} {
        if (request.targetPath) {
            target_ = readTargetAd(inputs_, *request.targetPath);
            context_.target = &target_;
        }
        for (const auto& [name, text] : request.attributes) addSetting(name, text);
        for (const std::string& text : request.expressions) expressions_.push_back(compile("<expression>", text));
        serverTime_ = layout_.slot("ServerTime");
    }

    EvalResult run() {
        if (request_.adsPath) {
            addFile(*request_.adsPath);
        } else {
            add(layout_, 1);
        }
        return result_;
    }

private:
    void say(const Diagnostic& note) const {
        if (request_.pool.onNote) request_.pool.onNote(note);
    }

    CompiledPtr compile(const std::string& sourceName, const std::string& text) {
        const grammar::ExpressionPtr expression =
            grammar::parseOrThrow(base::MappedText::standalone(sourceName, text), context_.release);
        if (expression->dropped.size() != 0) {
            say(Diagnostic("HTCondor ignores the text after a complete `? :`")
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

    void addFile(const std::string& path) {
        readers::AdReader reader(inputs_.open(path), reachableAttributes());
        while (reader.next()) addRecord(reader.record());
        if (result_.records != result_.damaged) return;
        throw InputError(result_.records == 0 ? "there is no ad in this file" : "no ad in this file can be read",
                         base::fileLocation(path));
    }

    void addRecord(const readers::AdDecoder& record) {
        ++result_.records;
        if (const Diagnostic* damage = record.damage()) {
            if (++result_.damaged <= kMostDamagedAdsShown) say(Diagnostic(*damage).as(Severity::Warning));
            return;
        }
        try {
            add(settings_.empty() ? record.ad() : withSettings(record.ad()), result_.records);
        } catch (const base::LimitError& error) {
            throw base::LimitError(Diagnostic(error.diagnostic()).label(record.location(), "in this ad"));
        }
    }

    const Ad& withSettings(const Ad& ad) {
        changed_ = ad;
        for (const evaluator::Slot slot : settings_) changed_.set(slot, layout_.at(slot));
        return changed_;
    }

    void add(const Ad& ad, std::size_t number) {
        const evaluator::Value& serverTime = ad.at(serverTime_).value;
        const bool hasServerTime = serverTime.type() == evaluator::Type::Integer;
        context_.now = request_.now.value_or(hasServerTime ? serverTime.integer() : evaluator::kDefaultDate);
        context_.seed = number - 1;
        values_.clear();
        for (const CompiledPtr& expression : expressions_) {
            evaluator::Outcome outcome = expression->run(ad, context_);
            result_.readDefaultDate |= outcome.readClock && !request_.now && !hasServerTime;
            values_.push_back(std::move(outcome.value));
        }
        request_.onAd({ad, number, context_, expressions_, values_});
    }

    const EvalRequest& request_;
    PoolInputs inputs_;
    evaluator::Context context_;
    Ad layout_;  ///< The `--set` attributes, and a slot for every name given.
    Ad target_;
    Ad changed_;
    evaluator::Slot serverTime_ = 0;
    std::vector<evaluator::Slot> settings_;
    std::vector<CompiledPtr> expressions_;
    std::vector<grammar::ExpressionPtr> given_;
    std::vector<evaluator::Value> values_;
    EvalResult result_;
};

}  // namespace

EvalResult eval(const EvalRequest& request) { return EvalSession(request).run(); }

}  // namespace holdcheck::commands
