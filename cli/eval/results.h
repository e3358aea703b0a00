#pragma once

#include <cstddef>
#include <string>

#include "cli/console.h"
#include "commands/eval.h"

namespace holdcheck::cli {

/// Writes the values on one ad after another, as they come.
class EvalResults {
public:
    struct Form {
        bool json = false;
        bool explain = false;
        bool linePerAd = false;  ///< Else there is one ad, and a line for each expression.
    };

    EvalResults(Form form, Console& console) : form_(form), console_(console) {}

    void add(const commands::EvaluatedAd& evaluated);
    void finish();

private:
    void addJson(const evaluator::Compiled& compiled, const evaluator::Value& value, const evaluator::Ad& ad,
                 std::size_t number, const evaluator::Context& context);

    Form form_;
    Console& console_;
    std::string text_;
    std::size_t results_ = 0;
};

}  // namespace holdcheck::cli
