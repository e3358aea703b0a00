#pragma once

#include <unordered_map>

#include "evaluator/ad.h"
#include "grammar/expression.h"

namespace holdcheck::policy {

/// What happens to expressions when the clock and every date that HTCondor wrote move on by the same amount. The
/// catalogue says which attributes are such dates; any other number stays where it is, however large.
class Calendar {
public:
    /// Names are looked up in `job`, which must outlive the calendar and not change meanwhile.
    explicit Calendar(const evaluator::Ad& job) : job_(job) {}

    /// Whether the attribute moves with the clock: it is a date, or is worked out from one, as `QDate + 60` is.
    bool isDate(evaluator::Slot slot) { return contentOf(job_.name(slot), 0).mostDates > 0; }
    /// Whether the expression may then give another value. It may if it sets a date against a fixed time, or uses the
    /// calendar or chance.
    bool tellsTimesApart(const grammar::Node& root);

private:
    struct Content {
        int leastDates = 0;  ///< The dates added, less those subtracted, over all branches.
        int mostDates = 0;
        double fixedPart = 0;  ///< How large the rest can be.
        bool tellsTimesApart = false;
        bool hasUnknownName = false;  ///< Neither HTCondor's nor the job's, so perhaps a date of the machine.
    };

    Content contentOf(const grammar::Node& node, int depth);
    Content contentOf(std::string_view attribute, int depth);
    static Content combined(grammar::Op op, const Content& left, const Content& right);

    const evaluator::Ad& job_;
    std::unordered_map<evaluator::Slot, Content> known_;
};

}  // namespace holdcheck::policy
