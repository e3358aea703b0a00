#pragma once

#include <unordered_set>
#include <vector>

#include "policy/transform.h"
#include "readers/macros/macro_expander.h"

namespace holdcheck::policy {

/// Turns the text of transforms into steps. Give it those that share macros in the order applied.
class TransformReader {
public:
    /// Both must outlive the reader.
    TransformReader(readers::MacroExpander& pool, const htcondor::Release& release) : pool_(pool), release_(release) {}

    void readStatements(const readers::Definition& definition, Transform& transform);
    /// The older syntax, with its macros expanded.
    void readAd(const base::MappedText& text, Transform& transform);

private:
    void addLines(const readers::Definition& definition, std::vector<base::MappedText>& lines, std::size_t depth);
    bool readEnvelope(const base::MappedText& line, Transform& transform);
    void expandSteps(Transform& transform);
    void parseValue(TransformStep& step, const base::MappedText& text, grammar::Syntax syntax);

    readers::MacroExpander& pool_;
    const htcondor::Release& release_;
    /// Macros that a job may or may not have met by now, so that the pool's value is not sure to count.
    std::unordered_set<std::string, base::NameHash, base::NameEqual> unsure_;
};

/// Each `[...]` of a list of ads.
std::vector<base::MappedText> splitAds(const base::MappedText& text);

}  // namespace holdcheck::policy
