#include "prover/treatment.h"

#include <fmt/core.h>

#include <array>

namespace holdcheck::prover {
namespace {

struct ActionInfo {
    std::string_view name;
    int severity;
    std::string_view phrase;
};

constexpr std::array<ActionInfo, 16> kActions{{
    {"none", 0, "no action"},
    {"hold", 3, "hold"},
    {"release", -1, "release"},
    {"remove", 4, "remove"},
    {"vacate", 2, "vacate"},
    {"requeue", 2, "run again"},
    {"keep", 0, "keep in the queue"},
    {"warn", 1, "warn at submission"},
    {"refuse", 4, "refuse the submission"},
    {"preempt", 2, "preempt"},
    {"want-hold", 3, "hold if preempted"},
    {"suspend", 1, "suspend"},
    {"kill", 2, "kill"},
    {"allow", -1, "true"},
    {"prefer", 0, "true"},
    {"set", 0, ""},
}};

const ActionInfo& infoOf(Action action) { return kActions.at(static_cast<std::size_t>(action)); }

}  // namespace

std::string_view nameOf(Action action) { return infoOf(action).name; }

int severityOf(Action action) { return infoOf(action).severity; }

Action actionOf(policy::Role role) {
    using policy::Role;
    switch (role) {
    case Role::JobDuration:
    case Role::ExecuteDuration:
    case Role::Hold:
    case Role::ExitHold: return Action::Hold;
    case Role::Vacate: return Action::Vacate;
    case Role::TimerRemove:
    case Role::Remove: return Action::Remove;
    case Role::Release: return Action::Release;
    case Role::ExitRemove: return Action::Requeue;
    case Role::LeaveInQueue: return Action::Keep;
    case Role::Preempt: return Action::Preempt;
    case Role::WantHold: return Action::WantHold;
    case Role::Suspend: return Action::Suspend;
    case Role::Kill: return Action::Kill;
    case Role::Continue:
    case Role::WantVacate:
    case Role::Start: return Action::Allow;
    case Role::WantSuspend: return Action::Prefer;
    case Role::SubmitRequirement: return Action::Refuse;
    default: return Action::Sets;
    }
}

bool Treatment::actsLike(const Treatment& other) const {
    const auto isAmount = [](const evaluator::Value& each) {
        return each.isNumber() && each.type() != evaluator::Type::Boolean;
    };
    const bool isSameValue = print(value) == print(other.value) ||
                             (isAmount(value) && isAmount(other.value) && value.number() == other.value.number());
    return action == other.action && code == other.code && subcode == other.subcode && isSameValue;
}

std::string Treatment::describe() const {
    if (action == Action::Sets) return print(value);
    std::string text(infoOf(action).phrase);
    if (code != 0) text += fmt::format(", code {}", code);
    if (subcode != 0) text += fmt::format(", subcode {}", subcode);
    return text;
}

}  // namespace holdcheck::prover
