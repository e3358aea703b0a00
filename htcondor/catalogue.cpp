#include <algorithm>

#include "base/text.h"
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

bool isAttributePattern(const AttributeInfo& info) { return info.name.find('<') != std::string_view::npos; }

}  // namespace

const std::vector<AttributeInfo>& attributeCatalogue() {
    static const std::vector<AttributeInfo> catalogue = [] {
        std::vector<AttributeInfo> all;
        for (const auto& row : tableRows(kAttributeTable, 9))
            all.push_back({row[0], row[1], row[2], row[3], row[4], row[5], row[6], Version::parse(row[7]), row[8]});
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
    for (const AttributeInfo& info : attributeCatalogue()) {
        if (!isAttributePattern(info)) continue;
        const std::string_view prefix = info.name.substr(0, info.name.find('<'));
        const std::string_view suffix = info.name.substr(info.name.rfind('>') + 1);
        if (name.size() > prefix.size() + suffix.size() && base::startsWithName(name, prefix) &&
            base::endsWithName(name, suffix))
            return &info;
    }
    return nullptr;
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
        for (const auto& row : tableRows(kHoldCodeTable, 4))
            all.push_back({static_cast<int>(base::toInteger(row[0]).value()), row[1], row[2], row[3]});
        return all;
    }();
    return codes;
}

const HoldCodeInfo* findHoldCode(long long code) {
    const auto found = std::ranges::find(holdCodes(), code, &HoldCodeInfo::code);
    return found == holdCodes().end() ? nullptr : &*found;
}

}  // namespace holdcheck::htcondor
