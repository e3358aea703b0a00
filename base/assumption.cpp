#include "base/assumption.h"

#include <algorithm>

#include "base/text.h"

namespace holdcheck::base {

std::string Assumption::name() const { return subject.empty() ? kind : kind + ":" + subject; }

bool Assumption::isAcceptedBy(const std::vector<std::string>& accepted) const {
    return std::ranges::any_of(accepted,
                               [&](const std::string& word) { return sameName(word, kind) || sameName(word, name()); });
}

void Assumptions::add(Assumption assumption) {
    const auto isSame = [&](const Assumption& known) {
        return known.kind == assumption.kind && sameName(known.subject, assumption.subject);
    };
    if (std::ranges::none_of(all_, isSame)) all_.push_back(std::move(assumption));
}

void Assumptions::add(const Assumptions& more) {
    for (const Assumption& assumption : more) add(assumption);
}

Assumptions Assumptions::blocking(const std::vector<std::string>& accepted) const {
    Assumptions open;
    for (const Assumption& assumption : all_) {
        if (assumption.weight == Assumption::Weight::Blocking && !assumption.isAcceptedBy(accepted))
            open.add(assumption);
    }
    return open;
}

}  // namespace holdcheck::base
