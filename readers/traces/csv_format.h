#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "htcondor/attributes.h"
#include "readers/traces/read_traces.h"

// The columns and events of the native CSV, for its reader and its writer.
namespace holdcheck::readers {

/// What the `event` cell of a row says. The first seven are in the order of TraceEvent::Kind.
enum class RowEvent {
    Suspend,
    Resume,
    Evict,
    Hold,
    Release,
    Remove,
    Checkpoint,
    Idle,
    InputStart,
    Exit,
    OutputEnd,
    Unknown,
    RemovedIdle,
    UnknownIdle,
    Submit,
    Sparse,
    Note
};

inline constexpr std::array<std::string_view, 17> kRowEventNames{
    "suspend", "resume",     "evict",   "hold",         "release",      "remove", "checkpoint", "idle", "input-start",
    "exit",    "output-end", "unknown", "removed-idle", "unknown-idle", "submit", "sparse",     "note"};

struct CsvColumn {
    /// Those before Attribute have a fixed name.
    enum class Role {
        Job,
        Attempt,
        Time,
        Event,
        Detail,
        ExitCode,
        ExitSignal,
        HoldCode,
        HoldSubcode,
        HoldReason,
        Attribute,
        Ignored
    };

    Role role = Role::Ignored;
    std::string name;
    const htcondor::AttributeInfo* info = nullptr;  ///< Null if HTCondor has no such attribute.
};

inline constexpr std::array<std::string_view, 10> kCsvRoleNames{
    "job",       "attempt", "time", "event", "detail", "ExitCode", "ExitSignal", "HoldReasonCode", "HoldReasonSubCode",
    "HoldReason"};

inline std::string_view nameOf(RowEvent event) { return kRowEventNames[static_cast<std::size_t>(event)]; }
inline std::string_view nameOf(CsvColumn::Role role) { return kCsvRoleNames[static_cast<std::size_t>(role)]; }

struct CsvHeading {
    std::size_t line = 0;  ///< From 1; titles may stand above it.
    char delimiter = ',';
};

/// The first of `lines` that names a `time` column.
std::optional<CsvHeading> findCsvHeading(const std::vector<std::string_view>& lines);

/// Throws InputError.
std::vector<CsvColumn> readCsvColumns(const std::vector<std::string>& cells, const base::Location& place,
                                      const TraceOptions& options, std::vector<base::Diagnostic>& warnings);

/// Also the fence around a table that was copied from Markdown.
bool isCsvComment(std::string_view line);

}  // namespace holdcheck::readers
