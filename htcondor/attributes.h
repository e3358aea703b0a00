#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "htcondor/release.h"

namespace holdcheck::htcondor {

// The columns of attributes.tsv. The first value of each stands for an empty cell; catalogue.cpp has the words.

/// The families of attributes that some code treats alike.
enum class AttributeKind : std::uint8_t {
    Other,
    Date,
    CpuTime,
    CpuLoad,
    GpuUse,
    MemoryUse,
    DiskUse,
    ExitStatus,
    Request,
    Provision,
    HoldReason,  ///< The text, code and subcode of the present hold.
    CommittedTime,
};

enum class AttributeType : std::uint8_t { Undescribed, Integer, Real, Boolean, String, List, Ad, Any };

enum class AttributeUnit : std::uint8_t {
    None,
    Seconds,
    WeightedSeconds,
    EpochSeconds,
    Count,
    Bytes,
    KiB,
    MiB,
    MB,
    Cores,
    Gpus,
};

enum class DefinedFrom : std::uint8_t {
    Undescribed,
    Never,
    NeverGuaranteed,
    Submit,
    WhileRunning,
    WhileHeld,
    Exit,
    Completion,
    Removal,
    FirstUpdate,
    FirstStatusChange,
    FirstStart,
    SecondStart,
    FirstExecute,
    FirstQueueWrite,
    FirstAttemptEnd,
    FirstEviction,
    FirstHold,
    FirstRelease,
};

enum class UpdatedBy : std::uint8_t {
    Undescribed,
    Nobody,
    User,
    UserOrRetry,
    Schedd,
    Shadow,
    ScheddAndShadow,
    ScheddAndStarter,
    StarterUpdate,
    Job,
};

enum class Lifetime : std::uint8_t {
    Undescribed,
    Constant,
    Current,
    PerAttempt,
    Cumulative,
    PeakPerAttempt,
    PeakOverAllAttempts,
};

/// The words of attributes.tsv, for messages and docs.
std::string_view nameOf(AttributeKind kind);
std::string_view nameOf(AttributeType type);
std::string_view nameOf(AttributeUnit unit);
std::string_view nameOf(DefinedFrom moment);
std::string_view nameOf(UpdatedBy writer);
std::string_view nameOf(Lifetime lifetime);

/// One row of attributes.tsv: what HTCondor's job ad can hold. Attributes that matter little to policy have a name
/// only.
struct AttributeInfo {
    std::string_view name;  ///< May be a pattern such as `Request<Name>`.
    AttributeKind kind{};
    AttributeType type{};
    AttributeUnit unit{};
    std::optional<std::int64_t> least;  ///< The range, ends included.
    std::optional<std::int64_t> greatest;
    DefinedFrom definedFrom{};
    UpdatedBy updatedBy{};
    Lifetime lifetime{};
    std::optional<Version> since;
    std::string_view note;

    bool isDescribed() const { return type != AttributeType::Undescribed; }
    bool existsIn(const Release& release) const { return !since || release.includes(*since); }
};

inline bool isDate(const AttributeInfo& info) { return info.kind == AttributeKind::Date; }
inline bool isCpuTime(const AttributeInfo& info) { return info.kind == AttributeKind::CpuTime; }
inline bool isCpuFigure(const AttributeInfo& info) { return isCpuTime(info) || info.kind == AttributeKind::CpuLoad; }
inline bool isMemoryUse(const AttributeInfo& info) { return info.kind == AttributeKind::MemoryUse; }
inline bool isDiskUse(const AttributeInfo& info) { return info.kind == AttributeKind::DiskUse; }
inline bool isExitStatus(const AttributeInfo& info) { return info.kind == AttributeKind::ExitStatus; }
inline bool isRequest(const AttributeInfo& info) { return info.kind == AttributeKind::Request; }
inline bool isDuration(const AttributeInfo& info) {
    return info.unit == AttributeUnit::Seconds || info.unit == AttributeUnit::WeightedSeconds;
}
/// Of memory or disk, whether used, requested or provided.
inline bool isSize(const AttributeInfo& info) {
    return info.unit == AttributeUnit::KiB || info.unit == AttributeUnit::MiB;
}
inline bool isPeak(const AttributeInfo& info) {
    return info.lifetime == Lifetime::PeakPerAttempt || info.lifetime == Lifetime::PeakOverAllAttempts;
}
/// It exists only while the job runs, or only while it is held.
inline bool isTiedToStatus(const AttributeInfo& info) {
    return info.definedFrom == DefinedFrom::WhileRunning || info.definedFrom == DefinedFrom::WhileHeld;
}

const std::vector<AttributeInfo>& attributeCatalogue();
/// By name, ignoring case; patterns are not tried. Null if HTCondor has no such attribute.
const AttributeInfo* findAttribute(std::string_view name);
/// The pattern, such as `MachineAttr<X><N>`, that `name` fits. Null if none.
const AttributeInfo* findAttributePattern(std::string_view name);
const AttributeInfo* findAttributeOrPattern(std::string_view name);
/// Other if HTCondor has no such attribute.
AttributeKind kindOfAttribute(std::string_view name);
/// Every name but the patterns, for spelling suggestions.
const std::vector<std::string_view>& attributeNames();

}  // namespace holdcheck::htcondor
