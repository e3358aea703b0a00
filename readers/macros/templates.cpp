#include "readers/macros/templates.h"

#include <algorithm>

#include "base/text.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

constexpr std::string_view kTemplatesText =
#include "templates.conf.inc"
    ;

struct BuiltInTemplate {
    std::string_view category;
    std::string_view name;
    std::string_view body;
};

/// Each starts at a line `[CATEGORY:name]`.
const std::vector<BuiltInTemplate>& builtInTemplates() {
    static const std::vector<BuiltInTemplate> kTemplates = [] {
        std::vector<BuiltInTemplate> templates;
        for (std::size_t at = kTemplatesText.find("\n["); at != std::string_view::npos;) {
            const std::size_t colon = kTemplatesText.find(':', at);
            const std::size_t close = kTemplatesText.find(']', at);
            const std::size_t next = kTemplatesText.find("\n[", close);
            templates.push_back({kTemplatesText.substr(at + 2, colon - at - 2),
                                 kTemplatesText.substr(colon + 1, close - colon - 1),
                                 kTemplatesText.substr(close + 1, next - close)});
            at = next;
        }
        return templates;
    }();
    return kTemplates;
}

const BuiltInTemplate* findTemplate(std::string_view category, std::string_view name) {
    for (const BuiltInTemplate& candidate : builtInTemplates()) {
        if (base::sameName(candidate.category, category) && base::sameName(candidate.name, name)) return &candidate;
    }
    return nullptr;
}

/// What `$(1)`, `$(1?)`, `$(1+)`, `$(0#)` or `$(1:default)` stands for, given the part between the brackets.
std::string templateArgument(std::string_view reference, std::string_view arguments) {
    const std::vector<std::string_view> items = base::splitWords(arguments, ",");
    const auto index = static_cast<std::size_t>(reference.front() - '0');
    const char mark = reference.size() > 1 ? reference[1] : '\0';
    if (index == 0 && mark == '#') return std::to_string(items.size());
    std::string_view value = index == 0 ? arguments : index <= items.size() ? items[index - 1] : "";
    if (mark == '+' && !value.empty()) value = arguments.substr(spanIn(arguments, value).begin);
    value = base::trim(value);
    if (mark == '?') return value.empty() ? "0" : "1";
    const std::size_t colon = reference.find(':');
    return std::string(value.empty() && colon != std::string_view::npos ? reference.substr(colon + 1) : value);
}

}  // namespace

std::vector<TemplateUse> splitTemplateUses(std::string_view text) {
    std::vector<TemplateUse> uses;
    for (std::size_t at = text.find_first_not_of(", \t"); at < text.size(); at = text.find_first_not_of(", \t", at)) {
        TemplateUse& use = uses.emplace_back();
        use.name = text.substr(at, text.find_first_of(", \t(", at) - at);
        at = std::min(text.find_first_not_of(" \t", at + use.name.size()), text.size());
        if (at == text.size() || text[at] != '(') continue;
        const std::size_t begin = ++at;
        int depth = 1;
        for (; at < text.size() && depth > 0; ++at) depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
        use.arguments = text.substr(begin, at - begin - (depth == 0 ? 1 : 0));
    }
    return uses;
}

std::optional<std::string> expandTemplate(std::string_view category, const TemplateUse& use) {
    const BuiltInTemplate* found = findTemplate(category, use.name);
    if (found == nullptr) return std::nullopt;
    const std::string_view body = found->body;
    std::string text;
    std::size_t done = 0;
    for (std::size_t at = body.find("$("); at != std::string_view::npos; at = body.find("$(", at + 2)) {
        if (!base::isDigit(body[at + 2])) continue;
        const std::size_t close = body.find(')', at);
        text += body.substr(done, at - done);
        text += templateArgument(body.substr(at + 2, close - at - 2), use.arguments);
        done = close + 1;
    }
    return text += body.substr(done);
}

std::vector<std::string_view> templateNames(std::string_view category) {
    std::vector<std::string_view> names;
    for (const BuiltInTemplate& candidate : builtInTemplates()) {
        if (base::sameName(candidate.category, category)) names.push_back(candidate.name);
    }
    return names;
}

bool isHarmlessTemplate(std::string_view category, std::string_view name) {
    const auto isAmong = [](std::string_view word, std::string_view list) {
        return base::isAnyOf(word, base::splitWords(list));
    };
    if (base::sameName(category, "UPGRADE")) return base::sameName(name, "DISCARD_VMWARE");
    if (!base::sameName(category, "FEATURE")) return isAmong(category, "ROLE SECURITY EXPERIMENTAL");
    return isAmong(name,
                   "ADSTASH ChildCollector GANGLIA GPUs GPUsMonitor KRB LIBRARIAN OAUTH PartitionableSlot PelicanCache "
                   "REMOTE_CONFIG REMOTE_RUNTIME_CONFIG ScheddCronContinuous ScheddCronOneShot ScheddCronPeriodic");
}

bool isKnownTemplate(std::string_view name) {
    const std::size_t colon = name.find(':');
    const std::string category = base::upper(name.substr(0, colon));
    if (category != "POLICY") return category == "FEATURE" || category == "UPGRADE" || isHarmlessTemplate(category, {});
    return colon == std::string_view::npos || findTemplate(category, name.substr(colon + 1)) != nullptr;
}

}  // namespace holdcheck::readers
