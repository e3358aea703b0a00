// The rows go through the CSV reader, so that they mean just what they would in a file.
#include "tester/files/inline_trace.h"

#include <algorithm>

#include "base/limits.h"
#include "readers/streams/cells.h"
#include "readers/traces/csv_format.h"
#include "readers/traces/read_traces.h"
#include "tester/files/values.h"

namespace holdcheck::tester {
namespace {

using base::InputError;

std::string inlineCell(const YamlNode& node) {
    if (node.kind != YamlNode::Kind::Scalar || node.text.find_first_of("\r\n") != std::string::npos)
        throw yaml::mismatch(node, "a value on one line");
    return readers::quoteCell(base::trim(node.text));
}

std::vector<Written> inlineColumns(const YamlNode& list) {
    std::vector<Written> columns;
    for (const YamlPtr& row : list.items) {
        for (const YamlEntry& entry : yaml::entries(*row)) {
            const Written name = yaml::text(*entry.key);
            if (!std::ranges::all_of(name.text, base::isNameCharacter))
                throw yaml::mismatch(*entry.key, "`time`, `attempt`, `event` or the name of a job attribute");
            if (name.text == "time" || std::ranges::count(columns, name.text, &Written::text) > 0) continue;
            columns.push_back(name);
            base::kYamlNodes.check(columns.size() * (columns.size() + list.items.size()), name.place);
        }
        if (row->find("time") == nullptr) throw InputError("this row has no `time`", row->place);
    }
    return columns;
}

std::string inlineCsv(const YamlNode& list, const std::vector<Written>& columns) {
    std::string csv = "time";
    for (const Written& column : columns) csv += "," + column.text;
    for (const YamlPtr& row : list.items) {
        const YamlNode& time = *row->find("time")->value;
        if (!base::isDigit(yaml::text(time).text.front()) && !time.text.starts_with('-'))
            throw yaml::mismatch(time, "a time such as 0, 90 or 1h30m");
        csv += "\n" + inlineCell(time);
        for (const Written& column : columns) {
            const YamlEntry* entry = row->find(column.text);
            csv += "," + (entry != nullptr ? inlineCell(*entry->value) : "");
        }
    }
    return csv + "\n";
}

}  // namespace

InlineTrace readInlineTrace(const YamlNode& list) {
    if (list.items.empty()) throw yaml::mismatch(list, "the name of a file, or a list of rows");
    InlineTrace result{.attributes = inlineColumns(list)};
    const base::SourcePtr csv = base::makeSource("trace", inlineCsv(list, result.attributes));
    try {
        readers::readTraces(csv, {}, [&](readers::Trace trace) {
            if (!result.trace.attempts.empty()) throw InputError("the rows of a test describe one job");
            result.trace = std::move(trace);
        });
    } catch (const InputError& error) {
        constexpr std::size_t kFirstRowLine = 2;
        base::Diagnostic moved = error.diagnostic();
        const std::size_t row = moved.location() ? moved.location().line() - kFirstRowLine : list.items.size();
        moved.labels = {{row < list.items.size() ? list.items[row]->place : list.place, ""}};
        throw InputError(moved);
    }
    std::erase_if(result.attributes, [](const Written& column) {
        return std::ranges::any_of(readers::kCsvRoleNames,
                                   [&](auto role) { return base::sameName(role, column.text); });
    });
    return result;
}

}  // namespace holdcheck::tester
