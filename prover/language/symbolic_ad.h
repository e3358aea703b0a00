#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "grammar/expression.h"
#include "prover/language/symbolic.h"

namespace holdcheck::prover {

/// One thing that an attribute may hold.
struct Content {
    Fact applies = true;
    grammar::ExpressionPtr expression;       ///< Null for a value.
    Symbolic value = Symbolic::undefined();  ///< If there is no expression.
    /// For a value that may be an ad: one of its attributes. Null if they are not known.
    std::function<Symbolic(std::string_view)> field;
    /// The attributes whose text was pasted into `expression`, by the names that stand for them there.
    std::shared_ptr<const base::NameMap<std::vector<Content>>> pasted;
};

/// At most one applies; if none does, the attribute is absent.
using Contents = std::vector<Content>;

inline Fact isPresent(const Contents& contents) {
    Fact present;
    for (const Content& content : contents) present = present || content.applies;
    return present;
}

/// `then` where `condition` holds, and `otherwise` elsewhere.
inline Contents choose(Fact condition, Contents then, Contents otherwise) {
    for (Content& content : then) content.applies = content.applies && condition;
    for (Content& content : otherwise) content.applies = content.applies && !condition;
    then.insert(then.end(), otherwise.begin(), otherwise.end());
    std::erase_if(then, [](const Content& content) { return content.applies.isFalse(); });
    return then;
}

/// An ad whose attributes are made as they are first asked for.
class SymbolicAd {
public:
    explicit SymbolicAd(std::function<Contents(std::string_view)> source) : source_(std::move(source)) {}

    const Contents& at(std::string_view name) {
        const auto known = attributes_.find(name);
        return known != attributes_.end() ? known->second : attributes_.emplace(name, source_(name)).first->second;
    }
    void set(std::string_view name, Contents contents) { attributes_[std::string(name)] = std::move(contents); }
    /// Passes every attribute through `change`, those not yet asked for included.
    void blur(const std::function<Contents(std::string_view, const Contents&)>& change) {
        source_ = [before = std::make_shared<SymbolicAd>(*this), change](std::string_view name) {
            return change(name, before->at(name));
        };
        attributes_.clear();
    }

private:
    std::function<Contents(std::string_view)> source_;
    base::NameMap<Contents> attributes_;
};

}  // namespace holdcheck::prover
