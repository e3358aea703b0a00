#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "readers/streams/cells.h"
#include "readers/streams/lines.h"
#include "readers/traces/building.h"
#include "readers/traces/csv_job.h"
#include "readers/traces/formats.h"

namespace holdcheck::readers {
namespace {

using base::Diagnostic;
using base::InputError;

class NativeCsvReader {
public:
    NativeCsvReader(TraceReading& reading, CsvHeading heading) : reading_(reading), lines_(reading.input) {
        row_.delimiter = heading.delimiter;
        while (lines_.number() + 1 < heading.line) lines_.next();
        nextRow();
        heading_ = row_.cells;
        row_.columns = readCsvColumns(heading_, lines_.location(), reading.options, reading.warnings);
        for (std::size_t at = 0; at < row_.columns.size(); ++at)
            if (const auto role = static_cast<std::size_t>(row_.columns[at].role); role < row_.columnOfRole.size())
                row_.columnOfRole[role] = at;
        while (!row_.columns.empty() && row_.columns.back().name.empty()) row_.columns.pop_back();
    }

    void readAll() {
        while (nextRow()) {
            // Files that were joined repeat their heading.
            if (row_.cells == heading_) continue;
            try {
                checkWidth();
                addRow();
            } catch (const InputError& error) {
                if (error.diagnostic().location()) throw;
                throw InputError(Diagnostic(error.diagnostic()).label(lines_.location()));
            }
        }
        for (CsvJob& job : jobs_) reading_.take(std::move(job).finish());
    }

private:
    /// Skips comments and empty rows.
    bool nextRow() {
        while (lines_.next()) {
            if (isCsvComment(lines_.text())) continue;
            row_.cells.clear();
            if (!splitCells(lines_.text(), row_.delimiter, row_.cells)) finishQuotedRow();
            if (!std::ranges::all_of(row_.cells, &std::string::empty)) return true;
        }
        return false;
    }

    void finishQuotedRow() {
        const base::Location start = lines_.location();
        std::size_t size = 0;
        do {
            if (!lines_.next()) throw InputError("a quote in this row is never closed", start);
            base::kRecordSize.check(size += lines_.text().size() + 1, start);
        } while (!splitCells(lines_.text(), row_.delimiter, row_.cells, true));
    }

    void checkWidth() {
        while (row_.cells.size() > row_.columns.size() && row_.cells.back().empty()) row_.cells.pop_back();
        if (row_.cells.size() == row_.columns.size()) return;
        Diagnostic error(fmt::format("this row has {}, but the heading has {}",
                                     base::counted(std::ssize(row_.cells), "cell"), row_.columns.size()));
        error.help(row_.cells.size() < row_.columns.size() ? "give every column a cell, empty if there is no new sample"
                                                           : "put quotes around a cell that holds the separator");
        throw InputError(error);
    }

    /// A row with an empty `job` cell belongs to the job above it.
    void addRow() {
        if (const std::string_view cell = row_.cell(CsvColumn::Role::Job);
            !jobCell_ || (!cell.empty() && cell != *jobCell_)) {
            jobCell_ = cell;
            job_ = wantedJob(readTextCell(cell));
        }
        if (job_ != nullptr) job_->add(row_);
    }

    CsvJob* wantedJob(const std::string& name) {
        if (!isWantedJob(name, reading_.options.job)) return nullptr;
        CsvJob*& job = jobsByName_[name];
        if (job == nullptr) job = &jobs_.emplace_back(name, reading_.budget);
        return job;
    }

    TraceReading& reading_;
    InputLines lines_;
    std::vector<std::string> heading_;
    CsvRow row_;
    std::deque<CsvJob> jobs_;
    std::unordered_map<std::string, CsvJob*> jobsByName_;
    std::optional<std::string> jobCell_;
    CsvJob* job_ = nullptr;
};

}  // namespace

void readNativeCsv(TraceReading& reading, CsvHeading heading) { NativeCsvReader(reading, heading).readAll(); }

}  // namespace holdcheck::readers
