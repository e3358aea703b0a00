#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/mapped_text.h"
#include "readers/macros/read_options.h"

namespace holdcheck::readers {

struct DaemonMaps;
class MacroExpander;
class MacroTable;
class Problems;

/// Whose view of the configuration: `SCHEDD.X` overrides `X` for the schedd.
enum class Daemon { None, Schedd, Shadow, Startd, Starter };

/// `SCHEDD` and so on; empty for none.
std::string_view nameOf(Daemon daemon);
/// `SCHEDD.X` as `X` and its daemon. Any other name stays whole.
std::pair<std::string_view, Daemon> splitDaemonPrefix(std::string_view name);

/// A pool's configuration, merged as HTCondor merges it, over the built-in defaults of one release.
class Config {
public:
    /// The defaults alone.
    explicit Config(const htcondor::Release& release = {});
    /// Reads files and config.d folders in order. Throws InputError if HTCondor would refuse them.
    static Config read(const std::vector<std::string>& paths, const ReadOptions& options);
    static Config read(const std::vector<base::SourcePtr>& sources, const ReadOptions& options);
    /// The same files, and then `more`, with other options.
    Config reread(const ReadOptions& options, const std::vector<base::SourcePtr>& more = {}) const;

    /// The knob, expanded, or else the value that the daemon falls back on; nothing if there is neither.
    std::optional<base::MappedText> lookup(std::string_view knob, Daemon daemon = Daemon::None) const;
    /// The same from an expander() of this configuration, which collects notes and counts the work of all its look-ups.
    static std::optional<base::MappedText> lookup(std::string_view knob, MacroExpander& expander);
    /// Whether a file, not a default, set the knob.
    bool isSet(std::string_view knob, Daemon daemon = Daemon::None) const;
    /// Whether it was read on past errors, with holes for what is not known.
    bool isTolerant() const;
    /// What was skipped, such as a piped include.
    const std::vector<base::Diagnostic>& notes() const;

    /// The maps that `userMap` has in that daemon.
    const DaemonMaps& maps(Daemon daemon) const;

    /// Every definition that was read.
    const MacroTable& table(Daemon daemon = Daemon::None) const;
    /// Expands knobs as `condor_config_val` does. It must not outlive the configuration.
    MacroExpander expander(Daemon daemon, Problems& problems) const;
    /// The files that were read, those that others name excepted.
    const std::vector<base::SourcePtr>& sources() const;

    /// Whether the two are copies of one reading.
    bool isSameAs(const Config& other) const { return state_ == other.state_; }

private:
    struct State;
    std::shared_ptr<const State> state_;
};

/// Throws InputError if the value of `knob` holds a tag of a Jinja or ERB template.
void requireFilledIn(const base::MappedText& value, std::string_view knob);

/// The files of a config.d folder in the order that HTCondor reads them, less those that it passes over.
std::vector<std::string> configFilesIn(const std::string& folder, const base::Files& files);

}  // namespace holdcheck::readers
