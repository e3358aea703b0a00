#pragma once

#include <string_view>

#include "prover/logic/smtlib.h"
#include "prover/questions/question.h"

namespace holdcheck::fuzz {

/// All of a proof but the solver: the text as a solver's answer, and as a configuration that is made into a script.
inline void fuzzProofOf(std::string_view text, const readers::ReadOptions& options) {
    prover::readValues(text, 1);
    prover::readCore(text);
    const prover::ProofSubject subject(
        readers::Config::read({base::makeSource("pool.conf", std::string(text))}, options), options);
    for (const prover::Stage stage : {prover::Stage::Running, prover::Stage::Held}) {
        prover::JobWorld world(subject, subject, stage);
        const prover::Answer answer = prover::checkQuestion()->ask(world.sides[0]);
        const prover::Fact isQueued = world.sides[0].isQueued();
        world.theory.learnFromSamples();
        scriptFor(world.theory.formula(), isQueued && answer.does(prover::Action::Hold), {});
        prover::Assignment assignment(world.theory.formula());
        assignment.recompute();
        prover::checkQuestion()->replay({subject, 0, world.space.exampleFor(assignment)});
        world.theory.learnFrom(assignment);
    }
}

}  // namespace holdcheck::fuzz
