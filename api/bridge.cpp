#include "api/bridge.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"

namespace holdcheck {
namespace {

std::string placedMessage(const Finding& finding) {
    if (finding.file.empty()) return finding.message;
    if (finding.line == 0) return fmt::format("{}: {}", finding.file, finding.message);
    return fmt::format("{}:{}:{}: {}", finding.file, finding.line, finding.column, finding.message);
}

SourceRange publicRange(const base::Location& location) {
    const base::Source& source = *location.source;
    if (source.text().empty()) return {source.name()};
    const base::Span span = location.span;
    return {source.name(), location.line(), location.column(), source.lineOf(span.end), source.columnOf(span.end),
            span.begin,    span.end};
}

/// What stands for an option of the command line in this API; empty if nothing does.
std::string_view memberFor(std::string_view option) {
    static const std::map<std::string_view, std::string_view> members{
        {"allow-path", "Pool::allowedPaths"}, {"assume", "Pool::assume"},     {"config", "Pool::config"},
        {"define", "Pool::macros"},           {"htcondor", "Pool::htcondor"}, {"machine", "Scenario::machine"},
        {"node", "Scenario::node"},           {"set", "attributes"},          {"trace", "traceFile"}};
    const auto member = members.find(option);
    return member == members.end() ? "" : member->second;
}

}  // namespace

std::string version() { return HOLDCHECK_VERSION; }

Error::Error(Finding finding) : std::runtime_error(placedMessage(finding)), finding_(std::move(finding)) {}

namespace api {

Finding findingOf(const base::Diagnostic& diagnostic) {
    Finding finding{.severity = diagnostic.severity == base::Severity::Error     ? Severity::Error
                                : diagnostic.severity == base::Severity::Warning ? Severity::Warning
                                                                                 : Severity::Note,
                    .rule = diagnostic.rule,
                    .message = diagnostic.message,
                    .notes = diagnostic.notes,
                    .helps = diagnostic.helps};
    for (const base::Hint& hint : diagnostic.hints) {
        const std::string_view member = memberFor(hint.option);
        if (member.empty()) continue;
        finding.helps.push_back(hint.value.empty()
                                    ? fmt::format("{}, use `{}`", hint.purpose, member)
                                    : fmt::format("{}, give `{}` in `{}`", hint.purpose, hint.value, member));
    }
    for (const base::Label& label : diagnostic.labels)
        finding.labels.push_back({publicRange(label.location), label.text});
    for (const base::Fix& fix : diagnostic.fixes) {
        if (!fix.location) continue;
        finding.fixes.push_back(
            {publicRange(fix.location), fix.replacement, fix.safety == base::FixSafety::KeepsBehaviour});
    }
    if (finding.labels.empty()) return finding;
    const SourceRange& place = finding.labels.front().range;
    finding.file = place.file;
    finding.line = place.line;
    finding.column = place.column;
    return finding;
}

std::vector<Finding> findingsOf(const std::vector<base::Diagnostic>& diagnostics) {
    std::vector<Finding> findings(diagnostics.size());
    std::ranges::transform(diagnostics, findings.begin(), findingOf);
    return findings;
}

htcondor::Release releaseNamed(const std::string& htcondor) {
    return htcondor.empty() ? htcondor::Release() : htcondor::Release::parse(htcondor);
}

grammar::ExpressionPtr parseNamed(const std::string& name, const std::string& text, const htcondor::Release& release) {
    return grammar::parseOrThrow(base::MappedText::standalone("<" + name + ">", text), release);
}

commands::PoolRequest requestOf(const Pool& pool, std::vector<Finding>& notes) {
    commands::PoolRequest request{
        .configPaths = pool.config,
        .macros = {pool.macros.begin(), pool.macros.end()},
        .accepted = pool.assume,
        .allowedPaths = pool.allowedPaths,
        .onNote = [&notes](const base::Diagnostic& note) { notes.push_back(findingOf(note)); }};
    if (!pool.htcondor.empty()) request.releases = {htcondor::Release::parse(pool.htcondor)};
    return request;
}

commands::AttributeTexts textsOf(const Attributes& attributes) {
    commands::AttributeTexts texts;
    for (const auto& [name, text] : attributes)
        texts.emplace_back(name, base::MappedText::standalone(fmt::format("<{}>", name), text));
    return texts;
}

std::vector<Assumption> assumptionsOf(const commands::Assumed& assumed) {
    std::vector<Assumption> assumptions;
    const std::vector<base::Diagnostic> diagnostics = assumed.diagnostics();
    for (std::size_t i = 0; i < diagnostics.size(); ++i) {
        const commands::Assumed::Entry& entry = assumed.entries()[i];
        assumptions.push_back(
            {entry.assumption.name(), entry.standing == commands::Assumed::Standing::Open, findingOf(diagnostics[i])});
    }
    return assumptions;
}

}  // namespace api
}  // namespace holdcheck
