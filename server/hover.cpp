#include <fmt/core.h>

#include "htcondor/knob_defaults.h"
#include "readers/macros/holes.h"
#include "server/assistance.h"
#include "server/vocabulary.h"

namespace holdcheck::server {
namespace {

/// The macro that the word would stand for. A job's own attributes are macros with `MY.` in front.
std::string macroNameAt(const Cursor& cursor) {
    const bool isAttribute = cursor.place == Cursor::Place::Value || cursor.place == Cursor::Place::Attribute;
    return fmt::format("{}{}", isAttribute ? "MY." : "", cursor.word.text());
}

std::string describeMacro(const Enquiry& enquiry) {
    if (enquiry.macros == nullptr) return {};
    const std::string name = macroNameAt(enquiry.cursor);
    const std::optional<std::string> value = enquiry.macros->expansionOf(name, enquiry.cursor.word);
    const readers::Definition* definition = enquiry.macros->definitionFor(name, enquiry.cursor.word);
    if (!value) return enquiry.cursor.place == Cursor::Place::MacroName ? fmt::format("`{}` is not set.", name) : "";
    if (readers::hasHole(*value)) return fmt::format("The files alone do not decide the value of `{}`.", name);
    std::string_view verb = "expands to";
    if (definition == nullptr) verb = "is not set here; by default it is";
    if (definition != nullptr && definition->origin == readers::Definition::Origin::QueueItem)
        verb = "comes from `queue`; for the first item it is";
    return fmt::format("`{}` {}:\n\n{}", name, verb, codeBlock(*value));
}

std::string describeName(const Enquiry& enquiry) {
    const std::string_view word = enquiry.cursor.word.text();
    if (enquiry.cursor.place == Cursor::Place::MacroName) return {};
    if (enquiry.cursor.place == Cursor::Place::Setting && enquiry.kind == readers::FileKind::Config) {
        const htcondor::KnobDefault* knob = htcondor::findKnobDefault(word, enquiry.release);
        if (knob == nullptr || knob->kind == htcondor::KnobDefault::Kind::Machine) return {};
        return fmt::format("The default on HTCondor {}:\n\n{}", enquiry.release.text(), codeBlock(knob->value));
    }
    if (const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(word);
        command != nullptr && enquiry.cursor.place == Cursor::Place::Setting)
        return describeCommand(*command);
    if (const std::optional<long long> number = base::toInteger(word)) {
        const htcondor::HoldCodeInfo* code = enquiry.cursor.isReasonCode ? htcondor::findHoldCode(*number) : nullptr;
        return code == nullptr ? "" : describeHoldCode(*code);
    }
    if (enquiry.cursor.isCall) {
        const evaluator::Builtin* function = evaluator::findBuiltin(word);
        return function == nullptr ? "" : describeFunction(*function);
    }
    const htcondor::AttributeInfo* info = htcondor::findAttributeOrPattern(word);
    return info == nullptr ? "" : describeAttribute(*info);
}

bool isOnWord(const Cursor& cursor) { return cursor.place != Cursor::Place::Comment && !cursor.word.text().empty(); }

}  // namespace

std::string hoverText(const Enquiry& enquiry) {
    if (!isOnWord(enquiry.cursor)) return {};
    const std::string name = describeName(enquiry);
    const std::string macro = describeMacro(enquiry);
    return name.empty() || macro.empty() ? name + macro : fmt::format("{}\n\n{}", name, macro);
}

base::Location definitionPlace(const Enquiry& enquiry) {
    if (!isOnWord(enquiry.cursor) || enquiry.macros == nullptr) return {};
    const readers::Definition* definition =
        enquiry.macros->definitionFor(macroNameAt(enquiry.cursor), enquiry.cursor.word);
    return definition == nullptr ? base::Location() : definition->place;
}

}  // namespace holdcheck::server
