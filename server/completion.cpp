#include <utility>

#include "base/utf8.h"
#include "htcondor/knob_defaults.h"
#include "policy/policy_set.h"
#include "server/assistance.h"
#include "server/vocabulary.h"

namespace holdcheck::server {
namespace {

class CompletionList {
public:
    explicit CompletionList(const Enquiry& enquiry) : enquiry_(enquiry) {}

    void addAttributes() {
        for (const std::string_view name : htcondor::attributeNames()) {
            const htcondor::AttributeInfo& info = *htcondor::findAttribute(name);
            if (info.existsIn(enquiry_.release))
                add({std::string(name), Completion::Kind::Attribute, typeAndUnitOf(info), describeAttribute(info)});
        }
        addDefinitions(true);
    }

    void addFunctions() {
        for (const evaluator::FunctionFamily& family : evaluator::functionFamilies()) {
            for (const evaluator::Builtin& function : family.functions) {
                if (!function.existsIn(enquiry_.release)) continue;
                add({std::string(function.name), Completion::Kind::Function, function.signature(),
                     describeFunction(function)});
            }
        }
    }

    void addCommands() {
        for (const htcondor::SubmitCommand& command : htcondor::submitCommands()) {
            if (command.existsIn(enquiry_.release))
                add({std::string(command.name), Completion::Kind::Setting, "", describeCommand(command)});
        }
    }

    void addKnobs() {
        for (const std::string_view knob : policy::policyKnobs()) add({std::string(knob), Completion::Kind::Setting});
        for (const htcondor::KnobDefault& knob : htcondor::knobDefaults()) {
            if (const htcondor::KnobDefault* fitting = htcondor::findKnobDefault(knob.name, enquiry_.release))
                add({std::string(knob.name), Completion::Kind::Setting, std::string(fitting->value)});
        }
    }

    void addHoldCodes() {
        for (const htcondor::HoldCodeInfo& code : htcondor::holdCodes())
            add({std::to_string(code.code), Completion::Kind::HoldCode, std::string(code.name),
                 describeHoldCode(code)});
    }

    /// The document's own: either its `+Name` lines, or its other macros.
    void addDefinitions(bool attributes) {
        constexpr std::string_view kOwn = "MY.";
        constexpr std::size_t kLongestDetail = 80;
        if (enquiry_.macros == nullptr) return;
        for (const readers::Definition* definition : enquiry_.macros->inForce()) {
            if (base::startsWithName(definition->name, kOwn) != attributes) continue;
            add({definition->name.substr(attributes ? kOwn.size() : 0),
                 attributes ? Completion::Kind::Attribute : Completion::Kind::Macro,
                 base::shortened(definition->value.text(), kLongestDetail)});
        }
    }

    std::vector<Completion> take() { return std::move(all_); }

private:
    void add(Completion completion) {
        if (seen_.emplace(completion.word, true).second) all_.push_back(std::move(completion));
    }

    const Enquiry& enquiry_;
    base::NameMap<bool> seen_;
    std::vector<Completion> all_;
};

}  // namespace

std::vector<Completion> completionsFor(const Enquiry& enquiry) {
    const bool isConfig = enquiry.kind == readers::FileKind::Config;
    CompletionList list(enquiry);
    switch (enquiry.cursor.place) {
    case Cursor::Place::Comment: break;
    case Cursor::Place::Attribute: list.addAttributes(); break;
    case Cursor::Place::Setting:
        if (isConfig) list.addKnobs();
        if (enquiry.kind == readers::FileKind::Submit) list.addCommands();
        break;
    case Cursor::Place::MacroName:
        list.addDefinitions(false);
        if (isConfig) list.addKnobs();
        break;
    case Cursor::Place::Value:
        if (enquiry.cursor.isReasonCode) list.addHoldCodes();
        list.addAttributes();
        list.addFunctions();
        break;
    }
    return list.take();
}

}  // namespace holdcheck::server
