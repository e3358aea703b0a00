#include "readers/traces/csv_writer.h"

#include <algorithm>
#include <map>

#include "readers/streams/cells.h"
#include "readers/traces/building.h"
#include "readers/traces/csv_cells.h"

namespace holdcheck::readers {
namespace {

using Role = CsvColumn::Role;

/// The figures that most policies read come first.
std::ptrdiff_t rankOfColumn(std::string_view attribute) {
    constexpr std::array<std::string_view, 4> kFirst{kUserCpu, kSystemCpu, "ResidentSetSize", "DiskUsage"};
    return std::ranges::find(kFirst, attribute) - kFirst.begin();
}

}  // namespace

/// A row whose cells are still being filled.
struct CsvTraceWriter::Line {
    std::vector<std::string> cells;
    std::string detail;
    bool hasEvent = false;
};

CsvTraceWriter::CsvTraceWriter() {
    Line heading;
    for (const Role role : {Role::Job, Role::Attempt, Role::Time, Role::Event}) setCell(heading, nameOf(role), "");
}

void CsvTraceWriter::setCell(Line& line, std::string_view column, std::string text) {
    const auto [found, isNew] = columnsByName_.try_emplace(std::string(column), columns_.size());
    if (isNew) columns_.emplace_back(column);
    line.cells.resize(std::max(line.cells.size(), found->second + 1));
    line.cells[found->second] = std::move(text);
}

void CsvTraceWriter::addRow(const std::vector<std::string>& cells, std::string detail) {
    Row& row = rows_.emplace_back(Row{.cellCount = cells.size(), .detail = std::move(detail)});
    for (const std::string& cell : cells) row.cells.append(quoteCell(cell)) += ',';
}

void CsvTraceWriter::add(const Trace& trace) {
    const std::string job = writeTextCell(trace.job);
    const auto addTimeless = [&](RowEvent event, std::string detail) {
        addRow({job, "", "", std::string(nameOf(event))}, std::move(detail));
    };
    for (std::size_t at = 0; at < std::max<std::size_t>(trace.notes.size(), trace.sparse ? 1 : 0); ++at)
        addTimeless(at == 0 && trace.sparse ? RowEvent::Sparse : RowEvent::Note,
                    at < trace.notes.size() ? writeTextCell(trace.notes[at]) : "");
    for (std::size_t at = 0; at < trace.attempts.size(); ++at) addAttempt(job, at + 1, trace.attempts[at]);
    if (const std::optional<IdleEnd>& end = trace.idleEnd)
        addRow({job, "", std::to_string(end->time),
                std::string(nameOf(end->isRemoval ? RowEvent::RemovedIdle : RowEvent::UnknownIdle))},
               "");

    evaluator::Ad submitted = trace.attributes;
    if (trace.submitTime) submitted.set("QDate", evaluator::Value::ofInteger(*trace.submitTime));
    std::map<std::string, evaluator::Slot> sorted;
    for (evaluator::Slot slot = 0; slot < submitted.slotCount(); ++slot)
        if (submitted.at(slot).present && std::ranges::all_of(submitted.name(slot), base::isNameCharacter))
            sorted.emplace(base::lower(submitted.name(slot)), slot);
    for (const auto& [name, slot] : sorted) addTimeless(RowEvent::Submit, writeAttributeCell(submitted, slot));
}

void CsvTraceWriter::addAttempt(const std::string& job, std::size_t number, const Attempt& attempt) {
    std::map<Seconds, std::vector<Line>> linesAt{{0, {{}}}};
    const auto addEvent = [&](RowEvent event, Seconds time) -> Line& {
        std::vector<Line>& lines = linesAt[time];
        if (lines.empty() || lines.back().hasEvent) lines.emplace_back();
        lines.back().hasEvent = true;
        setCell(lines.back(), nameOf(Role::Event), std::string(nameOf(event)));
        return lines.back();
    };

    if (attempt.wait) addEvent(RowEvent::Idle, -attempt.inputTransfer - *attempt.wait);
    if (attempt.inputTransfer > 0) addEvent(RowEvent::InputStart, -attempt.inputTransfer);
    // An `idle` at time 0 takes no samples.
    if (linesAt[0].back().hasEvent) linesAt[0].emplace_back();
    std::vector<const Series*> ordered;
    ordered.reserve(attempt.series.size());
    for (const Series& series : attempt.series)
        if (std::ranges::all_of(series.attribute, base::isNameCharacter)) ordered.push_back(&series);
    std::ranges::sort(ordered, {}, [](const Series* series) {
        return std::pair(rankOfColumn(series->attribute), series->attribute);
    });
    for (const Series* series : ordered) {
        for (const Sample& sample : series->samples) {
            std::vector<Line>& lines = linesAt[sample.time];
            setCell(lines.empty() ? lines.emplace_back() : lines.back(), series->attribute,
                    writeValueCell(sample.value));
        }
    }

    bool isStopped = canBeRemovedAfter(attempt);
    for (const TraceEvent& event : attempt.events) {
        Line& line = addEvent(static_cast<RowEvent>(event.kind), event.time);
        line.detail = writeTextCell(event.reason);
        isStopped = isStopped || event.kind == TraceEvent::Kind::Remove;
        if (event.kind != TraceEvent::Kind::Hold) continue;
        setCell(line, nameOf(Role::HoldCode), std::to_string(event.code));
        if (event.subcode != 0) setCell(line, nameOf(Role::HoldSubcode), std::to_string(event.subcode));
    }
    if (attempt.ending == Attempt::Ending::Exit) {
        setCell(addEvent(RowEvent::Exit, attempt.duration),
                nameOf(attempt.exitSignal ? Role::ExitSignal : Role::ExitCode),
                std::to_string(attempt.exitSignal.value_or(attempt.exitCode)));
        if (attempt.outputTransfer > 0) addEvent(RowEvent::OutputEnd, attempt.duration + attempt.outputTransfer);
    } else if (!isStopped) {
        addEvent(RowEvent::Unknown, attempt.duration);
    }

    for (auto& [time, lines] : linesAt) {
        for (Line& line : lines) {
            setCell(line, nameOf(Role::Job), job);
            setCell(line, nameOf(Role::Attempt), std::to_string(number));
            setCell(line, nameOf(Role::Time), std::to_string(time));
            addRow(line.cells, std::move(line.detail));
        }
    }
}

std::string CsvTraceWriter::text() const {
    std::string text;
    for (const std::string& column : columns_) text.append(column) += ',';
    text.append(nameOf(Role::Detail)) += '\n';
    for (const Row& row : rows_)
        text.append(row.cells).append(columns_.size() - row.cellCount, ',').append(quoteCell(row.detail)) += '\n';
    return text;
}

}  // namespace holdcheck::readers
