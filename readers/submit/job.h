#pragma once

#include <string>
#include <vector>

#include "grammar/expression.h"

namespace holdcheck::readers {

struct JobAttribute {
    std::string name;
    grammar::ExpressionPtr expression;
    base::Location statement;  ///< The name of the command that set it; none for a default.
    std::string transform;     ///< The transform, route or `SUBMIT_ATTRS` that set it, if the site did.
    bool isOwn = false;        ///< It differs from the first job of the cluster, so the schedd keeps it with this job.
};

/// A command that would set an attribute, and that holdcheck does not work out.
struct UnreadCommand {
    std::string attribute;
    base::Location statement;
};

/// What a user says about one job. The schedd adds counters, dates and usage to these.
struct Job {
    int cluster = 1;
    int proc = 0;
    std::vector<JobAttribute> attributes;  ///< No name is repeated.
    std::vector<UnreadCommand> unread;

    /// Null if absent.
    const JobAttribute* find(std::string_view name) const;
    /// Adds the attribute, or replaces the one of that name.
    void set(JobAttribute attribute);
};

}  // namespace holdcheck::readers
