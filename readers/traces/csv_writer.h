#pragma once

#include <string>
#include <vector>

#include "readers/traces/trace.h"

namespace holdcheck::readers {

/// Writes traces as the native CSV, which readTraces() reads back as the same traces. No cell is a formula.
class CsvTraceWriter {
public:
    CsvTraceWriter();

    void add(const Trace& trace);
    std::string text() const;

private:
    /// Columns are added as jobs need them, so a row is padded only at the end.
    struct Row {
        std::string cells;
        std::size_t cellCount = 0;
        std::string detail;
    };
    struct Line;

    void addAttempt(const std::string& job, std::size_t number, const Attempt& attempt);
    void addRow(const std::vector<std::string>& cells, std::string detail);
    void setCell(Line& line, std::string_view column, std::string text);

    std::vector<std::string> columns_;
    base::NameMap<std::size_t> columnsByName_;
    std::vector<Row> rows_;
};

}  // namespace holdcheck::readers
