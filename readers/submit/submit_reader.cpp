#include "readers/submit/submit_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "evaluator/context.h"
#include "htcondor/knob_defaults.h"
#include "readers/embedded/drafts.h"
#include "readers/macros/holes.h"
#include "readers/submit/job_attributes.h"
#include "readers/submit/submit.h"

namespace holdcheck::readers {
namespace {

/// The macro work that each job may take without drawing on the file's limit.
constexpr std::size_t kWorkPerJob = 1000;

}  // namespace

SubmitReader::SubmitReader(const Config& config, const ReadOptions& options, Problems& problems)
    : options_(options),
      problems_(problems),
      expander_(
          table_, [this](std::string_view name) { return builtIn(name); }, options, problems),
      draft_(expander_, config) {}

void SubmitReader::read(const base::Location& text, const JobHandler& take) {
    fileName_ = text.source->name();
    NamedFiles files(options_.files, fileName_, problems_);
    for (const auto& [name, value] : options_.presets)
        table_.define(definitionFromOutside("VARS", name, value, Definition::Origin::Alternative));
    defineFromCommandLine(table_, options_);
    const auto onQueue = [&](const base::MappedText& arguments, const base::Location& place, LineReader& lines) {
        return makeJobs(readQueue(arguments, place, lines, expander_, files), place, take);
    };
    MacroFileReader(Language::Submit, table_, expander_, files, onQueue).read(text);
    if (queuedAt_.empty()) makeJobs({.items = {QueueItem{}}}, {}, take);
}

std::optional<BuiltInMacro> SubmitReader::builtIn(std::string_view name) const {
    const std::string lowered = base::lower(name);
    const std::string_view key = lowered;  // A view compares lengths first, and most names are none of these.
    if (key == "cluster" || key == "clusterid") return BuiltInMacro{std::to_string(cluster_)};
    if (key == "joblistid" && options_.release.has(htcondor::Behaviour::JobListIdMacro))
        return BuiltInMacro{std::to_string(cluster_)};
    if (key == "process" || key == "procid") return BuiltInMacro{std::to_string(proc_)};
    if (key == "jobid") return BuiltInMacro{fmt::format("{}.{}", cluster_, proc_)};
    if (key == "step") return BuiltInMacro{std::to_string(step_)};
    if (key == "row" || key == "itemindex") return BuiltInMacro{std::to_string(row_)};
    if (key == "request_memory" || key == "request_cpus") {
        const std::string_view other = key == "request_memory" ? "RequestMemory" : "RequestCPUs";
        return BuiltInMacro{fmt::format("$({})", other)};
    }
    if (key == "submit_file") return BuiltInMacro{std::string(base::fileNameOf(fileName_))};
    if (key == "islinux" || key == "iswindows") return BuiltInMacro{key == "islinux" ? "1" : "0"};
    if (key == "submit_time") return BuiltInMacro{std::to_string(evaluator::kDefaultDate), true};
    if (key == "year" || key == "month" || key == "day") return BuiltInMacro{key == "year" ? "2026" : "01", true};
    if (key == "arch" || key == "spool" || key.starts_with("opsys")) {
        if (const htcondor::KnobDefault* knob = htcondor::findKnobDefault(name, options_.release))
            return BuiltInMacro{std::string(knob->value), true};
    }
    return std::nullopt;
}

bool SubmitReader::makeJobs(const Queue& queue, const base::Location& place, const JobHandler& take) {
    queuedAt_.push_back(table_.definitions().size());
    // The linter needs a job to look at, even where the files that a list is made from are not here.
    if (queue.items.empty() && problems_.tolerant())
        return makeJobs({.variables = queue.variables, .items = {QueueItem{}}, .hasUnknownItems = true}, place, take);
    // A dry run makes one job for `queue 0`.
    const long long count = std::max(queue.count, 1LL);
    Next next = Next::Job;
    for (auto item = queue.items.begin(); item != queue.items.end() && next <= Next::Item; ++item) {
        next = Next::Job;
        row_ = item->index;
        setVariables(queue, *item, place);
        for (step_ = 0; step_ < count && next == Next::Job; ++step_) next = take(makeJob(place));
    }
    for (const std::string& name : queue.variables) {
        const bool isItem = base::sameName(name, "Item");
        if (!problems_.tolerant()) setVariable(name, base::MappedText::generated(isItem ? "" : "<Queue_item>"), place);
    }
    return next != Next::Stop;
}

void SubmitReader::setVariables(const Queue& queue, const QueueItem& item, const base::Location& place) {
    if (queue.variables.empty() && table_.find("Item") != nullptr) setVariable("Item", {}, place);
    const std::vector<base::Location> fields = splitQueueRow(item.row, queue.variables.size());
    // What a row does not reach keeps the value from the row before.
    const bool fillsShortRows = options_.release.has(htcondor::Behaviour::ShortQueueRowIsEmpty);
    const bool emptiesRest = &item == &queue.items.front() || (!fields.empty() && fillsShortRows);
    for (std::size_t i = 0; i < queue.variables.size(); ++i) {
        const std::string& name = queue.variables[i];
        if (queue.hasUnknownItems && problems_.tolerant()) {
            setVariable(name, base::MappedText::generated(holeFor(name)), place);
        } else if (i < fields.size() || emptiesRest || (i == 0 && !fillsShortRows)) {
            setVariable(name, i < fields.size() ? base::MappedText(fields[i]) : base::MappedText(), place);
        }
    }
}

void SubmitReader::setVariable(const std::string& name, base::MappedText value, const base::Location& place) {
    table_.define({name, std::move(value), place, Definition::Origin::QueueItem});
}

Job SubmitReader::makeJob(const base::Location& place) {
    base::kJobsPerFile.check(++jobCount_, place);
    expander_.allow(kWorkPerJob);
    const auto executable = draft_.command("executable");
    // The items of one `queue` line share a cluster, whatever they run.
    const bool isFirstOfLine = std::exchange(lastQueueLine_, queuedAt_.size()) != queuedAt_.size();
    if (firstOfCluster_ && executable && isFirstOfLine && executable->text() != executable_) {
        firstOfCluster_.reset();
        ++cluster_;
        proc_ = 0;
    }
    if (!firstOfCluster_ && executable) executable_ = executable->text();

    draft_.job = firstOfCluster_.value_or(Job{});
    draft_.job.cluster = cluster_;
    draft_.job.proc = proc_;
    applySubmitCommands(draft_);
    ++proc_;
    const auto has = [&](std::string_view attribute) { return draft_.job.find(attribute) != nullptr; };
    if (place && !has("Cmd") && !has("DockerImage") && !has("ContainerImage")) {
        problems_.add(problem({}, "condor_submit refuses a job with no `executable`", place)
                          .as(base::Severity::Note, std::string(kNoExecutableRule)));
    }
    if (!firstOfCluster_) firstOfCluster_ = draft_.job;
    // A later job starts as a copy of the first, so what they share stands in the same place.
    for (std::size_t at = 0; at < draft_.job.attributes.size(); ++at) {
        JobAttribute& attribute = draft_.job.attributes[at];
        attribute.isOwn = at >= firstOfCluster_->attributes.size() ||
                          attribute.expression->text.text() != firstOfCluster_->attributes[at].expression->text.text();
    }
    return std::move(draft_.job);
}

std::vector<base::Diagnostic> readSubmitFile(const base::SourcePtr& source, const Config& config,
                                             const ReadOptions& options, const std::function<bool(Job)>& take) {
    return readSubmitFile(wholeFile(descriptionIn(source, Language::Submit, options)), config, options, take);
}

std::vector<base::Diagnostic> readSubmitFile(const base::Location& text, const Config& config,
                                             const ReadOptions& options, const std::function<bool(Job)>& take) {
    Problems problems(options.tolerant);
    SubmitReader(config, options, problems).read(text, [&](Job job) {
        return take(std::move(job)) ? SubmitReader::Next::Job : SubmitReader::Next::Stop;
    });
    return problems.all();
}

Job defaultJob(const Config& config, const htcondor::Release& release) {
    Job result;
    readSubmitFile(base::makeSource({}, {}), config, {.release = release}, [&](Job job) {
        result = std::move(job);
        return false;
    });
    return result;
}

}  // namespace holdcheck::readers
