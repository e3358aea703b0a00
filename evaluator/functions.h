#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluator/budget.h"
#include "evaluator/context.h"
#include "evaluator/views.h"

namespace holdcheck::evaluator {

class TypeSet {
public:
    constexpr TypeSet() = default;
    constexpr TypeSet(Type type) : bits_(1U << static_cast<unsigned>(type)) {}

    constexpr bool has(Type type) const { return (bits_ & TypeSet(type).bits_) != 0; }
    constexpr TypeSet operator|(TypeSet other) const {
        other.bits_ |= bits_;
        return other;
    }
    constexpr bool operator==(const TypeSet&) const = default;

private:
    unsigned bits_ = 0;
};

inline constexpr TypeSet kNumbers = TypeSet(Type::Boolean) | Type::Integer | Type::Real;
inline constexpr TypeSet kTimes = TypeSet(Type::AbsoluteTime) | Type::RelativeTime;
inline constexpr TypeSet kScalars = kNumbers | kTimes | Type::String;
/// All but undefined and error.
inline constexpr TypeSet kAnyValue = kScalars | Type::List | Type::Ad;

struct Parameter {
    enum Count : std::uint8_t { One, Optional, Many };  ///< Many is any number, or none.

    std::string_view name;
    TypeSet types;  ///< Those that it has a use for.
    Count count = One;
};

/// What a function does about arguments that are undefined, an error or of another type than its parameter's.
enum class Strictness : std::uint8_t {
    ErrorFirst,      ///< Any error gives error; else any undefined gives undefined; else a wrong type gives error.
    UndefinedFirst,  ///< Any undefined gives undefined; else an error or a wrong type gives error.
    Rejects,         ///< All three give error.
    Own,             ///< It has rules of its own.
};

/// What a result depends on beside the values of the arguments.
enum class Needs : std::uint8_t {
    Nothing,
    Maps,         ///< Context::maps.
    Clock,        ///< Context::now, at least when called without arguments.
    Interpreter,  ///< It leaves arguments unevaluated, or may abandon the evaluation. May use the clock.
    Chance,       ///< The interpreter, and Context::seed and Context::now.
    Scope,        ///< The interpreter, and attributes that the arguments do not name.
};

/// How a function's result follows from arguments that are known only by type and range.
enum class Dependence : std::uint8_t {
    Unknown,
    ScalarTest,  ///< It asks whether the argument is undefined, an error, a boolean, a number or a string.
    OtherTest,   ///< It asks whether the argument is a list, an ad or a time.
    Monotonic,   ///< For numbers, it never falls as one of them rises.
    SameType,    ///< The types of the arguments decide the type of the result.
};

class Call;

/// One built-in function. The evaluator, the linter and docs/functions.md all read this.
struct Builtin {
    std::string_view name;
    std::vector<Parameter> parameters;
    TypeSet result;  ///< Any function may also give error, and undefined unless neverUndefined().
    Strictness strictness = Strictness::ErrorFirst;
    std::string_view summary;
    Value (*apply)(Call& call) = nullptr;
    Needs needs = Needs::Nothing;
    std::optional<htcondor::Behaviour> since{};  ///< Nothing if the oldest release that holdcheck knows has it.
    bool exactCase = false;                      ///< Spelt in another case, it gives error on older releases.
    bool wrongCountAbandons = false;
    Dependence dependence = Dependence::Unknown;

    /// The same function, for a table's row to say how its result follows from its arguments.
    Builtin with(Dependence how) const;
    bool existsIn(const htcondor::Release& release) const { return !since || release.has(*since); }
    /// Given no time to work on, a function takes the present. What `random()` draws follows from the clock.
    bool readsClock(std::size_t arguments) const {
        return needs == Needs::Chance || (arguments == 0 && (needs == Needs::Clock || needs == Needs::Interpreter));
    }
    /// Whether it can take this many arguments; if not, a call gives error without evaluating them.
    bool takes(std::size_t count) const;
    /// The parameter for an argument of a call that it takes().
    const Parameter& parameter(std::size_t index) const;
    bool neverUndefined() const { return strictness == Strictness::Rejects && !result.has(Type::Undefined); }
    /// Whether callOnValues() can call it.
    bool worksOnValues() const { return needs == Needs::Nothing || needs == Needs::Maps || needs == Needs::Clock; }
    /// Such as `substr(text, start [, length])`.
    std::string signature() const;
};

struct FunctionFamily {
    std::string_view title;
    std::vector<Builtin> functions;
};

const std::vector<FunctionFamily>& functionFamilies();

/// The function of this name in any release. Names ignore case. Null if there is none.
const Builtin* findBuiltin(std::string_view name);
/// Null if `release` has none; a call then gives error without evaluating its arguments.
const Builtin* findBuiltin(std::string_view name, const htcondor::Release& release);

/// Calls a function that worksOnValues() on arguments that are already evaluated. The members of a list must be so
/// too, as writtenList() makes them, and no argument may be an ad. `spelling` is the name as the call has it.
/// The result borrows nothing from the arguments. Throws LimitError.
Value callOnValues(const Builtin& builtin, std::string_view spelling, std::span<const View> arguments,
                   const Context& context, Budget& budget);

}  // namespace holdcheck::evaluator
