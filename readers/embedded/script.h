#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "readers/embedded/passage.h"
#include "readers/macros/read_options.h"

namespace holdcheck::readers {

/// A member of a list, or with a key, of a dict.
struct ScriptItem {
    base::MappedText key;
    Passage text;
};

/// What is known of a value in a program. A file that is being written is a text, and an object is a dict.
struct ScriptValue {
    enum class Kind { Unknown, Number, Text, Items };

    Kind kind = Kind::Unknown;
    Passage text;
    std::vector<ScriptItem> items;

    static ScriptValue ofText(Passage passage) { return {Kind::Text, std::move(passage)}; }
};

/// Follows what a program does with text, without running it. Each reader of a language drives one.
class Script {
public:
    explicit Script(const ReadOptions& options) : options_(options) {}

    /// Starts a condition or a loop, and gives its number.
    std::size_t newCondition() { return ++conditions_; }
    void enter(std::size_t condition, std::size_t arm) { branches_[condition] = arm; }
    void leave(std::size_t condition) { branches_.erase(condition); }
    /// Names that are assigned from here on belong to a new function. Gives what leaveFunction() takes.
    std::size_t enterFunction() { return std::exchange(function_, ++conditions_); }
    void leaveFunction(std::size_t outer) { function_ = outer; }

    void assign(const std::string& name, const base::Location& place, ScriptValue value);
    /// Adds text or items. A name that is not known yet starts empty.
    void append(const std::string& name, ScriptValue more);
    /// Adds text to the value of a key that has been set.
    void appendToKey(const std::string& name, std::string_view key, Passage more);
    bool knows(const std::string& name) { return find(name) != nullptr; }
    /// The value, which the caller must now put somewhere or discard.
    ScriptValue take(const std::string& name);
    /// The text to write at `place` for a value or a name: a hole if it is not known.
    Passage textOf(ScriptValue value, const base::Location& place, std::string_view name = {});
    Passage textOfName(std::string_view name, const base::Location& place);
    /// The passage, as written on the branches that are being read.
    Passage here(Passage passage);
    /// The program has no more use for the value that is known here. It is kept if it may hold a policy.
    void discard(const ScriptValue& value);
    /// Counts against the limit on work.
    void spend(std::size_t work);

    /// Everything that may be a submit description or a configuration.
    std::vector<Passage> finish();

private:
    struct Variable {
        ScriptValue value;
        base::MappedText name;
        bool isTaken = false;
    };

    std::pair<std::size_t, std::string> keyOf(const std::string& name) const;
    Variable* find(const std::string& name);
    void retire(const Variable& variable);
    ScriptValue here(ScriptValue value);

    const ReadOptions& options_;
    std::map<std::pair<std::size_t, std::string>, Variable> variables_;  ///< By function, 0 for none, and name.
    std::vector<Passage> written_;
    Branches branches_;
    std::size_t conditions_ = 0;
    std::size_t function_ = 0;
    std::size_t work_ = 0;
};

/// Items as the lines of a file.
Passage linesOf(const std::vector<ScriptItem>& items);

}  // namespace holdcheck::readers
