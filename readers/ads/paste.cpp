#include "readers/ads/paste.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "grammar/parser.h"
#include "grammar/printer.h"
#include "htcondor/attributes.h"
#include "htcondor/hold_codes.h"
#include "readers/ads/pasted_query.h"
#include "readers/ads/syntaxes.h"
#include "readers/streams/lines.h"
#include "readers/traces/formats.h"

namespace holdcheck::readers {
namespace {

std::string withPlainCharacters(std::string text, std::initializer_list<std::string_view> odd, std::string_view plain) {
    for (const std::string_view piece : odd) {
        std::string mended;
        std::size_t from = 0;
        for (std::size_t at = text.find(piece); at != std::string::npos; at = text.find(piece, from)) {
            mended.append(text, from, at - from).append(plain);
            from = at + piece.size();
        }
        text = mended.append(text, from);
    }
    return text;
}

/// `grep` and prompts write them.
std::string withoutColours(std::string_view line) {
    std::string plain;
    for (std::size_t at = line.find("\x1b["); at != std::string_view::npos; at = line.find("\x1b[")) {
        const std::size_t last = std::min(line.find_first_not_of("0123456789;", at + 2), line.size() - 1);
        const bool isColour = line[last] == 'm' || line[last] == 'K';
        plain += line.substr(0, isColour ? at : at + 1);
        line.remove_prefix(isColour ? last + 1 : at + 1);
    }
    return plain.append(line);
}

/// The line without the marks of a quotation. Its own indentation stays.
std::string unquotedLine(std::string_view written) {
    // No-break spaces stay if they are only in a string. A mail archive turns each into two characters.
    std::string line(written);
    if (line.find("\u00a0") < line.find('"')) line = withPlainCharacters(line, {"\u00c2\u00a0", "\u00a0"}, " ");
    const std::size_t mark = line.find_last_of('>', line.find_first_not_of("> \t"));
    return mark == std::string::npos ? line : line.substr(mark + (line[mark + 1] == ' ' ? 2 : 1));
}

/// `2048MB` or `2 G` as a number in the attribute's own unit.
std::optional<std::string> sizeInUnitOf(std::string_view attribute, std::string_view value) {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(attribute);
    const std::size_t unitAt = value.find_first_not_of("0123456789. ");
    if (info == nullptr || !htcondor::isSize(*info) || unitAt == std::string_view::npos) return std::nullopt;
    const std::string unit = base::lower(value.substr(unitAt));
    const std::size_t power = std::string_view("kmgt").find(unit.front());
    const std::optional<double> number = base::toReal(base::trim(value.substr(0, unitAt)));
    if (!number || power == std::string_view::npos ||
        (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib"))
        return std::nullopt;
    const double kib = *number * std::pow(1024.0, static_cast<double>(power));
    return fmt::format("{:.0f}", std::ceil(info->unit == htcondor::AttributeUnit::MiB ? kib / 1024 : kib));
}

bool opensBracketedAds(std::string_view line) {
    line = base::trim(line);
    if (line.starts_with("<?xml") || line.starts_with("<c>") || line.starts_with("<classads")) return true;
    if (!line.starts_with('[') && !line.starts_with('{')) return false;
    const std::string_view inside = base::trim(line.substr(1));
    return inside.empty() || std::string_view("[]{}\"'").find(inside.front()) != std::string_view::npos ||
           splitAssignment(inside);
}

/// `Name = value`, also in parentheses or as `condor_q -analyze` gives a reason.
std::optional<std::pair<std::string, std::string>> pastedAssignment(std::string_view line) {
    constexpr std::string_view kAnalysedReason = "Hold reason: ";
    line = base::trim(line);
    if (line.starts_with(kAnalysedReason))
        return std::pair("HoldReason",
                         grammar::print(grammar::Literal(std::string(line.substr(kAnalysedReason.size())))));
    if (line.starts_with('(') && line.ends_with(')')) line = line.substr(1, line.size() - 2);
    const std::optional<AdField> field = splitAssignment(line);
    // `A == B` and `A =?= B` go on with a value that was wrapped.
    if (!field || field->text.starts_with('=') || field->text.starts_with("?=") || field->text.starts_with("!="))
        return std::nullopt;
    const std::size_t arrow = field->text.find(" <--");
    const bool isRemark = arrow != std::string_view::npos && field->text.find('"', arrow) == std::string_view::npos;
    return std::pair(std::string(field->name),
                     std::string(base::trim(field->text.substr(0, isRemark ? arrow : field->text.size()))));
}

/// Whether the line gives a hold reason under its name, or heads a column of them.
bool namesHoldReason(const std::string& line) {
    if (const auto assignment = pastedAssignment(line)) return base::sameName(assignment->first, "HoldReason");
    return base::startsWithName(base::trim(line), "HoldReason") || isHeadingOfHeldJobs(line);
}

class PasteReader {
    static constexpr std::size_t kMostWrappedLines = 30;

public:
    PasteReader(const std::string& name, std::string_view text, const htcondor::Release& release)
        : name_(name), release_(release), endsInMidLine_(!text.ends_with('\n') && !text.ends_with('\r')) {
        Input input = Input::ofText(base::makeSource(name, std::string(text)));
        for (InputLines lines(input); lines.next();) lines_.push_back(unquotedLine(withoutColours(lines.text())));
    }

    Paste read() && {
        const auto opening = std::ranges::find_if(lines_, opensBracketedAds);
        const std::vector<std::string_view> all(lines_.begin(), lines_.end());
        if (opening < std::ranges::find_if(
                          lines_, [](const std::string& line) { return pastedAssignment(line).has_value(); })) {
            keepBracketed(static_cast<std::size_t>(opening - lines_.begin()));
        } else if (isTextEventLog(all) || isDaemonLog(all)) {
            keepLog();
        } else {
            // Prose that repeats a job's reason tells of no second job.
            takesBareReasons_ = std::ranges::none_of(lines_, namesHoldReason);
            while (next_ < lines_.size()) readNext();
            endAd();
            // A table with a heading of its own is AdReader's to recognise.
            if (paste_.text.empty() && !query_) return {.text = joinedLines(0, lines_.size())};
        }
        return std::move(paste_);
    }

private:
    std::string joinedLines(std::size_t from, std::size_t to) const {
        std::string text;
        for (std::size_t at = from; at < to; ++at) text.append(lines_[at]) += '\n';
        return text;
    }

    void passOver(std::size_t line, std::string lostAttribute = {}) {
        if (base::trim(lines_[line]).empty()) return;
        paste_.passedOver.push_back({base::lineLocation(name_, line + 1, lines_[line]), std::move(lostAttribute)});
    }

    void note(const std::string& text) {
        if (noted_.insert(text).second) paste_.notes.push_back(text);
    }

    void keepLines(std::size_t from, std::size_t to) {
        for (std::size_t at = 0; at < lines_.size(); ++at) {
            if (at < from || at >= to) passOver(at);
        }
        // Empty lines keep the numbers of those that follow.
        paste_.text = std::string(from, '\n') + joinedLines(from, to);
    }

    void keepBracketed(std::size_t from) {
        const auto closes = [](const std::string& line) {
            const std::string_view text = base::trim(line);
            return !text.empty() && std::string_view("]}>").find(text.back()) != std::string_view::npos;
        };
        const auto last = std::find_if(lines_.rbegin(), lines_.rend() - static_cast<std::ptrdiff_t>(from), closes);
        const auto to = static_cast<std::size_t>(lines_.rend() - last);
        // A record that is cut short must be seen to be.
        const bool isCut =
            to == from || (to < lines_.size() && lines_[to].find_first_of("[{<\"=") != std::string::npos &&
                           lines_[to].find('$') == std::string::npos);
        keepLines(from, isCut ? lines_.size() : to);
    }

    void keepLog() {
        paste_.isLog = true;
        const auto isEntry = [](const std::string& line) { return isTextEventLog({line}) || isDaemonLog({line}); };
        const auto first = std::ranges::find_if(lines_, isEntry);
        auto end = std::find_if(lines_.rbegin(), lines_.rend(), isEntry).base();
        const bool isEventLog = isTextEventLog({*first});
        const auto endsEvent = [](const std::string& line) {
            return base::trim(line) == "..." || base::trim(line).empty();
        };
        if (isEventLog) end = std::find_if(end, lines_.end(), endsEvent);
        if (isEventLog && end != lines_.end()) ++end;
        keepLines(static_cast<std::size_t>(first - lines_.begin()), static_cast<std::size_t>(end - lines_.begin()));
        // People stop copying before the dots that end the last event.
        if (isEventLog && base::trim(*(end - 1)) != "...") paste_.text += "...\n";
    }

    void readNext() {
        const std::size_t at = next_++;
        const std::string_view line = base::trim(lines_[at]);
        if (auto assignment = pastedAssignment(line)) return readAssignment(at, assignment->first, assignment->second);
        endBlock();
        if (isBannerLine(line)) return endAd();
        if (isHeadingOfHeldJobs(line)) return readHeldJobs();
        if (takesBareReasons_ && readBareReason(line)) return;
        if (std::optional<PastedQuery> query = readQuery(line)) {
            if (query_ && query_->job() != query->job()) endAd();
            query_ = std::move(query);
            if (query_->printsColumns()) return readRows();
        }
        if (!line.starts_with('#') && !line.starts_with("-- ")) passOver(at);
    }

    /// The command on the line before `next_`, with the lines that backslashes join to it, which are then taken.
    std::optional<PastedQuery> readQuery(std::string_view line) {
        if (!PastedQuery::of(line)) return std::nullopt;
        std::string command(line);
        while (command.ends_with('\\') && next_ < lines_.size()) {
            command.back() = ' ';
            command += base::trim(lines_[next_++]);
        }
        return PastedQuery::of(command);
    }

    /// Takes the line before `next_` if it is a hold reason in HTCondor's own words.
    bool readBareReason(std::string_view line) {
        if (line.size() > 2 && (line.front() == '"' || line.front() == '`') && line.back() == line.front())
            line = line.substr(1, line.size() - 2);
        std::string reason(line);
        std::size_t end = next_;
        // A reason that quotes a policy is long enough to be wrapped, and shows where it ends.
        const auto isWhole = [&] {
            return reason.ends_with("evaluated to TRUE") || reason.ends_with("evaluated to UNDEFINED");
        };
        if (reason.starts_with("The job attribute ") || reason.starts_with("The system macro ")) {
            for (; !isWhole() && end < next_ + kMostWrappedLines; ++end) {
                const std::optional<std::string_view> more = continuationAt(end);
                if (!more) break;
                reason.append(" ").append(*more);
            }
        }
        if (!isWhole()) {
            reason = line;
            end = next_;
        }
        if (!htcondor::holdCodeOfReason(reason)) return false;
        next_ = end;
        block_.emplace_back("HoldReason", grammar::print(grammar::Literal(reason)));
        note("a line in HTCondor's own words is taken as a job's `HoldReason`; `condor_q -long` tells much more");
        return true;
    }

    void readHeldJobs() {
        endAd();
        for (; next_ < lines_.size(); ++next_) {
            std::optional<PastedFields> fields = readHeldJob(lines_[next_]);
            if (!fields) return;
            note("the table of `condor_q -hold` has only each job's reason; `condor_q -long` tells much more");
            block_ = std::move(*fields);
            endAd();
        }
    }

    void readRows() {
        const std::size_t length = query_->linesPerJob();
        if (query_->printsHeading() && next_ < lines_.size()) ++next_;
        for (const std::string& text : query_->notes()) note(text);
        for (; next_ + length <= lines_.size(); next_ += length) {
            std::string row;
            for (std::size_t at = 0; at < length; ++at)
                row.append(at == 0 ? "" : "\t").append(base::trim(lines_[next_ + at]));
            if (row.ends_with('$') || row.ends_with('#') || PastedQuery::of(row)) return;
            const std::optional<PastedFields> fields = query_->readRow(row);
            if (!fields) return;
            block_ = *fields;
            endBlock();
        }
    }

    bool parses(const std::string& value) {
        if (grammar::readPlainLiteral(value)) return true;
        const auto [known, isNew] = parsed_.try_emplace(value, false);
        if (isNew) known->second = grammar::parse(base::MappedText::generated(value), release_).expression != nullptr;
        return known->second;
    }

    /// The next line, if it may be the rest of a value that a mailer wrapped.
    std::optional<std::string_view> continuationAt(std::size_t at) const {
        if (at >= lines_.size() || pastedAssignment(lines_[at]) || isBannerLine(lines_[at])) return std::nullopt;
        const std::string_view line = base::trim(lines_[at]);
        return line.empty() ? std::nullopt : std::optional(line);
    }

    /// The value that starts on the line before `next_`, with the lines that it goes on over, which are then taken.
    std::optional<std::string> wholeValue(std::string value) {
        for (std::size_t at = next_; at < next_ + kMostWrappedLines; ++at) {
            const std::optional<std::string_view> more = continuationAt(at);
            const bool goesOn = more && (more->starts_with("&&") || more->starts_with("||"));
            if (!goesOn && !parses(value)) value = withPlainCharacters(value, {"\u201c", "\u201d"}, "\"");
            if (!goesOn && !parses(value)) value = withPlainCharacters(value, {"\u00c2\u00a0", "\u00a0"}, " ");
            if (!goesOn && parses(value)) {
                next_ = at;
                return value;
            }
            if (!more) break;
            value.append(" ").append(*more);
        }
        return std::nullopt;
    }

    void readAssignment(std::size_t line, const std::string& name, const std::string& written) {
        std::optional<std::string> value = sizeInUnitOf(name, written);
        if (value) note(fmt::format("`{} = {}` is read as {}", name, written, *value));
        if (!value) value = wholeValue(written);
        if (!value) return passOver(line, htcondor::findAttribute(name) != nullptr ? name : "");
        if (endsInMidLine_ && next_ == lines_.size())
            note(fmt::format("the text ends in mid-line, so `{}` may be cut short", name));
        block_.emplace_back(name, std::move(*value));
    }

    /// Prose and empty lines part the attributes of one job as well as jobs. A name that comes again tells which.
    void endBlock() {
        if (block_.empty()) return;
        if (std::ranges::any_of(block_, [&](const auto& field) { return names_.contains(field.first); })) endAd(false);
        for (const auto& [name, value] : block_) add(name, value);
        block_.clear();
        if (query_) queryOfAd_ = query_;
    }

    void add(const std::string& name, const std::string& value) {
        names_[name] = value != "undefined";
        paste_.text += fmt::format("{} = {}\n", name, value);
    }

    void endAd(bool withBlock = true) {
        if (withBlock) endBlock();
        if (names_.empty()) return;
        PastedFields implied = queryOfAd_ ? queryOfAd_->implied() : PastedFields();
        const std::vector<std::string_view> id =
            base::splitWords(queryOfAd_ ? std::string_view(queryOfAd_->job()) : "", ".");
        for (std::size_t part = 0; part < std::min<std::size_t>(id.size(), 2); ++part) {
            if (const auto number = base::toInteger(id[part]))
                implied.emplace_back(part == 0 ? "ClusterId" : "ProcId", std::to_string(*number));
        }
        // A release or a remove takes the reason away, so only a held job has one.
        if (names_.contains("HoldReason") && names_["HoldReason"]) implied.emplace_back("JobStatus", "5");
        for (const auto& [name, value] : implied) {
            if (!names_.contains(name)) add(name, value);
        }
        paste_.text += '\n';
        names_.clear();
        queryOfAd_.reset();
    }

    const std::string& name_;
    const htcondor::Release& release_;
    bool endsInMidLine_;
    bool takesBareReasons_ = false;
    std::vector<std::string> lines_;
    std::size_t next_ = 0;
    std::map<std::string, bool> parsed_;
    std::set<std::string> noted_;
    std::optional<PastedQuery> query_;
    std::optional<PastedQuery> queryOfAd_;
    PastedFields block_;         ///< Lines that stand together.
    base::NameMap<bool> names_;  ///< Of the ad that is being written, and whether each has a value.
    Paste paste_;
};

}  // namespace

Paste readPaste(const std::string& name, std::string_view text, const htcondor::Release& release) {
    return PasteReader(name, text, release).read();
}

}  // namespace holdcheck::readers
