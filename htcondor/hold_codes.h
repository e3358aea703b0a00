#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdcheck::htcondor {

/// The codes that holdcheck treats specially. hold_codes.tsv has them all.
namespace hold_code {
inline constexpr int kUserRequest = 1;
inline constexpr int kJobPolicy = 3;
inline constexpr int kJobPolicyUndefined = 5;
inline constexpr int kFailedToExecute = 6;
inline constexpr int kCannotOpenOutput = 7;
inline constexpr int kCannotOpenInput = 8;
inline constexpr int kTransferOutputError = 12;
inline constexpr int kTransferInputError = 13;
inline constexpr int kBadWorkingFolder = 14;
inline constexpr int kSubmittedOnHold = 15;
inline constexpr int kSpoolingInput = 16;
inline constexpr int kPrepareHookFailed = 19;
inline constexpr int kMissedDeferral = 20;
inline constexpr int kStartdHeldJob = 21;
inline constexpr int kSystemPolicy = 26;
inline constexpr int kSystemPolicyUndefined = 27;
inline constexpr int kInputTooLarge = 32;
inline constexpr int kOutputTooLarge = 33;
inline constexpr int kOutOfResources = 34;
inline constexpr int kBadImage = 35;
inline constexpr int kJobDurationExceeded = 46;
inline constexpr int kExecuteDurationExceeded = 47;
inline constexpr int kJobPolicyVacate = 1000;
inline constexpr int kSystemPolicyVacate = 1001;
inline constexpr int kClaimDeactivated = 1009;
inline constexpr int kStartdPreempt = 1011;
inline constexpr int kJobRemoved = 1023;
inline constexpr int kMemorySubcode = 102;
inline constexpr int kDiskSubcode = 104;
}  // namespace hold_code

struct HoldCodeInfo {
    int code = 0;
    std::string_view name;  ///< The key in `NumHoldsByReason`.
    std::string_view meaning;
    std::string_view subcode;
    std::string_view remark;  ///< Such as the first release that has it.

    std::string meaningAndRemark() const {
        return remark.empty() ? std::string(meaning) : std::string(meaning) + " (" + std::string(remark) + ")";
    }
    /// Such a code appears in `VacateReasonCode` only.
    bool isVacateCode() const { return code >= hold_code::kJobPolicyVacate; }
};

const std::vector<HoldCodeInfo>& holdCodes();
/// Null if HTCondor has no such code.
const HoldCodeInfo* findHoldCode(long long code);
/// The code that goes with a `HoldReason` in HTCondor's own words; nothing for any other text.
std::optional<int> holdCodeOfReason(std::string_view reason);

}  // namespace holdcheck::htcondor
