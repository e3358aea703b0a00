#include "base/limits.h"

#include <fmt/core.h>

#include "base/text.h"

namespace holdcheck::base {

std::string Limit::amount() const {
    constexpr std::string_view kBytes = "bytes";
    constexpr std::size_t kKiB = 1024;
    if (unit.starts_with(kBytes) && value % kKiB == 0) {
        const bool isLarge = value % kMiB == 0;
        return fmt::format("{} {}{}", value / (isLarge ? kMiB : kKiB), isLarge ? "MiB" : "KiB",
                           unit.substr(kBytes.size()));
    }
    return fmt::format("{} {}", withThousands(static_cast<std::int64_t>(value)), unit);
}

std::string Limit::complaint() const { return fmt::format("past holdcheck's limit on {}: {}", name, amount()); }

void Limit::refuse(const Location& location) const {
    throw LimitError(Diagnostic(complaint()).as(Severity::Error, "limit-exceeded").label(location));
}

void Limit::refuse() const { refuse({}); }

}  // namespace holdcheck::base
