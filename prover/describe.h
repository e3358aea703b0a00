#pragma once

#include <string>
#include <utility>
#include <vector>

#include "prover/jobs/example.h"
#include "prover/language/theory.h"

namespace holdcheck::prover {

/// One attribute of an example, as people read it.
struct ShownAttribute {
    std::string name;  ///< `MemoryUsage`, or `machine's Disk`.
    std::string value;
    std::string remark;  ///< Such as "2h ago"; may be empty.
    bool isAbsent = false;
};

/// The job's attributes that have a value, then the machine's, then those of the job that it lacks. The stage says
/// what `JobStatus` is.
std::vector<ShownAttribute> shownAttributes(const ProofJob& example);
/// Those in one sentence, such as "a running job with MemoryUsage = 3072 and no AcctGroup".
std::string describe(const ProofJob& example);

/// The job's or the machine's attributes that have a value, each printed as an expression.
std::vector<std::pair<std::string, std::string>> printedAd(const ProofJob& example, bool ofMachine);

/// A sentence for each thing that a proof takes for granted.
std::vector<std::string> describe(const Idealised& idealised);

}  // namespace holdcheck::prover
