#pragma once

#include <string>
#include <string_view>

#include "readers/traces/ad_values.h"
#include "readers/traces/trace.h"

// What the readers of every format share as they put a Trace together.
namespace holdcheck::readers {

inline constexpr std::string_view kUserCpu = "RemoteUserCpu";
inline constexpr std::string_view kSystemCpu = "RemoteSysCpu";

bool isCpuTime(std::string_view attribute);
/// Whether the attribute is one of the peaks of memory, each new value of which an event log has.
bool isMemoryPeak(std::string_view attribute);
/// Whether HTCondor sets the attribute when the job is submitted and then leaves it alone. True of users' own.
bool isSubmitTimeAttribute(std::string_view attribute);
/// Whether the starter measures the attribute, rather than HTCondor working it out from others.
bool isMeasuredUsage(std::string_view attribute);

/// Every job has `MinHosts`, and nobody who picks attributes picks that one.
inline bool isWholeAd(const evaluator::Ad& ad) { return ad.find("MinHosts") != nullptr; }

/// Whether a policy made a hold or eviction of this code. The policy under test decides those, so they are no events.
bool isPolicyCode(long long code);
/// Whether the code is of a hold that the execute side asked for. An eviction may have one too.
bool isMachineHoldCode(long long code);
/// Whether the reason is the one that HTCondor gives when a policy has none of its own.
bool isReasonOfPolicy(std::string_view reason);
/// Whether a release or remove with this reason was made by a person, or by DAGMan for one.
bool isByHand(std::string_view reason);

/// Whether `job` is the one that `--job` asked for, or in that cluster. Every job is, if none was asked for.
bool isWantedJob(std::string_view job, std::string_view wanted);

inline std::uint64_t keyOfJobId(long long cluster, long long proc) {
    return static_cast<std::uint64_t>(cluster) << 32 | static_cast<std::uint32_t>(proc);
}

/// A sample at the time of the last replaces it.
void addSample(Series& series, Seconds time, evaluator::Value value);
/// Adds the series if it is new.
Series& seriesOf(Attempt& attempt, std::string_view attribute);
/// Null if absent.
const Series* findSeries(const Attempt& attempt, std::string_view attribute);

/// Says that the attempt used so much CPU time by then. Ignored if more was used earlier.
void addCpuSample(Attempt& attempt, std::string_view attribute, Seconds time, double seconds);
/// Whether a peak over all attempts is new, and not just the old one as the schedd rounded it up.
bool isNewPeak(double reported, double oldPeak);

/// Whether an event of the attempt left the job in the queue, held or idle.
bool canBeRemovedAfter(const Attempt& attempt);

/// Notes that the latest attempt's record ends because `what` happened, such as "a policy held the real job".
void noteEndOfRecord(Trace& trace, std::string_view what);
/// Notes an attempt that ended with no CPU time measured.
void noteZeroCpu(Trace& trace);
/// Adds a note that is not there yet.
void addNote(Trace& trace, std::string note);

}  // namespace holdcheck::readers
