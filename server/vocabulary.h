#pragma once

#include <string>
#include <string_view>

#include "evaluator/functions.h"
#include "htcondor/attributes.h"
#include "htcondor/hold_codes.h"
#include "htcondor/submit_commands.h"

// What hover and completion say about HTCondor's names, in Markdown.
namespace holdcheck::server {

std::string describeAttribute(const htcondor::AttributeInfo& info);
std::string describeFunction(const evaluator::Builtin& function);
std::string describeHoldCode(const htcondor::HoldCodeInfo& code);
std::string describeCommand(const htcondor::SubmitCommand& command);

/// Such as "int, MiB".
std::string typeAndUnitOf(const htcondor::AttributeInfo& info);

/// A user's text as a block of code, which nothing in it can end.
std::string codeBlock(std::string_view text);

}  // namespace holdcheck::server
