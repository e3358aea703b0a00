#include "linter/settings.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <filesystem>

#include "base/limits.h"
#include "base/text.h"
#include "linter/rule.h"

namespace holdcheck::linter {
namespace {

std::filesystem::path normalAbsolute(const std::string& path) {
    std::error_code ignored;
    return (std::filesystem::absolute(path, ignored) / "").lexically_normal().parent_path();
}

class SettingsReader {
public:
    SettingsReader(base::SourcePtr source, const base::Files& files) : source_(std::move(source)), files_(files) {}

    Settings read() {
        // Each node takes a byte at least, and no alias is followed further than one list.
        base::kYamlNodes.check(source_->text().size(), base::fileLocation(source_->name()));
        try {
            const YAML::Node top = YAML::Load(source_->text());
            if (!top.IsMap() || !top["version"])
                refuse(top.Mark(), base::Diagnostic("a settings file starts with `version: 1`"));
            settings_.folder = base::folderOf(source_->name());
            for (const auto& entry : top) readKey(entry.first, entry.second);
        } catch (const YAML::Exception& error) {
            refuse(error.mark, base::Diagnostic("this is not valid YAML: " + error.msg));
        }
        return settings_;
    }

private:
    base::Location placeOf(const YAML::Mark& mark) const {
        const std::size_t line = std::min(static_cast<std::size_t>(std::max(mark.line, 0)) + 1, source_->lastLine());
        return {source_, source_->lineSpan(line)};
    }

    [[noreturn]] void refuse(const YAML::Mark& mark, base::Diagnostic diagnostic) const {
        throw base::InputError(diagnostic.label(placeOf(mark)));
    }

    std::vector<std::string> words(const YAML::Node& value) const {
        std::vector<std::string> result;
        if (value.IsScalar()) result.push_back(value.Scalar());
        if (value.IsMap()) refuse(value.Mark(), base::Diagnostic("expected a value or a list"));
        for (const YAML::Node& item : value) {
            if (!item.IsScalar()) refuse(item.Mark(), base::Diagnostic("expected a plain value"));
            base::kYamlNodes.check(result.size() * item.Scalar().size() / 64, placeOf(item.Mark()));
            result.push_back(item.Scalar());
        }
        return result;
    }

    void readKey(const YAML::Node& key, const YAML::Node& value) {
        const std::string& name = key.Scalar();
        if (name == "version") {
            if (value.Scalar() != "1")
                refuse(key.Mark(), base::Diagnostic("this holdcheck reads settings of `version: 1` only"));
        } else if (name == "htcondor") {
            readReleases(value);
        } else if (name == "config") {
            for (const std::string& path : words(value))
                settings_.configPaths.push_back(files_.resolve(path, placeOf(value.Mark())));
        } else if (name == "attributes") {
            settings_.siteAttributes = words(value);
        } else if (name == "exclude") {
            settings_.excluded = words(value);
        } else if (name == "rules") {
            readRules(value);
        } else {
            const auto meant = base::closestName(name, {"htcondor", "config", "attributes", "exclude", "rules"});
            refuse(key.Mark(),
                   base::Diagnostic(fmt::format("there is no setting `{}`", name))
                       .help(meant ? fmt::format("did you mean `{}`?", *meant)
                                   : "the settings are `htcondor`, `config`, `attributes`, `rules` and `exclude`"));
        }
    }

    void readReleases(const YAML::Node& value) {
        for (const std::string& list : words(value)) {
            try {
                for (const std::string_view text : base::splitWords(list)) {
                    const htcondor::Release release = htcondor::Release::parse(text);
                    if (std::ranges::find(settings_.releases, release) == settings_.releases.end())
                        settings_.releases.push_back(release);
                }
            } catch (const base::InputError& error) {
                refuse(value.Mark(), error.diagnostic());
            }
        }
    }

    void readRules(const YAML::Node& rules) {
        if (!rules.IsMap() && !rules.IsNull())
            refuse(rules.Mark(), base::Diagnostic("`rules` takes lines of `rule-name: severity`"));
        for (const auto& entry : rules) {
            const std::string& name = entry.first.Scalar();
            if (findRule(name) == nullptr) refuse(entry.first.Mark(), noSuchRule(name));
            const auto severity = parseSeverity(entry.second.Scalar());
            if (!severity && entry.second.Scalar() != "off")
                refuse(entry.first.Mark(), base::Diagnostic("a rule is set to `error`, `warning`, `note` or `off`"));
            settings_.severities[name] = severity;
        }
    }

    base::SourcePtr source_;
    const base::Files& files_;
    Settings settings_;
};

}  // namespace

Settings Settings::read(const std::string& path, const base::Files& files) {
    return SettingsReader(files.read(path), files).read();
}

bool Settings::excludes(const std::string& path) const {
    if (excluded.empty()) return false;
    const std::string relative = normalAbsolute(path).lexically_relative(normalAbsolute(folder)).string();
    return std::ranges::any_of(excluded, [&](std::string pattern) {
        if (pattern.ends_with('/')) pattern.pop_back();
        pattern.erase(0, pattern.starts_with("./") ? 2 : pattern.starts_with('/') ? 1 : 0);
        return fnmatch(pattern.c_str(), relative.c_str(), 0) == 0 ||
               fnmatch((pattern + "/*").c_str(), relative.c_str(), 0) == 0;
    });
}

std::optional<std::string> findSettingsFile(const std::string& folder, const base::Files& files) {
    std::filesystem::path shown = folder;
    for (std::filesystem::path above = normalAbsolute(folder);; above = above.parent_path(), shown /= "..") {
        for (const char* name : {".holdcheck.yaml", ".holdcheck.yml"}) {
            if (files.exists((above / name).string())) return (shown / name).lexically_normal().string();
        }
        if (!above.has_relative_path() || files.exists((above / ".git").string())) return std::nullopt;
    }
}

}  // namespace holdcheck::linter
