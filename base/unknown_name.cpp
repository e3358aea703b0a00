#include "base/unknown_name.h"

#include <fmt/core.h>

#include "base/text.h"

namespace holdcheck::base {

InputError unknownName(std::string_view name, std::string_view kind, const std::vector<std::string_view>& known) {
    const auto meant = closestName(name, known);
    return InputError(Diagnostic(fmt::format("`{}` is not a {}", name, kind))
                          .help(meant ? fmt::format("did you mean `{}`?", *meant)
                                      : "choose from " + listed({known.begin(), known.end()})));
}

}  // namespace holdcheck::base
