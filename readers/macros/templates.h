#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdcheck::readers {

/// One `name` or `name(arguments)` of a `use` line.
struct TemplateUse {
    std::string_view name;
    std::string_view arguments;
};

std::vector<TemplateUse> splitTemplateUses(std::string_view text);

/// The config lines that a built-in template stands for; nothing if holdcheck does not have it.
std::optional<std::string> expandTemplate(std::string_view category, const TemplateUse& use);

/// The templates of a category that holdcheck has: all those of `POLICY`.
std::vector<std::string_view> templateNames(std::string_view category);

/// Whether it sets nothing that bears on a policy, so that leaving it out needs no words.
bool isHarmlessTemplate(std::string_view category, std::string_view name);

/// Whether HTCondor has the `CATEGORY` or `CATEGORY:name`. Beyond `POLICY`, any name of a real category is believed.
bool isKnownTemplate(std::string_view name);

}  // namespace holdcheck::readers
