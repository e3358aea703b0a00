#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/files.h"
#include "readers/config/config.h"
#include "readers/streams/input.h"
#include "readers/submit/job.h"
#include "readers/traces/read_traces.h"
#include "simulator/simulate_command.h"

namespace holdcheck::commands {

/// Names, each with the text of its value.
using Assignments = std::vector<std::pair<std::string, std::string>>;

/// Attributes to give a job. Each expression's text carries the name under which errors in it are reported.
using AttributeTexts = std::vector<std::pair<std::string, base::MappedText>>;

/// Throws InputError.
std::vector<readers::JobAttribute> attributesOf(const AttributeTexts& texts, const htcondor::Release& release);

/// Throws LimitError if a report that has `jobs` from `file` cannot take another.
void checkRoomInReport(std::size_t jobs, const base::Location& file);

/// The part of a request that all commands share: which pool, and how to read files.
struct PoolRequest {
    std::vector<htcondor::Release> releases;  ///< Empty if the caller named none.
    std::vector<std::string> configPaths;     ///< Files and config.d folders.
    Assignments macros;                       ///< No file can change these.
    bool useEnvironment = false;              ///< Whether `$ENV()` may read it.
    std::vector<std::string> accepted;        ///< Assumptions, by name or by kind.
    std::vector<std::string> allowedPaths;    ///< Inputs may name files under these, beside their own root.
    /// In place of the disk; `allowedPaths` then has no effect.
    std::shared_ptr<const base::Files> files;
    /// Hears remarks about the inputs as they arise, so that they are not lost if the command then fails.
    std::function<void(const base::Diagnostic&)> onNote;
};

/// What a suggested command has to repeat of the request.
simulator::PolicySources sourcesOf(const PoolRequest& request, const htcondor::Release& release);

/// A PoolRequest, ready to read files with. What is read with options() must not outlive it.
class PoolInputs {
public:
    /// Folders among `paths`, and among the configuration's, become roots.
    explicit PoolInputs(PoolRequest request, const std::vector<std::string>& paths = {});

    const PoolRequest& request() const { return request_; }
    /// Those named, or else the default one.
    std::vector<htcondor::Release> releases() const;
    htcondor::Release release() const { return releases().front(); }

    const base::Files& files() const { return *request_.files; }
    readers::ReadOptions options(const htcondor::Release& release) const;
    readers::Config config(const htcondor::Release& release) const;
    /// A log, a history or ads. From the disk it is streamed, so it may be of any size.
    readers::Input open(const std::string& path) const;
    /// readers::readTraces() in the same way. Its warnings go to say().
    void readTraces(const std::string& path, const readers::TraceOptions& options,
                    const std::function<void(readers::Trace)>& take);

    /// Passes remarks on, but not those that an earlier call made: inputs are read again for each release.
    void say(const std::vector<base::Diagnostic>& notes);

private:
    PoolRequest request_;
    std::set<std::string> said_;
};

}  // namespace holdcheck::commands
