#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace holdcheck::base {

/// Something that a result rests on, and that was not modelled, could not be read or had to be made up.
/// What cannot change the result is no assumption, and gets no words.
struct Assumption {
    enum class Weight {
        Default,   ///< The manual's stated default, such as the size of the machine. It is said, and gates pass.
        Blocking,  ///< No gate passes until the user supplies the value or accepts the assumption.
    };

    std::string kind;     ///< Kebab-case and stable, such as `missing-attribute`.
    std::string subject;  ///< The attribute, knob or file that it is about; may be empty.
    Weight weight = Weight::Blocking;
    Diagnostic detail;  ///< What was assumed and where, and how to supply the real thing.

    /// `kind`, or `kind:subject`.
    std::string name() const;
    /// Whether `accepted` has its name or its kind.
    bool isAcceptedBy(const std::vector<std::string>& accepted) const;
};

/// Each name once, in the order met.
class Assumptions {
public:
    void add(Assumption assumption);
    void add(const Assumptions& more);

    bool empty() const { return all_.empty(); }
    auto begin() const { return all_.begin(); }
    auto end() const { return all_.end(); }
    /// Those that keep a gate from passing.
    Assumptions blocking(const std::vector<std::string>& accepted) const;

private:
    std::vector<Assumption> all_;
};

}  // namespace holdcheck::base
