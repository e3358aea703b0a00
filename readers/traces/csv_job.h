#pragma once

#include <optional>
#include <string>
#include <vector>

#include "readers/traces/budget.h"
#include "readers/traces/csv_cells.h"

namespace holdcheck::readers {

/// One row of the native CSV, with a cell for each column.
struct CsvRow {
    std::vector<CsvColumn> columns;
    std::vector<std::string> cells;
    char delimiter = ',';
    /// The column of each role that has a fixed name.
    std::array<std::optional<std::size_t>, kCsvRoleNames.size()> columnOfRole;

    /// Empty if there is no such column.
    std::string_view cell(CsvColumn::Role role) const;
    std::optional<int> integer(CsvColumn::Role role) const;
};

/// Makes a trace of the rows of one job. Errors are thrown as InputError, for the caller to give a place.
class CsvJob {
public:
    CsvJob(std::string job, TraceBudget& budget);

    void add(const CsvRow& row);
    Trace finish() &&;

private:
    void addTimeless(RowEvent event, const CsvRow& row);
    void addIdleEnd(RowEvent event, const CsvRow& row);
    void chooseAttempt(const CsvRow& row);
    void addSamples(Seconds time, const CsvRow& row);
    void addEvent(RowEvent event, Seconds time, const CsvRow& row);
    void addLead(RowEvent event, Seconds time);
    void endAttempt(RowEvent event, Seconds time);
    void finishAttempt();

    /// What is known of the attempt being read.
    struct Reading {
        AttemptClock clock;
        std::optional<Seconds> lastTime;
        std::optional<Seconds> idleTime;
        std::optional<RowEvent> end;
        bool isSuspended = false;
        bool isHeld = false;
        std::vector<std::optional<std::size_t>> seriesOfColumn;
    };

    Trace trace_;
    TraceBudget& budget_;
    int attemptNumber_ = 1;
    Reading reading_;
};

}  // namespace holdcheck::readers
