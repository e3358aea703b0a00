#include "cli/render/hints.h"

#include <fmt/core.h>

#include "base/shell_word.h"

namespace holdcheck::cli {

std::vector<std::string> helpsOf(const base::Diagnostic& diagnostic) {
    std::vector<std::string> helps = diagnostic.helps;
    for (const base::Hint& hint : diagnostic.hints) {
        const std::string flag = hint.option == "define" ? "-D" : "--" + hint.option;
        helps.push_back(hint.value.empty()
                            ? fmt::format("{}, use `{}`", hint.purpose, flag)
                            : fmt::format("{}, add `{} {}`", hint.purpose, flag, base::shellWord(hint.value)));
    }
    return helps;
}

}  // namespace holdcheck::cli
