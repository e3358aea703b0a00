#include "server/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.h"
#include "htcondor/attribute_meanings.h"
#include "simulator/report/advice.h"

namespace holdcheck::server {
namespace {

std::string meaningOf(std::string_view attribute) {
    const std::string_view meaning = htcondor::meaningOfAttribute(attribute);
    return meaning.empty() ? "" : fmt::format("\n\n{}.", meaning);
}

/// The catalogue's notes have names such as `Request<Name>`, which Markdown would take for a tag.
std::string withoutTags(std::string_view text) {
    std::string escaped;
    for (const char c : text) escaped += c == '<' || c == '*' ? std::string{'\\', c} : std::string{c};
    return escaped;
}

}  // namespace

std::string typeAndUnitOf(const htcondor::AttributeInfo& info) {
    if (info.unit == htcondor::AttributeUnit::None) return std::string(nameOf(info.type));
    return fmt::format("{}, {}", nameOf(info.type), nameOf(info.unit));
}

std::string describeAttribute(const htcondor::AttributeInfo& info) {
    if (!info.isDescribed()) return fmt::format("`{}`: a job attribute that HTCondor sets", info.name);
    std::string text = fmt::format("`{}`: {}{}", info.name, typeAndUnitOf(info), meaningOf(info.name));
    if (!info.note.empty()) text += fmt::format("\n\n{}.", withoutTags(info.note));
    text += info.definedFrom == htcondor::DefinedFrom::Submit
                ? "\n\n- It is defined from submission on."
                : fmt::format("\n\n- It can be undefined: it {}.", simulator::whenDefined(info));
    if (info.lifetime != htcondor::Lifetime::Undescribed)
        text += fmt::format("\n- Lifetime: {}.", nameOf(info.lifetime));
    if (info.since) text += fmt::format("\n- Since HTCondor {}.", info.since->text());
    return text;
}

std::string describeFunction(const evaluator::Builtin& function) {
    std::string text = fmt::format("`{}`\n\n{}", function.signature(), function.summary);
    if (function.since) text += fmt::format("\n\nSince HTCondor {}.", htcondor::firstReleaseWith(*function.since));
    return text;
}

std::string describeHoldCode(const htcondor::HoldCodeInfo& code) {
    std::string text = fmt::format("{} code {}: `{}`\n\n{}.", code.isVacateCode() ? "Vacate" : "Hold", code.code,
                                   code.name, withoutTags(code.meaningAndRemark()));
    return code.subcode.empty() ? text : fmt::format("{}\n\nSubcode: {}.", text, withoutTags(code.subcode));
}

std::string describeCommand(const htcondor::SubmitCommand& command) {
    std::string text = fmt::format("`{}`: a submit command", command.name);
    if (!command.attribute.empty())
        text += fmt::format(" that sets `{}`{}", command.attribute, meaningOf(command.attribute));
    if (command.onlyWith) text += fmt::format("\n\nSince HTCondor {}.", htcondor::firstReleaseWith(*command.onlyWith));
    return text;
}

std::string codeBlock(std::string_view text) {
    constexpr std::size_t kLongestShown = 4000;
    const std::string shown = base::shortened(text, kLongestShown);
    const std::string fence(static_cast<std::size_t>(3 + std::ranges::count(shown, '`')), '`');
    return fmt::format("{0}\n{1}\n{0}", fence, shown);
}

}  // namespace holdcheck::server
