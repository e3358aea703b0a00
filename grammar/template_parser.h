#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "grammar/parser.h"

namespace holdcheck::grammar {

/// Gives what parse() gives, but parses only once for texts that differ in nothing but their numbers and strings, as
/// the policies of a history's jobs do. Only one thread may use an object.
class TemplateParser {
public:
    explicit TemplateParser(const htcondor::Release& release) : release_(release) {}

    Parsed parse(base::MappedText text, Syntax syntax);

private:
    struct Template {
        ExpressionPtr expression;  ///< Null if the tree depends on the values, as that of `absTime("...")` does.
        std::vector<base::Span> literals;  ///< In order.
    };

    htcondor::Release release_;
    std::unordered_map<std::string, Template> templates_;  ///< By the text, with a mark for each literal's type.
    std::size_t bytes_ = 0;
};

}  // namespace holdcheck::grammar
