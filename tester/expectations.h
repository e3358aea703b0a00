#pragma once

#include <functional>

#include "policy/transformer.h"
#include "simulator/run.h"
#include "tester/files/test_case.h"

namespace holdcheck::tester {

/// What to write in a test file so that it expects what happened.
struct Renewal {
    base::Location place;
    bool isWholeValue = false;  ///< `place` is the key of a list or a map, and not a scalar.
    std::string text;           ///< Empty for a number or a range, which the rest describes.
    double low = 0;
    double high = 0;
    bool isTime = false;
};

/// An expectation that a run does not meet.
struct Mismatch {
    base::Location place;
    std::string expected;
    std::string actual;
    std::string help;

    // Where to look for the values that decided it, if the run's own findings do not show them.
    std::optional<base::Seconds> time;
    std::vector<policy::Role> roles;
    grammar::ExpressionPtr expression;

    const Expectation* of = nullptr;  ///< Null if it is about the test as a whole.
    std::optional<Renewal> renewal;   ///< Nothing if the run does not show what to expect.
};

/// What a test can expect beside the events of a run.
struct RunFacts {
    std::optional<policy::Refusal> refusal;  ///< The run is then empty.
    int tries = 1;
    std::string nodeResult;  ///< Empty unless the job is a DAG's node.
};

/// Runs the same job again, up to a time.
using RunUntil = std::function<simulator::Run(base::Seconds)>;

/// What is wrong, in the order written. An expectation is met only if the run shows it; one that ends too soon fails.
std::vector<Mismatch> mismatchesOf(const TestCase& test, const simulator::Run& run, const RunFacts& facts,
                                   const RunUntil& runUntil);

simulator::Event::Kind eventKindOf(TestedEvent event);

/// The job at `time`, even if it has left the queue by then.
simulator::Moment momentAt(const simulator::Run& runUntilThen, base::Seconds time);

}  // namespace holdcheck::tester
