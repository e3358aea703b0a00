// The writing side of AttemptRecords; joined_jobs.cpp reads them back.
#include "readers/traces/attempt_records.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "grammar/printer.h"
#include "readers/ads/syntaxes.h"
#include "readers/streams/lines.h"
#include "readers/traces/building.h"
#include "readers/traces/event_log.h"

namespace holdcheck::readers {
namespace {

using base::Diagnostic;
using evaluator::Ad;

void appendInNewSyntax(const Ad& ad, const htcondor::Release& release, std::string& text) {
    text += '[';
    for (evaluator::Slot slot = 0; slot < ad.slotCount(); ++slot) {
        const Ad::Attribute& attribute = ad.at(slot);
        if (!attribute.present || !std::ranges::all_of(ad.name(slot), base::isNameCharacter)) continue;
        text.append(ad.name(slot)) += '=';
        if (attribute.expression)
            text += grammar::print(attribute.expression->root, release, grammar::Syntax::New);
        else
            text += attribute.value.isString() ? newSyntaxString(attribute.value.string()) : print(attribute.value);
        text += ';';
    }
    text += ']';
}

}  // namespace

bool tellsOfAttempts(Input& input) {
    constexpr std::size_t kEnoughForARecord = std::size_t{64} * 1024;
    if (isTextEventLog(firstLines(input))) return true;
    Input start = Input::ofText(base::makeSource(input.name(), std::string(input.peek(kEnoughForARecord))));
    if (!AdFile::recognise(start)) return false;
    AdReader ads(std::move(start),
                 {.everything = false, .wanted = {"EventTypeNumber", "EpochWriteDate", "EpochAdType"}});
    while (ads.next()) {
        const AdDecoder& record = ads.record();
        if (record.damage() == nullptr)
            return record.ad().find("EventTypeNumber") != nullptr || isEpochRecord(record.ad(), record.banner());
    }
    return false;
}

AttemptRecords::AttemptRecords(AdOptions wanted) : wanted_(std::move(wanted)) {
    wanted_.wanted.insert(wanted_.wanted.end(), jobAdAttributes().begin(), jobAdAttributes().end());
    wanted_.wanted.emplace_back("EventTypeNumber");
}

void AttemptRecords::add(Input input, std::size_t file, const std::function<void(Diagnostic)>& skip) {
    lastTimes_.resize(std::max(lastTimes_.size(), file + 1));
    const auto number = static_cast<std::uint32_t>(file);
    LogClock clock;
    const auto addEvent = [&](const Ad& fields) {
        const std::optional<LogEvent> event = readLogEvent(fields, clock);
        if (!event) return false;
        lastTimes_[file] = event->time;
        const Header header{.time = event->time,
                            .file = number,
                            .kind = event->kind,
                            .hasYear = event->hasYear,
                            .hasZone = event->hasZone};
        if (event->concernsJob()) keep(event->cluster, event->proc, header, fields);
        return true;
    };
    if (isTextEventLog(firstLines(input))) return readTextEvents(input, addEvent, skip);

    for (AdReader ads(std::move(input), wanted_); ads.next();) {
        AdDecoder& record = ads.record();
        const Ad& ad = record.ad();
        const bool isEvent = record.damage() == nullptr && ad.find("EventTypeNumber") != nullptr;
        if (isEvent) record.decodeAlso(isFieldOfEvent);
        if (record.damage() != nullptr) {
            skip(*record.damage());
        } else if (isEvent) {
            if (!addEvent(ad)) skip(Diagnostic("this event lacks a job or a valid time").label(record.location()));
        } else if (!isEpochRecord(ad, record.banner())) {
            skip(Diagnostic("this record is of a whole job, in a file of attempts or events").label(record.location()));
        } else if (const std::optional<int> cluster = codeIn(ad, "ClusterId"); cluster && endsAttemptOfJob(ad)) {
            const std::int64_t written = dateOfEpochRecord(ad, record.banner()).value_or(0);
            keep(*cluster, codeIn(ad, "ProcId").value_or(0), {.time = written, .file = number, .isEpoch = true}, ad);
        }
    }
}

void AttemptRecords::keep(int cluster, int proc, Header header, const Ad& ad) {
    const auto [number, isNew] = index_.add(keyOfJobId(cluster, proc));
    Id& id = isNew ? ids_.emplace_back() : ids_[number];
    std::string bytes(sizeof header, 0);
    appendInNewSyntax(ad, wanted_.release, bytes);
    header.previous = id.last;
    header.size = static_cast<std::uint32_t>(bytes.size() - sizeof header);
    std::memcpy(bytes.data(), &header, sizeof header);
    id.cluster = cluster;
    id.proc = proc;
    id.last = spill_.append(bytes);
    ++id.records;
}

}  // namespace holdcheck::readers
