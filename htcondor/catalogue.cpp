#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "htcondor/attribute_meanings.h"
#include "htcondor/attributes.h"
#include "htcondor/hold_codes.h"

namespace holdcheck::htcondor {
namespace {

constexpr std::string_view kAttributeTable =
#include "attributes.tsv.inc"
    ;
constexpr std::string_view kHoldCodeTable =
#include "hold_codes.tsv.inc"
    ;

/// The rows under the heading, each padded to `columns` cells.
std::vector<std::vector<std::string_view>> tableRows(std::string_view table, std::size_t columns) {
    std::vector<std::vector<std::string_view>> rows;
    for (std::string_view line : base::splitWords(table.substr(table.find('\n')), "\n")) {
        for (std::string_view& cell : rows.emplace_back(columns)) {
            cell = line.substr(0, line.find('\t'));
            line.remove_prefix(std::min(line.size(), cell.size() + 1));
        }
    }
    return rows;
}

// The words of each column, in the order of its enum.
// clang-format off
constexpr std::string_view kKindWords[] = {"", "date", "cpu time", "cpu load", "gpu use", "memory use", "disk use",
    "exit status", "request", "provision", "hold reason", "committed time"};
constexpr std::string_view kTypeWords[] = {"", "int", "real", "bool", "string", "list", "classad", "any"};
constexpr std::string_view kUnitWords[] = {"", "s", "weighted s", "epoch s", "count", "bytes", "KiB", "MiB", "MB",
    "cores", "GPUs"};
constexpr std::string_view kDefinedFromWords[] = {"", "never", "never guaranteed", "submit", "while running",
    "while held", "exit", "completion", "removal", "first update", "first status change", "first start", "second start",
    "first execute", "first queue write", "first attempt end", "first eviction", "first hold", "first release"};
constexpr std::string_view kUpdatedByWords[] = {"", "none", "user", "user, schedd (retry)", "schedd", "shadow",
    "schedd, shadow", "schedd, starter", "starter update", "the job"};
constexpr std::string_view kLifetimeWords[] = {"", "constant", "current", "per attempt", "cumulative",
    "peak per attempt", "peak over all attempts"};
// clang-format on

template <class Column, std::size_t count>
void readCell(std::string_view cell, const std::string_view (&words)[count], Column& value) {
    const std::string_view* found = std::ranges::find(words, cell);
    if (found == std::end(words)) throw std::logic_error("attributes.tsv has an unknown word: " + std::string(cell));
    value = static_cast<Column>(found - words);
}

/// `>=0`, `>0`, `1..7` or a list of values and ranges, of which only the outer ends are kept.
void readRange(std::string_view cell, AttributeInfo& info) {
    const std::vector<std::string_view> ends = base::splitWords(cell, ">=., ");
    if (ends.empty()) return;
    const bool isOpen = cell.starts_with('>');
    info.least = base::toInteger(ends.front()).value() + (isOpen && !cell.starts_with(">=") ? 1 : 0);
    if (!isOpen) info.greatest = base::toInteger(ends.back()).value();
}

AttributeInfo attributeOfRow(const std::vector<std::string_view>& row) {
    AttributeInfo info{.name = row[0], .since = Version::parse(row[8]), .note = row[9]};
    readCell(row[1], kKindWords, info.kind);
    readCell(row[2], kTypeWords, info.type);
    readCell(row[3], kUnitWords, info.unit);
    readRange(row[4], info);
    readCell(row[5], kDefinedFromWords, info.definedFrom);
    readCell(row[6], kUpdatedByWords, info.updatedBy);
    readCell(row[7], kLifetimeWords, info.lifetime);
    return info;
}

/// Before 9.11.1 the code told which side had failed. A sender that is at fault says why after the receiver's address.
std::optional<int> codeOfOldTransferReason(std::string_view reason) {
    using namespace hold_code;
    constexpr std::string_view kFailure = " failed to send file(s) to ";
    const std::size_t failure = reason.find(kFailure);
    const std::size_t addressEnd =
        failure == std::string_view::npos ? failure : reason.find(' ', failure + kFailure.size());
    if (addressEnd == std::string_view::npos) return std::nullopt;
    if (reason.find("max total upload bytes exceeded") != std::string_view::npos) return kInputTooLarge;
    if (reason.find("max total download bytes exceeded") != std::string_view::npos) return kOutputTooLarge;
    return reason[addressEnd - 1] == ':' ? kTransferInputError : kTransferOutputError;
}

bool isAttributePattern(const AttributeInfo& info) { return info.name.find('<') != std::string_view::npos; }

}  // namespace

std::string_view nameOf(AttributeKind kind) { return kKindWords[static_cast<std::size_t>(kind)]; }
std::string_view nameOf(AttributeType type) { return kTypeWords[static_cast<std::size_t>(type)]; }
std::string_view nameOf(AttributeUnit unit) { return kUnitWords[static_cast<std::size_t>(unit)]; }
std::string_view nameOf(DefinedFrom moment) { return kDefinedFromWords[static_cast<std::size_t>(moment)]; }
std::string_view nameOf(UpdatedBy writer) { return kUpdatedByWords[static_cast<std::size_t>(writer)]; }
std::string_view nameOf(Lifetime lifetime) { return kLifetimeWords[static_cast<std::size_t>(lifetime)]; }

const std::vector<AttributeInfo>& attributeCatalogue() {
    static const std::vector<AttributeInfo> catalogue = [] {
        std::vector<AttributeInfo> all;
        for (const auto& row : tableRows(kAttributeTable, 10)) all.push_back(attributeOfRow(row));
        return all;
    }();
    return catalogue;
}

const AttributeInfo* findAttribute(std::string_view name) {
    static const base::NameMap<const AttributeInfo*> byName = [] {
        base::NameMap<const AttributeInfo*> all;
        for (const AttributeInfo& info : attributeCatalogue()) all.emplace(info.name, &info);
        return all;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

const AttributeInfo* findAttributePattern(std::string_view name) {
    static const std::vector<const AttributeInfo*> patterns = [] {
        std::vector<const AttributeInfo*> all;
        for (const AttributeInfo& info : attributeCatalogue()) {
            if (isAttributePattern(info)) all.push_back(&info);
        }
        return all;
    }();
    for (const AttributeInfo* info : patterns) {
        const std::string_view prefix = info->name.substr(0, info->name.find('<'));
        const std::string_view suffix = info->name.substr(info->name.rfind('>') + 1);
        if (name.size() > prefix.size() + suffix.size() && base::startsWithName(name, prefix) &&
            base::endsWithName(name, suffix))
            return info;
    }
    return nullptr;
}

const AttributeInfo* findAttributeOrPattern(std::string_view name) {
    const AttributeInfo* info = findAttribute(name);
    return info != nullptr ? info : findAttributePattern(name);
}

std::string_view meaningOfAttribute(std::string_view name) {
    static const base::NameMap<std::string_view> byName = [] {
        base::NameMap<std::string_view> all;
        for (const auto& row : tableRows(kAttributeTable, 11)) all.emplace(row.front(), row.back());
        return all;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? std::string_view() : found->second;
}

AttributeKind kindOfAttribute(std::string_view name) {
    const AttributeInfo* info = findAttribute(name);
    return info != nullptr ? info->kind : AttributeKind::Other;
}

const std::vector<std::string_view>& attributeNames() {
    static const std::vector<std::string_view> names = [] {
        std::vector<std::string_view> all;
        for (const AttributeInfo& info : attributeCatalogue()) {
            if (!isAttributePattern(info)) all.push_back(info.name);
        }
        return all;
    }();
    return names;
}

const std::vector<HoldCodeInfo>& holdCodes() {
    static const std::vector<HoldCodeInfo> codes = [] {
        std::vector<HoldCodeInfo> all;
        for (const auto& row : tableRows(kHoldCodeTable, 5))
            all.push_back({static_cast<int>(base::toInteger(row[0]).value()), row[1], row[2], row[3], row[4]});
        return all;
    }();
    return codes;
}

const HoldCodeInfo* findHoldCode(long long code) {
    const auto found = std::ranges::find(holdCodes(), code, &HoldCodeInfo::code);
    return found == holdCodes().end() ? nullptr : &*found;
}

std::optional<int> holdCodeOfReason(std::string_view reason) {
    using namespace hold_code;
    constexpr int kCannotOpenUserLog = 22;
    constexpr int kSingularityTestFailed = 45;
    if (reason.starts_with("The job attribute ") && reason.ends_with("' evaluated to UNDEFINED"))
        return kJobPolicyUndefined;
    // The machine's name comes before what its starter says.
    const std::size_t colon = reason.starts_with("Error from ") ? reason.find(": ") : std::string_view::npos;
    if (colon != std::string_view::npos) reason.remove_prefix(colon + 2);
    if (reason.starts_with("STARTER at ") || reason.starts_with("SHADOW at ")) return codeOfOldTransferReason(reason);
    if (reason.starts_with("Failed to open '") && reason.find("' as standard ") != std::string_view::npos)
        return reason.find("' as standard input") != std::string_view::npos ? kCannotOpenInput : kCannotOpenOutput;
    // A long name of a machine leaves little room in the table of `condor_q -hold`.
    constexpr std::size_t kShortestCut = 12;
    const bool mayBeCut = colon != std::string_view::npos && reason.size() >= kShortestCut;
    for (const auto& [start, code] : {std::pair<std::string_view, int>("The job attribute PeriodicHold ", kJobPolicy),
                                      {"The job attribute OnExitHold ", kJobPolicy},
                                      {"The system macro SYSTEM_PERIODIC_HOLD", kSystemPolicy},
                                      {"The job exceeded allowed job duration", kJobDurationExceeded},
                                      {"The job exceeded allowed execute duration", kExecuteDurationExceeded},
                                      {"via condor_hold", kUserRequest},
                                      {"submitted on hold", kSubmittedOnHold},
                                      {"Spooling input data files", kSpoolingInput},
                                      {"Cannot access initial working directory ", kBadWorkingFolder},
                                      {"Failed to initialize user log", kCannotOpenUserLog},
                                      {"Job has gone over ", kOutOfResources},
                                      {"Docker job has gone over ", kOutOfResources},
                                      {"Job has encountered an out-of-memory event", kOutOfResources},
                                      {"Job has exceeded allocated disk", kOutOfResources},
                                      {"Job has exceeded request_disk", kOutOfResources},
                                      {"Failed to execute ", kFailedToExecute},
                                      {"Error running docker job: ", kFailedToExecute},
                                      {"Singularity test failed", kSingularityTestFailed},
                                      {"Transfer input files failure", kTransferInputError},
                                      {"Transfer output files failure", kTransferOutputError}}) {
        if (reason.starts_with(start) || (mayBeCut && start.starts_with(reason))) return code;
    }
    return std::nullopt;
}

}  // namespace holdcheck::htcondor
