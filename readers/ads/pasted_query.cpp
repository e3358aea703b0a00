#include "readers/ads/pasted_query.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "grammar/printer.h"
#include "readers/ads/syntaxes.h"

namespace holdcheck::readers {
namespace {

/// The words of a command, up to a pipe or a redirection.
std::vector<std::string> wordsOfCommand(std::string_view line) {
    std::vector<std::string> words(1);
    char quote = 0;
    for (const char c : line) {
        if (quote == 0 && (c == '|' || c == '>' || c == ';')) break;
        if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else if (quote != 0 || !base::isSpace(c)) {
            words.back() += c;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

/// The command, if nothing but a prompt or a folder stands before it.
std::optional<std::string_view> queryIn(std::string_view line) {
    const std::size_t at = std::min(line.find("condor_q "), line.find("condor_history "));
    if (at == std::string_view::npos) return std::nullopt;
    const std::string_view before = base::trim(line.substr(0, at));
    const bool isPrompt = before.empty() || std::string_view("$#%>/").find(before.back()) != std::string_view::npos;
    return isPrompt ? std::optional(line.substr(at)) : std::nullopt;
}

bool isSumOfCpuTimes(const std::string& column) {
    std::string text = base::lower(column);
    std::erase_if(text, [](char c) { return c == '(' || c == ')' || c == ' '; });
    return text == "remotesyscpu+remoteusercpu" || text == "remoteusercpu+remotesyscpu";
}

}  // namespace

std::optional<PastedQuery> PastedQuery::of(std::string_view line) {
    const std::optional<std::string_view> command = splitAssignment(line) ? std::nullopt : queryIn(line);
    if (!command) return std::nullopt;
    PastedQuery query;
    bool inColumns = false;
    int jobs = 0;
    std::string previous;
    for (const std::string& word : wordsOfCommand(*command)) {
        if (word.starts_with('-')) {
            const std::string flag = word.substr(0, word.find(':'));
            inColumns = flag == "-af" || flag.starts_with("-autof");
            if (inColumns) query.options_ += word.substr(flag.size());
            if (flag == "-held" || flag == "-hold") query.implied_.emplace_back("JobStatus", "5");
        } else if (inColumns) {
            query.addColumn(word);
            query.labels_.push_back(word);
        } else if (word.find_first_not_of("0123456789.") == std::string::npos && !previous.starts_with("-lim") &&
                   !previous.starts_with("-m")) {
            query.job_ = ++jobs == 1 ? word : "";
        }
        previous = word;
    }
    if (query.has('j') && query.printsColumns()) {
        query.columns_.insert(query.columns_.begin(), "ID");
        query.labels_.insert(query.labels_.begin(), "ID");
    }
    // A heading takes the place of labels.
    if (!query.has('l') || query.has('h')) query.labels_.clear();
    // A line for each label, with strings in quotes or an empty line after each job, is what `-long` prints.
    if (!query.labels_.empty() && query.has('n') && (query.has('r') || query.has('V') || query.has('g')))
        query.columns_.clear();
    return query;
}

void PastedQuery::addColumn(const std::string& written) {
    base::kTraceColumns.check(columns_.size() + 1);
    if (std::ranges::all_of(written, base::isNameCharacter)) return columns_.push_back(attributeTitled(written));
    if (isSumOfCpuTimes(written)) {
        sumsCpu_ = true;
        columns_.emplace_back("RemoteUserCpu");
        notes_.push_back(fmt::format("`{}` is all taken to be user time", written));
        return;
    }
    columns_.emplace_back();
    notes_.push_back(fmt::format("the column `{}` is not an attribute, and was passed over", written));
}

/// The values with tabs between them. Only the next label shows where one ends, since strings have no quotes.
std::optional<std::string> PastedQuery::withoutLabels(std::string_view row) const {
    std::string values;
    for (std::size_t at = 0; at < labels_.size(); ++at) {
        if (!row.starts_with(labels_[at] + " =")) return std::nullopt;
        row.remove_prefix(labels_[at].size() + 2);
        const bool isLast = at + 1 == labels_.size();
        const std::size_t end = isLast ? row.size()
                                       : std::min(row.find(fmt::format(" {} =", labels_[at + 1])),
                                                  row.find(fmt::format("\t{} =", labels_[at + 1])));
        if (end == std::string_view::npos) return std::nullopt;
        std::string_view value = base::trim(row.substr(0, end));
        if (has(',') && !isLast && value.ends_with(',')) value.remove_suffix(1);
        values.append(at == 0 ? "" : "\t").append(value);
        row = base::trim(row.substr(end));
    }
    return values;
}

std::optional<PastedFields> PastedQuery::readRow(const std::string& written) const {
    const std::optional<std::string> row = labels_.empty() ? written : withoutLabels(written);
    if (!row) return std::nullopt;
    const bool hasTabs = !labels_.empty() || ((has('t') || has('n')) && row->find('\t') != std::string::npos);
    const AdFile table{.format = AdFormat::Table,
                       .columns = columns_,
                       .delimiter = hasTabs    ? '\t'
                                    : has(',') ? ','
                                               : ' '};
    std::string_view text = *row;
    RawAd raw;
    if (!kTableAdSyntax.take(text, table, raw) || !raw.damage.empty()) return std::nullopt;
    PastedFields fields;
    // The command asked for these, so one that has no value is known to be undefined.
    for (const std::string& column : columns_) {
        const bool hasValue = std::ranges::count(raw.fields, column, &AdField::name) > 0;
        if (!column.empty() && column != "ID" && !hasValue) fields.emplace_back(column, "undefined");
    }
    for (const AdField& field : raw.fields) {
        const std::string value(field.text);
        fields.emplace_back(field.name,
                            field.form == AdField::Form::String ? grammar::print(grammar::Literal(value)) : value);
    }
    if (sumsCpu_ && std::ranges::count(columns_, "RemoteSysCpu") == 0) fields.emplace_back("RemoteSysCpu", "0.0");
    return fields;
}

bool isHeadingOfHeldJobs(std::string_view line) {
    return base::splitWords(line) == std::vector<std::string_view>{"ID", "OWNER", "HELD_SINCE", "HOLD_REASON"};
}

std::optional<PastedFields> readHeldJob(std::string_view line) {
    // The id, the owner, a date without a year, a time, and the reason.
    const std::vector<std::string_view> words = base::splitWords(line, " \t");
    if (words.size() < 5 || words[2].find('/') == std::string_view::npos) return std::nullopt;
    const std::vector<std::string_view> id = base::splitWords(words[0], ".");
    if (id.size() != 2 || !base::toInteger(id[0]) || !base::toInteger(id[1])) return std::nullopt;
    const auto quoted = [](std::string_view text) { return grammar::print(grammar::Literal(std::string(text))); };
    const std::string_view reason = line.substr(static_cast<std::size_t>(words[4].data() - line.data()));
    return PastedFields{{"ClusterId", std::string(id[0])},
                        {"ProcId", std::string(id[1])},
                        {"Owner", quoted(words[1])},
                        {"JobStatus", "5"},
                        {"HoldReason", quoted(base::trim(reason))}};
}

}  // namespace holdcheck::readers
