#pragma once

#include "linter/analysis/search.h"

// What a job asks for, retry by retry.
namespace holdcheck::linter {

/// Something that a job requests, and can run out of.
struct Resource {
    std::string_view word;
    policy::Attr request;
    std::string_view attribute;
    AttributeTest isUse;
    std::int64_t unitsPerMiB;
    int subcode;  ///< Of the machine's hold for it.
    ProbeKind probe;
};

extern const Resource kMemoryResource;
extern const Resource kDiskResource;

/// The request at one time that the job became idle.
struct Rung {
    std::int64_t mebibytes = 0;
    simulator::Moment moment;
};

struct Ladder {
    Trial* trial = nullptr;
    std::vector<Rung> rungs;  ///< From submission on, for as long as the request is a number.
};

Ladder ladderOf(Search& search, Trial& trial, const Resource& resource);
/// The ladder of a job that fills each slot that it gets, and is then held with `code`.
Ladder climb(PolicyGroup& group, const Resource& resource, int code, std::size_t mostRetries);

/// Whether the job was held for how much of the resource it used. The event is of a detailed run.
bool isHoldFor(const simulator::Event& event, const Resource& resource);
/// The request, if it is one under judgement that can differ from attempt to attempt.
const PolicyExpression* formulaFor(PolicyGroup& group, const Resource& resource);
/// Labels the conditions that chose the branch which gave the rung.
void labelChoices(base::Diagnostic& diagnostic, const PolicyExpression& request, const Rung& rung);
/// "2500 MiB", "5 GiB" or "2.4 TiB".
std::string describeSize(double mebibytes);

}  // namespace holdcheck::linter
