#include "commands/baseline.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"

namespace holdcheck::commands {
namespace {

constexpr int kBaselineVersion = 1;

/// As it comes back from JSON, which has only valid UTF-8.
std::string storable(const std::string& text) {
    return nlohmann::json::parse(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
        .get<std::string>();
}

}  // namespace

Baseline::Baseline(const std::string& path, const base::Files& files)
    : files_(&files), folder_(files.canonical(base::folderOf(path))) {}

Baseline Baseline::read(const std::string& path, const base::Files& files) {
    if (!files.exists(path))
        throw base::InputError(
            base::Diagnostic(fmt::format("there is no baseline `{}`", path)).hint("to make it", "write-baseline"));
    const base::SourcePtr source = files.read(path);
    Baseline baseline(path, files);
    const auto refusal = [&](const std::string& cause, const base::Location& place) {
        return base::InputError(base::Diagnostic(fmt::format("cannot use this baseline: {}", cause)).label(place));
    };
    try {
        const nlohmann::json all = nlohmann::json::parse(source->text());
        if (all.at("version") != kBaselineVersion)
            throw refusal(fmt::format("this holdcheck reads version {} only", kBaselineVersion),
                          base::fileLocation(path));
        for (const nlohmann::json& entry : all.at("findings")) {
            const Key key(entry.at("file").get<std::string>(), entry.at("rule").get<std::string>(),
                          entry.at("text").get<std::string>());
            baseline.counts_[key] += static_cast<std::size_t>(std::max(entry.value("count", 1), 0));
        }
    } catch (const nlohmann::json::parse_error& error) {
        const std::size_t at = std::clamp<std::size_t>(error.byte, 1, source->text().size() + 1) - 1;
        throw refusal("it is not valid JSON", {source, base::Span::of(at, at)});
    } catch (const nlohmann::json::exception&) {
        throw refusal("it needs `version`, and `findings` that each have `file`, `rule` and `text`",
                      base::fileLocation(path));
    }
    return baseline;
}

std::string Baseline::relativePath(const std::string& path) const {
    return storable(std::filesystem::path(files_->canonical(path)).lexically_proximate(folder_).string());
}

Baseline::Key Baseline::keyOf(const linter::Finding& finding) const {
    constexpr std::size_t kLongestText = 2000;
    const base::Location place = finding.diagnostic.location();
    if (!place) return {"", finding.diagnostic.rule, ""};
    const base::Location line{place.source, place.source->lineSpan(place.line())};
    std::string text;
    for (const std::string_view word : base::splitWords(line.text().substr(0, kLongestText), " \t\r"))
        text.append(text.empty() ? "" : " ").append(word);
    return {relativePath(place.source->name()), finding.diagnostic.rule, storable(text)};
}

std::map<Baseline::Key, std::size_t> Baseline::takeSettled(const linter::LintReport& report) {
    std::set<std::string> seen;
    for (const std::string& path : report.files) seen.insert(relativePath(path));
    for (const linter::Finding& finding : report.findings) seen.insert(std::get<0>(keyOf(finding)));
    std::map<Key, std::size_t> settled;
    for (auto entry = counts_.begin(); entry != counts_.end();) {
        const std::string& file = std::get<0>(entry->first);
        const bool isSettled = seen.contains(file) || !files_->exists(fmt::format("{}/{}", folder_, file));
        if (isSettled) settled.insert(*entry);
        entry = isSettled ? counts_.erase(entry) : std::next(entry);
    }
    return settled;
}

void Baseline::record(const linter::LintReport& report, base::Severity least) {
    takeSettled(report);
    for (const linter::Finding& finding : report.findings) {
        // What is past a limit has not been checked, so it must not come to pass unseen.
        if (finding.diagnostic.severity >= least && finding.diagnostic.rule != "limit-exceeded")
            ++counts_[keyOf(finding)];
    }
}

std::size_t Baseline::filter(linter::LintReport& report, std::size_t& stale) {
    std::map<Key, std::size_t> left = takeSettled(report);
    const std::size_t known = std::erase_if(report.findings, [&](const linter::Finding& finding) {
        const auto entry = left.find(keyOf(finding));
        if (entry == left.end() || entry->second == 0) return false;
        --entry->second;
        ++counts_[entry->first];
        return true;
    });
    for (const auto& [key, count] : left) stale += count;
    return known;
}

std::string Baseline::text() const {
    nlohmann::ordered_json findings = nlohmann::ordered_json::array();
    for (const auto& [key, count] : counts_)
        findings.push_back(
            {{"file", std::get<0>(key)}, {"rule", std::get<1>(key)}, {"text", std::get<2>(key)}, {"count", count}});
    return nlohmann::ordered_json{{"version", kBaselineVersion}, {"findings", std::move(findings)}}.dump(2) + '\n';
}

}  // namespace holdcheck::commands
