#pragma once

#include <string>
#include <vector>

#include "evaluator/context.h"
#include "grammar/expression.h"
#include "prover/language/theory.h"
#include "readers/config/daemon_maps.h"

namespace holdcheck::prover {

/// What the meaning of an expression depends on, beside its ads.
struct Surroundings {
    evaluator::Context context;  ///< Its release and user maps count.
    Number now;
    const readers::DaemonMaps* maps = nullptr;  ///< What the context's maps were made from.
    std::string adsKey;                         ///< Equal only where the ads and the time are.

    /// Equal only where the user map of this name is; for no name, where all are.
    std::string mapsKey(std::string_view name = {}) const;
};

/// A call of a function that worksOnValues(), which the release has and which takes this many arguments. It is
/// exact for the functions that policies compute with, and opaque for the rest. Throws ConstantTooLarge.
Symbolic applyFunction(Theory& theory, const Surroundings& surroundings, const evaluator::Builtin& builtin,
                       const grammar::Node& call, const std::vector<Symbolic>& arguments);

/// `list[index]`, likewise.
Symbolic applySubscript(Theory& theory, const Surroundings& surroundings, const grammar::Node& subscript,
                        const Symbolic& list, const Symbolic& index);

}  // namespace holdcheck::prover
