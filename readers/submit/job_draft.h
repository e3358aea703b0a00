#pragma once

#include <map>
#include <optional>

#include "htcondor/submit_commands.h"
#include "readers/config/config.h"
#include "readers/macros/macro_expander.h"
#include "readers/submit/job.h"

namespace holdcheck::readers {

/// The expanded value of a submit command or a knob; never empty.
struct Setting {
    std::string name;  ///< As it was written.
    base::MappedText value;
    base::Location place;

    const std::string& text() const { return value.text(); }
    /// The same setting with part of its value.
    Setting part(std::string_view view) const;
};

/// A job in the making, with what is needed to turn settings into its attributes.
class JobDraft {
public:
    JobDraft(MacroExpander& expander, const Config& config) : expander_(expander), config_(config) {}

    Job job;

    /// The command under either of its names; nothing if it is unset or empty, or if the release lacks it.
    std::optional<Setting> command(std::string_view name);
    std::optional<Setting> command(const htcondor::SubmitCommand& command);
    std::optional<Setting> macro(std::string_view name);
    std::optional<Setting> knob(std::string_view name) const;

    // Each of these rejects a value of another kind, and gives nothing for that or for a hole.
    grammar::ExpressionPtr expression(const Setting& setting);
    std::optional<long long> integer(const Setting& setting);
    std::optional<bool> boolean(const Setting& setting);
    void reject(const Setting& setting, std::string_view wanted);

    /// Sets an attribute to the setting's expression; to a hole if it has none.
    void setExpression(std::string_view attribute, const Setting& setting);
    void setLiteral(std::string_view attribute, grammar::Literal literal, const base::Location& place = {});
    void setInteger(std::string_view attribute, const Setting& setting);
    void setHole(std::string_view attribute, const base::Location& place);
    void setDefault(std::string_view attribute, grammar::Literal literal);

    const htcondor::Release& release() const { return expander_.options().release; }
    MacroExpander& expander() { return expander_; }

private:
    MacroExpander& expander_;
    const Config& config_;
    /// The last text of each setting, by its name and place, so that a thousand like jobs cost one parse.
    std::map<std::pair<std::string, const void*>, std::pair<std::string, grammar::ExpressionPtr>> parsed_;
};

}  // namespace holdcheck::readers
