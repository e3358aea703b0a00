#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "htcondor/attributes.h"
#include "readers/ads/syntaxes.h"
#include "readers/streams/cells.h"

namespace holdcheck::readers {
namespace {

std::size_t endOfWholeRows(std::string_view text) { return text.rfind('\n') + 1; }

/// `-af` leaves strings unquoted, spaces and all. If one column is of free text, the extra words are its own.
void rejoinWords(const std::vector<std::string>& names, std::vector<std::string>& cells) {
    const auto isFreeText = [](const std::string& name) {
        return base::endsWithName(name, "Reason") || base::sameName(name, "Args") ||
               base::sameName(name, "Arguments") || base::sameName(name, "JobBatchName") ||
               base::sameName(name, "JobDescription");
    };
    if (cells.size() <= names.size() || std::ranges::count_if(names, isFreeText) != 1) return;
    const auto first = cells.begin() + (std::ranges::find_if(names, isFreeText) - names.begin());
    const auto last = first + (std::ssize(cells) - std::ssize(names)) + 1;
    for (auto word = first + 1; word != last; ++word) first->append(" ").append(*word);
    cells.erase(first + 1, last);
}

/// Spreadsheets and pandas write `5.0` for 5.
std::string withoutZeroFraction(const std::string& number) {
    const std::size_t last = number.find_last_not_of('0');
    return last != std::string::npos && last > 0 && number[last] == '.' ? number.substr(0, last) : number;
}

void addTableCell(RawAd& ad, std::string name, std::string cell, char delimiter) {
    // `None` is what Python writes for a missing value.
    if (cell.empty() || cell == "None" || base::sameName(cell, "undefined")) return;
    AdField::Form form = AdField::Form::OldExpression;
    const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
    const auto type = info != nullptr ? info->type : htcondor::AttributeType::Undescribed;
    const std::optional<CellNumber> number =
        type == htcondor::AttributeType::String ? std::nullopt : readCellNumber(cell);
    if (number && number->doubtfulMark != 0 && number->doubtfulMark != decimalMarkBeside(delimiter))
        ad.markDamaged(fmt::format("`{}` could have a decimal mark or a thousands separator", cell));
    else if (number && info != nullptr && isDate(*info) && base::toReal(number->plain) >= 1e10)
        ad.markDamaged(fmt::format("`{}` must be in seconds since 1970, not `{}`", name, cell));
    else if (number)
        cell = type == htcondor::AttributeType::Integer ? withoutZeroFraction(number->plain) : number->plain;
    else if ((type == htcondor::AttributeType::Integer || type == htcondor::AttributeType::Real) &&
             !base::sameName(cell, "error"))
        ad.markDamaged(fmt::format("`{}` must be a number, not `{}`", name, cell));
    else if (!base::isAnyOf(cell, {"true", "false", "error"}))
        form = AdField::Form::String;
    ad.fields.push_back({ad.keep(std::move(name)), ad.keep(std::move(cell)), form});
}

/// The first column of `-af:j`.
void addJobIdCell(RawAd& ad, const std::string& id) {
    const std::size_t dot = id.find('.');
    addTableCell(ad, "ClusterId", id.substr(0, dot), ' ');
    if (dot != std::string::npos) addTableCell(ad, "ProcId", id.substr(dot + 1), ' ');
}

bool repeatsHeading(std::string_view line, const AdFile& file) {
    const std::vector<std::string_view> words = base::splitWords(line);
    return words.size() >= file.columns.size() / 2 && !words.empty() && words == base::splitWords(file.heading);
}

bool takeTableRow(std::string_view& text, const AdFile& file, RawAd& ad) {
    std::vector<std::string> cells;
    while (std::ranges::all_of(cells, &std::string::empty)) {
        if (text.empty()) return false;
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        ad.text = text.substr(0, end);
        text.remove_prefix(std::min(end + 1, text.size()));
        cells.clear();
        // Each of several queries prints its own heading.
        if (ad.text.starts_with('#') || ad.text.starts_with("--") || repeatsHeading(ad.text, file)) continue;
        if (!splitCells(ad.text, file.delimiter, cells)) ad.markDamaged("a quote in this row is never closed");
    }
    if (cells.front() == "Total" || cells.front() == "TOTAL") ad.markDamaged("this row is a total, not a job");
    const std::vector<std::string>& names = file.columns;
    if (file.delimiter == ' ') rejoinWords(names, cells);
    if (cells.size() != names.size()) {
        ad.markDamaged(fmt::format("this row has {}, but the heading has {}{}",
                                   base::counted(std::ssize(cells), "cell"), names.size(),
                                   file.delimiter == ' ' ? "; `-af:ht` keeps values with spaces apart" : ""));
        return true;
    }
    for (std::size_t at = 0; at < names.size(); ++at) {
        if (at == 0 && base::sameName(names[at], "ID"))
            addJobIdCell(ad, cells[at]);
        else if (!names[at].empty())
            addTableCell(ad, names[at], std::move(cells[at]), file.delimiter);
    }
    return true;
}

}  // namespace

std::string attributeTitled(std::string_view title) {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(title);
    if (info == nullptr) {
        std::string name(title);
        std::erase_if(name, [](char c) { return c == ' ' || c == '_' || c == '-'; });
        info =
            htcondor::findAttribute(base::endsWithName(name, "RAW") ? name.substr(0, name.size() - 3) + "_RAW" : name);
    }
    return std::string(info != nullptr ? info->name : title);
}

const AdSyntax kTableAdSyntax{endOfWholeRows, takeTableRow};

}  // namespace holdcheck::readers
