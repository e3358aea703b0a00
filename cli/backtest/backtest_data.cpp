// The forms of a backtest's report that programs read.
#include <fmt/core.h>

#include <cmath>

#include "cli/backtest/backtest_view.h"
#include "cli/backtest/saved_backtest.h"
#include "cli/render/assumptions.h"
#include "cli/render/csv.h"
#include "cli/render/json.h"
#include "readers/streams/cells.h"

namespace holdcheck::cli {
namespace {

using backtester::Groups;
using backtester::kMeasures;
using backtester::Measure;
using backtester::PolicyReport;
using backtester::Tally;

double roundedCoreHours(std::int64_t coreSeconds) {
    return std::round(backtester::coreHoursIn(coreSeconds) * 1000) / 1000;
}

class BacktestJson {
public:
    explicit BacktestJson(const BacktestResult& result) : result_(result) {}

    Json whole() const {
        const backtester::BacktestReport& report = result_.report;
        Json json{{"htcondor", result_.release},
                  {"new", policy(report.proposed, report.old.has_value())},
                  {"old", nullptr},
                  {"changes", Json::array()}};
        if (report.old) json["old"] = policy(*report.old, false);
        for (const auto& [fates, changed] : report.changes)
            json["changes"].push_back({{"old", nameOf(fates.first)},
                                       {"new", nameOf(fates.second)},
                                       {"jobs", changed[Measure::Replayed].jobs},
                                       {"succeeded", changed[Measure::Replayed].succeeded},
                                       {"examples", examples(changed, result_.policy)},
                                       {"total", tally(Json::object(), changed, true)}});
        json["variants"] = Json::array();
        for (std::size_t at = 0; at < result_.variants.size(); ++at) json["variants"].push_back(variant(at));
        json["duplicates"] = report.duplicates;
        json["skipped"] = {{"records", report.skipped}, {"first", Json::array()}};
        for (const backtester::SkippedRecord& record : report.firstSkipped)
            json["skipped"]["first"].push_back(toJson(record.cause));
        json["notes"] = result_.notes;
        json["assumptions"] = toJson(result_.assumed);
        json["saved"] = savedPartOf(result_);
        return json;
    }

private:
    Json variant(std::size_t at) const {
        const commands::BacktestVariant& varied = result_.variants[at];
        const Tally& total = result_.report.variants[at];
        Json json{{"htcondor", varied.release},
                  {"macros", Json::object()},
                  {"total", tally(Json::object(), total, result_.report.old.has_value())}};
        for (const auto& [name, value] : varied.macros) json["macros"][name] = value;
        json["total"]["examples"] = examples(total, result_.policyOf(varied));
        return json;
    }

    Json policy(const PolicyReport& report, bool isCompared) const {
        Json json{{"total", tally(Json::object(), report.total, isCompared)},
                  {"rules", groups(report.byRule, isCompared)},
                  {"by", Json::object()},
                  {"lengths", Json::array()}};
        for (std::size_t at = 0; at < report.by.size(); ++at)
            json["by"][result_.groupings[at]] = groups(report.by[at], isCompared);
        for (std::size_t at = 0; at < report.byLength.size(); ++at)
            json["lengths"].push_back(tally({{"name", nameOfLengthClass(at)}}, report.byLength[at], isCompared));
        return json;
    }

    Json groups(const Groups& all, bool isCompared) const {
        Json list = Json::array();
        for (const auto& [name, group] : all.ranked()) list.push_back(tally({{"name", name}}, *group, isCompared));
        if (all.others()[Measure::Replayed].jobs > 0)
            list.push_back(tally({{"name", nullptr}}, all.others(), isCompared));
        return list;
    }

    Json tally(Json json, const Tally& counted, bool isCompared) const {
        for (std::size_t measure = 0; measure < measureCount(isCompared); ++measure) {
            json["jobs"][keyOf(kMeasures[measure])] = counted.counts[measure].jobs;
            json["succeeded"][keyOf(kMeasures[measure])] = counted.counts[measure].succeeded;
        }
        json["core_hours"] = {{"used", roundedCoreHours(counted.coreSeconds)},
                              {"lost_least", roundedCoreHours(counted.leastLost)},
                              {"lost_most", roundedCoreHours(counted.mostLost)}};
        json["core_seconds"] = {{"used", counted.coreSeconds},
                                {"lost_least", counted.leastLost},
                                {"lost_most", counted.mostLost},
                                {"lost_in_loops", counted.lostInLoops}};
        // Commands open a job under the new policy, so the old one has no examples.
        if (isCompared || !result_.report.old) json["examples"] = examples(counted, result_.policy);
        return json;
    }

    Json examples(const Tally& counted, const simulator::PolicySources& policy) const {
        Json list = Json::array();
        for (const backtester::ExampleJob& job : counted.examples) {
            list.push_back({{"job", job.id},
                            {"file", result_.files[job.file].path},
                            {"outcome", nameOf(job.fate)},
                            {"command", commandFor(result_, job, policy)}});
            for (const std::size_t file : job.moreFiles) list.back()["more_files"].push_back(result_.files[file].path);
        }
        return list;
    }

    const BacktestResult& result_;
};

class BacktestCsv {
public:
    explicit BacktestCsv(const BacktestResult& result) : result_(result), text_("policy,by,group") {
        for (std::size_t measure = 0; measure < measures(); ++measure)
            if (!isLateColumn(measure)) text_ += ',' + keyOf(kMeasures[measure]);
        text_ +=
            ",affected_succeeded,held_succeeded,removed_succeeded,looping_succeeded,core_hours_used,core_hours_lost_"
            "least,core_hours_lost_most,examples,cleaned_up,refused\n";
        addPolicy("new", result.report.proposed);
        if (result.report.old) addPolicy("old", *result.report.old);
        for (const auto& [fates, tally] : result.report.changes)
            addRow("new", "change", fmt::format("{} to {}", nameOf(fates.first), nameOf(fates.second)), tally);
        for (std::size_t at = 0; at < result.variants.size(); ++at)
            addRow("new", "variant", labelOfVariant(result, at), result.report.variants[at]);
    }

    const std::string& text() const { return text_; }

private:
    /// These come last, so that the columns before them keep their numbers.
    static bool isLateColumn(std::size_t measure) {
        return measure == indexOf(Measure::CleanedUp) || measure == indexOf(Measure::Refused);
    }
    std::size_t measures() const { return measureCount(result_.report.old.has_value()); }

    void addPolicy(std::string_view policy, const PolicyReport& report) {
        addRow(policy, "total", "", report.total);
        addGroups(policy, "rule", report.byRule);
        for (std::size_t at = 0; at < report.by.size(); ++at) addGroups(policy, result_.groupings[at], report.by[at]);
        for (std::size_t at = 0; at < report.byLength.size(); ++at)
            addRow(policy, "length", nameOfLengthClass(at), report.byLength[at]);
    }

    void addGroups(std::string_view policy, const std::string& by, const Groups& groups) {
        for (const auto& [name, tally] : groups.ranked()) addRow(policy, by, name, *tally);
        if (groups.others()[Measure::Replayed].jobs > 0) addRow(policy, by, "(others)", groups.others());
    }

    void addRow(std::string_view policy, const std::string& by, const std::string& group, const Tally& tally) {
        text_ += fmt::format("{},{},{}", policy, csvCell(by), csvCell(group));
        for (std::size_t measure = 0; measure < measures(); ++measure)
            if (!isLateColumn(measure)) text_ += fmt::format(",{}", tally.counts[measure].jobs);
        for (const Measure measure : {Measure::Affected, Measure::Held, Measure::Removed, Measure::Looping})
            text_ += fmt::format(",{}", tally[measure].succeeded);
        for (const std::int64_t seconds : {tally.coreSeconds, tally.leastLost, tally.mostLost})
            text_ += fmt::format(",{:.3f}", backtester::coreHoursIn(seconds));
        std::string jobs;
        for (const backtester::ExampleJob& job : tally.examples) jobs += jobs.empty() ? job.id : ' ' + job.id;
        text_ +=
            fmt::format(",{},{},{}\n", csvCell(jobs), tally[Measure::CleanedUp].jobs, tally[Measure::Refused].jobs);
    }

    const BacktestResult& result_;
    std::string text_;
};

}  // namespace

std::string renderBacktestJson(const BacktestResult& result) { return renderJson(BacktestJson(result).whole()); }

std::string renderBacktestCsv(const BacktestResult& result) { return BacktestCsv(result).text(); }

}  // namespace holdcheck::cli
