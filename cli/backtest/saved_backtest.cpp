#include "cli/backtest/saved_backtest.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "backtester/history_feed.h"
#include "base/limits.h"
#include "cli/backtest/backtest_view.h"
#include "readers/streams/input.h"

namespace holdcheck::cli {
namespace {

using backtester::Fate;
using backtester::Tally;
using base::Diagnostic;

constexpr int kSavedForm = 1;

Json saveDiagnostic(const Diagnostic& diagnostic) {
    Json json{{"rule", diagnostic.rule},   {"message", diagnostic.message}, {"notes", diagnostic.notes},
              {"helps", diagnostic.helps}, {"hints", Json::array()},        {"labels", Json::array()}};
    for (const base::Hint& hint : diagnostic.hints)
        json["hints"].push_back(Json::array({hint.purpose, hint.option, hint.value}));
    for (const auto& [place, text] : diagnostic.labels) {
        const base::Span line = place.source->lineSpan(place.line());
        json["labels"].push_back(
            Json::array({place.source->name(), place.source->text().substr(line.begin, line.size()), place.line(),
                         place.span.begin - line.begin, place.span.end - line.begin, text}));
    }
    return json;
}

Diagnostic loadDiagnostic(const Json& json) {
    Diagnostic diagnostic(json.at("message").get<std::string>());
    diagnostic.rule = json.at("rule");
    diagnostic.notes = json.at("notes");
    diagnostic.helps = json.at("helps");
    for (const Json& hint : json.at("hints")) diagnostic.hint(hint.at(0), hint.at(1), hint.at(2));
    for (const Json& label : json.at("labels")) {
        const base::SourcePtr line = base::makeSource(label.at(0), label.at(1), label.at(2));
        const std::size_t end = std::min(label.at(4).get<std::size_t>(), line->text().size());
        diagnostic.label({line, base::Span::of(std::min(label.at(3).get<std::size_t>(), end), end)}, label.at(5));
    }
    return diagnostic;
}

Json savePolicy(const simulator::PolicySources& policy) {
    Json macros = Json::array();
    for (const auto& [name, value] : policy.macros) macros.push_back(Json::array({name, value}));
    return {
        {"submit", policy.submit},    {"config", policy.configPaths},         {"macros", macros},
        {"htcondor", policy.release}, {"allowed_paths", policy.allowedPaths}, {"environment", policy.useEnvironment},
        {"route", policy.route}};
}

commands::Assignments loadAssignments(const Json& json) {
    commands::Assignments macros;
    for (const Json& macro : json) macros.emplace_back(macro.at(0), macro.at(1));
    return macros;
}

simulator::PolicySources loadPolicy(const Json& json) {
    return {json.at("submit"),      json.at("config"),        loadAssignments(json.at("macros")),
            json.at("htcondor"),    json.at("allowed_paths"), json.at("environment"),
            json.value("route", "")};
}

/// Throws as a missing key does.
void checkSaved(bool isSound) {
    if (!isSound) throw std::out_of_range("a value is out of range");
}

class SavedReport {
public:
    explicit SavedReport(const std::vector<commands::BacktestFile>& files) : files_(files) {}

    static std::int64_t count(const Json& json, std::int64_t most = std::int64_t{1} << 40) {
        checkSaved(json.is_number_unsigned() && json.get<std::uint64_t>() <= static_cast<std::uint64_t>(most));
        return json;
    }

    static Fate fate(const Json& name) {
        const auto* found = std::ranges::find(backtester::kFateNames, name.get<std::string>());
        checkSaved(found != backtester::kFateNames.end());
        return static_cast<Fate>(found - backtester::kFateNames.begin());
    }

    Tally tally(const Json& json) const {
        constexpr std::int64_t kAny = std::numeric_limits<std::int64_t>::max();
        Tally loaded;
        for (std::size_t measure = 0; measure < loaded.counts.size(); ++measure) {
            const std::string key = keyOf(backtester::kMeasures[measure]);
            if (json.at("jobs").contains(key))
                loaded.counts[measure] = {count(json["jobs"][key]), count(json.at("succeeded").at(key))};
        }
        const Json& seconds = json.at("core_seconds");
        loaded.coreSeconds = count(seconds.at("used"), kAny);
        loaded.leastLost = count(seconds.at("lost_least"), kAny);
        loaded.mostLost = count(seconds.at("lost_most"), kAny);
        if (seconds.contains("lost_in_loops")) loaded.lostInLoops = count(seconds["lost_in_loops"], loaded.leastLost);
        for (const Json& example : json.value("examples", Json::array())) {
            backtester::ExampleJob job{.order = {0, loaded.examples.size()},
                                       .file = file(example.at("file")),
                                       .id = example.at("job"),
                                       .fate = fate(example.at("outcome"))};
            for (const Json& more : example.value("more_files", Json::array())) job.moreFiles.push_back(file(more));
            loaded.examples.push_back(std::move(job));
        }
        return loaded;
    }

    backtester::PolicyReport policy(const Json& json, const std::vector<std::string>& groupings) const {
        backtester::PolicyReport report{tally(json.at("total")), groups(json.at("rules"))};
        for (const std::string& grouping : groupings) report.by.push_back(groups(json.at("by").at(grouping)));
        for (std::size_t at = 0; at < report.byLength.size(); ++at)
            report.byLength[at] = tally(json.at("lengths").at(at));
        return report;
    }

private:
    std::size_t file(const Json& path) const {
        const auto found = std::ranges::find(files_, path.get<std::string>(), &commands::BacktestFile::path);
        checkSaved(found != files_.end());
        return static_cast<std::size_t>(found - files_.begin());
    }

    backtester::Groups groups(const Json& json) const {
        backtester::Groups loaded;
        for (const Json& group : json)
            loaded.merge(group.at("name").is_null() ? std::nullopt : std::optional(group["name"].get<std::string>()),
                         tally(group));
        return loaded;
    }

    const std::vector<commands::BacktestFile>& files_;
};

commands::BacktestResult loadBacktest(const Json& json) {
    const Json& saved = json.at("saved");
    checkSaved(saved.at("form") == kSavedForm);
    commands::BacktestResult result{.release = json.at("htcondor"),
                                    .groupings = saved.at("by"),
                                    .policy = loadPolicy(saved.at("new")),
                                    .fingerprint = saved.at("fingerprint"),
                                    .leavesOutRule = saved.at("leaves_out_rule"),
                                    .policyNotes = saved.at("notes")};
    for (const Json& file : saved.at("files")) result.files.push_back({file.at(0), file.at(1)});
    for (const Json& variant : saved.at("variants"))
        result.variants.push_back({variant.at(0), loadAssignments(variant.at(1))});
    for (const Json& assumed : saved.at("assumptions"))
        result.assumptions.add({assumed.at(0), assumed.at(1),
                                assumed.at(2) ? base::Assumption::Weight::Blocking : base::Assumption::Weight::Default,
                                loadDiagnostic(assumed.at(3))});

    const SavedReport load(result.files);
    backtester::BacktestReport& report = result.report;
    report.proposed = load.policy(json.at("new"), result.groupings);
    checkSaved(report.proposed.total[backtester::Measure::Replayed].jobs > 0 && !result.files.empty());
    if (!json.at("old").is_null()) {
        result.oldPolicy = loadPolicy(saved.at("old"));
        report.old = load.policy(json["old"], result.groupings);
        for (const Json& change : json.at("changes"))
            report.changes[{SavedReport::fate(change.at("old")), SavedReport::fate(change.at("new"))}] =
                load.tally(change.at("total"));
    }
    for (std::size_t at = 0; at < result.variants.size(); ++at)
        report.variants.push_back(load.tally(json.at("variants").at(at).at("total")));
    for (const Json& cause : saved.at("skipped")) report.skip({0, report.firstSkipped.size()}, loadDiagnostic(cause));
    report.skipped = SavedReport::count(json.at("skipped").at("records"));
    report.duplicates = SavedReport::count(json.at("duplicates"));
    return result;
}

}  // namespace

Json savedPartOf(const commands::BacktestResult& result) {
    Json json{{"form", kSavedForm},
              {"fingerprint", result.fingerprint},
              {"new", savePolicy(result.policy)},
              {"old", result.oldPolicy ? savePolicy(*result.oldPolicy) : Json()},
              {"by", result.groupings},
              {"leaves_out_rule", result.leavesOutRule},
              {"notes", result.policyNotes}};
    for (const char* list : {"files", "variants", "assumptions", "skipped"}) json[list] = Json::array();
    for (const auto& [path, wasPiped] : result.files) json["files"].push_back(Json::array({path, wasPiped}));
    for (const auto& [release, macros] : result.variants)
        json["variants"].push_back(Json::array({release, savePolicy({.macros = macros})["macros"]}));
    for (const base::Assumption& assumption : result.assumptions)
        json["assumptions"].push_back(
            Json::array({assumption.kind, assumption.subject, assumption.weight == base::Assumption::Weight::Blocking,
                         saveDiagnostic(assumption.detail)}));
    for (const backtester::SkippedRecord& record : result.report.firstSkipped)
        json["skipped"].push_back(saveDiagnostic(record.cause));
    return json;
}

bool isSavedBacktest(const base::Files& files, const std::string& path) {
    std::error_code error;
    if (path.starts_with("/dev/") || !std::filesystem::is_regular_file(path, error)) return false;
    readers::Input input = readers::Input::open(files, path);
    return backtester::isSavedResult(input);
}

commands::BacktestResult readSavedBacktest(const base::SourcePtr& source) {
    constexpr int kDeepestSaved = 20;
    readers::Input input = readers::Input::ofText(source);
    std::string text;
    input.append(text, base::kFileSize.value + 1);
    base::kFileSize.check(text.size(), base::fileLocation(input.name()));
    try {
        return loadBacktest(Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
            checkSaved(depth <= kDeepestSaved);
            return true;
        }));
    } catch (const Json::exception&) {
    } catch (const std::out_of_range&) {
    }
    throw base::InputError(
        Diagnostic(fmt::format("`{}` is not a whole result of `backtest`, as this version saves them", input.name()))
            .help("run that backtest again with `--format json`"));
}

}  // namespace holdcheck::cli
