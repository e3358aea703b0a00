#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grammar/parser.h"
#include "readers/ads/syntaxes.h"
#include "readers/streams/lines.h"
#include "readers/traces/event_log.h"

namespace holdcheck::readers {
namespace {

using base::toInteger;
using evaluator::Value;

/// `005 (018.000.000) 2024-07-11 10:30:00 Job terminated.`
struct EventHeading {
    long long number = 0;
    long long cluster = 0;
    long long proc = 0;
    std::string_view time;
    std::string_view text;
};

std::optional<EventHeading> readEventHeading(std::string_view line) {
    line = trimPasted(line);
    if (line.size() < 5 || line.substr(3, 2) != " (") return std::nullopt;
    const std::size_t close = line.find(") ");
    if (close == std::string_view::npos) return std::nullopt;
    const std::vector<std::string_view> id = base::splitWords(line.substr(5, close - 5), ".");
    const std::optional<long long> number = toInteger(line.substr(0, 3));
    if (!number || id.size() != 3 || !toInteger(id[0]) || !toInteger(id[1])) return std::nullopt;
    const std::string_view rest = base::trim(line.substr(close + 2));
    std::string_view text = rest;
    takeTimestamp(text);
    return EventHeading{*number, *toInteger(id[0]), *toInteger(id[1]), rest.substr(0, rest.size() - text.size()),
                        base::trim(text)};
}

/// Turns the lines of one event into the fields that an XML or JSON log would have.
class EventText {
public:
    const evaluator::Ad& fields() const { return fields_; }

    void start(const EventHeading& heading) {
        constexpr evaluator::Slot kMostRememberedNames = 500;
        if (fields_.slotCount() > kMostRememberedNames) fields_ = {};
        for (evaluator::Slot slot = 0; slot < fields_.slotCount(); ++slot) fields_.erase(slot);
        kind_ = static_cast<Kind>(heading.number);
        bodyLines_ = 0;
        tableHeading_.clear();
        fields_.set("EventTypeNumber", Value::ofInteger(heading.number));
        fields_.set("Cluster", Value::ofInteger(heading.cluster));
        fields_.set("Proc", Value::ofInteger(heading.proc));
        setText("EventTime", heading.time);
        if (kind_ == Kind::ImageSize) setNumberAfter("Size", heading.text, "updated: ");
        if (kind_ == Kind::Evicted) setNumberAfter("ReasonCode", heading.text, " Code ");
        if (kind_ == Kind::Evicted) setNumberAfter("ReasonSubCode", heading.text, " Subcode ");
        if (kind_ == Kind::FileTransfer) setTransferType(heading.text);
    }

    void addLine(std::string_view written) {
        const std::string_view line = base::trim(written);
        if (line.empty()) return;
        const bool isFirst = bodyLines_++ == 0;
        switch (kind_) {
        case Kind::Execute:
        case Kind::AdInformation: return addAssignment(line);
        case Kind::ImageSize: return addLabelledSize(line);
        case Kind::Evicted:
        case Kind::Terminated: return addEndingLine(line);
        case Kind::RemoteError:
        case Kind::Held:
            if (isFirst) return setText("HoldReason", line);
            if (!line.starts_with("Code ")) break;
            setNumberAfter("HoldReasonCode", line, "Code ");
            return setNumberAfter("HoldReasonSubCode", line, "Subcode ");
        default:
            if (isFirst) setText("Reason", line);
        }
    }

private:
    using Kind = LogEvent::Kind;

    void setText(std::string_view name, std::string_view text) {
        fields_.set(name, Value::ofString(std::string(text)));
    }

    void setNumberAfter(std::string_view name, std::string_view line, std::string_view label) {
        const std::size_t at = line.find(label);
        if (at == std::string_view::npos) return;
        line.remove_prefix(at + label.size());
        if (const std::optional<long long> number = toInteger(line.substr(0, line.find_first_of(" )"))))
            fields_.set(name, Value::ofInteger(*number));
    }

    void setTransferType(std::string_view text) {
        const int step = text.starts_with("Entered") ? 1 : text.starts_with("Started") ? 2 : 3;
        fields_.set("Type", Value::ofInteger(text.find("output") == std::string_view::npos ? step : step + 3));
    }

    void addAssignment(std::string_view line) {
        const std::optional<AdField> field = splitAssignment(line);
        // Event 028 repeats the heading, with a year that the other events may lack.
        if (!field || fields_.find(field->name) != nullptr) return;
        if (const std::optional<grammar::Literal> literal = grammar::readPlainLiteral(field->text))
            fields_.set(field->name, Value::ofLiteral(*literal));
    }

    /// `3008  -  ResidentSetSize of job (KB)`
    void addLabelledSize(std::string_view line) {
        const std::vector<std::string_view> words = base::splitWords(line, " \t");
        if (words.size() > 2 && words[1] == "-") setNumberAfter(words[2], words[0], "");
    }

    void addEndingLine(std::string_view line) {
        if (!tableHeading_.empty()) return addResourceRow(line);
        if (line.starts_with("Partitionable Resources")) tableHeading_ = line.substr(line.find(':') + 1);
        if (line.ends_with("Run Remote Usage")) setText("RunRemoteUsage", line.substr(0, line.find(" -")));
        if (line.ends_with("Total Remote Usage")) setText("TotalRemoteUsage", line.substr(0, line.find(" -")));
        // Older releases write the reason with nothing in front.
        if (base::isLetter(line.front()) && !line.starts_with("Usr ") && tableHeading_.empty())
            setText("Reason", line.substr(line.starts_with("Reason: ") ? line.find(' ') + 1 : 0));
        if (!line.starts_with('(')) return;
        if (line.ends_with("was requeued")) fields_.set("TerminatedAndRequeued", Value::ofBoolean(true));
        if (line.find("ormal termination") != std::string_view::npos)
            fields_.set("TerminatedNormally", Value::ofBoolean(line.starts_with("(1)")));
        setNumberAfter("ReturnValue", line, "(return value ");
        setNumberAfter("TerminatedBySignal", line, "(signal ");
    }

    /// `Memory (MB) :  3  2048  2048`, where the usage may be blank.
    void addResourceRow(std::string_view line) {
        const std::size_t colon = line.find(':');
        if (colon == std::string_view::npos) return;
        const std::string_view resource = line.substr(0, line.find_first_of(" :"));
        const std::string_view row = line.substr(colon + 1);
        std::vector<std::string_view> cells = base::splitWords(row, " \t");
        cells.erase(std::ranges::find_if(cells, [](std::string_view cell) { return !base::toReal(cell); }),
                    cells.end());
        if (cells.empty()) return;
        // Cells end under their headings, unless mail has squeezed the spaces out.
        const bool isSqueezed = tableHeading_.find("  ") == std::string::npos;
        const auto firstCellStart = static_cast<std::size_t>(cells.front().data() - row.data());
        if (isSqueezed ? cells.size() == 2 : firstCellStart > tableHeading_.find("Usage") + 5)
            cells.insert(cells.begin(), "");
        const bool isAverage = line.substr(0, colon).find("(Average)") != std::string_view::npos;
        const std::array names{fmt::format("{}{}Usage", resource, isAverage ? "Average" : ""),
                               fmt::format("Request{}", resource), std::string(resource)};
        for (std::size_t at = 0; at < std::min(cells.size(), names.size()); ++at)
            if (const std::optional<double> number = base::toReal(cells[at]))
                fields_.set(names[at], Value::ofReal(*number));
    }

    evaluator::Ad fields_;
    Kind kind_ = Kind::Submit;
    std::size_t bodyLines_ = 0;
    std::string tableHeading_;  ///< What follows its colon.
};

}  // namespace

bool isTextEventLog(const std::vector<std::string_view>& firstLines) {
    return std::ranges::any_of(
        firstLines, [](std::string_view line) { return readEventHeading(withPlainSpaces(line)).has_value(); });
}

void readTextEventLog(TraceReading& reading) {
    EventLog log(reading);
    readTextEvents(
        reading.input, [&](const evaluator::Ad& fields) { return log.add(fields); },
        [&](base::Diagnostic damage) { reading.skip(std::move(damage)); });
    log.finish();
}

void readTextEvents(Input& input, const std::function<bool(const evaluator::Ad&)>& take,
                    const std::function<void(base::Diagnostic)>& skip) {
    EventText event;
    std::string headingLine;  // Empty between events.
    std::size_t headingNumber = 0;
    std::size_t size = 0;
    const auto place = [&] { return base::lineLocation(input.name(), headingNumber, headingLine); };
    const auto skipEvent = [&](const char* cause) { skip(base::Diagnostic(cause).label(place())); };

    for (InputLines lines(input); lines.next();) {
        const std::string line = withPlainSpaces(lines.text());
        if (const std::optional<EventHeading> heading = readEventHeading(line)) {
            if (!headingLine.empty()) skipEvent("the next event starts before this one has ended");
            event.start(*heading);
            headingLine = line;
            headingNumber = lines.number();
            size = 0;
        } else if (headingLine.empty()) {
            if (headingNumber > 0 && base::trim(line) == "...")
                skip(base::Diagnostic("the event that ends here has no heading").label(lines.location()));
        } else if (const std::string_view text = base::trim(line); text == "..." || text == "\xe2\x80\xa6") {
            if (!take(event.fields())) skipEvent("this event has no valid date and time");
            headingLine.clear();
        } else {
            size += line.size() + 1;
            if (size > base::kRecordSize.value) base::kRecordSize.refuse(place());
            event.addLine(line);
        }
    }
    if (!headingLine.empty()) skipEvent("the log ends before this event does");
}

}  // namespace holdcheck::readers
