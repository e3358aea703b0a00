#include "readers/traces/csv_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "htcondor/hold_codes.h"
#include "readers/traces/building.h"

namespace holdcheck::readers {
namespace {

using Role = CsvColumn::Role;

using base::Diagnostic;
using base::InputError;
using evaluator::Value;

std::optional<RowEvent> readRowEvent(std::string_view cell) {
    if (cell.empty()) return std::nullopt;
    for (std::size_t event = 0; event < kRowEventNames.size(); ++event)
        if (base::sameName(cell, kRowEventNames[event])) return static_cast<RowEvent>(event);
    throw InputError(Diagnostic(fmt::format("there is no event `{}`", cell))
                         .help("the events are " + base::listed({kRowEventNames.begin(), kRowEventNames.end()})));
}

void checkCpuRises(const Series& series, const Value& value) {
    if (series.samples.empty() || !isCpuTime(series.attribute)) return;
    const Value& last = series.samples.back().value;
    if (!last.isNumber() || !value.isNumber() || value.number() >= last.number()) return;
    throw InputError(
        Diagnostic(fmt::format("`{}` falls from {} to {}", series.attribute, last.number(), value.number()))
            .note("it is the CPU seconds that the attempt has used so far, not a rate")
            .help("if the job started again here, add an `attempt` column"));
}

}  // namespace

std::string_view CsvRow::cell(Role role) const {
    const std::optional<std::size_t> column = columnOfRole[static_cast<std::size_t>(role)];
    return column ? std::string_view(cells[*column]) : std::string_view();
}

std::optional<int> CsvRow::integer(Role role) const {
    const std::string_view text = cell(role);
    if (text.empty()) return std::nullopt;
    const CsvColumn& column = columns[*columnOfRole[static_cast<std::size_t>(role)]];
    const Value value = readValueCell(text, {.name = column.name}, delimiter);
    if (value.isUndefined()) return std::nullopt;
    if (!value.isNumber() || std::abs(value.number()) > std::numeric_limits<int>::max() ||
        value.number() != static_cast<int>(value.number()))
        throw InputError(fmt::format("`{}` must be a whole number, not `{}`", column.name, text));
    return static_cast<int>(value.number());
}

CsvJob::CsvJob(std::string job, TraceBudget& budget) : trace_{.job = std::move(job)}, budget_(budget) {
    budget_.spendJob();
    budget_.spendText(trace_.job.size());
}

void CsvJob::add(const CsvRow& row) {
    const std::optional<RowEvent> event = readRowEvent(row.cell(Role::Event));
    if (event >= RowEvent::Submit) return addTimeless(*event, row);
    if (row.cell(Role::Time).empty()) throw InputError("this row has no `time`");
    if (event == RowEvent::RemovedIdle || event == RowEvent::UnknownIdle) return addIdleEnd(*event, row);
    if (trace_.idleEnd) throw InputError("this job never started, so it can have no attempt");
    chooseAttempt(row);
    budget_.spendSamples(1);

    const Seconds time = reading_.clock.read(row.cell(Role::Time), row.delimiter);
    if (reading_.lastTime && time < *reading_.lastTime)
        throw InputError(Diagnostic(fmt::format("`time` goes back from {} to {}",
                                                base::formatDuration(*reading_.lastTime), base::formatDuration(time)))
                             .help("sort the rows by time, or tell them apart with an `attempt` or `job` column"));
    if (!reading_.lastTime && time >= base::kHour && row.cell(Role::Time).find(':') != std::string_view::npos)
        addNote(trace_, fmt::format("`{}` is read as time since the job began executing, not as a time of day",
                                    row.cell(Role::Time)));
    reading_.lastTime = time;
    if (event == RowEvent::Idle || event == RowEvent::InputStart) return addLead(*event, time);
    if (time < 0) throw InputError("only `idle` and `input-start` come before the job executes, at time 0");

    Attempt& attempt = trace_.attempts.back();
    if (!reading_.end) attempt.duration = time;
    addSamples(time, row);
    if (const std::optional<int> code = row.integer(Role::ExitCode)) attempt.exitCode = *code;
    if (const std::optional<int> signal = row.integer(Role::ExitSignal); signal > 0) attempt.exitSignal = signal;
    if (event) addEvent(*event, time, row);
    if (event != RowEvent::Hold && row.integer(Role::HoldCode))
        throw InputError("`HoldReasonCode` belongs on a row whose `event` is `hold`");
}

void CsvJob::addTimeless(RowEvent event, const CsvRow& row) {
    const std::string_view detail = row.cell(Role::Detail);
    budget_.spendText(detail.size());
    if (event == RowEvent::Sparse) trace_.sparse = true;
    if (event != RowEvent::Submit) {
        if (!detail.empty()) addNote(trace_, readTextCell(detail));
        return;
    }
    if (!detail.empty() && readAttributeCell(detail, trace_.attributes)) budget_.spendExpression(detail.size());
    for (std::size_t at = 0; at < row.columns.size(); ++at) {
        if (row.columns[at].role != Role::Attribute || row.cells[at].empty()) continue;
        budget_.spendText(row.cells[at].size());
        trace_.attributes.set(row.columns[at].name, readValueCell(row.cells[at], row.columns[at], row.delimiter));
    }
}

void CsvJob::addIdleEnd(RowEvent event, const CsvRow& row) {
    const Seconds time = reading_.clock.read(row.cell(Role::Time), row.delimiter);
    if (!trace_.attempts.empty() || time < 0 || reading_.clock.readsTimestamps())
        throw InputError(
            fmt::format("`{}` is for a job with no attempt, and its time counts from submission", nameOf(event)));
    trace_.idleEnd = {time, event == RowEvent::RemovedIdle};
}

void CsvJob::chooseAttempt(const CsvRow& row) {
    const int number = row.integer(Role::Attempt).value_or(attemptNumber_);
    if (!trace_.attempts.empty()) {
        if (number == attemptNumber_) return;
        if (number - 1 != attemptNumber_)
            throw InputError(Diagnostic(fmt::format("attempt {} follows attempt {}", number, attemptNumber_))
                                 .help("number the attempts 1, 2, 3 and keep the rows of each together"));
        finishAttempt();
    }
    budget_.spendAttempt(row.columns.size());
    attemptNumber_ = number;
    trace_.attempts.emplace_back();
    reading_ = {};
    reading_.seriesOfColumn.resize(row.columns.size());
}

void CsvJob::addSamples(Seconds time, const CsvRow& row) {
    Attempt& attempt = trace_.attempts.back();
    for (std::size_t at = 0; at < row.columns.size(); ++at) {
        const CsvColumn& column = row.columns[at];
        if (column.role != Role::Attribute || row.cells[at].empty()) continue;
        if (time > attempt.duration)
            throw InputError(fmt::format("`{}` has a sample after the `{}` that ended the attempt", column.name,
                                         nameOf(*reading_.end)));
        Value value = readValueCell(row.cells[at], column, row.delimiter);
        budget_.spendSamples(1);
        if (value.isString()) budget_.spendText(value.string().size());

        std::optional<std::size_t>& index = reading_.seriesOfColumn[at];
        if (!index) {
            // A request or an owner is there from submission, even if it is first written beside some usage.
            if (column.info != nullptr && isSubmitTimeAttribute(column.name) &&
                trace_.attributes.find(column.name) == nullptr)
                trace_.attributes.set(column.name, value);
            index = attempt.series.size();
            attempt.series.push_back({column.name, {}});
        }
        checkCpuRises(attempt.series[*index], value);
        addSample(attempt.series[*index], time, std::move(value));
    }
}

void CsvJob::addLead(RowEvent event, Seconds time) {
    if (reading_.clock.readsTimestamps() || time > 0)
        throw InputError(
            fmt::format("`{}` comes before the job executes, so its time must be negative seconds", nameOf(event)));
    if (event == RowEvent::Idle)
        reading_.idleTime = time;
    else
        trace_.attempts.back().inputTransfer = -time;
}

void CsvJob::endAttempt(RowEvent event, Seconds time) {
    if (reading_.end)
        throw InputError(Diagnostic(fmt::format("`{}` comes after the `{}` that ended the attempt", nameOf(event),
                                                nameOf(*reading_.end)))
                             .help("start the next attempt in the `attempt` column"));
    reading_.end = event;
    trace_.attempts.back().duration = time;
    if (event != RowEvent::Exit) trace_.attempts.back().ending = Attempt::Ending::Unknown;
}

void CsvJob::addEvent(RowEvent event, Seconds time, const CsvRow& row) {
    const auto need = [&](bool holds, RowEvent earlier) {
        if (!holds)
            throw InputError(
                fmt::format("`{}` needs an earlier `{}` in the same attempt", nameOf(event), nameOf(earlier)));
    };
    Attempt& attempt = trace_.attempts.back();
    switch (event) {
    case RowEvent::Exit:
    case RowEvent::Unknown:
        reading_.isHeld = event == RowEvent::Unknown;  // Perhaps by a policy, whose hold a person can release.
        return endAttempt(event, time);
    case RowEvent::Checkpoint:
        if (reading_.end) endAttempt(event, time);
        break;
    case RowEvent::OutputEnd:
        need(reading_.end == RowEvent::Exit, RowEvent::Exit);
        attempt.outputTransfer = time - attempt.duration;
        return;
    case RowEvent::Suspend:
        if (reading_.end) endAttempt(event, time);
        reading_.isSuspended = true;
        break;
    case RowEvent::Resume: need(std::exchange(reading_.isSuspended, false), RowEvent::Suspend); break;
    case RowEvent::Release: need(std::exchange(reading_.isHeld, false), RowEvent::Hold); break;
    default:
        // A job that has been evicted or held can still be removed.
        if (event != RowEvent::Remove || (reading_.end != RowEvent::Evict && reading_.end != RowEvent::Hold))
            endAttempt(event, time);
        reading_.isHeld = event == RowEvent::Hold;
    }
    const std::string_view reason = row.cell(row.cell(Role::HoldReason).empty() ? Role::Detail : Role::HoldReason);
    budget_.spendText(reason.size());
    attempt.events.push_back({.kind = static_cast<TraceEvent::Kind>(event),
                              .time = time,
                              .code = row.integer(Role::HoldCode).value_or(htcondor::hold_code::kUserRequest),
                              .subcode = row.integer(Role::HoldSubcode).value_or(0),
                              .reason = readTextCell(reason)});
}

void CsvJob::finishAttempt() {
    Attempt& attempt = trace_.attempts.back();
    if (reading_.idleTime) attempt.wait = std::max<Seconds>(0, -*reading_.idleTime - attempt.inputTransfer);
    // What never changes from the value at submission is no series.
    std::erase_if(attempt.series, [&](const Series& series) {
        const evaluator::Ad::Attribute* submitted = trace_.attributes.find(series.attribute);
        if (submitted == nullptr || submitted->expression || !isSubmitTimeAttribute(series.attribute)) return false;
        const std::string constant = evaluator::print(submitted->value);
        return std::ranges::all_of(series.samples,
                                   [&](const Sample& sample) { return evaluator::print(sample.value) == constant; });
    });
}

Trace CsvJob::finish() && {
    if (!trace_.attempts.empty()) finishAttempt();
    if (trace_.sparse && !isWholeAd(trace_.attributes)) trace_.gaps.source = RecordGaps::Source::Excerpt;
    trace_.submitTime = dateIn(trace_.attributes, "QDate");
    return std::move(trace_);
}

}  // namespace holdcheck::readers
