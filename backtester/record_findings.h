#pragma once

#include <map>
#include <set>
#include <string>

#include "base/assumption.h"
#include "policy/record_needs.h"

namespace holdcheck::backtester {

/// Where a record comes in the whole input.
struct RecordOrder {
    std::size_t chunk = 0;
    std::size_t record = 0;
    auto operator<=>(const RecordOrder&) const = default;
};

/// What the replays had to assume. Merging parts gives the same whole in any order.
class RecordFindings {
public:
    /// What follows is about this record.
    void startRecord(RecordOrder order) { order_ = order; }
    void add(const base::Assumption& assumption);
    void add(const policy::RecordLacks& lacks);
    void merge(const RecordFindings& other);

    /// In order of name. An attribute that excerpts of ads may rightly lack counts only if all of them do.
    base::Assumptions assumptions() const;

private:
    RecordOrder order_;
    std::map<std::string, std::pair<RecordOrder, base::Assumption>> first_;  ///< By name.
    std::set<std::string> unknown_;
    std::set<std::string> absent_;
    std::set<std::string> present_;
};

}  // namespace holdcheck::backtester
