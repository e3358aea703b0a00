#pragma once

#include <functional>
#include <optional>

#include "readers/macros/macro_file.h"
#include "readers/submit/job_draft.h"
#include "readers/submit/queue.h"

namespace holdcheck::readers {

/// One reading of a submit description. Afterwards it still holds the macros, for the linter to look into.
class SubmitReader {
public:
    /// What to do after a job.
    enum class Next { Job, Item, QueueLine, Stop };
    using JobHandler = std::function<Next(Job)>;

    /// The arguments must outlive the reader.
    SubmitReader(const Config& config, const ReadOptions& options, Problems& problems);

    /// A description with no `queue` line makes one job.
    void read(const base::Location& text, const JobHandler& take);

    MacroExpander& expander() { return expander_; }
    /// Of the latest job, among those of its item.
    long long step() const { return step_; }
    /// For each `queue` line, how many definitions came before it.
    const std::vector<std::size_t>& queuedAt() const { return queuedAt_; }

private:
    std::optional<BuiltInMacro> builtIn(std::string_view name) const;
    bool makeJobs(const Queue& queue, const base::Location& place, const JobHandler& take);
    void setVariables(const Queue& queue, const QueueItem& item, const base::Location& place);
    void setVariable(const std::string& name, base::MappedText value, const base::Location& place);
    Job makeJob(const base::Location& place);

    const ReadOptions& options_;
    Problems& problems_;
    MacroTable table_;
    MacroExpander expander_;
    JobDraft draft_;
    std::string fileName_;
    std::vector<std::size_t> queuedAt_;
    std::optional<Job> firstOfCluster_;
    std::string executable_;
    int cluster_ = 1;
    int proc_ = 0;
    long long step_ = 0;
    long long row_ = 0;
    std::size_t jobCount_ = 0;
    std::size_t lastQueueLine_ = 0;
};

}  // namespace holdcheck::readers
