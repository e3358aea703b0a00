#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace holdcheck::readers {

/// Names, each with its value as `-long` would print it.
using PastedFields = std::vector<std::pair<std::string, std::string>>;

/// A `condor_q` or `condor_history` command line, which says what the lines under it mean.
class PastedQuery {
public:
    /// Nothing unless the line is such a command, with or without a prompt.
    static std::optional<PastedQuery> of(std::string_view line);

    /// What the command says of every job that it prints, such as that it is held.
    const PastedFields& implied() const { return implied_; }
    /// The job or cluster that it asks for; may be empty.
    const std::string& job() const { return job_; }
    /// Whether it prints bare values, as `-af` does.
    bool printsColumns() const { return !columns_.empty(); }
    /// The lines that one job takes.
    std::size_t linesPerJob() const { return has('n') ? columns_.size() : 1; }
    bool printsHeading() const { return has('h'); }

    /// The values in one job's lines, joined by tabs. Nothing if they do not fit the columns.
    std::optional<PastedFields> readRow(const std::string& written) const;
    /// What a user should know about columns that are not attributes.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    bool has(char option) const { return options_.find(option) != std::string::npos; }
    void addColumn(const std::string& written);
    std::optional<std::string> withoutLabels(std::string_view row) const;

    std::string options_;               ///< The letters after `-af:`.
    std::vector<std::string> columns_;  ///< Empty for one that is passed over.
    std::vector<std::string> labels_;   ///< Each column as it was written, if that is printed before its value.
    bool sumsCpu_ = false;
    std::string job_;
    PastedFields implied_;
    std::vector<std::string> notes_;
};

/// Whether the line heads the table that `condor_q -hold` prints.
bool isHeadingOfHeldJobs(std::string_view line);
/// Nothing unless the line is a row of that table.
std::optional<PastedFields> readHeldJob(std::string_view line);

}  // namespace holdcheck::readers
