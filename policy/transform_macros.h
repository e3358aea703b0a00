#pragma once

#include <optional>
#include <set>
#include <string>

#include "evaluator/ad.h"
#include "policy/transform.h"
#include "readers/macros/conditions.h"

namespace holdcheck::policy {

/// The macros and the open `if` lines of one job's way through its transforms.
class TransformMacros {
public:
    /// The arguments must outlive it.
    TransformMacros(const readers::Config& config, const evaluator::Ad& job, const htcondor::Release& release);

    /// Whether the step is one to carry out. It must see each step in order, conditions included.
    bool reaches(const TransformStep& step);
    void define(const TransformStep& step, base::MappedText value);
    base::MappedText expand(const TransformStep& step);
    /// The first thing in this transform that could not be worked out, if any.
    std::optional<base::Diagnostic> endTransform();

private:
    std::optional<readers::BuiltInMacro> builtIn(std::string_view name) const;
    base::MappedText textOfAttribute(std::string_view name) const;
    void pasteAttributes(const TransformStep& step);

    const evaluator::Ad& job_;
    const htcondor::Release& release_;
    readers::Problems problems_{true};
    std::size_t problemsSaid_ = 0;
    readers::MacroExpander pool_;
    readers::MacroTable table_;
    readers::MacroExpander expander_;
    readers::IfBlocks conditions_;
    std::set<std::string> pasted_;
};

}  // namespace holdcheck::policy
